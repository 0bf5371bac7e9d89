/* The tensor operations on named layouts: inputs that broke other libraries, and each kind of
 * padding that a kernel might treat in its own way. */
#include "check.h"
#include "groups.h"

#include <math.h>

typedef struct {
    const char *tag;
    int64_t dims[ZEFILL_MAX_DIMS];
} shape_t;

static void check_in_each_size(zefill_layout_t layout)
{
    for (size_t i = 0; i < COUNT_OF(dtype_of_each_size); i++) {
        layout.dtype = dtype_of_each_size[i];
        check_layout(&layout, 0, POISON_FF);
        check_layout(&layout, 3 * (size_t)((reference_bits(layout.dtype) + 7) / 8), 1 + i);
    }
}

static void check_shapes(const shape_t *shapes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        check_in_each_size(tagged(ZEFILL_U8, shapes[i].tag, shapes[i].dims));
}

static void shapes_that_broke_other_libraries(void **state)
{
    static const shape_t shapes[] = {
        {"nChw16c", {1, 85, 3, 3}},    {"nChw16c", {1, 3, 1, 1}}, {"AB32a32b", {32, 31}},
        {"ABcd32a32b", {3, 16, 2, 2}}, {"AB48a32b", {47, 31}},
    };
    check_shapes(shapes, COUNT_OF(shapes));
    zefill_layout_t layout = TAGGED(ZEFILL_F16, "nChw16c", 2, 9, 112, 112);
    check_layout(&layout, 0, POISON_FF);
}

static void no_padding_means_no_launch(void **state)
{
    zefill_layout_t layout = TAGGED(ZEFILL_F16, "nChw16c", 1, 96, 56, 56);
    assert_int_equal(padding_elements(&layout), 0);
    check_layout(&layout, 0, POISON_FF);
}

static void odd_rows_of_nibbles(void **state)
{
    zefill_layout_t layout = {ZEFILL_U4, 2, .dims = {2, 3}, .padded_dims = {2, 4},
                              .strides = {4, 1}};
    buffer_t buffer = buffer_new(4, 0, POISON_FF);
    check_tensor_op(ZERO_PAD, &buffer, &layout, 0);
    assert_memory_equal(buffer.actual, "\xff\x0f\xff\x0f", 4);
    buffer_free(&buffer);
}

/* With odd strides, two rows share a byte, and so two work items may. */
static void nibbles_at_every_small_pitch_and_offset(void **state)
{
    for (int64_t padded = 1; padded <= 5; padded++)
        for (int64_t width = 1; width <= padded; width++)
            for (int64_t variant = 0; variant < 8; variant++) {
                int64_t step = 1 + variant % 2, gap = variant / 2 % 2;
                zefill_layout_t layout = {ZEFILL_S4,
                                          2,
                                          .dims = {300, width},
                                          .padded_dims = {303, padded},
                                          .strides = {padded * step + gap, step},
                                          .offset0 = variant / 4};
                check_layout(&layout, (size_t)width, (uint64_t)(1 + variant));
            }
}

static void every_channel_count_in_a_block(void **state)
{
    for (size_t i = 0; i < COUNT_OF(dtype_of_each_size); i++)
        for (int64_t channels = 1; channels <= 33; channels++) {
            zefill_layout_t layout = TAGGED(dtype_of_each_size[i], "aBcd32b", 2, channels, 5, 7);
            check_layout(&layout, 0, (uint64_t)channels);
        }
}

static void nested_and_odd_blocks(void **state)
{
    static const shape_t shapes[] = {
        {"ABcd4a8b8a4b", {33, 35, 2, 3}},  {"ABcd8b16a2b", {17, 3, 3, 3}},
        {"aBCd2c8b16c2b", {2, 17, 33, 2}}, {"BA4b8a8b4a", {5, 70}},
        {"ABc40a32b", {41, 1, 3}},         {"Acdb24a", {25, 3, 2, 5}},
        {"aBdc12b", {2, 13, 3, 3}},        {"ABC3a5b7c", {4, 6, 8}},
        {"aBcd4b", {3, 3, 17, 19}},        {"aBc2b", {3, 3, 101}},
    };
    check_shapes(shapes, COUNT_OF(shapes));
}

static void blocks_of_32768_elements(void **state)
{
    static const shape_t shapes[] = {{"AB32a32b8a4b", {1, 1}}, {"AB32a32b8a4b", {255, 129}}};
    check_shapes(shapes, COUNT_OF(shapes));
}

