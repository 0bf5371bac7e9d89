/* Handles and their modules: which binary loads, the start-up cache, and lifetimes. */
#include "groups.h"
#include "job.h"

#include <stdlib.h>
#include <string.h>

static zefill_module_info_t module_info(uint32_t index)
{
    zefill_module_info_t info = {0};
    ASSERT_OK(zefill_get_module_info(gpu.zefill, index, &info));
    return info;
}

/* Whether the build has a native binary for this PCI device. Only well-known devices are listed. */
static bool is_target(uint32_t device_id)
{
    static const struct {
        const char *target;
        uint32_t first, last;
    } families[] = {
        {" tgllp ", 0x9a40, 0x9a78},   {" dg1 ", 0x4905, 0x4908},     {" acm-g10 ", 0x56a0, 0x56a2},
        {" acm-g10 ", 0x5690, 0x5692}, {" acm-g11 ", 0x56a5, 0x56a6}, {" acm-g11 ", 0x5693, 0x5695},
        {" pvc ", 0x0bd5, 0x0bdb},     {" lnl-m ", 0x64a0, 0x64a0},   {" bmg-g21 ", 0xe20b, 0xe20c},
    };
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (device_id >= families[i].first && device_id <= families[i].last)
            return strstr(" " NATIVE_TARGETS " ", families[i].target) != NULL;
    return false;
}

/* A driver that takes one native binary must take them all. So must the driver of a device that the
 * build has among its targets. */
static bool is_native_expected(void)
{
    return calls.natives_created > 0 || (gpu.is_hardware && is_target(gpu.properties.deviceId));
}

/* The tests below have a context of their own, in which nothing is loaded yet. */
static test_device_t usual;

static int leave_usual_context(void **state)
{
    usual = gpu;
    calls = (calls_t){0};
    return 0;
}

static int check_all_was_freed(void **state)
{
    gpu = usual;
    return calls.modules_created == calls.modules_destroyed &&
                   calls.kernels_created == calls.kernels_destroyed
               ? 0
               : -1;
}

static void open_context(zefill_options_t options)
{
    options.driver = usual.driver;
    gpu_open_on(usual.driver, usual.device, &options);
}

static void every_module_loads_and_says_why(void **state)
{
    open_context((zefill_options_t){.preload = ZEFILL_OP_ALL});
    int loaded = 0;
    for (uint32_t i = 0; i < gpu.info.module_count; i++) {
        zefill_module_info_t info = module_info(i);
        if (!info.operations)
            continue;
        print_message("%s: %s\n", info.name, info.reason);
        assert_int_equal(info.binary,
                         is_native_expected() ? ZEFILL_BINARY_NATIVE : ZEFILL_BINARY_SPIRV);
        assert_true(strlen(info.reason) > 0);
        loaded++;
    }
    assert_true(loaded > 0);
    for (const operation_t *op = operations; op->name; op++)
        if (op->family != ZEFILL_OP_MODES || gpu.info.simd_widths & 16)
            job_run(op->name, 1);
    assert_int_equal(calls.modules_created, loaded);
    gpu_close();
}

static void never_compile_runs_native_code_or_refuses(void **state)
{
    open_context((zefill_options_t){.never_compile = 1});
    buffer_t buffer = buffer_new(100, 0, POISON_FF);
    ze_command_list_handle_t list = list_new();
    ze_result_t result = zefill_zero_out(gpu.zefill, list, buffer.ptr, buffer.bytes, NO_EVENTS);
    list_run(list);
    assert_int_equal(calls.modules_created, calls.natives_created);
    if (is_native_expected()) {
        ASSERT_OK(result);
        memset(buffer.expected, 0, buffer.bytes);
    } else {
        assert_int_not_equal(result, ZE_RESULT_SUCCESS);
        assert_non_null(strstr(zefill_last_error(), "never_compile"));
    }
    ASSERT_BUFFER(&buffer, "with never_compile");
    buffer_free(&buffer);
    gpu_close();
}

