/* Many buffers or tensors in one call. */
#include "check.h"
#include "groups.h"

#include <string.h>

enum { MAX_ENTRIES = 257, BUFFERS_PER_LAUNCH = 64 };

static void check_buffer_batch(prng_t *prng, size_t count, int64_t longest)
{
    static buffer_t buffers[MAX_ENTRIES];
    zefill_buffer_t batch[MAX_ENTRIES] = {0};
    size_t used = 0;
    for (size_t i = 0; i < count; i++) {
        size_t bytes = (size_t)prng_range(prng, 1, prng_one_in(prng, 2) ? 40 : longest);
        bytes = count > 2 && prng_one_in(prng, 10) ? 0 : bytes;
        buffers[i] = buffer_new(bytes, any_misalignment(prng, ZEFILL_U8), prng_next(prng));
        memset(buffers[i].expected, 0, bytes);
        batch[i] = (zefill_buffer_t){bytes || i % 2 ? buffers[i].ptr : NULL, bytes};
        used += bytes > 0;
    }
    ze_command_list_handle_t list = list_new();
    calls = (calls_t){0};
    ASSERT_OK(zefill_zero_out_batch(gpu.zefill, list, batch, count, NO_EVENTS));
    assert_in_range(calls.launches, used > 0,
                    (count + BUFFERS_PER_LAUNCH - 1) / BUFFERS_PER_LAUNCH);
    list_run(list);
    for (size_t i = 0; i < count; i++) {
        ASSERT_BUFFER(&buffers[i], "entry %zu of %zu", i, count);
        buffer_free(&buffers[i]);
    }
}

static void buffers_around_the_size_of_a_launch(void **state)
{
    static const size_t counts[] = {1, 2, 3, 63, 64, 65, 72, 128, 129, MAX_ENTRIES};
    prng_t prng = {5 + extra_seed};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        check_buffer_batch(&prng, counts[i], 20000);
}

static void long_buffers_beside_short_ones(void **state)
{
    check_buffer_batch(&(prng_t){6 + extra_seed}, 12, 4 << 20);
}

static void buffers_that_touch_or_overlap(void **state)
{
    buffer_t buffer = buffer_new(5000, 1, POISON_FF);
    zefill_buffer_t batch[100];
    size_t at = 0;
    for (size_t i = 0; i < COUNT_OF(batch); i++) {
        batch[i] = (zefill_buffer_t){buffer.ptr + at, i};
        memset(buffer.expected + at, 0, i);
        at += i % 3 == 0 ? i : i % 3 == 1 ? i + 1 : i / 2;
    }
    ze_command_list_handle_t list = list_new();
    ASSERT_OK(zefill_zero_out_batch(gpu.zefill, list, batch, COUNT_OF(batch), NO_EVENTS));
    list_run(list);
    ASSERT_BUFFER(&buffer, "parts of one buffer");
    buffer_free(&buffer);
}

static void tensors_share_launches(void **state)
{
    enum { COUNT = 150 };
    static zefill_layout_t layouts[COUNT];
    buffer_t buffers[COUNT];
    zefill_tensor_t batch[COUNT];
    prng_t prng = {7 + extra_seed};
    int padded = 0;
    for (size_t i = 0; i < COUNT; i++) {
        layouts[i] = any_layout(&prng, 8192);
        size_t misalignment = any_misalignment(&prng, layouts[i].dtype);
        buffers[i] = buffer_for(&layouts[i], misalignment, prng_next(&prng));
        reference_fill_padding(buffers[i].expected, &layouts[i], 0);
        batch[i] = (zefill_tensor_t){buffers[i].ptr, &layouts[i]};
        padded += padding_elements(&layouts[i]) > 0;
    }
    ze_command_list_handle_t list = list_new();
    calls = (calls_t){0};
    ASSERT_OK(zefill_zero_pad_batch(gpu.zefill, list, batch, COUNT, NO_EVENTS));
    assert_in_range(calls.launches, 1, padded - 1);
    list_run(list);
    for (size_t i = 0; i < COUNT; i++) {
        ASSERT_BUFFER(&buffers[i], "entry %zu, %s", i, layout_text(&layouts[i]));
        buffer_free(&buffers[i]);
    }
}

