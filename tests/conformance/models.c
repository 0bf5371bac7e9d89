/* zefill_init_batch(): many tensors of any type, layout and content in one call. */
#include "check.h"
#include "cli/networks.h"
#include "expected.h"
#include "groups.h"
#include "random_reference.h"

#include <math.h>
#include <string.h>

/* A network has room for any batch here, and holds its layouts and descriptors. */
static network_t batch;
static buffer_t buffers[RESNET50_TENSORS];

static void add_entry(prng_t *prng, zefill_layout_t layout, const zefill_random_t *random,
                      double value)
{
    size_t i = batch.count++;
    assert_true(i < COUNT_OF(buffers));
    batch.layouts[i] = layout;
    batch.randoms[i] = random ? *random : (zefill_random_t){0};
    size_t misalignment = any_misalignment(prng, layout.dtype);
    buffers[i] = buffer_for(&layout, misalignment, prng_next(prng));
    batch.entries[i] =
        (zefill_init_t){buffers[i].ptr, &batch.layouts[i], random ? &batch.randoms[i] : NULL, value,
                        .own_stream = prng_one_in(prng, 4)};
}

static void compare_all(const char *what)
{
    for (size_t i = 0; i < batch.count; i++) {
        const zefill_init_t *entry = &batch.entries[i];
        ASSERT_BUFFER(&buffers[i], "%s: entry %zu of %zu, %s, %s", what, i, batch.count,
                      layout_text(entry->layout),
                      entry->random ? random_text(entry->layout->dtype, entry->random)
                                    : "a constant");
    }
}

/* Frees the buffers, and empties the batch. */
static int clear_batch(void **state)
{
    for (size_t i = 0; i < batch.count; i++)
        buffer_free(&buffers[i]);
    batch.count = 0;
    return 0;
}

/* The array `counters`, on the device, holds `values`. */
static void expect_batch(const uint64_t *counters, const uint64_t *values)
{
    static zefill_init_t on_host[COUNT_OF(buffers)];
    static zefill_random_t randoms[COUNT_OF(buffers)];
    for (size_t i = 0; i < batch.count; i++) {
        on_host[i] = batch.entries[i];
        on_host[i].ptr = buffers[i].expected;
        if (!on_host[i].random)
            continue;
        randoms[i] = *on_host[i].random;
        if (counters && randoms[i].counter)
            randoms[i].offset += values[randoms[i].counter - counters];
        on_host[i].random = &randoms[i];
    }
    expect_operation("init_batch", &(arguments_t){.tensors = on_host, .count = batch.count});
}

/* Returns the number of launches. */
static int check_batch(void)
{
    ze_command_list_handle_t list = list_new();
    calls = (calls_t){0};
    ASSERT_OK(zefill_init_batch(gpu.zefill, list, batch.entries, batch.count, NO_EVENTS));
    int launches = calls.launches;
    list_run(list);
    expect_batch(NULL, NULL);
    compare_all("one call");
    return launches;
}

static void add_any_entry(prng_t *prng, int64_t max_elements)
{
    zefill_layout_t layout = any_layout(prng, max_elements);
    if (prng_one_in(prng, 3))
        layout = TAGGED(layout.dtype, "a", prng_range(prng, 1, max_elements));
    zefill_random_t random = any_random(prng, layout.dtype);
    /* Every type holds 1, and all but E8M0 hold 0. */
    double value = layout.dtype == ZEFILL_E8M0 || prng_one_in(prng, 2);
    if (prng_one_in(prng, 3))
        add_entry(prng, layout, NULL, value);
    else
        add_entry(prng, layout, &random, 0);
}

static void seeded_mixes_of_types_layouts_and_contents(void **state)
{
    static const size_t counts[] = {1, 2, 3, 8, 9, 33, 64, 65, 130};
    prng_t prng = {150 + extra_seed};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        while (batch.count < counts[i])
            add_any_entry(&prng, 600);
        check_batch();
        clear_batch(state);
    }
}

/* A few kinds of entry take turns. Those of a kind differ in their memory, stream and origin, and
 * some in one more respect, which must keep them apart. */
