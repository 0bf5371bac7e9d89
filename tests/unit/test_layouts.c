/* Validation, sizes and views. */
#include "layouts.h"
#include "reference.h"
#include "unit.h"

enum { ELEMENTS = 2048 };

static zefill_layout_t image(void)
{
    return tagged(ZEFILL_F32, "nChw16c", DIMS(2, 40, 4, 4));
}

TEST(each_bad_field_is_named)
{
#define REFUSE(field, value, error, cause)                                                         \
    do {                                                                                           \
        zefill_layout_t bad = image();                                                             \
        bad.field = value;                                                                         \
        assert_int_equal(zefill_layout_bytes(&bad), 0);                                            \
        assert_int_equal(zefill_layout_padding_bytes(&bad), 0);                                    \
        assert_false(zefill_layout_has_padding(&bad));                                             \
        assert_refused(zefill_layout_check(&bad, SIZE_MAX), error, cause);                         \
        assert_refused(zefill_zero_pad(TARGET(MEMORY), &bad, NO_EVENTS), error, cause);            \
    } while (0)
    assert_ok(rig_open(&rig, NULL));
    REFUSE(dtype, 0, INVALID_ENUMERATION, "dtype is 0");
    REFUSE(ndims, 0, INVALID_ARGUMENT, "ndims is 0");
    REFUSE(ndims, 13, INVALID_ARGUMENT, "ndims is 13");
    REFUSE(dims[2], -4, INVALID_ARGUMENT, "dims[2] is negative: -4");
    REFUSE(padded_dims[1], 39, INVALID_ARGUMENT, "padded_dims[1] is 39");
    REFUSE(offset0, -1, INVALID_ARGUMENT, "offset0 is negative: -1");
    REFUSE(inner_nblks, -1, INVALID_ARGUMENT, "inner_nblks is -1");
    REFUSE(inner_nblks, 13, INVALID_ARGUMENT, "inner_nblks is 13");
    REFUSE(inner_blks[0], 0, INVALID_ARGUMENT, "inner_blks[0] is 0");
    REFUSE(inner_idxs[0], -1, INVALID_ARGUMENT, "inner_idxs[0] is -1");
    REFUSE(inner_idxs[0], 4, INVALID_ARGUMENT, "inner_idxs[0] is 4");
    REFUSE(strides[0], -768, INVALID_ARGUMENT, "strides[0] is negative: -768");
    REFUSE(strides[0], 767, INVALID_ARGUMENT, "strides[0] is 767");
    REFUSE(strides[3], 15, INVALID_ARGUMENT, "strides[3] is 15");
    REFUSE(strides[2], 0, INVALID_ARGUMENT, "do not nest");
    REFUSE(strides[2], 16, INVALID_ARGUMENT, "do not nest");
    REFUSE(padded_dims[3], 5, INVALID_ARGUMENT, "do not nest");
    REFUSE(strides[0], INT64_MAX, INVALID_SIZE, "overflows");
    REFUSE(padded_dims[0], INT64_MAX, INVALID_SIZE, "overflows");
    REFUSE(inner_blks[0], INT64_MAX, INVALID_SIZE, "inner_blks");
    REFUSE(offset0, INT64_MAX, INVALID_SIZE, "offset0");
    REFUSE(offset0, 1LL << 62, INVALID_SIZE, "offset0");
    assert_refused(zefill_layout_check(NULL, SIZE_MAX), INVALID_NULL_POINTER, "layout");
    assert_int_equal(zefill_layout_bytes(NULL), 0);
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
    layout.dims[2] = 0;
    layout.offset0 = 100;
    assert_ok(zefill_layout_check(&layout, 0));
    assert_int_equal(zefill_layout_bytes(&layout), 0);
    assert_false(zefill_layout_has_padding(&layout));
}

