/* Which streams fills read: rows with seeds of their own, and the use that the docs show, in which
 * no value may repeat or depend on another. */
#include "check.h"
#include "groups.h"
#include "random_ideal.h"

#include <math.h>
#include <stdlib.h>

static buffer_t words_new(prng_t *prng, size_t count)
{
    /* The last three make the block's low word, or the index, wrap within a short row. */
    const uint64_t starts[] = {0, prng_next(prng), 1ULL << 34, 1ULL << 35, 0};
    buffer_t buffer = buffer_new(count * sizeof(uint64_t), sizeof(uint64_t), POISON_FF);
    for (size_t i = 0; i < count; i++)
        element_write(buffer.expected, 64, (int64_t)i,
                      PRNG_PICK(prng, starts) - 32 * prng_range(prng, 0, 2) + prng_one_in(prng, 3));
    buffer_upload(&buffer);
    return buffer;
}

static void expect_row(void *array, size_t first, zefill_dtype_t dtype, size_t length,
                       const zefill_random_t *random)
{
    for (size_t i = 0; i < length; i++)
        element_write(array, reference_bits(dtype), (int64_t)(first + i),
                      random_reference(dtype, random, i));
}

/* Runs a recorded list that fills the rows and advances their offsets, and then runs it again. */
static void check_rows(prng_t *prng, zefill_dtype_t dtype, zefill_random_t random, size_t count,
                       size_t length)
{
    size_t pitch = length + (prng_one_in(prng, 2) ? 0 : prng_range(prng, 0, 70));
    pitch += reference_bits(dtype) == 4 && pitch % 2;
    bool has_offsets = !prng_one_in(prng, 4);
    buffer_t seeds = words_new(prng, count), offsets = words_new(prng, count);
    buffer_t steps = words_new(prng, count);
    int step_bits = 32 * (int)prng_range(prng, 0, 2);
    buffer_t buffer = buffer_new(bytes_of(dtype, (count - 1) * pitch + length),
                                 any_misalignment(prng, dtype), prng_next(prng));
    zefill_rows_t rows = {.count = count,
                          .length = length,
                          .pitch = pitch == length ? 0 : pitch,
                          .seeds = (uint64_t *)seeds.ptr,
                          .offsets = has_offsets ? (uint64_t *)offsets.ptr : NULL,
                          .steps = step_bits ? steps.ptr : NULL,
                          .step_type = step_bits == 32 ? ZEFILL_S32 : ZEFILL_S64};
    ze_command_list_handle_t list = list_new();
    calls = (calls_t){0};
    ASSERT_OK(
        zefill_fill_random_rows(gpu.zefill, list, buffer.ptr, dtype, &rows, &random, NO_EVENTS));
    list_barrier(list);
    ASSERT_OK(zefill_advance_counters(gpu.zefill, list, (uint64_t *)offsets.ptr, count,
                                      ZEFILL_REPLAY_STEP, NO_EVENTS));
    assert_int_equal(calls.launches, 2);
    ASSERT_OK(zeCommandListClose(list));
    for (int replay = 0; replay < 2; replay++) {
        list_execute(list);
        for (int64_t r = 0; r < (int64_t)count; r++) {
            uint64_t offset = element_read(offsets.expected, 64, r);
            zefill_random_t own = random;
            own.seed += element_read(seeds.expected, 64, r);
            own.offset += has_offsets ? offset : 0;
            uint64_t step = step_bits ? element_read(steps.expected, step_bits, r) : 0;
            own.offset += (step_bits == 32 ? (uint64_t)(int32_t)step : step) * ZEFILL_REPLAY_STEP;
            expect_row(buffer.expected, r * pitch, dtype, length, &own);
            element_write(offsets.expected, 64, r, offset + ZEFILL_REPLAY_STEP);
        }
        ASSERT_BUFFER(&buffer, "replay %d of %zu rows of %zu, %zu apart, of %s", replay, count,
                      length, pitch, random_text(dtype, &random));
        ASSERT_BUFFER(&offsets, "the offsets after replay %d", replay);
        ASSERT_BUFFER(&seeds, "the seeds after replay %d", replay);
        prng_bytes(prng, seeds.expected, seeds.bytes);
        buffer_upload(&seeds);
        prng_bytes(prng, steps.expected, steps.bytes);
        buffer_upload(&steps);
    }
    ASSERT_OK(zeCommandListDestroy(list));
    buffer_free(&buffer);
    buffer_free(&offsets);
    buffer_free(&seeds);
    buffer_free(&steps);
}

