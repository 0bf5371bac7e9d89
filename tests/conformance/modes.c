/* Launch modes: each that the device reports runs, and each other one is refused. */
#include "check.h"
#include "groups.h"

static bool device_has(zefill_mode_t mode)
{
    uint32_t width = mode.simd_width ? mode.simd_width : mode.dpas ? gpu.info.dpas_width : 16;
    return (gpu.info.simd_widths & width) && mode.registers <= gpu.info.max_registers &&
           (!mode.dpas || (gpu.info.dpas_width && width >= gpu.info.dpas_width));
}

static void check_refused(zefill_mode_t mode)
{
    buffer_t buffer = buffer_new(100, 0, POISON_FF);
    ze_command_list_handle_t list = list_new();
    assert_int_equal(
        zefill_zero_out_mode(gpu.zefill, list, buffer.ptr, buffer.bytes, &mode, NO_EVENTS),
        ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
    list_run(list);
    ASSERT_BUFFER(&buffer, "a refused mode wrote");
    buffer_free(&buffer);
}

static void the_reported_widths_are_the_drivers(void **state)
{
    ze_device_compute_properties_t compute = {.stype = ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES};
    ASSERT_OK(zeDeviceGetComputeProperties(gpu.device, &compute));
    uint32_t widths = 0;
    for (uint32_t i = 0; i < compute.numSubGroupSizes; i++)
        widths |= compute.subGroupSizes[i];
    assert_int_equal(gpu.info.simd_widths, widths & (8 | 16 | 32));
}

/* Runs the modes that the device has, or else tries those that it lacks. Returns how many. */
static int check_modes(bool of_device)
{
    static const uint32_t widths[] = {0, 8, 16, 32}, registers[] = {0, 128, 256};
    size_t sizes[MAX_TILE_SIZES + 4] = {0, 1, 15, 33}, count = 4 + tile_sizes(1 << 15, sizes + 4);
    int checked = 0;
    for (size_t w = 0; w < COUNT_OF(widths); w++)
        for (size_t r = 0; r < COUNT_OF(registers); r++)
            for (uint32_t dpas = 0; dpas <= 1; dpas++) {
                zefill_mode_t mode = {
                    .simd_width = widths[w], .registers = registers[r], .dpas = dpas};
                if (device_has(mode) != of_device)
                    continue;
                checked++;
                if (!of_device) {
                    check_refused(mode);
                    continue;
                }
                check_flat((flat_t){.mode = &mode}, 0, sizes, count);
                check_flat((flat_t){.mode = &mode}, 13, sizes, count);
                check_flat((flat_t){.mode = &mode}, 5, &(size_t){(2 << 20) + 3}, 1);
            }
    print_message("%d modes %s\n", checked, of_device ? "ran" : "were refused");
    return checked;
}

static void launch_modes_of_the_device_run(void **state)
{
    need_sub_groups_of_16();
    assert_true(check_modes(true) > 0);
}

/* An Arc A-series GPU has every mode, and so refuses none. */
static void other_modes_are_refused(void **state)
{
    bool has_all = gpu.info.simd_widths == (8 | 16 | 32) && gpu.info.max_registers == 256 &&
                   gpu.info.dpas_width == 8;
    assert_int_equal(check_modes(false) == 0, has_all);
}

int modes_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reported_widths_are_the_drivers),
        cmocka_unit_test(launch_modes_of_the_device_run),
        cmocka_unit_test(other_modes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