static void seeded_kinds_that_take_turns(void **state)
{
    static int64_t whole_dims[COUNT_OF(buffers)][ZEFILL_MAX_DIMS];
    static int64_t origins[COUNT_OF(buffers)][ZEFILL_MAX_DIMS];
    prng_t prng = {156 + extra_seed};
    for (int round = 0; round < 24; round++) {
        size_t kinds = (size_t)prng_range(&prng, 1, 4), count = kinds * (round % 4 ? 7 : 37);
        while (batch.count < kinds)
            add_any_entry(&prng, round % 4 ? 3000 : 300);
        while (batch.count < count) {
            size_t i = batch.count++, kind = i % kinds;
            const zefill_layout_t *layout = &batch.layouts[kind];
            zefill_init_t *entry = &batch.entries[i];
            size_t misalignment = prng_one_in(&prng, 16) ? 8 : (uintptr_t)buffers[kind].ptr % 64;
            buffers[i] = buffer_for(layout, misalignment, prng_next(&prng));
            *entry = batch.entries[kind];
            batch.layouts[i] = *layout;
            entry->layout = &batch.layouts[i];
            entry->ptr = buffers[i].ptr;
            if (!entry->random) {
                entry->value = prng_one_in(&prng, 16) ? 1 : entry->value;
                continue;
            }
            entry->random = &batch.randoms[i];
            batch.randoms[i] =
                prng_one_in(&prng, 16) ? any_random(&prng, layout->dtype) : batch.randoms[kind];
            batch.randoms[i].seed = prng_next(&prng);
            batch.randoms[i].offset = prng_next(&prng);
            int64_t more = prng_one_in(&prng, 16) ? 3 : round % 3;
            for (int d = 0; d < layout->ndims; d++) {
                whole_dims[i][d] = layout->dims[d] + more;
                origins[i][d] = prng_range(&prng, 0, more);
            }
            entry->whole_dims = whole_dims[i];
            entry->origin = origins[i];
        }
        check_batch();
        clear_batch(state);
    }
}

/* Weights of four bits, with transposed scales and zero points; a dense shard, and a constant. */
static void experts_take_a_launch_for_32_tensors(void **state)
{
    static const int64_t whole[] = {16, 96}, rows[] = {8, 0}, columns[] = {0, 48};
    const zefill_random_t bits = {ZEFILL_BITS}, normal = plain_random(ZEFILL_NORMAL, ZEFILL_BF16);
    const struct {
        zefill_layout_t layout;
        const zefill_random_t *random;
        const int64_t *origin;
    } kinds[] = {
        {TAGGED(ZEFILL_U4, "ab", 16, 48), &bits, columns},
        {TAGGED(ZEFILL_BF16, "ba", 16, 6), &normal},
        {TAGGED(ZEFILL_U4, "ba", 16, 6), &bits},
        {TAGGED(ZEFILL_BF16, "ab", 8, 96), &normal, rows},
        {TAGGED(ZEFILL_F32, "AB8b8a", 11, 11)},
    };
    for (; batch.count < 64 * COUNT_OF(kinds); batch.count++) {
        size_t i = batch.count, k = i % COUNT_OF(kinds);
        buffers[i] = buffer_for(&kinds[k].layout, 0, POISON_FF);
        batch.entries[i] = (zefill_init_t){buffers[i].ptr,
                                           &kinds[k].layout,
                                           kinds[k].random,
                                           !kinds[k].random,
                                           kinds[k].origin ? whole : NULL,
                                           kinds[k].origin};
    }
    assert_int_equal(check_batch(), batch.count / 32);
}

