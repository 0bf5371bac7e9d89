/* What every plan must satisfy, at any size and on any device. The stub itself refuses an empty
 * grid, and one of 2^31 items. */
#include "kernels/flat/fill.h"
#include "layouts.h"
#include "plans.h"
#include "reference.h"
#include "unit.h"

static const size_t sizes[] = {
    1, 15, 257, 4096, 4097, 1000003, INT32_MAX, (1ULL << 32) + 17, 1ULL << 44, MEMORY_BYTES - 256};

static uint64_t items_of(const command_t *launch)
{
    return (uint64_t)launch->group_count * launch->group_size;
}

/* Opens the rig on device `n`, or returns false after the last. */
static bool open_device(int n)
{
    rig_close(&rig);
    device_t *device = &rig.device;
    *device = stub_arc();
    if (n == 1)
        *device = (device_t){.access = device->access};
    if (n == 2)
        device->core.numSlices = device->core.numThreadsPerEU = UINT32_MAX;
    if (n == 3)
        device->kernel_group_limit = 48;
    if (n == 4)
        device->compute.maxTotalGroupSize = device->compute.maxGroupSizeX = 1;
    assert_ok(rig_open(&rig, NULL));
    return n < 5;
}

TEST(division_by_a_constant_is_exact)
{
    prng_t prng = {5};
    for (int i = 0; i < 200000; i++) {
        const int bits = 31;
        uint64_t top = 1ULL << bits, power = 1ULL << prng_range(&prng, 1, bits - 1);
        uint64_t choices[] = {
            i + 1, power - 1, power, power + 1, top - 1, top, prng_next(&prng) % (2 * power) + 1};
        uint64_t d = PRNG_PICK(&prng, choices), last = (top - 1) / d * d;
        uint64_t magic = make_divisor((uint32_t)d).magic;
        /* The error grows with n, and shows first just below a multiple. */
        uint64_t numbers[] = {0, d - 1, d % top, (last - 1) % top, last, top - 1};
        for (size_t k = 0; k < COUNT_OF(numbers); k++)
            assert_int_equal(numbers[k] * magic >> (bits + ceil_log2(d)), numbers[k] / d);
    }
}

TEST(a_flat_fill_is_one_launch_of_whole_teams)
{
    for (int device = 0; open_device(device); device++) {
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            assert_ok(zefill_zero_out(TARGET(MEMORY + i), sizes[i], NO_EVENTS));
            const command_t *launch = rig_take_launch(&rig);
            assert_ptr_equal(launch->pointers[0], address(MEMORY + i));
            assert_int_equal(((const struct fill_chunks_args *)launch->args)->bytes, sizes[i]);
            assert_int_equal(items_of(launch) % TEAM, 0);
            assert_true(items_of(launch) < sizes[i] + TEAM);
        }
    }
}

/* An item stores one value, so its stores must lie a whole number of patterns apart. */
TEST(a_patterns_grid_keeps_each_item_in_phase)
{
    static const uint8_t pattern[ZEFILL_MAX_PATTERN_BYTES] = {1};
    for (int device = 0; open_device(device); device++) {
        for (size_t period = 1; period <= sizeof pattern; period++) {
            for (size_t i = 0; i < COUNT_OF(sizes); i++) {
                assert_ok(zefill_fill(TARGET(MEMORY + 3), sizes[i], pattern, period, NO_EVENTS));
                uint64_t step = items_of(rig_take_launch(&rig)) * CHUNK_BYTES;
                assert_true(step % period == 0 || step >= sizes[i]);
            }
        }
    }
}

TEST(a_batch_gives_each_buffer_teams_of_its_own)
{
    for (int device = 0; open_device(device); device++) {
        for (size_t different = 1; different <= COUNT_OF(sizes); different++) {
            zefill_buffer_t buffers[MANY_SLOTS];
            for (size_t i = 0; i < MANY_SLOTS; i++)
                buffers[i] = (zefill_buffer_t){address(MEMORY + i),
                                               sizes[COUNT_OF(sizes) - 1 - i % different]};
            assert_ok(zefill_zero_out_batch(rig.zefill, &rig.list, buffers, MANY_SLOTS, NO_EVENTS));
            const command_t *launch = rig_take_launch(&rig);
            const struct zero_batch_args *args = (const void *)launch->args;
            for (size_t i = 0; i < MANY_SLOTS; i++) {
                assert_ptr_equal(launch->pointers[i], buffers[i].ptr);
                assert_int_equal(args->bytes[i], buffers[i].bytes);
                assert_true(args->first_teams[i] < args->first_teams[i + 1]);
            }
            assert_int_equal(args->first_teams[0], 0);
            assert_int_equal(args->first_teams[MANY_SLOTS] * TEAM, items_of(launch));
        }
    }
}

