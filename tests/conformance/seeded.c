/* The tensor operations on seeded layouts. Small ones run first, so that the first failure is easy
 * to read. */
#include "check.h"
#include "groups.h"

static void check_seeded(int count, int64_t max_elements)
{
    prng_t prng = {(uint64_t)max_elements + (extra_seed << 32)};
    for (int i = 0; i < count; i++) {
        zefill_layout_t layout;
        do
            layout = any_layout(&prng, max_elements);
        while ((reference_bytes_below(&layout) + reference_bytes(&layout)) * 8 /
                   (size_t)reference_bits(layout.dtype) <
               (size_t)max_elements / 16);
        size_t misalignment = any_misalignment(&prng, layout.dtype);
        check_layout(&layout, misalignment, prng_one_in(&prng, 4) ? POISON_FF : prng_next(&prng));
    }
}

static void tiny_layouts(void **state)
{
    check_seeded(400, 64);
}

static void small_layouts(void **state)
{
    check_seeded(600, 4096);
}

static void medium_layouts(void **state)
{
    check_seeded(100, 1 << 17);
}

static void layouts_of_megabytes(void **state)
{
    check_seeded(10, 1 << 22);
}

/* A few rows, in which data and padding each run for anything up to a megabyte. */
static void long_rows(void **state)
{
    prng_t prng = {10 + extra_seed};
    for (int i = 0; i < 30; i++) {
        zefill_layout_t layout = {dtype_of_each_size[i % COUNT_OF(dtype_of_each_size)], .ndims = 2};
        int64_t longest = ((int64_t)8 << (i < 20 ? 14 : 20)) / reference_bits(layout.dtype);
        int64_t grain = prng_one_in(&prng, 3) ? longest / 16 : 1;
        layout.dims[0] = prng_range(&prng, 1, 2);
        layout.dims[1] = prng_range(&prng, 1, longest / grain) * grain;
        layout.padded_dims[0] = layout.dims[0] + prng_range(&prng, 0, 1);
        layout.padded_dims[1] = layout.dims[1] + prng_range(&prng, 0, longest / grain) * grain;
        layout.strides[0] = layout.padded_dims[1] + prng_range(&prng, 0, 2);
        layout.strides[1] = 1;
        layout.offset0 = prng_range(&prng, 0, 2);
        size_t misalignment = any_misalignment(&prng, layout.dtype);
        check_layout(&layout, misalignment, prng_next(&prng));
    }
}

static void many_short_rows(void **state)
{
    for (int form = 0; form < ROW_FORMS; form++) {
        zefill_layout_t layout = many_rows(form);
        check_layout(&layout, 0, (uint64_t)form + 1);
    }
}

/* Dense, aligned and with blocks of a power of two: where a planner has its fast paths. */
static void network_layouts(void **state)
{
    static const char *const tags[] = {
        "aBcd4b",   "aBcd8b",      "aBcd16b",     "aBcd32b",      "Abcd16a",
        "Acdb32a",  "ABcd16a16b",  "ABcd16b16a",  "ABcd32a16b",   "ABcd32a32b",
        "BAcd8a8b", "ABcd8b16a2b", "ABcd4b16a4b", "ABcd4a8b8a4b",
    };
    prng_t prng = {extra_seed};
    for (int i = 0; i < 84; i++) {
        int64_t dims[ZEFILL_MAX_DIMS] = {0};
        for (int d = 0; d < 4; d++)
            dims[d] = prng_range(&prng, 1, d < 2 ? 70 : 12);
        if (prng_one_in(&prng, 3))
            dims[prng_range(&prng, 0, 1)] = 32;
        zefill_layout_t layout =
            tagged(PRNG_PICK(&prng, dtype_of_each_size), tags[i % COUNT_OF(tags)], dims);
        check_layout(&layout, 0, prng_next(&prng));
    }
}

int seeded_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiny_layouts),    cmocka_unit_test(small_layouts),
        cmocka_unit_test(medium_layouts),  cmocka_unit_test(network_layouts),
        cmocka_unit_test(long_rows),       cmocka_unit_test(layouts_of_megabytes),
        cmocka_unit_test(many_short_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