static void single_calls_give_the_same_bytes(void **state)
{
    prng_t prng = {151 + extra_seed};
    while (batch.count < 60)
        add_any_entry(&prng, 600);
    ze_command_list_handle_t list = list_new();
    for (size_t i = 0; i < batch.count; i++) {
        const zefill_init_t *entry = &batch.entries[i];
        if (entry->random) {
            zefill_random_t random = *entry->random;
            random.subsequence += entry->own_stream ? 0 : i * ZEFILL_BATCH_STEP;
            ASSERT_OK(zefill_fill_random_tensor(gpu.zefill, list, entry->ptr, entry->layout,
                                                &random, NO_EVENTS));
            continue;
        }
        uint64_t value = 0;
        ASSERT_OK(zefill_encode(&value, entry->layout->dtype, entry->value));
        ASSERT_OK(append_tensor_op(FILL_TENSOR, list, entry->ptr, entry->layout, value));
        list_barrier(list);
        ASSERT_OK(append_tensor_op(ZERO_PAD, list, entry->ptr, entry->layout, 0));
    }
    list_run(list);

    /* The poison goes back on the device, and the single calls' bytes become the expected ones. */
    for (size_t i = 0; i < batch.count; i++) {
        buffer_t *buffer = &buffers[i];
        buffer_download(buffer);
        buffer_upload(buffer);
        memcpy(buffer->expected - buffer->lead, buffer->actual - buffer->lead,
               buffer->lead + buffer->bytes);
    }
    list = list_new();
    ASSERT_OK(zefill_init_batch(gpu.zefill, list, batch.entries, batch.count, NO_EVENTS));
    list_run(list);
    compare_all("against single calls");
}

/* Constants and empty tensors use up a subsequence too, and the sum wraps at 2^32 and 2^64. */
static void entries_that_share_a_descriptor_differ(void **state)
{
    static const uint64_t firsts[] = {0, UINT32_MAX - 1, UINT64_MAX - 1};
    prng_t prng = {152};
    zefill_layout_t layout = TAGGED(ZEFILL_F32, "ab", 3, 50), empty = layout;
    empty.dims[0] = empty.padded_dims[0] = 0;
    for (size_t f = 0; f < COUNT_OF(firsts); f++) {
        zefill_random_t random = plain_random(ZEFILL_NORMAL, ZEFILL_F32);
        random.subsequence = firsts[f];
        for (int i = 0; i < 6; i++) {
            add_entry(&prng, i == 1 ? empty : layout, i == 3 ? NULL : &random,
                      i == 3 ? -INFINITY : 0);
            if (i != 3)
                batch.entries[i] = (zefill_init_t){buffers[i].ptr, &batch.layouts[i], &random};
        }
        batch.entries[1].ptr = NULL;
        check_batch();
        assert_memory_not_equal(buffers[4].actual, buffers[5].actual, buffers[4].bytes);
        clear_batch(state);
    }
}

static void large_tensors_beside_small_ones(void **state)
{
    prng_t prng = {153 + extra_seed};
    zefill_random_t bits = {.distribution = ZEFILL_BITS, .seed = 3};
    for (int64_t count = 5; count < 400000; count = 4 * count + 1) {
        add_entry(&prng, TAGGED(ZEFILL_F32, "a", count), &bits, 0);
        add_entry(&prng, TAGGED(ZEFILL_BF16, "aB16b", 3, count / 3), NULL, -2.5);
    }
    check_batch();
}

/* Only some entries have a counter, and two of those have different ones. */
static void each_replay_reads_the_counters(void **state)
{
    prng_t prng = {154 + extra_seed};
    buffer_t counters = buffer_new(2 * sizeof(uint64_t), 8, POISON_FF);
    while (batch.count < 24) {
        size_t i = batch.count;
        add_any_entry(&prng, 300);
        batch.randoms[i].counter = i % 3 < 2 ? (uint64_t *)(void *)counters.ptr + i % 3 : NULL;
    }
    ze_command_list_handle_t list = list_new();
    ASSERT_OK(zefill_init_batch(gpu.zefill, list, batch.entries, batch.count, NO_EVENTS));
    ASSERT_OK(zeCommandListClose(list));
    for (uint64_t replay = 0; replay < 3; replay++) {
        const uint64_t values[] = {replay * ZEFILL_REPLAY_STEP, 3 * replay + 1};
        memcpy(counters.expected, values, sizeof values);
        buffer_upload(&counters);
        list_execute(list);
        expect_batch((const uint64_t *)(void *)counters.ptr, values);
        compare_all("a replay");
    }
    ASSERT_OK(zeCommandListDestroy(list));
    buffer_free(&counters);
}

