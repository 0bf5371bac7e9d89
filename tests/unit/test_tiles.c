/* What the plans of random tensors must satisfy, at sizes that no test can run. */
#include "kernels/random/tiles.h"
#include "layouts.h"
#include "reference.h"
#include "unit.h"

/* Sums over the launches of a call. */
static struct totals {
    uint64_t launches, tiles, vectors;
} totals;

static void check_launch(const command_t *launch)
{
    if (strncmp(launch->kernel, "tiles", 5) != 0)
        return;
    const struct tile_args *args = (const void *)launch->args;
    uint32_t unit = 1U << args->source.log_unit, elements = 1;
    uint32_t units = args->row_count * ((args->row_el + 2 * unit - 2) / unit);
    uint32_t tile_bytes = skewed(units * unit * args->source.bits / 8 + 3, SKEW_BYTES);
    assert_in_range(4 * units + tile_bytes, 1, BOARD_BYTES);
    assert_in_range(4 * units + TEAM * 32, 1, BOARD_BYTES);
    assert_in_range(args->run_count * args->run_vectors.value, 1, TEAM);
    assert_in_range(args->tile_axis_count, 0, TILE_AXES);
    for (uint32_t i = 0; i < args->tile_axis_count; i++)
        elements *= args->tile_axes[i].axis.extent.value;
    assert_int_equal(elements, args->run_count * args->run_el);

    /* Each tile of the grid is one team's. */
    const struct tile_walk *walk = &args->walk;
    uint64_t lines = 1, walked = args->walked.axis.extent.value + !args->walked.axis.extent.value;
    assert_in_range(args->grid_axis_count, 0, GRID_AXES);
    for (uint32_t i = 0; i < args->grid_axis_count; i++)
        lines *= args->grid_axes[i].axis.extent.value;
    assert_int_equal(walk->teams * walk->steps + walk->longer_teams, walk->inner);
    assert_int_equal((uint64_t)launch->group_count * launch->group_size,
                     lines * (walked - walk->inner + walk->teams) * TEAM);
    assert_in_range(walked * args->walked.weight, 0, INT32_MAX);
    totals.launches++;
    totals.tiles += lines * walked;
    totals.vectors += lines * walked * args->run_count * args->run_vectors.value;
}

static void plan_for(const zefill_layout_t *layout, const zefill_random_t *random)
{
    totals = (struct totals){0};
    rig.list.observe = check_launch;
    assert_ok(zefill_fill_random_tensor(TARGET(MEMORY + (1ULL << 50)), layout, random, NO_EVENTS));
}

TEST(any_tile_fits_its_team_and_they_are_enough)
{
    const zefill_random_t randoms[] = {{.distribution = ZEFILL_BITS},
                                       {.distribution = ZEFILL_DEFAULT, .offset = 1},
                                       {.distribution = ZEFILL_BERNOULLI, .probability = 0.5}};
    prng_t prng = {54};
    assert_ok(rig_open(&rig, NULL));
    for (int i = 0; i < 20000; i++) {
        zefill_layout_t layout = any_layout(&prng, 1LL << (i % 50 ? 8 + i % 13 : 34));
        plan_for(&layout, &randoms[layout.dtype == ZEFILL_E8M0 ? 0 : i % 3]);
        uint64_t elements = 1;
        for (int d = 0; d < layout.ndims; d++)
            elements *= layout.padded_dims[d];
        if (totals.launches)
            assert_true(totals.vectors * vector_length(reference_bits(layout.dtype)) >= elements);
    }
}

