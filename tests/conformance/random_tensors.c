/* Random tensors and shards: each element has the value of its index in the whole tensor. */
#include "check.h"
#include "groups.h"
#include "random_reference.h"

/* With `whole` NULL, the layout is the whole tensor. */
static void check_shard(const zefill_layout_t *layout, const int64_t *whole, const int64_t *origin,
                        const zefill_random_t *random, size_t misalignment, uint64_t poison)
{
    buffer_t buffer = buffer_for(layout, misalignment, poison);
    for (element_t e = element_first(layout); !e.done; element_next(layout, &e)) {
        uint64_t index = whole ? 0 : e.logical;
        for (int d = 0; whole && d < layout->ndims; d++)
            index = index * whole[d] + origin[d] + e.index[d] - layout->padded_offsets[d];
        element_write(buffer.expected, reference_bits(layout->dtype), e.offset,
                      e.is_data ? random_reference(layout->dtype, random, index) : 0);
    }
    ze_command_list_handle_t list = list_new();
    calls = (calls_t){0};
    ASSERT_OK(
        whole ? zefill_fill_random_shard(gpu.zefill, list, buffer.ptr, layout, whole, origin,
                                         random, NO_EVENTS)
              : zefill_fill_random_tensor(gpu.zefill, list, buffer.ptr, layout, random, NO_EVENTS));
    list_run(list);
    ASSERT_BUFFER(&buffer, "%s at +%zu of %s; %s", whole ? "a shard" : "a tensor", misalignment,
                  layout_text(layout), random_text(layout->dtype, random));
    buffer_free(&buffer);
}

/* Half of the time as a shard, cut along any of its dimensions. */
static void check_seeded(prng_t *prng, const zefill_layout_t *layout)
{
    int64_t whole[ZEFILL_MAX_DIMS], origin[ZEFILL_MAX_DIMS];
    for (int d = 0; d < layout->ndims; d++) {
        bool is_cut = prng_one_in(prng, 3);
        origin[d] = is_cut ? prng_range(prng, 0, 7) : 0;
        whole[d] = origin[d] + layout->dims[d] + (is_cut ? prng_range(prng, 0, 3) : 0);
    }
    zefill_random_t random = any_random(prng, layout->dtype);
    size_t misalignment = prng_one_in(prng, 2) ? 0 : any_misalignment(prng, layout->dtype);
    bool is_shard = prng_one_in(prng, 2);
    check_shard(layout, is_shard ? whole : NULL, origin, &random, misalignment, prng_next(prng));
}

static void every_layout_holds_the_same_tensor(void **state)
{
    static const char *const tags[] = {"nchw",    "nhwc",       "chwn",       "nChw16c",
                                       "nChw32c", "OIhw16i16o", "OIhw8i16o2i"};
    FOR_EACH_DTYPE(dtype)
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        zefill_layout_t layout = TAGGED(dtype, tags[i], 2, 20, 4, 6);
        check_shard(&layout, NULL, NULL, &(zefill_random_t){.seed = 7}, 0, POISON_FF);
    }
}

static void seeded_tags(void **state)
{
    static const char *const tags[] = {"abcd",         "acdb",        "aBcd16b",    "aBcd4b",
                                       "abcD8d",       "Acdb24a",     "dcba",       "ABcd16b16a",
                                       "ABcd4a8b8a4b", "ABcd8b16a2b", "abDC4d8c4d", "abDC2d4c2d"};
    static const int64_t sizes[] = {1, 1, 2, 3, 4, 7, 8, 16, 17};
    prng_t prng = {50 + extra_seed};
    for (int i = 0; i < 25; i++)
        FOR_EACH_DTYPE(dtype)
        {
            int64_t dims[ZEFILL_MAX_DIMS] = {prng_range(&prng, 1, 3)};
            for (int d = 1; d < 4; d++)
                dims[d] = PRNG_PICK(&prng, sizes);
            zefill_layout_t layout = tagged(dtype, PRNG_PICK(&prng, tags), dims);
            check_seeded(&prng, &layout);
        }
}

static void seeded_layouts(void **state)
{
    prng_t prng = {51 + extra_seed};
    for (int i = 0; i < 1200; i++) {
        zefill_layout_t layout = any_layout(&prng, i % 8 ? 400 : 6000);
        check_seeded(&prng, &layout);
    }
}