TEST(sizes_match_a_walk_over_the_elements)
{
    prng_t prng = {2};
    for (int i = 0; i < 3000; i++) {
        zefill_layout_t layout = any_layout(&prng, ELEMENTS);
        size_t bits = reference_bits(layout.dtype), padding = 0, end = 0;
        for (element_t e = element_first(&layout); !e.done; element_next(&layout, &e)) {
            padding += !e.is_data;
            end = (size_t)e.offset < end ? end : (size_t)e.offset + 1;
        }
        size_t bytes = (end * bits + 7) / 8;
        assert_int_equal(zefill_layout_bytes(&layout), bytes);
        assert_int_equal(zefill_layout_padding_bytes(&layout), (padding * bits + 7) / 8);
        assert_int_equal(zefill_layout_has_padding(&layout), padding != 0);
        assert_ok(zefill_layout_check(&layout, bytes));
        assert_refused(zefill_layout_check(&layout, bytes - 1), INVALID_SIZE, "capacity_bytes");
    }
}

TEST(no_accepted_layout_puts_two_elements_in_one_place)
{
    prng_t prng = {3};
    int accepted = 0, refused = 0;
    for (int i = 0; i < 10000; i++) {
        zefill_layout_t layout = any_layout(&prng, 256);
        int d = (int)prng_range(&prng, 0, layout.ndims - 1);
        if (prng_one_in(&prng, 2))
            layout.strides[d] = prng_range(&prng, 0, layout.strides[d]);
        else
            layout.padded_dims[d]++;
        if (zefill_layout_check(&layout, SIZE_MAX) != ZE_RESULT_SUCCESS) {
            refused++;
            continue;
        }
        accepted++;
        bool taken[ELEMENTS] = {0};
        for (element_t e = element_first(&layout); !e.done; element_next(&layout, &e)) {
            assert_in_range(e.offset, 0, ELEMENTS - 1);
            if (taken[e.offset])
                fail_msg("%s", layout_text(&layout));
            taken[e.offset] = true;
        }
    }
    assert_true(accepted > 1000 && refused > 1000);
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

TEST(a_views_elements_are_its_parents)
{
    prng_t prng = {4};
    int accepted = 0;
    for (int i = 0; i < 5000; i++) {
        zefill_layout_t parent = any_layout(&prng, ELEMENTS), view;
        int64_t origin[ZEFILL_MAX_DIMS] = {0}, dims[ZEFILL_MAX_DIMS] = {0};
        bool on_blocks = true;
        for (int d = 0; d < parent.ndims; d++) {
            origin[d] = prng_one_in(&prng, 2) ? 0 : prng_range(&prng, 0, parent.dims[d] - 1);
            dims[d] = prng_range(&prng, 1, parent.dims[d] - origin[d]);
            on_blocks &= origin[d] % block_of(&parent, d) == 0;
        }
        if (zefill_layout_view(&view, &parent, origin, dims) != ZE_RESULT_SUCCESS) {
            assert_false(on_blocks);
            continue;
        }
        accepted += !on_blocks;
        assert_ok(zefill_layout_check(&view, reference_bytes(&parent)));
        for (element_t e = element_first(&view); !e.done; element_next(&view, &e)) {
            int64_t index[ZEFILL_MAX_DIMS] = {0};
            bool is_data = true;
            for (int d = 0; d < parent.ndims; d++) {
                index[d] = origin[d] + e.index[d];
                is_data &= index[d] < parent.dims[d];
                assert_true(index[d] < parent.padded_dims[d]);
            }
            assert_int_equal(e.offset, reference_offset(&parent, index));
            assert_int_equal(e.is_data, is_data);
        }
    }
    assert_true(accepted > 100);
}

TEST(a_bad_view_is_refused_and_the_output_is_kept)
{
    zefill_layout_t parent = image(), out = {.ndims = -1};
#define VIEW(origin, dims) zefill_layout_view(&out, &parent, origin, dims)
    assert_refused(VIEW(DIMS(0, 8), DIMS(2, 16, 4, 4)), INVALID_ARGUMENT, "inside a block of 16");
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
        UNIT(no_accepted_layout_puts_two_elements_in_one_place),
        UNIT(a_view_inherits_padding_only_at_the_edge),
        UNIT(a_views_elements_are_its_parents),
        UNIT(a_bad_view_is_refused_and_the_output_is_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