static void one_bad_entry_is_named_and_nothing_is_appended(void **state)
{
    enum { BAD = 97 };
    prng_t prng = {155};
    while (batch.count < 100)
        add_any_entry(&prng, 64);
    const zefill_layout_t floats = TAGGED(ZEFILL_F16, "a", 1), bytes = TAGGED(ZEFILL_U8, "a", 1),
                          vast = TAGGED(ZEFILL_U8, "a", 1LL << 40);
    const zefill_random_t normal = plain_random(ZEFILL_NORMAL, ZEFILL_F16);
    uint8_t *ptr = buffers[BAD].ptr - (uintptr_t)buffers[BAD].ptr % 8;
    const zefill_random_t odd_counter = {.counter = (const uint64_t *)(void *)(ptr + 4)};
    const struct {
        zefill_init_t entry;
        const char *word;
    } cases[] = {
        {{NULL, &floats}, "ptr is NULL"},
        {{ptr, NULL}, "layout is NULL"},
        {{ptr + 1, &floats}, "not aligned"},
        {{ptr, &vast}, "allocation"},
        {{ptr, &bytes, &normal}, "cannot fill u8"},
        {{ptr, &floats, &odd_counter}, "counter"},
        {{ptr, &floats, &normal, .value = 1}, "value"},
        {{ptr, &floats, .value = 1e6}, "f16"},
        {{ptr, &bytes, .value = 0.5}, "0.5"},
        {{ptr, &floats, &normal, .origin = floats.dims}, "whole_dims is NULL"},
        {{ptr, &floats, &normal, .whole_dims = floats.dims}, "origin is NULL"},
        {{ptr, &floats, &normal, .whole_dims = floats.dims, floats.dims}, "leaves the whole"},
        {{ptr, &floats, .reserved[6] = 1}, "reserved"},
        {batch.entries[5], "entries[5]"},
    };
    events_t events = events_new();
    ze_command_list_handle_t list = list_new();
    calls = (calls_t){0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        batch.entries[BAD] = cases[i].entry;
        assert_int_not_equal(zefill_layout_check(NULL, 0), ZE_RESULT_SUCCESS); /* a new message */
        ze_result_t result =
            zefill_init_batch(gpu.zefill, list, batch.entries, batch.count, events.at[0], 0, NULL);
        const char *message = zefill_last_error();
        if (result == ZE_RESULT_SUCCESS || !strstr(message, "entries[97]") ||
            !strstr(message, cases[i].word))
            fail_msg("expected entry 97 and \"%s\", got \"%s\"", cases[i].word, message);
    }
    assert_int_equal(zefill_init_batch(gpu.zefill, list, NULL, 1, NO_EVENTS),
                     ZE_RESULT_ERROR_INVALID_NULL_POINTER);
    assert_int_equal(calls.launches + calls.barriers, 0);
    list_run(list);
    assert_int_equal(zeEventQueryStatus(events.at[0]), ZE_RESULT_NOT_READY);
    compare_all("after refusals");
    events_free(&events);
}

static void tensors_that_surely_overlap_are_refused(void **state)
{
    const zefill_layout_t matrix = TAGGED(ZEFILL_U4, "ab", 3, 5),
                          turned = TAGGED(ZEFILL_U4, "ba", 5, 3);
    zefill_layout_t left, right, last = {ZEFILL_U4, .offset0 = 14},
                                 next = {ZEFILL_U4, .offset0 = 15};
    ASSERT_OK(zefill_layout_view(&left, &matrix, (int64_t[]){0, 0}, (int64_t[]){3, 2}));
    ASSERT_OK(zefill_layout_view(&right, &matrix, (int64_t[]){0, 2}, (int64_t[]){3, 3}));
    const zefill_layout_t flipped = {ZEFILL_U4, 1, {15}, .strides = {-1}, .offset0 = 14};
    const struct {
        const zefill_layout_t *a, *b;
        bool overlap;
    } cases[] = {
        {&matrix, &matrix, true}, {&matrix, &turned, true}, {&right, &matrix, true},
        {&right, &right, true},   {&matrix, &last, true},   {&flipped, &left, true},
        {&matrix, &next, false},  {&left, &right, false},
    };
    const zefill_random_t bits = {ZEFILL_BITS};
    uint8_t *ptr = gpu_alloc(64);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const zefill_init_t entries[] = {
            {ptr, cases[i].a, &bits}, {ptr + 32, &matrix}, {ptr, cases[i].b, i % 2 ? &bits : NULL}};
        ze_command_list_handle_t list = list_new();
        calls = (calls_t){0};
        ze_result_t result = zefill_init_batch(gpu.zefill, list, entries, 3, NO_EVENTS);
        list_run(list);
        assert_int_equal(result, cases[i].overlap ? ZE_RESULT_ERROR_INVALID_ARGUMENT : 0);
        assert_int_equal(calls.launches == 0, cases[i].overlap);
        assert_true(!cases[i].overlap || (strstr(zefill_last_error(), "entries[0]") &&
                                          strstr(zefill_last_error(), "entries[2]")));
    }
    gpu_free(ptr);
}

