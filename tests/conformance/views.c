/* Views: each names the parent's own elements, and writes nothing of a sibling's. */
#include "check.h"
#include "groups.h"

static void a_view_at_the_edge_zeroes_the_parents_padding(void **state)
{
    zefill_layout_t parent = TAGGED(ZEFILL_F32, "nChw16c", 2, 40, 4, 4), view;
    ASSERT_OK(
        zefill_layout_view(&view, &parent, (int64_t[]){0, 32, 0, 0}, (int64_t[]){2, 8, 4, 4}));
    assert_int_equal(view.offset0, 512);
    assert_int_equal(view.strides[0], 768);
    assert_int_equal(view.padded_dims[1], 16);
    buffer_t buffer = buffer_new(reference_bytes(&parent), 0, POISON_FF);
    check_tensor_op(ZERO_PAD, &buffer, &view, 0);
    reference_fill_padding(buffer.expected, &parent, 0);
    ASSERT_BUFFER(&buffer, "the view left some of the parent's padding");
    buffer_free(&buffer);
}

static void a_view_of_half_a_block_has_no_padding(void **state)
{
    zefill_layout_t view = TAGGED(ZEFILL_F32, "nChw16c", 2, 40, 4, 4);
    ASSERT_OK(zefill_layout_view(&view, &view, (int64_t[]){0, 0, 0, 0}, (int64_t[]){2, 8, 4, 4}));
    assert_int_equal(view.padded_dims[1], 8);
    assert_int_equal(padding_elements(&view), 0);
    check_layout(&view, 0, POISON_FF);
}

static void check_view(const zefill_layout_t *view, const zefill_layout_t *parent,
                       const int64_t *origin, const int64_t *dims)
{
    int64_t first[ZEFILL_MAX_DIMS] = {0}; /* the parent's index of the view's index 0 */
    for (int d = 0; d < parent->ndims; d++) {
        int64_t before = origin[d] == 0 ? parent->padded_offsets[d] : 0;
        bool is_at_end = origin[d] + dims[d] == parent->dims[d];
        first[d] = parent->padded_offsets[d] + origin[d] - before;
        assert_int_equal(view->dims[d], dims[d]);
        assert_int_equal(view->padded_offsets[d], before);
        assert_int_equal(view->padded_dims[d],
                         is_at_end ? parent->padded_dims[d] - first[d] : before + dims[d]);
    }
    for (element_t e = element_first(view); !e.done; element_next(view, &e)) {
        int64_t index[ZEFILL_MAX_DIMS] = {0};
        for (int d = 0; d < parent->ndims; d++)
            index[d] = first[d] + e.index[d];
        if (e.offset != reference_offset(parent, index)) {
            print_error("The parent is %s\n", layout_text(parent));
            fail_msg("an element is misplaced in the view %s", layout_text(view));
        }
    }
}

static void seeded_views_name_their_parents_elements(void **state)
{
    prng_t prng = {4 + extra_seed};
    for (int i = 0; i < 3000; i++) {
        zefill_layout_t parent = any_layout(&prng, 4096), view;
        int64_t origin[ZEFILL_MAX_DIMS] = {0}, dims[ZEFILL_MAX_DIMS] = {0};
        for (int d = 0; d < parent.ndims; d++) {
            origin[d] = prng_range(&prng, 0, parent.dims[d] - 1);
            if (prng_one_in(&prng, 2))
                origin[d] -= origin[d] % block_of(&parent, d);
            int64_t rest = parent.dims[d] - origin[d];
            dims[d] = prng_one_in(&prng, 2) ? rest : prng_range(&prng, 1, rest);
        }
        if (zefill_layout_view(&view, &parent, origin, dims) != ZE_RESULT_SUCCESS)
            fail_msg("a view of %s: %s", layout_text(&parent), zefill_last_error());
        check_view(&view, &parent, origin, dims);
        if (i % 10 == 0)
            check_layout(&view, any_misalignment(&prng, view.dtype), prng_next(&prng));
    }
}

int views_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_view_at_the_edge_zeroes_the_parents_padding),
        cmocka_unit_test(a_view_of_half_a_block_has_no_padding),
        cmocka_unit_test(seeded_views_name_their_parents_elements),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