static void each_row_is_a_flat_fill_of_its_own(void **state)
{
    prng_t prng = {80 + extra_seed};
    FOR_EACH_DTYPE(dtype)
    for (int i = 0; i < 5; i++)
        check_rows(&prng, dtype, any_random(&prng, dtype), prng_range(&prng, 1, 6),
                   prng_range(&prng, 1, i ? 90 : 1100));
}

static void long_rows_and_many_rows(void **state)
{
    prng_t prng = {81 + extra_seed};
    check_rows(&prng, ZEFILL_F32, plain_random(ZEFILL_EXPONENTIAL, ZEFILL_F32), 3, 50257);
    check_rows(&prng, ZEFILL_F32, plain_random(ZEFILL_UNIFORM_FLOOR, ZEFILL_F32), 2100, 1);
}

/* Multiples of `step` that are k apart differ by at least 2^60 / k, modulo 2^64. Those that come
 * nearer to 0 than any before them are the remainders of Euclid's algorithm, so few checks cover
 * every k. Returns the first k whose multiple is 0. */
static __uint128_t check_spread(uint64_t step)
{
    __uint128_t gap = (__uint128_t)1 << 64, next_gap = step, apart = 0, next_apart = 1;
    while (next_gap) {
        __uint128_t quotient = gap / next_gap, rest = gap % next_gap;
        __uint128_t further = apart + quotient * next_apart;
        gap = next_gap, next_gap = rest, apart = next_apart, next_apart = further;
        assert_true(gap * apart >= (__uint128_t)1 << 60 ||
                    (step == ZEFILL_BATCH_STEP && apart >> 20));
    }
    return next_apart;
}

static void the_steps_keep_replays_and_batches_apart(void **state)
{
    assert_true(check_spread(ZEFILL_REPLAY_STEP) == (__uint128_t)1 << 56);
    assert_true(check_spread(ZEFILL_BATCH_STEP) == (__uint128_t)1 << 64);
}

