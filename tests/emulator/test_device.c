/* Starting up, the settings, and what the device says of itself. */
#include "client.h"

#include <dlfcn.h>
#include <level_zero/zet_api.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* As in version 1.10 of the API, which Debian 12's headers predate. */
struct driver_type_desc {
    uint32_t stype;
    const void *pNext;
    uint32_t flags;
};
typedef ze_result_t (*init_drivers_t)(uint32_t *, ze_driver_handle_t *, struct driver_type_desc *);
typedef ze_result_t (*list_synchronize_t)(ze_command_list_handle_t, uint64_t);

/* Starts with zeInitDrivers, and never calls zeInit, where the loader has it. */
static int open_with_settings(void **state)
{
    setenv("ZEFILL_EMULATOR_DEVICES", "2", 1);
    setenv("ZEFILL_EMULATOR_COMPUTE_UNITS", "37", 1);
    setenv("ZEFILL_EMULATOR_MAX_GROUP_SIZE", "64", 1);
    init_drivers_t init_drivers = (init_drivers_t)dlsym(RTLD_DEFAULT, "zeInitDrivers");
    if (init_drivers) {
        struct driver_type_desc gpus = {.stype = 0x20021, .flags = 1};
        uint32_t count = 0;
        OK(init_drivers(&count, NULL, &gpus));
        assert_int_equal(count, 1);
        OK(init_drivers(&count, &client.driver, &gpus));
        assert_non_null(client.driver);
    }
    return client_open(state);
}

static void the_device_says_that_it_is_an_emulator(void **state)
{
    ze_device_properties_t device = {.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES};
    OK(zeDeviceGetProperties(client.device, &device));
    const char prefix[] = "Level Zero emulator on ";
    assert_memory_equal(device.name, prefix, strlen(prefix));
    assert_true(strlen(device.name) > strlen(prefix));
    assert_int_equal(device.vendorId, 0);
    assert_int_equal(device.timerResolution, 1);
    device.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2;
    OK(zeDeviceGetProperties(client.device, &device));
    assert_int_equal(device.timerResolution, 1000000000);
}

static void settings_change_the_grid_and_the_device_count(void **state)
{
    ze_device_handle_t devices[4];
    uint32_t count = 4;
    OK(zeDeviceGet(client.driver, &count, devices));
    assert_int_equal(count, 2);
    assert_ptr_not_equal(devices[0], devices[1]);

    ze_device_properties_t device = {.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES};
    OK(zeDeviceGetProperties(devices[1], &device));
    assert_int_equal(device.numSlices * device.numSubslicesPerSlice, 37);
    ze_device_compute_properties_t compute = {.stype = ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES};
    OK(zeDeviceGetComputeProperties(devices[1], &compute));
    assert_int_equal(compute.maxTotalGroupSize, 64);
    ze_kernel_handle_t kernel = new_kernel(client.module, "add");
    OK(zeKernelSetGroupSize(kernel, 64, 1, 1));
    FAILS(zeKernelSetGroupSize(kernel, 65, 1, 1), INVALID_GROUP_SIZE_DIMENSION);
    OK(zeKernelDestroy(kernel));
}

static void a_bad_setting_fails_the_start(void **state)
{
    pid_t child = fork();
    if (child == 0) {
        execl("/proc/self/exe", "test_device", "--bad-setting", NULL);
        _exit(127);
    }
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
}

static void there_is_a_compute_engine_and_a_copy_engine(void **state)
{
    ze_command_queue_group_properties_t groups[3] = {0};
    uint32_t count = 3;
    for (uint32_t i = 0; i < count; i++)
        groups[i].stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES;
    OK(zeDeviceGetCommandQueueGroupProperties(client.device, &count, groups));
    assert_int_equal(count, 2);
    assert_true(groups[0].flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE);
    assert_int_equal(groups[0].maxMemoryFillPatternSize, 128);
    assert_int_equal(groups[1].flags, ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY);

    const ze_command_queue_desc_t desc = {ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC, .ordinal = 2};
    ze_command_queue_handle_t queue;
    FAILS(zeCommandQueueCreate(client.context, client.device, &desc, &queue), INVALID_ARGUMENT);

    ze_command_list_handle_t copies = new_asynchronous_list(1, 0);
    ze_kernel_handle_t kernel = new_kernel(client.module, "count");
    uint32_t word = 0;
    set_pointer(kernel, 0, NULL);
    FAILS(zeCommandListAppendLaunchKernel(copies, kernel, &(ze_group_count_t){1, 1, 1}, NO_EVENTS),
          INVALID_COMMAND_LIST_TYPE);
    FAILS(zeCommandListAppendMemoryFill(copies, &word, "ab", 2, 4, NO_EVENTS), INVALID_SIZE);
    OK(zeCommandListAppendMemoryFill(copies, &word, "\1", 1, 4, NO_EVENTS));
    OK(zeCommandListDestroy(copies));
    assert_int_equal(word, 0x01010101);
    OK(zeKernelDestroy(kernel));
}