TEST(a_kernels_own_group_limit_changes_only_the_grouping)
{
    uint64_t items = 0;
    for (uint32_t limit = 1024; limit >= 16; limit = limit * 3 / 4) {
        rig.device.kernel_group_limit = limit;
        assert_ok(rig_open(&rig, NULL));
        assert_ok(zefill_zero_out(TARGET(MEMORY), 1 << 30, NO_EVENTS));
        const command_t *launch = rig_take_launch(&rig);
        items = items ? items : items_of(launch);
        assert_int_equal(items_of(launch), items);
        assert_int_equal(TEAM % launch->group_size, 0);
        assert_true(launch->group_size <= limit);
        assert_true(launch->group_size == TEAM || launch->group_size > limit / 2);
        rig_close(&rig);
    }
}

TEST(seeded_layouts_of_any_size_plan_just_their_elements)
{
    prng_t prng = {6};
    for (int device = 0; open_device(device); device++) {
        for (int i = 0; i < 3000; i++) {
            zefill_layout_t layout = any_layout(&prng, 1LL << prng_range(&prng, 4, 38));
            uintptr_t ptr = MEMORY + MEMORY_BYTES / 2 + any_misalignment(&prng, layout.dtype);
            require_sound_plans(&rig, address(ptr), &layout);
        }
    }
}

TEST(tensors_past_32_bits_plan_just_their_elements)
{
    const zefill_layout_t layouts[] = {
        tagged(ZEFILL_U8, "nChw16c", DIMS(9, 1, 4096, 4096)),
        tagged(ZEFILL_F64, "aB16b", DIMS(3, (1LL << 33) + 1)),
        tagged(ZEFILL_U4, "AB32a32b8a4b", DIMS((1 << 20) + 1, (1 << 20) + 3)),
        tagged(ZEFILL_S4, "A2147483647a", DIMS(1)),
        tagged(ZEFILL_U8, "a", DIMS(1LL << 40)),
        {.dtype = ZEFILL_U4, .ndims = 1, .dims = {1}, .padded_dims = {1LL << 40}, .strides = {1}},
    };
    for (int device = 0; open_device(device); device++)
        for (size_t i = 0; i < COUNT_OF(layouts); i++)
            require_sound_plans(&rig, address(MEMORY + 8), &layouts[i]);
}

TEST(a_tensor_that_would_take_endless_launches_is_refused)
{
    assert_ok(rig_open(&rig, NULL));
    zefill_layout_t layout = tagged(ZEFILL_U8, "a", DIMS(1LL << 60));
    assert_refused(zefill_fill_tensor(TARGET(MEMORY), &layout, "", NO_EVENTS), UNSUPPORTED_SIZE,
                   "65536 launches");
}

/* Driver 22.43 reports none for Alder Lake-P. */
TEST(every_operation_plans_for_a_device_with_no_execution_units)
{
    ze_device_properties_t *core = &rig.device.core;
    uint32_t *counts[] = {&core->numEUsPerSubslice, &core->numSubslicesPerSlice, &core->numSlices,
                          &core->numThreadsPerEU};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        *counts[i] = 0;
        assert_ok(rig_open(&rig, NULL));
        assert_true(rig_info(&rig).compute_units >= 1);
        append_all();
        rig_close(&rig);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(division_by_a_constant_is_exact),
        UNIT(a_flat_fill_is_one_launch_of_whole_teams),
        UNIT(a_patterns_grid_keeps_each_item_in_phase),
        UNIT(a_batch_gives_each_buffer_teams_of_its_own),
        UNIT(a_kernels_own_group_limit_changes_only_the_grouping),
        UNIT(seeded_layouts_of_any_size_plan_just_their_elements),
        UNIT(tensors_past_32_bits_plan_just_their_elements),
        UNIT(a_tensor_that_would_take_endless_launches_is_refused),
        UNIT(every_operation_plans_for_a_device_with_no_execution_units),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
