/* zefill against oneDNN itself: every tag and alias, views, and the bytes that zero padding leaves.
 */
#include "buffer.h"
#include "layouts.h"
#include "oracle.h"
#include "reference.h"

#include <stdio.h>
#include <string.h>

static const zefill_dtype_t dtypes[] = {ZEFILL_S8, ZEFILL_F16, ZEFILL_F32};

/* Seeded dims for `tag`, in up to `blocks` blocks each. oneDNN accepts one number of dims. */
static oracle_tensor_t any_tensor(prng_t *prng, const oracle_tag_t *tag, int64_t blocks,
                                  int64_t *dims)
{
    oracle_tensor_t tensor = {tag, PRNG_PICK(prng, dtypes), .ndims = 1, .dims = dims};
    zefill_layout_t unit;
    for (int d = 0; d < ZEFILL_MAX_DIMS; d++)
        dims[d] = 1;
    while (!oracle_layout(&tensor, &unit, &(size_t){0}))
        if (++tensor.ndims > ZEFILL_MAX_DIMS)
            fail_msg("oneDNN refuses its own tag %s", tag->name);
    for (int d = 0; d < tensor.ndims; d++)
        dims[d] = prng_range(prng, 1, blocks * block_of(&unit, d));
    return tensor;
}

static bool make_layout(const oracle_tensor_t *tensor, zefill_layout_t *out)
{
    ze_result_t result =
        zefill_layout_from_tag(out, tensor->dtype, tensor->ndims, tensor->dims, tensor->tag->name);
    if (result == ZE_RESULT_SUCCESS && tensor->origin)
        result = zefill_layout_view(out, out, tensor->origin, tensor->view_dims);
    if (result != ZE_RESULT_SUCCESS)
        print_error("%s: %s\n", tensor->tag->name, zefill_last_error());
    return result == ZE_RESULT_SUCCESS;
}

static bool agrees(const oracle_tensor_t *tensor, const zefill_layout_t *theirs, size_t bytes)
{
    zefill_layout_t ours;
    if (!make_layout(tensor, &ours))
        return false;
    char our_text[2048];
    snprintf(our_text, sizeof our_text, "%s", layout_text(&ours));
    if (strcmp(our_text, layout_text(theirs)) == 0 &&
        (tensor->origin ||
         (zefill_layout_bytes(&ours) == bytes && reference_bytes(&ours) == bytes)))
        return true;
    print_error("%s\n  zefill: %s, %zu bytes\n  oneDNN: %s, %zu bytes\n", tensor->tag->name,
                our_text, zefill_layout_bytes(&ours), layout_text(theirs), bytes);
    return false;
}

static void every_tag_and_alias_gives_the_same_descriptor(void **state)
{
    prng_t prng = {1};
    size_t wrong = 0, aliases = 0;
    for (size_t i = 0; i < oracle_tag_count; i++) {
        bool is_right = true;
        for (int round = 0; round < 8 && is_right; round++) {
            int64_t dims[ZEFILL_MAX_DIMS];
            oracle_tensor_t tensor = any_tensor(&prng, &oracle_tags[i], 5, dims);
            zefill_layout_t theirs;
            size_t bytes = 0;
            assert_true(oracle_layout(&tensor, &theirs, &bytes));
            is_right = agrees(&tensor, &theirs, bytes);
        }
        wrong += !is_right;
        aliases += oracle_tags[i].is_alias;
    }
    print_message("%zu tags and %zu aliases\n", oracle_tag_count - aliases, aliases);
    assert_true(aliases > 400 && oracle_tag_count - aliases > 400);
    assert_int_equal(wrong, 0);
}

static void views_give_the_same_descriptor(void **state)
{
    prng_t prng = {2};
    size_t wrong = 0, compared = 0;
    for (size_t i = 0; i < oracle_tag_count; i++) {
        int64_t dims[ZEFILL_MAX_DIMS], origin[ZEFILL_MAX_DIMS] = {0},
                                       view_dims[ZEFILL_MAX_DIMS] = {0};
        oracle_tensor_t tensor = any_tensor(&prng, &oracle_tags[i], 4, dims);
        zefill_layout_t theirs;
        size_t bytes = 0;
        assert_true(oracle_layout(&tensor, &theirs, &bytes));
        for (int d = 0; d < tensor.ndims; d++) {
            int64_t block = block_of(&theirs, d);
            origin[d] = prng_range(&prng, 0, dims[d] - 1) / block * block;
            int64_t rest = dims[d] - origin[d], whole = prng_range(&prng, 0, rest / block) * block;
            view_dims[d] = whole ? whole : rest;
        }
        tensor.origin = origin;
        tensor.view_dims = view_dims;
        if (!oracle_layout(&tensor, &theirs, &bytes))
            continue;
        compared++;
        wrong += !agrees(&tensor, &theirs, bytes);
    }
    print_message("%zu views\n", compared);
    assert_true(compared > oracle_tag_count / 2);
    assert_int_equal(wrong, 0);
}

static void zero_padding_leaves_the_same_bytes(void **state)
{
    prng_t prng = {3};
    for (size_t i = 0; i < oracle_tag_count; i++) {
        if (oracle_tags[i].is_alias)
            continue;
        int64_t dims[ZEFILL_MAX_DIMS];
        oracle_tensor_t tensor = any_tensor(&prng, &oracle_tags[i], 2, dims);
        zefill_layout_t layout = {0};
        assert_true(make_layout(&tensor, &layout));
        buffer_t buffer = buffer_new(reference_bytes(&layout), 0, 1 + i);
        ze_command_list_handle_t list = list_new();
        ASSERT_OK(zefill_zero_pad(gpu.zefill, list, buffer.ptr, &layout, NO_EVENTS));
        list_run(list);
        oracle_zero_pad(&tensor, buffer.expected);
        ASSERT_BUFFER(&buffer, "%s: %s", tensor.tag->name, layout_text(&layout));
        buffer_free(&buffer);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_tag_and_alias_gives_the_same_descriptor),
        cmocka_unit_test(views_give_the_same_descriptor),
        cmocka_unit_test(zero_padding_leaves_the_same_bytes),
    };
    if (!gpu_open(false, NULL)) {
        fputs("Level Zero finds no device.\n", stderr);
        return 1;
    }
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    gpu_close();
    return failed != 0;
}
