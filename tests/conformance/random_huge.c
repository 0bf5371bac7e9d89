/* Large random fills: no repeats in the default data, and indices past 2^32. */
#include "check.h"
#include "groups.h"
#include "random_reference.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { HALF_WINDOW = 128, FILTER_BITS = 25 };

static int compare_hashes(const void *a, const void *b)
{
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

/* Any window of 256 bytes holds an aligned block of 128. So if no such block is found at another
 * byte, no window repeats. Blocks are compared by a rolling hash. */
static bool repeats(const uint8_t *data, size_t bytes)
{
    const uint64_t factor = 0x9e3779b97f4a7c15;
    size_t blocks = bytes / HALF_WINDOW, found = 0;
    uint64_t *hashes = calloc(blocks, sizeof *hashes), oldest = 1, hash = 0;
    uint8_t *filter = calloc(1 << FILTER_BITS >> 3, 1);
    assert_true(hashes && filter);
    for (size_t i = 0; i < bytes; i++)
        hashes[i / HALF_WINDOW] = (hashes[i / HALF_WINDOW] + data[i]) * factor;
    for (size_t i = 0; i < blocks; i++)
        filter[hashes[i] >> (67 - FILTER_BITS)] |= 1 << hashes[i] / 256 % 8;
    qsort(hashes, blocks, sizeof *hashes, compare_hashes);
    for (int i = 0; i < HALF_WINDOW; i++)
        oldest *= factor;
    for (size_t i = 0; i < bytes; i++) {
        hash = (hash + data[i] - (i < HALF_WINDOW ? 0 : data[i - HALF_WINDOW] * oldest)) * factor;
        if (filter[hash >> (67 - FILTER_BITS)] >> hash / 256 % 8 & 1)
            found += bsearch(&hash, hashes, blocks, sizeof hash, compare_hashes) != NULL;
    }
    bool has_twins = false;
    for (size_t i = 1; i < blocks; i++)
        has_twins |= hashes[i] == hashes[i - 1];
    free(filter);
    free(hashes);
    return has_twins || found != blocks;
}

static void default_data_repeats_no_window(void **state)
{
    enum { BYTES = 64 << 20 };
    FOR_EACH_DTYPE(dtype)
    {
        uint8_t *data =
            device_values(dtype, (size_t)BYTES * 8 / reference_bits(dtype), &(zefill_random_t){0});
        if (repeats(data, BYTES))
            fail_msg("%s repeats", zefill_dtype_name(dtype));
        /* The search itself must find a planted one. */
        memcpy(data + 3001, data + 77, 2 * HALF_WINDOW);
        assert_true(repeats(data, 4096));
        free(data);
    }
}

/* A dense layout with no padding, sampled around each power of two, at its end and at random. */
static void check_samples(zefill_layout_t layout, bool is_flat)
{
    size_t bytes = reference_bytes(&layout), total = bytes + GUARD_BYTES;
    int bits = reference_bits(layout.dtype);
    int64_t count = (int64_t)(bytes * 8 / bits);
    ze_relaxed_allocation_limits_exp_desc_t relaxed = {
        ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC,
        .flags = ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE};
    ze_device_mem_alloc_desc_t desc = {ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC, &relaxed};
    uint8_t *ptr, guard[GUARD_BYTES], poison[GUARD_BYTES];
    if (zeMemAllocDevice(gpu.context, &desc, total, 256, gpu.device, (void **)&ptr) !=
        ZE_RESULT_SUCCESS) {
        print_message("Skipped: the device cannot allocate %zu bytes.\n", total);
        has_skipped = true;
        skip();
    }
    const zefill_random_t random = {.seed = 80, .offset = 3};
    memset(poison, 0xff, sizeof poison);
    gpu_copy(ptr + bytes, poison, sizeof poison);
    ze_command_list_handle_t list = list_new();
    ASSERT_OK(
        is_flat ? zefill_fill_random(gpu.zefill, list, ptr, layout.dtype, count, &random, NO_EVENTS)
                : zefill_fill_random_tensor(gpu.zefill, list, ptr, &layout, &random, NO_EVENTS));
    list_run(list);

    prng_t prng = {81 + extra_seed};
    for (int i = 0; i < 2000; i++) {
        int64_t centres[] = {0, 1LL << 31, 1LL << 32, count, prng_range(&prng, 0, count)};
        int64_t logical = (PRNG_PICK(&prng, centres) + prng_range(&prng, -40, 40) + count) % count;
        int64_t index[ZEFILL_MAX_DIMS], rest = logical;
        for (int d = layout.ndims - 1; d >= 0; rest /= layout.dims[d--])
            index[d] = rest % layout.dims[d];
        int64_t offset = reference_offset(&layout, index);
        uint8_t byte;
        gpu_copy(&byte, ptr + offset * bits / 8, 1);
        if (element_read(&byte, bits, offset % (8 / bits)) !=
            random_reference(layout.dtype, &random, logical))
            fail_msg("element %" PRId64 " of %s", logical, layout_text(&layout));
    }
    gpu_copy(guard, ptr + bytes, sizeof guard);
    assert_memory_equal(guard, poison, sizeof guard);
    gpu_free(ptr);
}

static void a_flat_fill_of_more_than_2_to_the_32_elements(void **state)
{
    check_samples(TAGGED(ZEFILL_U4, "a", (1LL << 32) + 4098), true);
}

static void a_flat_fill_past_4_gib(void **state)
{
    check_samples(TAGGED(ZEFILL_U8, "a", (1LL << 32) + 4097), true);
}

static void tiles_past_4_gib(void **state)
{
    check_samples(TAGGED(ZEFILL_S8, "nChw16c", 17, 16, 4096, 3968), false);
}

static void rows_past_4_gib(void **state)
{
    check_samples(TAGGED(ZEFILL_S8, "bac", 3, 21871, 65537), false);
}

/* A launch counts positions in 32 bits, so this takes two. */
static void a_flipped_row_of_more_than_2_to_the_29_elements(void **state)
{
    zefill_layout_t layout = TAGGED(ZEFILL_S8, "a", (1LL << 29) + (1 << 24) + 5);
    layout.strides[0] = -1;
    layout.offset0 = layout.dims[0] - 1;
    calls = (calls_t){0};
    check_samples(layout, false);
    assert_int_equal(calls.launches, 2);
}

int random_huge_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(default_data_repeats_no_window),
        cmocka_unit_test(a_flat_fill_of_more_than_2_to_the_32_elements),
        cmocka_unit_test(a_flat_fill_past_4_gib),
        cmocka_unit_test(tiles_past_4_gib),
        cmocka_unit_test(rows_past_4_gib),
        cmocka_unit_test(a_flipped_row_of_more_than_2_to_the_29_elements),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
