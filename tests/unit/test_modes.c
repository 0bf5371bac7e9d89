/* The dpas width and the launch modes of each kind of GPU, under old and new drivers. */
#include <stdio.h>

#include "unit.h"

typedef struct {
    const char *name;
    uint32_t device_id, architecture, release;
    uint32_t simd_widths, dpas_width, max_registers;
    bool is_old; /* drivers with no IP version know it */
} gpu_t;

static const gpu_t gpus[] = {
    {"Tiger Lake", 0x9a49, 12, 0, 56, 0, 128, true},
    {"Alder Lake P", 0x46a6, 12, 3, 56, 0, 128, true},
    {"DG1", 0x4905, 12, 10, 56, 0, 128, true},
    {"Arc A770", 0x56a0, 12, 55, 56, 8, 256, true},
    {"Arc A380", 0x56a5, 12, 56, 56, 8, 256, true},
    {"PVC", 0x0bd5, 12, 60, 48, 16, 256, true},
    {"PVC-VG", 0x0bd4, 12, 61, 48, 0, 256, true},
    {"Meteor Lake U", 0x7d45, 12, 70, 56, 0, 256, true},
    {"Meteor Lake H", 0x7d55, 12, 71, 56, 0, 256, true},
    {"Arrow Lake H", 0x7d51, 12, 74, 56, 8, 256, false},
    {"Battlemage", 0xe20b, 20, 1, 48, 16, 256, false},
    {"Lunar Lake", 0x64a0, 20, 4, 48, 16, 256, false},
    {"Panther Lake", 0xb080, 30, 0, 48, 16, 256, false},
};

enum { TELLS_NOTHING, TELLS_IP_VERSION, TELLS_DPAS };

static void open_gpu(const gpu_t *gpu, int driver, const zefill_options_t *options)
{
    rig_close(&rig);
    device_t *device = &rig.device;
    device->core.deviceId = gpu->device_id;
    device->ip_version =
        driver >= TELLS_IP_VERSION ? gpu->architecture << 22 | gpu->release << 14 | 4 : 0;
    device->dot_product_flags = driver < TELLS_DPAS ? 0 : gpu->dpas_width ? 3 : 1;
    device->compute.numSubGroupSizes = 0;
    for (uint32_t width = 8; width <= 32; width *= 2)
        if (gpu->simd_widths & width)
            device->compute.subGroupSizes[device->compute.numSubGroupSizes++] = width;
    assert_ok(rig_open(&rig, options));
}

static ze_result_t zero_in(zefill_mode_t mode)
{
    return zefill_zero_out_mode(TARGET(MEMORY + 1), 1000, &mode, NO_EVENTS);
}

static void expect_mode(uint32_t width, uint32_t registers, uint32_t dpas_width)
{
    char name[64];
    snprintf(name, sizeof name, "zero_simd%u_grf%u_dpas%u", width, registers, dpas_width);
    const command_t *launch = rig_take_launch(&rig);
    assert_string_equal(launch->kernel, name);
    assert_string_equal(launch->module, name);
    /* SPIR-V does not carry the size of the register file. */
    assert_int_equal(strstr(launch->build_flags, "large-register-file") != NULL, registers == 256);
    assert_int_equal(strstr(launch->build_flags, "128-GRF") != NULL, registers == 128);
}

TEST(each_gpu_reports_its_dpas_width_under_any_driver)
{
    for (const gpu_t *gpu = gpus; gpu < gpus + COUNT_OF(gpus); gpu++) {
        for (int driver = !gpu->is_old; driver <= TELLS_DPAS; driver++) {
            open_gpu(gpu, driver, NULL);
            zefill_device_info_t info = rig_info(&rig);
            if (info.dpas_width != gpu->dpas_width || info.simd_widths != gpu->simd_widths ||
                info.max_registers != gpu->max_registers)
                fail_msg("%s, driver %d: dpas %u, widths %u, registers %u", gpu->name, driver,
                         info.dpas_width, info.simd_widths, info.max_registers);
        }
    }
}

TEST(the_drivers_word_on_dpas_beats_the_ip_version)
{
    open_gpu(&(gpu_t){"later, with none", 0xffff, 40, 0, 48, 0, 256, false}, TELLS_DPAS, NULL);
    assert_int_equal(rig_info(&rig).dpas_width, 0);
}

TEST(another_vendors_ids_mean_nothing)
{
    rig.device.core.vendorId = 0x10de;
    assert_ok(rig_open(&rig, NULL));
    assert_int_equal(rig_info(&rig).dpas_width, 0);
    assert_int_equal(rig_info(&rig).max_registers, 128);
}

TEST(a_mode_runs_its_own_kernel_or_is_refused)
{
    for (const gpu_t *gpu = gpus; gpu < gpus + COUNT_OF(gpus); gpu++) {
        open_gpu(gpu, TELLS_DPAS, &(zefill_options_t){.preload = ZEFILL_OP_MODES});
        long preloaded = stub.modules, modes = 0;
        for (uint32_t i = 0; i < 12; i++) {
            zefill_mode_t mode = {8 << i % 3, i / 3 % 2 ? 256 : 128, i / 6, {0}};
            if (mode.simd_width & gpu->simd_widths && mode.registers <= gpu->max_registers &&
                (!mode.dpas || gpu->dpas_width)) {
                assert_ok(zero_in(mode));
                expect_mode(mode.simd_width, mode.registers, mode.dpas * gpu->dpas_width);
                modes++;
            } else {
                assert_refused(zero_in(mode), UNSUPPORTED_FEATURE, "the device");
            }
        }
        /* The preload took just these modes. */
        assert_int_equal(preloaded, modes);
        assert_int_equal(stub.modules, modes);

        assert_ok(zero_in((zefill_mode_t){0}));
        expect_mode(16, 128, 0);
        if (gpu->dpas_width) {
            assert_ok(zero_in((zefill_mode_t){.dpas = 7}));
            expect_mode(gpu->dpas_width, 128, gpu->dpas_width);
        }
    }
}

TEST(what_is_no_mode_is_refused)
{
    assert_ok(rig_open(&rig, NULL));
    assert_refused(zero_in((zefill_mode_t){.simd_width = 24}), INVALID_ARGUMENT,
                   "simd_width is 24");
    assert_refused(zero_in((zefill_mode_t){.registers = 64}), INVALID_ARGUMENT, "registers is 64");
    assert_refused(zero_in((zefill_mode_t){.reserved[4] = 1}), INVALID_ARGUMENT, "mode.reserved");
    assert_refused(zefill_zero_out_mode(TARGET(MEMORY), 1, NULL, NO_EVENTS), INVALID_NULL_POINTER,
                   "mode");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(each_gpu_reports_its_dpas_width_under_any_driver),
        UNIT(the_drivers_word_on_dpas_beats_the_ip_version),
        UNIT(another_vendors_ids_mean_nothing),
        UNIT(a_mode_runs_its_own_kernel_or_is_refused),
        UNIT(what_is_no_mode_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