/* The list is only recorded: running it at full size is the benchmark's job. */
static void check_launches(size_t tensors, size_t parameters)
{
    size_t bytes = 0, elements = 0;
    for (size_t i = 0; i < batch.count; i++) {
        size_t own = reference_bytes(&batch.layouts[i]);
        bytes += (own + 255) / 256 * 256;
        elements += own * 8 / (size_t)reference_bits(batch.layouts[i].dtype);
    }
    uint8_t *memory = gpu_alloc(bytes), *at = memory;
    for (size_t i = 0; i < batch.count;
         at += (reference_bytes(&batch.layouts[i++]) + 255) / 256 * 256)
        batch.entries[i].ptr = at;
    size_t count = batch.count;
    batch.count = 0; /* it has no buffers to free */

    ze_command_list_handle_t list = list_new();
    calls = (calls_t){0};
    ASSERT_OK(zefill_init_batch(gpu.zefill, list, batch.entries, count, NO_EVENTS));
    ASSERT_OK(zeCommandListDestroy(list));
    gpu_free(memory);
    print_message("%zu tensors take %d launches\n", count, calls.launches);
    assert_int_equal(count, tensors);
    assert_int_equal(elements, parameters);
    assert_in_range(calls.launches, 1, (count + 7) / 8);
}

static void real_models_take_a_launch_for_eight_tensors(void **state)
{
    network_gpt2(&batch, 1);
    check_launches(148, 124439808);
    /* Its 25,557,032 parameters, two statistics for 26,560 channels, and 53 counts. */
    network_resnet50(&batch, 1);
    check_launches(320, 25557032 + 2 * 26560 + 53);
}

static void real_models_get_their_values(void **state)
{
    void (*const makers[])(network_t *, unsigned) = {network_gpt2, network_resnet50};
    for (size_t m = 0; m < COUNT_OF(makers); m++) {
        makers[m](&batch, 1024);
        for (size_t i = 0; i < batch.count; i++) {
            buffers[i] = buffer_for(&batch.layouts[i], 0, POISON_FF);
            batch.entries[i].ptr = buffers[i].ptr;
        }
        assert_in_range(check_batch(), 1, (batch.count + 7) / 8);
        clear_batch(state);
    }
}

int models_tests(void)
{
#define WITH_BATCH(test) cmocka_unit_test_teardown(test, clear_batch)
    const struct CMUnitTest tests[] = {
        WITH_BATCH(seeded_mixes_of_types_layouts_and_contents),
        WITH_BATCH(seeded_kinds_that_take_turns),
        WITH_BATCH(experts_take_a_launch_for_32_tensors),
        WITH_BATCH(single_calls_give_the_same_bytes),
        WITH_BATCH(entries_that_share_a_descriptor_differ),
        WITH_BATCH(large_tensors_beside_small_ones),
        WITH_BATCH(each_replay_reads_the_counters),
        WITH_BATCH(one_bad_entry_is_named_and_nothing_is_appended),
        WITH_BATCH(real_models_take_a_launch_for_eight_tensors),
        WITH_BATCH(real_models_get_their_values),
        WITH_BATCH(tensors_that_surely_overlap_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
