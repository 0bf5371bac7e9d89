#include "device.h"
#include "platform.h"

#include <ctype.h>
#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RESTART_VARIABLE "ZEFILL_RESTARTED"

char **restart_arguments;
text_t device_failure = {"its cause went to stderr"};

void device_fail(text_t cause)
{
    device_failure = cause;
    die(EXIT_FAILURE, "%s", cause.text);
}

void require(ze_result_t result, const char *call)
{
    if (result == ZE_RESULT_SUCCESS)
        return;
    /* A job's calls are the library's, which describes its own failures. */
    bool is_level_zero = strncmp(call, "ze", 2) == 0 && isupper(call[2]);
    if (is_level_zero)
        device_fail(
            text_of("%.*s failed with 0x%x", (int)strcspn(call, "("), call, (unsigned)result));
    device_failure = text_of("%s", zefill_last_error());
    die(EXIT_FAILURE, "%s", zefill_last_error()); /* a build log may be longer than a text_t */
}

bool device_is_intel_gpu(const device_t *device)
{
    return device->properties.type == ZE_DEVICE_TYPE_GPU && device->properties.vendorId == 0x8086;
}

/* The emulator calls itself a GPU, of no vendor, whatever it runs on. Its SIMD width tells. */
bool device_is_cpu(const device_t *device)
{
    const ze_device_properties_t *properties = &device->properties;
    return properties->type == ZE_DEVICE_TYPE_CPU ||
           (properties->vendorId == 0 && properties->physicalEUSimdWidth <= 8);
}

static device_t describe(ze_driver_handle_t driver, ze_device_handle_t handle)
{
    device_t device = {.driver = driver, .handle = handle};
    device.properties.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2;
    REQUIRE(zeDeviceGetProperties(handle, &device.properties));

    ze_device_memory_properties_t memory = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES};
    uint32_t one = 1;
    bool known = zeDeviceGetMemoryProperties(handle, &one, &memory) == ZE_RESULT_SUCCESS;
    device.memory_bytes =
        known && memory.totalSize ? memory.totalSize : device.properties.maxMemAllocSize;
    if (device_is_intel_gpu(&device))
        platform_kernel_drivers(&device.is_virtual);
    return device;
}

unsigned device_list(device_t devices[MAX_DEVICES])
{
    ze_driver_handle_t drivers[MAX_DEVICES];
    uint32_t driver_count = 0;
    if (zeInit(0) != ZE_RESULT_SUCCESS || zeDriverGet(&driver_count, NULL) != ZE_RESULT_SUCCESS)
        return 0;
    driver_count = MIN(driver_count, MAX_DEVICES);
    REQUIRE(zeDriverGet(&driver_count, drivers));

    unsigned count = 0, intel_count = 0;
    for (uint32_t i = 0; i < driver_count && count < MAX_DEVICES; i++) {
        ze_device_handle_t handles[MAX_DEVICES];
        uint32_t handle_count = 0;
        REQUIRE(zeDeviceGet(drivers[i], &handle_count, NULL));
        handle_count = MIN(handle_count, MAX_DEVICES - count);
        REQUIRE(zeDeviceGet(drivers[i], &handle_count, handles));
        for (uint32_t j = 0; j < handle_count; j++, count++) {
            device_t device = describe(drivers[i], handles[j]);
            unsigned place = device_is_intel_gpu(&device) ? intel_count++ : count;
            memmove(&devices[place + 1], &devices[place], (count - place) * sizeof device);
            devices[place] = device;
        }
    }
    return count;
}

unsigned device_explain_unlisted(FILE *out, const device_t *devices, unsigned count)
{
    platform_gpu_t gpus[MAX_DEVICES];
    unsigned gpu_count = platform_intel_gpus(gpus, MAX_DEVICES), unlisted = 0;
    for (const platform_gpu_t *gpu = gpus; gpu < gpus + gpu_count; gpu++) {
        bool is_listed = false;
        for (unsigned i = 0; i < count; i++)
            is_listed |= device_is_intel_gpu(&devices[i]) &&
                         devices[i].properties.deviceId == gpu->device_id;
        if (!is_listed)
            fprintf(out, "An Intel GPU (8086:%04x) is present, but %s\n", gpu->device_id,
                    gpu->obstacle.text);
        unlisted += !is_listed;
    }
    return unlisted;
}

/* The loader reads its driver list once in a process. The emulator is looked for relative to the
 * program, so that a build tree and a moved installation both work. */
static void restart_on_emulator(void)
{
    static const char *const places[] = {EMULATOR_IN_BUILD_TREE, EMULATOR_WHEN_INSTALLED};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        char *emulator = platform_find_file(places[i]);
        if (!emulator)
            continue;
        platform_set_variable(DRIVER_VARIABLE, emulator);
        platform_set_variable(RESTART_VARIABLE, "1");
        free(emulator);
        platform_restart(restart_arguments);
        die(EXIT_FAILURE, "cannot restart on the emulator: %s", strerror(errno));
    }
}

