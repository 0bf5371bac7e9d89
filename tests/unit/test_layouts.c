/* Validation, sizes and views. */
#include <stdlib.h>

#include "layouts.h"
#include "reference.h"
#include "unit.h"

enum { ELEMENTS = 2048 };

static zefill_layout_t image(void)
{
    return tagged(ZEFILL_F32, "nChw16c", DIMS(2, 40, 4, 4));
}

static void assert_invalid(const zefill_layout_t *bad, ze_result_t error, const char *cause)
{
    int64_t element = 7;
    assert_int_equal(zefill_layout_bytes(bad), 0);
    assert_int_equal(zefill_layout_bytes_below(bad), 0);
    assert_int_equal(zefill_layout_padding_bytes(bad), 0);
    assert_int_equal(zefill_layout_block(bad, 0), 0);
    assert_false(zefill_layout_has_padding(bad));
    check_result(zefill_layout_check(bad, SIZE_MAX), error, cause, __FILE__, __LINE__);
    check_result(zefill_layout_locate(bad, 0, 1, &element), error, cause, __FILE__, __LINE__);
    check_result(zefill_zero_pad(TARGET(MEMORY), bad, NO_EVENTS), error, cause, __FILE__, __LINE__);
    assert_int_equal(element, 7);
}

#define REFUSE(field, value, error, cause)                                                         \
    do {                                                                                           \
        zefill_layout_t bad = image();                                                             \
        bad.field = value;                                                                         \
        assert_invalid(&bad, ZE_RESULT_ERROR_##error, cause);                                      \
    } while (0)

TEST(each_bad_field_is_named)
{
    assert_ok(rig_open(&rig, NULL));
    REFUSE(dtype, 0, INVALID_ENUMERATION, "dtype is 0");
    REFUSE(ndims, -1, INVALID_ARGUMENT, "ndims is -1");
    REFUSE(ndims, 0, INVALID_ARGUMENT, "ndims is 0, but dims[0] is 2");
    REFUSE(ndims, 13, INVALID_ARGUMENT, "ndims is 13");
    REFUSE(dims[2], -4, INVALID_ARGUMENT, "dims[2] is negative: -4");
    REFUSE(padded_dims[1], 39, INVALID_ARGUMENT, "padded_dims[1] is 39");
    REFUSE(padded_offsets[1], -1, INVALID_ARGUMENT, "padded_offsets[1] is -1");
    REFUSE(padded_offsets[1], 9, INVALID_ARGUMENT, "padded_offsets[1] is 9");
    REFUSE(block_offsets[1], -1, INVALID_ARGUMENT, "block_offsets[1] is -1");
    REFUSE(block_offsets[1], 16, INVALID_ARGUMENT, "block_offsets[1] is 16");
    REFUSE(block_offsets[2], 1, INVALID_ARGUMENT, "block_offsets[2] is 1");
    REFUSE(reserved[7], 1, INVALID_ARGUMENT, "reserved");
    REFUSE(inner_nblks, -1, INVALID_ARGUMENT, "inner_nblks is -1");
    REFUSE(inner_nblks, 13, INVALID_ARGUMENT, "inner_nblks is 13");
    REFUSE(inner_blks[0], 0, INVALID_ARGUMENT, "inner_blks[0] is 0");
    REFUSE(inner_idxs[0], -1, INVALID_ARGUMENT, "inner_idxs[0] is -1");
    REFUSE(inner_idxs[0], 4, INVALID_ARGUMENT, "inner_idxs[0] is 4");
    REFUSE(strides[0], 767, INVALID_ARGUMENT, "elements overlap");
    REFUSE(strides[0], -767, INVALID_ARGUMENT, "strides[0]");
    REFUSE(strides[3], 15, INVALID_ARGUMENT, "strides[3]");
    REFUSE(strides[1], 0, INVALID_ARGUMENT, "strides[1]");
    REFUSE(strides[2], 16, INVALID_ARGUMENT, "elements overlap");
    REFUSE(padded_dims[3], 5, INVALID_ARGUMENT, "elements overlap");
    REFUSE(block_offsets[1], 1, INVALID_ARGUMENT, "elements overlap");
    REFUSE(strides[0], INT64_MAX, INVALID_SIZE, "overflows");
    REFUSE(strides[0], INT64_MIN, INVALID_SIZE, "overflows");
    REFUSE(padded_dims[0], INT64_MAX, INVALID_SIZE, "overflows");
    REFUSE(inner_blks[0], INT64_MAX, INVALID_SIZE, "inner_blks");
    REFUSE(offset0, INT64_MAX, INVALID_SIZE, "offset0");
    REFUSE(offset0, INT64_MIN, INVALID_SIZE, "offset0");
    REFUSE(offset0, 1LL << 62, INVALID_SIZE, "offset0");
    assert_invalid(NULL, ZE_RESULT_ERROR_INVALID_NULL_POINTER, "layout");
}

TEST(the_stride_of_an_outer_extent_of_one_is_ignored)
{
    zefill_layout_t layout = tagged(ZEFILL_F32, "nChw16c", DIMS(1, 3, 4, 4));
    layout.strides[0] = INT64_MAX;
    layout.strides[1] = 0;
    assert_int_equal(zefill_layout_bytes(&layout), 16 * 4 * 4 * 4);
}

TEST(an_empty_layout_is_valid_and_has_nothing)
{
    zefill_layout_t layout = image();
    layout.dims[2] = layout.padded_dims[2] = 0;
    layout.offset0 = 100;
    assert_ok(zefill_layout_check(&layout, 0));
    assert_int_equal(zefill_layout_bytes(&layout), 0);
    assert_false(zefill_layout_has_padding(&layout));
}

TEST(a_layout_without_data_keeps_its_padding_and_an_empty_view_has_none)
{
    zefill_layout_t layout, view;
    int64_t element;
    assert_ok(zefill_layout_with_border(&layout, ZEFILL_F32, 2, DIMS(0, 6), "ab", NULL, DIMS(2)));
    assert_int_equal(zefill_layout_bytes(&layout), 48);
    assert_int_equal(zefill_layout_padding_bytes(&layout), 48);
    assert_ok(zefill_layout_locate(&layout, 11, 1, &element));
    assert_int_equal(element, ZEFILL_PADDING);
    assert_ok(zefill_layout_view(&view, &layout, DIMS(0), layout.dims));
    assert_int_equal(zefill_layout_bytes(&view), 0);
}

TEST(padded_dims_may_be_left_out_only_without_blocks)
{
    zefill_layout_t layout = {.dtype = ZEFILL_U8, .ndims = 2, .dims = {3, 5}, .strides = {8, 1}};
    assert_int_equal(zefill_layout_bytes(&layout), 21);
    assert_false(zefill_layout_has_padding(&layout));
    assert_ok(zefill_layout_view(&layout, &layout, DIMS(1, 2), DIMS(2, 3)));
    assert_int_equal(zefill_layout_bytes(&layout), 21);
    layout.padded_dims[1] = 0;
    assert_refused(zefill_layout_check(&layout, SIZE_MAX), INVALID_ARGUMENT, "padded_dims[1] is 0");
    layout = image();
    memset(layout.padded_dims, 0, sizeof layout.padded_dims);
    assert_refused(zefill_layout_check(&layout, SIZE_MAX), INVALID_ARGUMENT, "padded_dims[0] is 0");
}

TEST(a_broadcast_has_each_element_once_and_no_padding_of_its_own)
{
    zefill_layout_t layout = {.dtype = ZEFILL_U8, .ndims = 2, .dims = {4, 3}, .strides = {1, 0}},
                    view;
    int64_t found[5];
    assert_ok(zefill_layout_locate(&layout, 0, COUNT_OF(found), found));
    assert_memory_equal(found, DIMS(0, 3, 6, 9, ZEFILL_GAP), sizeof found);
    assert_ok(zefill_layout_view(&view, &layout, DIMS(1, 1), DIMS(2, 2)));
    assert_int_equal(zefill_layout_bytes(&view), 3);
    layout.dims[1] = 1LL << 58;
    assert_int_equal(zefill_layout_bytes(&layout), 4);
    layout.dims[1] = 1LL << 62;
    assert_refused(zefill_layout_check(&layout, SIZE_MAX), INVALID_SIZE, "overflows");
    view.padded_dims[1]++;
    assert_refused(zefill_layout_check(&view, SIZE_MAX), INVALID_ARGUMENT, "overlap");
}

TEST(sizes_match_a_walk_over_the_elements)
{
    prng_t prng = {2};
    for (int i = 0; i < 3000; i++) {
        zefill_layout_t layout = any_layout(&prng, ELEMENTS);
        int64_t bits = reference_bits(layout.dtype), padding = 0, start = 0, end = 0;
        for (element_t e = element_first(&layout); !e.done; element_next(&layout, &e)) {
            padding += !e.is_data;
            start = e.offset < start ? e.offset : start;
            end = e.offset < end ? end : e.offset + 1;
        }
        size_t bytes = (size_t)(end * bits + 7) / 8, below = (size_t)(-start * bits + 7) / 8;
        assert_int_equal(zefill_layout_bytes(&layout), bytes);
        assert_int_equal(zefill_layout_bytes_below(&layout), below);
        assert_int_equal(reference_bytes(&layout), bytes);
        assert_int_equal(reference_bytes_below(&layout), below);
        assert_int_equal(zefill_layout_padding_bytes(&layout), (padding * bits + 7) / 8);
        assert_int_equal(zefill_layout_has_padding(&layout), padding != 0);
        if (below) {
            assert_refused(zefill_layout_check(&layout, bytes), INVALID_SIZE, "below its pointer");
        } else {
            assert_ok(zefill_layout_check(&layout, bytes));
            assert_refused(zefill_layout_check(&layout, bytes - 1), INVALID_SIZE, "capacity_bytes");
        }
    }
}

TEST(any_window_of_memory_is_located)
{
    prng_t prng = {5};
    for (int i = 0; i < 2000; i++) {
        zefill_layout_t layout = any_layout(&prng, i % 2 ? 64 : ELEMENTS);
        int64_t expected[256], actual[COUNT_OF(expected) + 1];
        int64_t count = prng_range(&prng, 0, COUNT_OF(expected)), index[ZEFILL_MAX_DIMS];
        for (int d = 0; d < layout.ndims; d++) {
            index[d] = prng_range(&prng, 0, layout.padded_dims[d] - 1);
            assert_int_equal(zefill_layout_block(&layout, d), block_of(&layout, d));
        }
        int64_t first = reference_offset(&layout, index) - prng_range(&prng, -1, count);
        for (int64_t at = 0; at < count; at++)
            expected[at] = ZEFILL_GAP;
        for (element_t e = element_first(&layout); !e.done; element_next(&layout, &e))
            if (e.offset >= first && e.offset < first + count)
                expected[e.offset - first] = e.is_data ? e.logical : ZEFILL_PADDING;
        actual[count] = INT64_MIN;
        assert_ok(zefill_layout_locate(&layout, first, (size_t)count, actual));
        if (memcmp(actual, expected, (size_t)count * sizeof *actual) != 0 ||
            actual[count] != INT64_MIN)
            fail_msg("%s", layout_text(&layout));
    }
    zefill_layout_t layout = image();
    int64_t element;
    assert_int_equal(zefill_layout_block(&layout, 4), 0);
    assert_int_equal(zefill_layout_block(&layout, -1), 0);
    assert_refused(zefill_layout_locate(&layout, INT64_MIN, 1, &element), INVALID_ARGUMENT,
                   "offset");
    assert_refused(zefill_layout_locate(&layout, 0, 1, NULL), INVALID_NULL_POINTER, "out");
}

static bool elements_overlap(const zefill_layout_t *layout)
{
    bool taken[2 * ELEMENTS] = {0};
    for (element_t e = element_first(layout); !e.done; element_next(layout, &e)) {
        assert_in_range(ELEMENTS + e.offset, 0, COUNT_OF(taken) - 1);
        if (taken[ELEMENTS + e.offset])
            return true;
        taken[ELEMENTS + e.offset] = true;
    }
    return false;
}

/* Returns whether the layout is valid. */
static bool assert_valid_unless_it_overlaps(const zefill_layout_t *layout)
{
    bool is_valid = zefill_layout_check(layout, SIZE_MAX) == ZE_RESULT_SUCCESS;
    const zefill_layout_t plain = reference_plain(layout);
    if (is_valid == elements_overlap(&plain))
        fail_msg("%s: %s", is_valid ? "accepted" : "refused", layout_text(layout));
    return is_valid;
}

/* Every layout of three dimensions with sizes of 1 to 4 and strides of -7 to 7. */
TEST(a_small_layout_is_valid_exactly_when_no_elements_overlap)
{
    enum { MAX_SIZE = 4, MAX_STRIDE = 7, CHOICES = MAX_SIZE * (2 * MAX_STRIDE + 1) };
    for (int number = 0; number < CHOICES * CHOICES * CHOICES; number++) {
        zefill_layout_t layout = {.dtype = ZEFILL_U8, .ndims = 3};
        for (int d = 0, rest = number; d < layout.ndims; d++, rest /= CHOICES) {
            layout.dims[d] = layout.padded_dims[d] = rest % CHOICES % MAX_SIZE + 1;
            layout.strides[d] = rest % CHOICES / MAX_SIZE - MAX_STRIDE;
        }
        assert_valid_unless_it_overlaps(&layout);
    }
}

TEST(so_is_a_layout_of_whole_blocks_with_any_strides)
{
    prng_t prng = {6};
    int accepted = 0;
    for (int i = 0; i < 40000; i++) {
        zefill_layout_t layout = {.dtype = ZEFILL_U8, .ndims = (int)prng_range(&prng, 1, 5)};
        layout.inner_nblks = (int)prng_range(&prng, 0, 2);
        for (int b = 0; b < layout.inner_nblks; b++) {
            layout.inner_blks[b] = prng_range(&prng, 2, 3);
            layout.inner_idxs[b] = (int)prng_range(&prng, 0, layout.ndims - 1);
        }
        for (int d = 0; d < layout.ndims; d++) {
            layout.dims[d] = 1;
            layout.padded_dims[d] = prng_range(&prng, 1, 4) * block_of(&layout, d);
            layout.strides[d] = prng_range(&prng, -100, 100);
        }
        accepted += assert_valid_unless_it_overlaps(&layout);
    }
    assert_in_range(accepted, 4000, 36000);
}

/* Where a dimension starts or ends inside a block, the whole block must be free. */
TEST(no_accepted_layout_puts_two_elements_in_one_place)
{
    prng_t prng = {3};
    int accepted = 0, refused = 0;
    for (int i = 0; i < 10000; i++) {
        zefill_layout_t layout = any_layout(&prng, 256);
        int d = (int)prng_range(&prng, 0, layout.ndims - 1);
        int64_t stride = llabs(layout.strides[d]);
        if (prng_one_in(&prng, 2))
            layout.strides[d] = prng_range(&prng, -stride, stride);
        else
            layout.padded_dims[d]++;
        if (zefill_layout_check(&layout, SIZE_MAX) != ZE_RESULT_SUCCESS)
            refused++;
        else
            accepted += assert_valid_unless_it_overlaps(&layout);
    }
    assert_true(accepted > 1000 && refused > 1000);
}

TEST(a_border_lies_around_the_data)
{
    zefill_layout_t layout;
    assert_ok(zefill_layout_with_border(&layout, ZEFILL_F16, 4, DIMS(1, 19, 5, 5), "b_fs_yx_fsv16",
                                        DIMS(0, 14, 1, 2), DIMS(0, 0, 3)));
    assert_memory_equal(layout.dims, DIMS(1, 19, 5, 5), sizeof layout.dims);
    assert_memory_equal(layout.padded_offsets, DIMS(0, 14, 1, 2), sizeof layout.dims);
    assert_memory_equal(layout.padded_dims, DIMS(1, 48, 9, 7), sizeof layout.dims);
    assert_memory_equal(layout.strides, DIMS(3024, 1008, 112, 16), sizeof layout.dims);

    assert_ok(zefill_layout_with_border(&layout, ZEFILL_U8, 2, DIMS(2, 3), "ab", NULL, NULL));
    assert_false(zefill_layout_has_padding(&layout));
    assert_refused(zefill_layout_with_border(&layout, ZEFILL_U8, 1, DIMS(2), "a", DIMS(-1), NULL),
                   INVALID_ARGUMENT, "before[0] is -1");
    assert_refused(
        zefill_layout_with_border(&layout, ZEFILL_U8, 1, DIMS(2), "a", NULL, DIMS(INT64_MAX)),
        INVALID_ARGUMENT, "after[0]");
    assert_int_equal(layout.ndims, 2);
}

TEST(a_view_inherits_padding_only_at_the_edge)
{
    zefill_layout_t parent = image(), view;
    assert_ok(zefill_layout_view(&view, &parent, DIMS(0, 32), DIMS(2, 8, 4, 4)));
    assert_int_equal(view.offset0, 512);
    assert_int_equal(view.strides[0], 768);
    assert_int_equal(view.padded_dims[1], 16);
    assert_ok(zefill_layout_view(&view, &parent, DIMS(0), DIMS(2, 8, 4, 4)));
    assert_false(zefill_layout_has_padding(&view));
    assert_ok(zefill_layout_view(&view, &parent, DIMS(0, 40), DIMS(2, 0, 4, 4)));
    assert_ok(zefill_layout_check(&view, 0));
    assert_ok(zefill_layout_view(&parent, &parent, DIMS(1, 36), DIMS(1, 4, 4, 4)));
    assert_int_equal(parent.offset0, 768 + 512 + 4);
    assert_int_equal(parent.padded_dims[1], 12);
}

/* The parent is cut in two along one dimension, at any index. */
TEST(two_views_share_out_their_parent)
{
    prng_t prng = {4};
    for (int i = 0; i < 3000; i++) {
        zefill_layout_t parent = any_layout(&prng, ELEMENTS), view;
        int cut = (int)prng_range(&prng, 0, parent.ndims - 1);
        int64_t origin[ZEFILL_MAX_DIMS] = {0}, dims[ZEFILL_MAX_DIMS];
        memcpy(dims, parent.dims, sizeof dims);
        dims[cut] = prng_range(&prng, 1, parent.dims[cut]);

        uint8_t whole[2 * ELEMENTS] = {0}, parts[2 * ELEMENTS] = {0};
        for (element_t e = element_first(&parent); !e.done; element_next(&parent, &e))
            whole[ELEMENTS + e.offset] = e.is_data ? 'd' : 'p';
        for (int part = 0; part < 2; part++) {
            assert_ok(zefill_layout_view(&view, &parent, origin, dims));
            assert_ok(zefill_layout_check(&view, SIZE_MAX));
            for (element_t e = element_first(&view); !e.done; element_next(&view, &e))
                parts[ELEMENTS + e.offset] += e.is_data ? 'd' : 'p';
            origin[cut] = dims[cut];
            dims[cut] = parent.dims[cut] - dims[cut];
        }
        if (memcmp(parts, whole, sizeof whole) != 0)
            fail_msg("cut along %d in %s", cut, layout_text(&parent));
    }
}

TEST(a_bad_view_is_refused_and_the_output_is_kept)
{
    zefill_layout_t parent = image(), out = {.ndims = -1};
#define VIEW(origin, dims) zefill_layout_view(&out, &parent, origin, dims)
    assert_refused(VIEW(DIMS(0, 32), DIMS(2, 9, 4, 4)), INVALID_ARGUMENT, "parent's size of 40");
    assert_refused(VIEW(DIMS(-1), DIMS(1, 1, 1, 1)), INVALID_ARGUMENT, "origin[0] is -1");
    assert_refused(VIEW(DIMS(0), DIMS(1, 1, -1, 1)), INVALID_ARGUMENT, "dims[2] is -1");
    assert_refused(VIEW(DIMS(INT64_MAX), DIMS(INT64_MAX)), INVALID_ARGUMENT, "outside");
    assert_refused(VIEW(NULL, DIMS(1)), INVALID_NULL_POINTER, "origin");
    assert_refused(VIEW(DIMS(0), NULL), INVALID_NULL_POINTER, "dims");
    assert_refused(zefill_layout_view(&out, NULL, DIMS(0), DIMS(0)), INVALID_NULL_POINTER,
                   "parent");
    assert_refused(zefill_layout_view(NULL, &out, DIMS(0), DIMS(0)), INVALID_NULL_POINTER, "out");
    parent.ndims = 99;
    assert_refused(VIEW(DIMS(0), DIMS(0)), INVALID_ARGUMENT, "ndims is 99");
    assert_int_equal(out.ndims, -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(each_bad_field_is_named),
        UNIT(the_stride_of_an_outer_extent_of_one_is_ignored),
        UNIT(an_empty_layout_is_valid_and_has_nothing),
        UNIT(sizes_match_a_walk_over_the_elements),
        UNIT(any_window_of_memory_is_located),
        UNIT(a_small_layout_is_valid_exactly_when_no_elements_overlap),
        UNIT(so_is_a_layout_of_whole_blocks_with_any_strides),
        UNIT(a_border_lies_around_the_data),
        UNIT(no_accepted_layout_puts_two_elements_in_one_place),
        UNIT(a_view_inherits_padding_only_at_the_edge),
        UNIT(two_views_share_out_their_parent),
        UNIT(a_bad_view_is_refused_and_the_output_is_kept),
        UNIT(a_layout_without_data_keeps_its_padding_and_an_empty_view_has_none),
        UNIT(padded_dims_may_be_left_out_only_without_blocks),
        UNIT(a_broadcast_has_each_element_once_and_no_padding_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