static void atomics_work_in_each_memory_that_reports_them(void **state)
{
    enum { GROUPS = 1000 };
    uint32_t count = 1;
    ze_device_memory_properties_t memory = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES};
    OK(zeDeviceGetMemoryProperties(client.device, &count, &memory));
    assert_true(memory.totalSize >= 1 << 28);

    ze_device_memory_access_properties_t access = {
        .stype = ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES};
    OK(zeDeviceGetMemoryAccessProperties(client.device, &access));
    assert_int_equal(access.sharedSystemAllocCapabilities, 0);
    const ze_memory_access_cap_flags_t reported[] = {
        [ZE_MEMORY_TYPE_HOST] = access.hostAllocCapabilities,
        [ZE_MEMORY_TYPE_DEVICE] = access.deviceAllocCapabilities,
        [ZE_MEMORY_TYPE_SHARED] = access.sharedSingleDeviceAllocCapabilities,
    };
    ze_kernel_handle_t kernel = new_kernel(client.module, "count");
    for (ze_memory_type_t type = ZE_MEMORY_TYPE_HOST; type <= ZE_MEMORY_TYPE_SHARED; type++) {
        assert_true(reported[type] & ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC);
        assert_false(reported[type] & ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT_ATOMIC);
        uint32_t *total = new_memory(type, 4);
        set_pointer(kernel, 0, total);
        OK(zeCommandListAppendLaunchKernel(client.list, kernel, &(ze_group_count_t){GROUPS, 1, 1},
                                           NO_EVENTS));
        assert_int_equal(read_word(total), GROUPS);
        OK(zeMemFree(client.context, total));
    }
    OK(zeKernelDestroy(kernel));
}

static void other_calls_are_unsupported(void **state)
{
    size_t page_size;
    FAILS(zeVirtualMemQueryPageSize(client.context, client.device, 1 << 16, &page_size),
          UNSUPPORTED_FEATURE);
    ze_sampler_handle_t sampler;
    const ze_sampler_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_SAMPLER_DESC};
    FAILS(zeSamplerCreate(client.context, client.device, &desc, &sampler), UNSUPPORTED_FEATURE);
    uint32_t count = 0;
    FAILS(zetMetricGroupGet(client.device, &count, NULL), UNSUPPORTED_FEATURE);
}

static void a_kernel_runs_however_the_client_started(void **state)
{
    list_synchronize_t synchronize =
        (list_synchronize_t)dlsym(RTLD_DEFAULT, "zeCommandListHostSynchronize");
    uint32_t *word = new_memory(ZE_MEMORY_TYPE_HOST, 4);
    ze_command_list_handle_t list = new_immediate_list(ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS);
    append_add(list, word, 1, 3, client.events[1], 1, &client.events[0]);
    if (synchronize)
        NOT_READY(synchronize(list, 1000));
    OK(zeEventHostSignal(client.events[0]));
    OK(synchronize ? synchronize(list, FOREVER)
                   : zeEventHostSynchronize(client.events[1], FOREVER));
    assert_int_equal(*word, 3);
    OK(zeCommandListDestroy(list));
    OK(zeMemFree(client.context, word));
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "--bad-setting") == 0) {
        setenv("ZEFILL_EMULATOR_COMPUTE_UNITS", "many", 1);
        return zeInit(0) != ZE_RESULT_ERROR_UNINITIALIZED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_device_says_that_it_is_an_emulator),
        cmocka_unit_test(settings_change_the_grid_and_the_device_count),
        cmocka_unit_test(a_bad_setting_fails_the_start),
        cmocka_unit_test(there_is_a_compute_engine_and_a_copy_engine),
        cmocka_unit_test(atomics_work_in_each_memory_that_reports_them),
        cmocka_unit_test(other_calls_are_unsupported),
        cmocka_unit_test(a_kernel_runs_however_the_client_started),
    };
    return cmocka_run_group_tests(tests, open_with_settings, client_close);
}