static void a_module_outlives_the_handle_that_loaded_it(void **state)
{
    open_context((zefill_options_t){0});
    assert_int_equal(calls.modules_created, 0);
    job_run("zero_out", 1);
    int created = calls.modules_created;
    for (uint64_t i = 1; i <= 20; i++) {
        zefill_handle_t earlier = gpu.zefill;
        ASSERT_OK(zefill_open(gpu.context, gpu.device, NULL, &gpu.zefill));
        zefill_close(earlier);
        job_run("zero_out", i);
    }
    assert_int_equal(calls.modules_created, created);
    gpu_close();
}

/* A new context often has the address of the last, which a stale cache entry would match. */
static void contexts_come_and_go(void **state)
{
    for (uint64_t i = 1; i <= 1000; i++) {
        open_context((zefill_options_t){0});
        for (uint32_t m = 0; m < gpu.info.module_count; m++)
            assert_int_equal(module_info(m).binary, ZEFILL_BINARY_NONE);
        if (i % 250 == 1)
            job_run("zero_out", i);
        gpu_close();
    }
}

/* With one device, two contexts take turns on it. */
static void two_devices_in_turn(void **state)
{
    ze_device_handle_t devices[2];
    uint32_t count = list_devices(usual.driver, devices, COUNT_OF(devices));
    test_device_t both[2];
    for (uint32_t i = 0; i < 2; i++) {
        gpu_open_on(usual.driver, devices[i % count], NULL);
        both[i] = gpu;
    }
    for (uint64_t turn = 0; turn < 6; turn++) {
        gpu = both[turn % 2];
        job_run("zero_out", 1 + turn);
        if (turn >= 4)
            gpu_close();
    }
}

static void check_cache_refused(const void *blob, size_t bytes, bool also_run)
{
    open_context((zefill_options_t){.cache = blob, .cache_bytes = bytes});
    assert_int_equal(gpu.info.cache_used, 0);
    assert_true(strlen(gpu.info.cache_reason) > 0);
    if (also_run)
        job_run("zero_out", 1);
    for (uint32_t i = 0; i < gpu.info.module_count; i++)
        assert_int_not_equal(module_info(i).binary, ZEFILL_BINARY_CACHE);
    gpu_close();
}

static void a_cache_of_noise_is_never_run(void **state)
{
    uint8_t noise[1000];
    prng_bytes(&(prng_t){9}, noise, sizeof noise);
    check_cache_refused(noise, sizeof noise, true);
}

/* The emulator has no native binaries to export. An empty cache still has a header to damage. */
static void an_exported_cache_is_accepted_until_it_is_damaged(void **state)
{
    open_context((zefill_options_t){.preload = gpu.is_hardware ? ZEFILL_OP_ZERO_OUT : 0});
    size_t bytes = 0;
    ASSERT_OK(zefill_export_cache(gpu.zefill, gpu.driver, NULL, &bytes));
    uint8_t *blob = test_malloc(bytes);
    ASSERT_OK(zefill_export_cache(gpu.zefill, gpu.driver, blob, &bytes));
    gpu_close();

    open_context(
        (zefill_options_t){.cache = blob, .cache_bytes = bytes, .never_compile = gpu.is_hardware});
    assert_int_equal(gpu.info.cache_used, 1);
    job_run("zero_out", 1);
    gpu_close();

    check_cache_refused(blob, bytes - 1, false);
    for (size_t at = 0; at < bytes; at += 1 + at / 64) {
        blob[at] ^= 1 << at % 8;
        check_cache_refused(blob, bytes, false);
        blob[at] ^= 1 << at % 8;
    }
    test_free(blob);
}

int handles_tests(void)
{
#define APART(test) cmocka_unit_test_setup_teardown(test, leave_usual_context, check_all_was_freed)
    const struct CMUnitTest tests[] = {
        APART(every_module_loads_and_says_why),
        APART(never_compile_runs_native_code_or_refuses),
        APART(a_module_outlives_the_handle_that_loaded_it),
        APART(contexts_come_and_go),
        APART(two_devices_in_turn),
        APART(a_cache_of_noise_is_never_run),
        APART(an_exported_cache_is_accepted_until_it_is_damaged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