static void a_view_leaves_its_gaps_alone(void **state)
{
    FOR_EACH_DTYPE(dtype)
    {
        zefill_layout_t parent = TAGGED(dtype, "nChw16c", 2, 40, 4, 4), view;
        for (int64_t channel = 0; channel <= 32; channel += 32) {
            const int64_t origin[ZEFILL_MAX_DIMS] = {0, channel, 1, 1};
            ASSERT_OK(zefill_layout_view(&view, &parent, origin, (int64_t[]){2, 8, 2, 3}));
            check_shard(&view, parent.dims, origin, &(zefill_random_t){.seed = 8}, 0, 1);
        }
    }
}

static void shards_at_odd_offsets(void **state)
{
    const int64_t whole[ZEFILL_MAX_DIMS] = {9, 11, 1000003, 45};
    FOR_EACH_DTYPE(dtype)
    for (int d = 0; d < 4; d++) {
        int64_t origin[ZEFILL_MAX_DIMS] = {[2] = 999998};
        origin[d] += d == 2 ? -1 : 3;
        zefill_layout_t layout =
            TAGGED(dtype, d % 2 ? "nchw" : "nChw8c", 3, 5, 5, d == 3 ? 42 : 45);
        check_shard(&layout, whole, origin, &(zefill_random_t){.seed = 9}, 0, POISON_FF);
    }
}

/* A border, a view that cuts into the data, flipped dimensions, or none of these. */
static zefill_layout_t any_variant(prng_t *prng, zefill_dtype_t dtype, const char *tag,
                                   const int64_t *dims)
{
    int64_t before[3], after[3], origin[3], view_dims[3];
    bool has_border = prng_one_in(prng, 3), is_view = prng_one_in(prng, 3);
    for (int d = 0; d < 3; d++) {
        before[d] = has_border ? prng_range(prng, 0, 2 + dims[d] / 4) : 0;
        after[d] = has_border ? prng_range(prng, 0, 2) : 0;
        origin[d] = is_view ? prng_range(prng, 0, dims[d] / 4) : 0;
        view_dims[d] = dims[d] - origin[d] - (is_view ? prng_range(prng, 0, dims[d] / 4) : 0);
    }
    zefill_layout_t layout;
    ASSERT_OK(zefill_layout_with_border(&layout, dtype, 3, dims, tag, before, after));
    for (int d = 0; d < 3; d++)
        layout.strides[d] *= prng_one_in(prng, 8) ? -1 : 1;
    ASSERT_OK(zefill_layout_view(&layout, &layout, origin, view_dims));
    return layout;
}

/* Large enough for runs to be cut, and for the teams of a small device to walk. */
static void seeded_tensors_of_many_tiles(void **state)
{
    static const char *const tags[] = {"abc",       "acb",         "cba",         "bac",
                                       "aBc16b",    "Acb24a",      "ABc8b16a2b",  "aCB16b64c4b",
                                       "ABc16b16a", "ABc4a8b8a4b", "aCB16c64b4c", "bca"};
    static const int64_t shapes[][3] = {{1, 201, 199}, {1, 192, 256}, {37, 35, 33}, {2, 3, 3001},
                                        {67, 65, 9},   {64, 64, 9},   {301, 15, 7}, {1, 2500, 17}};
    prng_t prng = {52 + extra_seed};
    for (int i = 0; i < 160; i++) {
        zefill_dtype_t dtype = dtype_of_each_size[i % COUNT_OF(dtype_of_each_size)];
        const int64_t *dims = PRNG_PICK(&prng, shapes);
        /* Blocks of a dimension of one element would make the tensor mostly padding. */
        const char *tag = PRNG_PICK(&prng, tags);
        while (dims[0] < 3 && tag[0] == 'A')
            tag = PRNG_PICK(&prng, tags);
        zefill_layout_t layout = any_variant(&prng, dtype, tag, dims);
        check_seeded(&prng, &layout);
    }
}

/* Rows along dimension `inner` that leave out the first and the last element of a block. */
static zefill_layout_t ragged_rows(zefill_dtype_t dtype, int inner, int64_t pitch)
{
    zefill_layout_t layout = {dtype, 2, .inner_nblks = 1, .inner_blks = {64},
                              .inner_idxs = {inner}};
    layout.dims[inner] = layout.padded_dims[inner] = 62;
    layout.block_offsets[inner] = 1;
    layout.dims[!inner] = layout.padded_dims[!inner] = 17;
    layout.strides[!inner] = pitch;
    return layout;
}