const char *device_chosen_driver(void)
{
    const char *path = getenv(DRIVER_VARIABLE);
    return path && *path ? path : NULL;
}

unsigned device_find(device_t devices[MAX_DEVICES])
{
    unsigned count = device_list(devices);
    const char *driver = device_chosen_driver();
    if (!driver && (count == 0 || !device_is_intel_gpu(&devices[0]))) {
        device_explain_unlisted(stderr, devices, count);
        restart_on_emulator();
    }
    if (count > 0)
        return count;
    if (!driver)
        die(EXIT_FAILURE, "found no usable Intel GPU, and no emulator installed with this program");
    if (getenv(RESTART_VARIABLE))
        die(EXIT_FAILURE, "found no usable Intel GPU, and the emulator found no OpenCL device; "
                          "install one, such as pocl-opencl-icd, or check OCL_ICD_VENDORS");
    die(EXIT_FAILURE, "found no device with " DRIVER_VARIABLE "=%s", driver);
}

device_t device_choose(unsigned index, const zefill_options_t *options)
{
    device_t devices[MAX_DEVICES];
    unsigned count = device_find(devices);
    if (index >= count)
        die(EXIT_USAGE, "there is no device %u; see 'zefill devices'", index);
    REQUIRE(device_open(&devices[index], options));
    return devices[index];
}

text_t device_origin(const device_t *device)
{
    if (device->is_virtual)
        return text_of("This GPU is virtual: Intel's driver runs, and the host interprets the "
                       "kernels.");
    const char *driver = device_chosen_driver();
    if (!driver)
        return text_of("Using the system's Level Zero driver.");
    if (getenv(RESTART_VARIABLE))
        return text_of("No Intel GPU is usable, so this runs on the emulator.");
    text_t path = text_of("%s", driver);
    return text_of("Using the driver in " DRIVER_VARIABLE ": %s", basename(path.text));
}

static uint32_t find_compute_group(device_t *device)
{
    ze_command_queue_group_properties_t groups[16];
    uint32_t count = COUNT_OF(groups);
    for (uint32_t i = 0; i < count; i++)
        groups[i] = (ze_command_queue_group_properties_t){
            .stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES};
    REQUIRE(zeDeviceGetCommandQueueGroupProperties(device->handle, &count, groups));
    for (uint32_t i = 0; i < count; i++) {
        if (groups[i].flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE) {
            device->max_fill_pattern = groups[i].maxMemoryFillPatternSize;
            return i;
        }
    }
    device_fail(text_of("%s has no compute queue", device->properties.name));
}

ze_result_t device_open(device_t *device, const zefill_options_t *options)
{
    uint32_t group = find_compute_group(device);
    ze_context_desc_t context = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    ze_command_queue_desc_t queue = {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                     .ordinal = group,
                                     .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS};
    ze_command_list_desc_t list = {.stype = ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC,
                                   .commandQueueGroupOrdinal = group};
    REQUIRE(zeContextCreate(device->driver, &context, &device->context));
    REQUIRE(zeCommandQueueCreate(device->context, device->handle, &queue, &device->queue));
    REQUIRE(zeCommandListCreate(device->context, device->handle, &list, &device->list));
    device->counter = device_alloc(device, sizeof *device->counter);
    if (!device->counter)
        device_fail(text_of("%s has no free memory", device->properties.name));

    ze_result_t result = zefill_open(device->context, device->handle, options, &device->zefill);
    if (result == ZE_RESULT_SUCCESS)
        REQUIRE(zefill_get_device_info(device->zefill, &device->info));
    return result;
}

void device_close(device_t *device)
{
    REQUIRE(zeCommandListDestroy(device->list));
    REQUIRE(zeCommandQueueDestroy(device->queue));
    REQUIRE(zeMemFree(device->context, device->counter));
    zefill_close(device->zefill);
    REQUIRE(zeContextDestroy(device->context));
}

void *device_alloc(const device_t *device, size_t bytes)
{
    /* Arc allows 4 GiB in one piece unless it is asked for more. */
    ze_relaxed_allocation_limits_exp_desc_t relaxed = {
        .stype = ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC,
        .flags = ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE};
    ze_device_mem_alloc_desc_t desc = {
        .stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC,
        .pNext = bytes > device->properties.maxMemAllocSize ? &relaxed : NULL};
    void *memory = NULL;
    /* Drivers overcommit, and an integrated GPU shares its memory with the host. */
    if (bytes > device->memory_bytes / 4 * 3 ||
        zeMemAllocDevice(device->context, &desc, bytes, 0, device->handle, &memory))
        return NULL;
    return memory;
}

void device_barrier(const device_t *device)
{
    REQUIRE(zeCommandListAppendBarrier(device->list, NO_EVENTS));
}

void device_run(const device_t *device)
{
    ze_command_list_handle_t list = device->list;
    REQUIRE(zeCommandListClose(list));
    REQUIRE(zeCommandQueueExecuteCommandLists(device->queue, 1, &list, NULL));
    REQUIRE(zeCommandQueueSynchronize(device->queue, UINT64_MAX));
    REQUIRE(zeCommandListReset(list));
}
