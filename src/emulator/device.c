#include "device.h"
#include "extensions.h"
#include "platform.h"
#include "tables.h"

#include <pthread.h>
#include <string.h>

enum { MAX_DEVICES = 8, NANOSECONDS_PER_SECOND = 1000000000 };

const ze_command_queue_group_properties_t engines[ENGINE_COUNT] = {
    [ENGINE_COMPUTE] = {.flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE |
                                 ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY,
                        .maxMemoryFillPatternSize = MAX_PATTERN_BYTES,
                        .numQueues = 1},
    [ENGINE_COPY] = {.flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY,
                     .maxMemoryFillPatternSize = 1,
                     .numQueues = 1},
};

uint32_t awkward_seed;
struct device_description the_device;

static struct _ze_device_handle_t {
    char unused;
} handles[MAX_DEVICES];

static uint32_t handle_count = 1;
static bool is_open;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void open_once(void)
{
    is_open = read_setting("ZEFILL_EMULATOR_DEVICES", 1, MAX_DEVICES, &handle_count) &&
              read_setting("ZEFILL_EMULATOR_AWKWARD", 0, UINT32_MAX, &awkward_seed) &&
              backend_open(&the_device);
}

ze_result_t device_open(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_once);
    return is_open ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_UNINITIALIZED;
}

void device_lock(void)
{
    pthread_mutex_lock(&lock);
}

void device_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

/* Copies a properties struct, but for its stype and pNext. `known` is as for knows_extensions. */
static ze_result_t copy_properties(void *out, const void *properties, size_t size,
                                   const uint32_t *known)
{
    if (!knows_extensions("a query of the device's properties", out, known))
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    const size_t head = sizeof(ze_base_properties_t);
    memcpy((char *)out + head, (const char *)properties + head, size - head);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get(ze_driver_handle_t driver, uint32_t *count, ze_device_handle_t *devices)
{
    for (uint32_t i = enumerate(count, devices, handle_count); i--;)
        devices[i] = &handles[i];
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_sub_devices(ze_device_handle_t device, uint32_t *count,
                                   ze_device_handle_t *devices)
{
    *count = 0;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_properties(ze_device_handle_t device, ze_device_properties_t *out)
{
    const uint32_t known[] = {STYPE_IP_VERSION, ZE_STRUCTURE_TYPE_EU_COUNT_EXT, 0};
    ze_result_t result = copy_properties(out, &the_device.core, sizeof *out, known);
    if (result != ZE_RESULT_SUCCESS)
        return result;
    out->uuid = (ze_device_uuid_t){"OpenCL emulator"};
    out->uuid.id[ZE_MAX_DEVICE_UUID_SIZE - 1] = (uint8_t)(device - handles);
    out->timerResolution =
        out->stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2 ? NANOSECONDS_PER_SECOND : 1;
    out->timestampValidBits = out->kernelTimestampValidBits = 64;
    set_extension(out, STYPE_IP_VERSION, 0);
    set_extension(out, ZE_STRUCTURE_TYPE_EU_COUNT_EXT,
                  out->numSlices * out->numSubslicesPerSlice * out->numEUsPerSubslice);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_compute_properties(ze_device_handle_t device,
                                          ze_device_compute_properties_t *out)
{
    return copy_properties(out, &the_device.compute, sizeof *out, NULL);
}

static ze_result_t get_module_properties(ze_device_handle_t device,
                                         ze_device_module_properties_t *out)
{
    set_extension(out, STYPE_DOT_PRODUCT, 0);
    return copy_properties(out, &the_device.module, sizeof *out,
                           (const uint32_t[]){STYPE_DOT_PRODUCT, 0});
}

static ze_result_t get_queue_groups(ze_device_handle_t device, uint32_t *count,
                                    ze_command_queue_group_properties_t *out)
{
    ze_result_t result = ZE_RESULT_SUCCESS;
    for (uint32_t i = enumerate(count, out, ENGINE_COUNT); i-- && result == ZE_RESULT_SUCCESS;)
        result = copy_properties(&out[i], &engines[i], sizeof *out, NULL);
    return result;
}

static ze_result_t get_memories(ze_device_handle_t device, uint32_t *count,
                                ze_device_memory_properties_t *out)
{
    if (enumerate(count, out, 1))
        return copy_properties(out, &the_device.memory, sizeof *out, NULL);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_memory_access(ze_device_handle_t device,
                                     ze_device_memory_access_properties_t *out)
{
    return copy_properties(out, &the_device.access, sizeof *out, NULL);
}

static ze_result_t get_caches(ze_device_handle_t device, uint32_t *count,
                              ze_device_cache_properties_t *out)
{
    const ze_device_cache_properties_t cache = {.cacheSize = the_device.cache_bytes};
    if (enumerate(count, out, 1))
        return copy_properties(out, &cache, sizeof *out, NULL);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_image_properties(ze_device_handle_t device,
                                        ze_device_image_properties_t *out)
{
    return copy_properties(out, &(ze_device_image_properties_t){0}, sizeof *out, NULL);
}

static ze_result_t get_external_memory(ze_device_handle_t device,
                                       ze_device_external_memory_properties_t *out)
{
    return copy_properties(out, &(ze_device_external_memory_properties_t){0}, sizeof *out, NULL);
}

static ze_result_t can_access_peer(ze_device_handle_t device, ze_device_handle_t peer,
                                   ze_bool_t *out)
{
    *out = true;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_status(ze_device_handle_t device)
{
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_timestamps(ze_device_handle_t device, uint64_t *host_time,
                                  uint64_t *device_time)
{
    *device_time = backend_clock();
    *host_time = platform_clock();
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetDeviceProcAddrTable(ze_api_version_t version, ze_device_dditable_t *table)
{
    OPEN_TABLE(version, table, pfnPciGetPropertiesExt);
    table->pfnGet = get;
    table->pfnGetSubDevices = get_sub_devices;
    table->pfnGetProperties = get_properties;
    table->pfnGetComputeProperties = get_compute_properties;
    table->pfnGetModuleProperties = get_module_properties;
    table->pfnGetCommandQueueGroupProperties = get_queue_groups;
    table->pfnGetMemoryProperties = get_memories;
    table->pfnGetMemoryAccessProperties = get_memory_access;
    table->pfnGetCacheProperties = get_caches;
    table->pfnGetImageProperties = get_image_properties;
    table->pfnGetExternalMemoryProperties = get_external_memory;
    table->pfnCanAccessPeer = can_access_peer;
    table->pfnGetStatus = get_status;
    table->pfnGetGlobalTimestamps = get_timestamps;
    return ZE_RESULT_SUCCESS;
}