static int compare_words(const void *a, const void *b)
{
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

static void assert_all_differ(uint64_t *words, size_t count)
{
    qsort(words, count, sizeof *words, compare_words);
    for (size_t i = 1; i < count; i++)
        assert_int_not_equal(words[i - 1], words[i]);
}

/* As offsets, these numbers would give the same row three times, moved by one. */
static void a_servers_token_numbers_repeat_no_bits(void **state)
{
    enum { ROWS = 3, LENGTH = 4096 };
    static uint64_t seen[ROWS * LENGTH];
    struct {
        uint64_t seeds[ROWS];
        int32_t tokens[ROWS];
    } request = {{7, 7, 7}, {100, 101, 102}}, *on_device = gpu_alloc(sizeof request);
    uint64_t *ptr = gpu_alloc(sizeof seen);
    gpu_copy(on_device, &request, sizeof request);
    zefill_rows_t rows = {ROWS, LENGTH, .seeds = on_device->seeds, .steps = on_device->tokens,
                          .step_type = ZEFILL_S32};
    ze_command_list_handle_t list = list_new();
    ASSERT_OK(zefill_fill_random_rows(gpu.zefill, list, ptr, ZEFILL_U64, &rows,
                                      &(zefill_random_t){ZEFILL_BITS}, NO_EVENTS));
    list_run(list);
    gpu_copy(seen, ptr, sizeof seen);
    gpu_free(ptr);
    gpu_free(on_device);
    assert_all_differ(seen, COUNT_OF(seen));
}

/* A batch for each layer, and a single fill beside them, with subsequences that count up. */
static void batches_of_different_subsequences_repeat_no_bits(void **state)
{
    enum { LAYERS = 4, TENSORS = 5, LENGTH = 64 };
    static uint64_t seen[(LAYERS * TENSORS + 1) * LENGTH];
    const zefill_layout_t layout = TAGGED(ZEFILL_U64, "a", LENGTH);
    uint64_t *ptr = gpu_alloc(sizeof seen), *next = ptr;
    zefill_random_t random = {ZEFILL_BITS, .seed = 42};
    ze_command_list_handle_t list = list_new();
    for (; random.subsequence < LAYERS; random.subsequence++) {
        zefill_init_t entries[TENSORS];
        for (int i = 0; i < TENSORS; i++, next += LENGTH)
            entries[i] = (zefill_init_t){next, &layout, &random};
        ASSERT_OK(zefill_init_batch(gpu.zefill, list, entries, TENSORS, NO_EVENTS));
    }
    ASSERT_OK(zefill_fill_random_tensor(gpu.zefill, list, next, &layout, &random, NO_EVENTS));
    list_run(list);
    gpu_copy(seen, ptr, sizeof seen);
    gpu_free(ptr);
    assert_all_differ(seen, COUNT_OF(seen));
}

/* Two ranks each fill their row of one tensor, and a tensor of another draw width. Advancing by a
 * rank's own elements once gave rank 0 the values that rank 1 had had a replay earlier. */
static void replays_of_shards_repeat_no_bits(void **state)
{
    enum { RANKS = 2, LENGTH = 16384, REPLAYS = 3, ROW_WORDS = LENGTH / 2, WORDS = 2 * ROW_WORDS };
    static uint64_t seen[RANKS][REPLAYS][WORDS];
    const zefill_layout_t row = TAGGED(ZEFILL_S32, "ab", 1, LENGTH);
    uint64_t *ptr = gpu_alloc(sizeof **seen), *counter = gpu_alloc(sizeof *counter);
    for (int64_t rank = 0; rank < RANKS; rank++) {
        zefill_random_t shared = {ZEFILL_BITS, .seed = 42, .subsequence = 0, .counter = counter};
        zefill_random_t own = {ZEFILL_BITS, .seed = 42, .subsequence = 1 + rank,
                               .counter = counter};
        gpu_copy(counter, &(uint64_t){0}, sizeof *counter);
        ze_command_list_handle_t list = list_new();
        ASSERT_OK(zefill_fill_random_shard(gpu.zefill, list, ptr, &row, (int64_t[]){RANKS, LENGTH},
                                           (int64_t[]){rank, 0}, &shared, NO_EVENTS));
        ASSERT_OK(zefill_fill_random(gpu.zefill, list, ptr + ROW_WORDS, ZEFILL_U8,
                                     ROW_WORDS * sizeof *ptr, &own, NO_EVENTS));
        list_barrier(list);
        ASSERT_OK(zefill_advance_counter(gpu.zefill, list, counter, ZEFILL_REPLAY_STEP, NO_EVENTS));
        ASSERT_OK(zeCommandListClose(list));
        for (int replay = 0; replay < REPLAYS; replay++) {
            list_execute(list);
            gpu_copy(seen[rank][replay], ptr, sizeof **seen);
        }
        ASSERT_OK(zeCommandListDestroy(list));
    }
    gpu_free(ptr);
    gpu_free(counter);
    assert_all_differ((uint64_t *)seen, sizeof seen / sizeof(uint64_t));
}

/* The header's two descriptors, in a batch. On one subsequence, the mask would drop the largest
 * tenth. */
static void the_mask_in_the_header_is_unrelated_to_its_data(void **state)
{
    enum { COUNT = 1 << 16 };
    zefill_random_t data = {ZEFILL_NORMAL, .seed = 42, .subsequence = 0, .stddev = 1};
    zefill_random_t mask = {ZEFILL_BERNOULLI, .seed = 42, .subsequence = 1, .probability = 0.9};
    static struct {
        float values[COUNT];
        bool kept[COUNT];
    } host, *device;
    device = gpu_alloc(sizeof host);
    const zefill_layout_t floats = TAGGED(ZEFILL_F32, "a", COUNT),
                          bools = TAGGED(ZEFILL_BOOL, "a", COUNT);
    const zefill_init_t entries[] = {{device->kept, &bools, &mask},
                                     {device->values, &floats, &data}};
    ze_command_list_handle_t list = list_new();
    ASSERT_OK(zefill_init_batch(gpu.zefill, list, entries, COUNT_OF(entries), NO_EVENTS));
    list_run(list);
    gpu_copy(&host, device, sizeof host);
    gpu_free(device);
    double sum = 0, dropped = 0;
    for (int i = 0; i < COUNT; i++) {
        sum += host.kept[i] ? 0 : host.values[i];
        dropped += !host.kept[i];
    }
    assert_near(sum / dropped, 0, 1 / sqrt(dropped), "mean of the dropped values", "a mask");
}

int random_streams_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_row_is_a_flat_fill_of_its_own),
        cmocka_unit_test(long_rows_and_many_rows),
        cmocka_unit_test(the_steps_keep_replays_and_batches_apart),
        cmocka_unit_test(a_servers_token_numbers_repeat_no_bits),
        cmocka_unit_test(batches_of_different_subsequences_repeat_no_bits),
        cmocka_unit_test(replays_of_shards_repeat_no_bits),
        cmocka_unit_test(the_mask_in_the_header_is_unrelated_to_its_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