/* A layout that went element by element would need 4 to 16 times the tiles. */
TEST(ordinary_layouts_take_full_tiles_in_one_launch)
{
    static const char *const tags[] = {"nhwc",    "chwn",        "bacd",        "abdc",
                                       "nChw16c", "OIhw16i16o",  "ABcd8b16a2b", "ABcd4a8b8a4b",
                                       "Acdb48a", "BAcd16a64b4a"};
    static const zefill_dtype_t dtypes[] = {ZEFILL_F32, ZEFILL_BF16, ZEFILL_S8, ZEFILL_U4};
    static const int64_t shapes[][4] = {
        {64, 64, 112, 112}, {255, 255, 27, 27}, {1001, 1001, 3, 3}, {64, 3, 223, 223}};
    assert_ok(rig_open(&rig, NULL));
    for (size_t i = 0; i < COUNT_OF(tags) * COUNT_OF(dtypes) * COUNT_OF(shapes); i++) {
        const int64_t *dims = shapes[i % COUNT_OF(shapes)];
        zefill_dtype_t dtype = dtypes[i / COUNT_OF(shapes) % COUNT_OF(dtypes)];
        const char *tag = tags[i / COUNT_OF(shapes) / COUNT_OF(dtypes)];
        zefill_layout_t layout = tagged(dtype, tag, DIMS(dims[0], dims[1], dims[2], dims[3]));
        plan_for(&layout, &(zefill_random_t){0});
        int bits = reference_bits(dtype);
        uint64_t full_tiles = zefill_layout_bytes(&layout) * 8 / bits / vector_length(bits) / TEAM;
        if (totals.launches > 1U + (bits == 4) || totals.tiles > 3 * totals.launches * full_tiles)
            fail_msg("%d launches and %d tiles, where %d full ones would do: %s",
                     (int)totals.launches, (int)totals.tiles, (int)full_tiles,
                     layout_text(&layout));
    }
}

/* Twice the sums of the elements' places and of their indices, modulo 2^64. */
static struct sums {
    uint64_t launches, elements, places, indices;
} sums;

static void add_elements(const command_t *launch)
{
    const struct tile_args *args = (const void *)launch->args;
    uint64_t count = 1, place = 2 * args->start_el, index = 2 * args->source.offset;
    check_launch(launch);
    for (uint32_t i = 0; i <= args->grid_axis_count; i++) {
        const struct grid_axis *axis = i ? &args->grid_axes[i - 1] : &args->walked;
        uint64_t last = axis->axis.extent.value - 1;
        count *= last + 1;
        place += last * axis->axis.stride;
        index += last * axis->index_stride;
    }
    for (uint32_t i = 0; i < args->tile_axis_count; i++) {
        uint64_t last = args->tile_axes[i].axis.extent.value - 1;
        count *= last + 1;
        place += last * args->tile_axes[i].axis.stride;
        index += last * args->tile_axes[i].step.index;
    }
    sums = (struct sums){sums.launches + 1, sums.elements + count, sums.places + count * place,
                         sums.indices + count * index};
}

/* They have too many tiles, too far a position, or too many axes. Their tiles divide them. */
TEST(tensors_that_need_several_launches_get_each_element_once)
{
    const zefill_layout_t layouts[] = {
        tagged(ZEFILL_F32, "ba", DIMS(3 << 17, 5 << 17)),
        tagged(ZEFILL_F32, "ba", DIMS(2, 3LL << 30)),
        tagged(ZEFILL_F32, "hgfedcba", DIMS(32, 3, 5, 3, 7, 2, 3, 32)),
    };
    assert_ok(rig_open(&rig, NULL));
    rig.list.observe = add_elements;
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        sums = (struct sums){0};
        assert_ok(zefill_fill_random_tensor(TARGET(MEMORY), &layouts[i], &(zefill_random_t){0},
                                            NO_EVENTS));
        uint64_t elements = reference_bytes(&layouts[i]) / sizeof(float);
        assert_true(sums.launches > 1);
        if (sums.elements != elements)
            fail_msg("a fault, unless a new rule's tiles do not divide %s",
                     layout_text(&layouts[i]));
        assert_int_equal(sums.places, elements * (elements - 1));
        assert_int_equal(sums.indices, elements * (elements - 1));
    }
}

TEST(a_dense_row_major_tensor_is_a_flat_fill)
{
    zefill_layout_t layout = tagged(ZEFILL_U4, "abcD8d", DIMS(3, 1, 5, 16));
    layout.offset0 = -4;
    assert_ok(rig_open(&rig, NULL));
    assert_ok(
        zefill_fill_random_tensor(TARGET(MEMORY + 64), &layout, &(zefill_random_t){0}, NO_EVENTS));
    assert_contains(rig_take_launch(&rig)->kernel, "random");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(any_tile_fits_its_team_and_they_are_enough),
        UNIT(ordinary_layouts_take_full_tiles_in_one_launch),
        UNIT(tensors_that_need_several_launches_get_each_element_once),
        UNIT(a_dense_row_major_tensor_is_a_flat_fill),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