static void small_tensors_take_few_launches(void **state)
{
    enum { COUNT = 256, MAX_LAUNCHES = 24 };
    const zefill_layout_t layout = TAGGED(ZEFILL_F16, "nChw16c", 1, 3, 4, 4);
    size_t bytes = reference_bytes(&layout);
    buffer_t buffer = buffer_new(COUNT * bytes, 0, POISON_FF);
    zefill_tensor_t batch[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        batch[i] = (zefill_tensor_t){buffer.ptr + i * bytes, &layout};
        reference_fill_padding(buffer.expected + i * bytes, &layout, 0);
    }
    ze_command_list_handle_t list = list_new();
    calls = (calls_t){0};
    ASSERT_OK(zefill_zero_pad_batch(gpu.zefill, list, batch, COUNT, NO_EVENTS));
    assert_in_range(calls.launches, 1, MAX_LAUNCHES);
    list_run(list);
    ASSERT_BUFFER(&buffer, "%d small tensors", COUNT);
    buffer_free(&buffer);
}

/* The two rows of u4 AB16b2a have one nibble each of every byte. So each view's padding is a read
 * and a write of the same bytes, and the caller has no way to order them. */
static void views_that_share_bytes_do_not_race(void **state)
{
    const zefill_layout_t whole = TAGGED(ZEFILL_U4, "AB16b2a", 2, 9);
    zefill_layout_t rows[2];
    for (int64_t row = 0; row < 2; row++)
        ASSERT_OK(zefill_layout_view(&rows[row], &whole, (int64_t[]){row, 0}, (int64_t[]){1, 9}));

    /* With many pairs, the two rows of a tensor lie in different launches. */
    for (size_t pairs = 1; pairs <= 100; pairs *= 10) {
        size_t bytes = reference_bytes(&whole);
        buffer_t buffer = buffer_new(pairs * bytes, 3, POISON_FF);
        zefill_tensor_t batch[200];
        for (size_t i = 0; i < pairs; i++) {
            batch[i] = (zefill_tensor_t){buffer.ptr + i * bytes, &rows[0]};
            batch[pairs + i] = (zefill_tensor_t){buffer.ptr + i * bytes, &rows[1]};
            reference_fill_padding(buffer.expected + i * bytes, &whole, 0);
        }
        ze_command_list_handle_t list = list_new();
        calls = (calls_t){0};
        ASSERT_OK(zefill_zero_pad_batch(gpu.zefill, list, batch, 2 * pairs, NO_EVENTS));
        /* A device may happen to run them in turn, so the bytes alone would not show a race. */
        assert_true(calls.barriers > 0);
        list_run(list);
        ASSERT_BUFFER(&buffer, "%zu pairs of rows", pairs);
        buffer_free(&buffer);
    }
}

static void constants_in_many_rows(void **state)
{
    zefill_layout_t layouts[ROW_FORMS];
    buffer_t buffers[ROW_FORMS];
    zefill_init_t entries[ROW_FORMS];
    for (int i = 0; i < ROW_FORMS; i++) {
        layouts[i] = many_rows(i);
        buffers[i] = buffer_for(&layouts[i], 0, (uint64_t)i + 1);
        entries[i] = (zefill_init_t){.ptr = buffers[i].ptr, .layout = &layouts[i], .value = i + 1};
        reference_fill_data(buffers[i].expected, &layouts[i], (uint64_t)i + 1);
    }
    ze_command_list_handle_t list = list_new();
    ASSERT_OK(zefill_init_batch(gpu.zefill, list, entries, ROW_FORMS, NO_EVENTS));
    list_run(list);
    for (int i = 0; i < ROW_FORMS; i++) {
        ASSERT_BUFFER(&buffers[i], "entry %d, %s", i, layout_text(&layouts[i]));
        buffer_free(&buffers[i]);
    }
}

int batches_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buffers_around_the_size_of_a_launch),
        cmocka_unit_test(long_buffers_beside_short_ones),
        cmocka_unit_test(buffers_that_touch_or_overlap),
        cmocka_unit_test(tensors_share_launches),
        cmocka_unit_test(constants_in_many_rows),
        cmocka_unit_test(small_tensors_take_few_launches),
        cmocka_unit_test(views_that_share_bytes_do_not_race),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