/* Each kernel, with each size of draw, stores whole and partial vectors: gathered ones, and ones
 * that are in order in the stream. */
static void every_distribution_fills_tiles(void **state)
{
    static const zefill_dtype_t dtypes[] = {ZEFILL_F64,     ZEFILL_S64, ZEFILL_F32,
                                            ZEFILL_BF16,    ZEFILL_F16, ZEFILL_F8_E4M3,
                                            ZEFILL_F4_E2M1, ZEFILL_S8,  ZEFILL_U4};
    for (size_t i = 0; i < COUNT_OF(dtypes); i++)
        for (zefill_distribution_t kind = ZEFILL_DEFAULT; kind <= ZEFILL_EXPONENTIAL; kind++)
            FOR_EACH_WIDTH(bits, 0, kind, dtypes[i])
            {
                zefill_random_t random = plain_draw(kind, dtypes[i], bits);
                for (int inner = 0; inner < 2; inner++) {
                    zefill_layout_t aligned = ragged_rows(dtypes[i], inner, 64);
                    zefill_layout_t misaligned = ragged_rows(dtypes[i], inner, 65);
                    check_shard(&aligned, NULL, NULL, &random, 0, POISON_FF);
                    check_shard(&misaligned, NULL, NULL, &random, 0, 1);
                }
            }
}

/* Bytes that two rows share take a late launch. Where rows are long, it visits only their ends. */
static void four_bit_rows_of_odd_length(void **state)
{
    static const int64_t lengths[] = {1, 2, 3, 33, 129, 4500};
    prng_t prng = {53 + extra_seed};
    for (size_t i = 0; i < 8 * COUNT_OF(lengths); i++) {
        int64_t length = lengths[i / 8], before = i & 1 ? 3 : 0, after = i & 2 ? 1 : 0;
        int inner = (int)(i / 4 % 2), outer = !inner;
        zefill_layout_t layout = {ZEFILL_U4, 2, .offset0 = prng_range(&prng, 0, 1)};
        layout.dims[inner] = length;
        layout.padded_offsets[inner] = before;
        layout.padded_dims[inner] = before + length + after;
        layout.strides[inner] = 1;
        layout.dims[outer] = layout.padded_dims[outer] = length > 1000 ? 5 : 70;
        layout.strides[outer] = layout.padded_dims[inner] + prng_range(&prng, 0, 1);
        check_seeded(&prng, &layout);
        assert_in_range(calls.launches, 1, 2);
    }
}

/* More axes than a tile and the grid of one launch have together. */
static void many_dimensions_take_several_launches(void **state)
{
    zefill_layout_t layout = TAGGED(ZEFILL_F32, "lkjihgfedcba", 2, 2, 3, 2, 2, 2, 2, 3, 2, 2, 2, 2);
    check_shard(&layout, NULL, NULL, &(zefill_random_t){.seed = 11}, 0, POISON_FF);
    assert_in_range(calls.launches, 2, 4);
}

/* The rows of a tile are too far apart in the stream to count in 32 bits. */
static void a_shard_of_a_vast_tensor(void **state)
{
    for (int log = 24; log <= 48; log += 4) {
        const int64_t whole[ZEFILL_MAX_DIMS] = {300, (1LL << log) + 1};
        const int64_t origin[ZEFILL_MAX_DIMS] = {200, 1LL << (log - 1)};
        zefill_layout_t layout = TAGGED(log % 8 ? ZEFILL_U4 : ZEFILL_F32, "ba", 75, 41);
        check_shard(&layout, whole, origin, &(zefill_random_t){.seed = 12}, 0, POISON_FF);
    }
}

int random_tensors_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_holds_the_same_tensor),
        cmocka_unit_test(seeded_tags),
        cmocka_unit_test(seeded_layouts),
        cmocka_unit_test(a_view_leaves_its_gaps_alone),
        cmocka_unit_test(shards_at_odd_offsets),
        cmocka_unit_test(seeded_tensors_of_many_tiles),
        cmocka_unit_test(every_distribution_fills_tiles),
        cmocka_unit_test(four_bit_rows_of_odd_length),
        cmocka_unit_test(many_dimensions_take_several_launches),
        cmocka_unit_test(a_shard_of_a_vast_tensor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