static void twelve_padded_dimensions(void **state)
{
    check_in_each_size(TAGGED(ZEFILL_U8, "ABCDEFGHIJKL2a2b2c2d2e2f2g2h2i2j2k2l", 3, 1, 1, 1, 1, 3,
                              1, 1, 1, 1, 1, 3));
    zefill_layout_t plain = TAGGED(ZEFILL_U8, "lkjihgfedcba", 3, 2, 2, 2, 3, 2, 2, 2, 2, 2, 2, 3);
    for (int d = 0; d < plain.ndims; d++)
        plain.dims[d]--;
    check_in_each_size(plain);
}

static void padding_of_several_blocks_or_part_of_one(void **state)
{
    zefill_layout_t layout = TAGGED(ZEFILL_U8, "ABc8a16b", 32, 64, 5);
    layout.dims[0] = 7;
    layout.dims[1] = 16;
    check_in_each_size(layout);
    layout.padded_dims[0] = 27;
    layout.padded_dims[1] = 19;
    check_in_each_size(layout);
}

static void pitched_and_long_unaligned_rows(void **state)
{
    static const zefill_layout_t layouts[] = {
        {ZEFILL_U8, 2, .dims = {37, 100}, .padded_dims = {37, 100}, .strides = {128, 1}},
        {ZEFILL_U8, 2, .dims = {37, 100}, .padded_dims = {40, 128}, .strides = {128, 1}},
        {ZEFILL_U8, 3, .dims = {3, 5, 33}, .padded_dims = {4, 6, 35}, .strides = {301, 41, 1}},
        {ZEFILL_U8, 2, .dims = {2, 4099}, .padded_dims = {4, 13001}, .strides = {13007, 1},
         .offset0 = 5},
        {ZEFILL_U8, 2, .dims = {2, 8192}, .padded_dims = {5, 8192}, .strides = {8192, 1}},
        {ZEFILL_U8, 1, .dims = {3}, .padded_dims = {70001}, .strides = {1}, .offset0 = 1},
        {ZEFILL_U8, 1, .dims = {500}, .padded_dims = {1001}, .strides = {3}},
    };
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        check_in_each_size(layouts[i]);
}

static void the_stride_of_a_single_block_is_ignored(void **state)
{
    zefill_layout_t layout = TAGGED(ZEFILL_U8, "aBcd16b", 1, 3, 1, 9);
    layout.strides[0] = 0;
    layout.strides[1] = INT64_MAX;
    layout.strides[2] = 5;
    check_in_each_size(layout);
}

static void a_zero_dimension_leaves_nothing_to_write(void **state)
{
    zefill_layout_t layout = TAGGED(ZEFILL_F32, "nChw16c", 2, 3, 4, 4);
    layout.dims[1] = layout.padded_dims[1] = 0;
    check_layout(&layout, 0, POISON_FF);
}

static void padding_takes_encoded_constants(void **state)
{
    static const struct {
        zefill_dtype_t dtype;
        double number;
        uint64_t bits;
    } constants[] = {
        {ZEFILL_U8, 128, 0x80},          {ZEFILL_S4, -3, 0xd},
        {ZEFILL_F16, -INFINITY, 0xfc00}, {ZEFILL_F32, -0.0, 0x80000000},
        {ZEFILL_F8_E4M3, NAN, 0x7f},     {ZEFILL_F64, 1, 0x3ff0000000000000},
    };
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        zefill_layout_t layout = TAGGED(constants[i].dtype, "nChw8c", 2, 3, 5, 5);
        buffer_t buffer = buffer_new(reference_bytes(&layout), 0, 1);
        uint64_t value = 0;
        ASSERT_OK(zefill_encode(&value, layout.dtype, constants[i].number));
        check_tensor_op(FILL_PADDING, &buffer, &layout, value);
        assert_int_equal(element_read(buffer.actual, reference_bits(layout.dtype), 3),
                         constants[i].bits);
        check_dirty_count(buffer.ptr, &layout, 2 * 5 * 5 * 5);
        check_tensor_op(ZERO_PAD, &buffer, &layout, 0);
        check_dirty_count(buffer.ptr, &layout, 0);
        buffer_free(&buffer);
    }
}

int tensors_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_that_broke_other_libraries),
        cmocka_unit_test(no_padding_means_no_launch),
        cmocka_unit_test(odd_rows_of_nibbles),
        cmocka_unit_test(nibbles_at_every_small_pitch_and_offset),
        cmocka_unit_test(every_channel_count_in_a_block),
        cmocka_unit_test(nested_and_odd_blocks),
        cmocka_unit_test(blocks_of_32768_elements),
        cmocka_unit_test(twelve_padded_dimensions),
        cmocka_unit_test(padding_of_several_blocks_or_part_of_one),
        cmocka_unit_test(pitched_and_long_unaligned_rows),
        cmocka_unit_test(the_stride_of_a_single_block_is_ignored),
        cmocka_unit_test(a_zero_dimension_leaves_nothing_to_write),
        cmocka_unit_test(padding_takes_encoded_constants),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
