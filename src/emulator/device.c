/* The OpenCL device's properties in Level Zero's terms. */
#include "backend.h"
#include "command.h"
#include "tables.h"

#include <CL/cl_ext.h>
#include <stdio.h>
#include <time.h>

enum { NANOSECONDS_PER_SECOND = 1000000000 };

static struct _ze_device_handle_t {
    char unused;
} the_devices[MAX_DEVICES];

/* Zeroes a properties struct, but for its stype and pNext. */
#define CLEAR(out) (*(out) = (__typeof__(*(out))){.stype = (out)->stype, .pNext = (out)->pNext})

static ze_result_t get(ze_driver_handle_t driver, uint32_t *count, ze_device_handle_t *devices)
{
    for (uint32_t i = enumerate(count, devices, backend.device_count); i--;)
        devices[i] = &the_devices[i];
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_sub_devices(ze_device_handle_t device, uint32_t *count,
                                   ze_device_handle_t *devices)
{
    *count = 0;
    return ZE_RESULT_SUCCESS;
}

/* vendorId stays 0, so that no client takes an emulator on Intel's CPU runtime for Intel's GPU. */
static ze_result_t get_properties(ze_device_handle_t device, ze_device_properties_t *out)
{
    char name[ZE_MAX_DEVICE_NAME] = "";
    clGetDeviceInfo(backend.device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    bool is_gpu = backend_number(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU;

    CLEAR(out);
    snprintf(out->name, sizeof out->name, "Level Zero emulator on %.200s", name);
    out->type = ZE_DEVICE_TYPE_GPU;
    out->uuid = (ze_device_uuid_t){"OpenCL emulator"};
    out->uuid.id[ZE_MAX_DEVICE_UUID_SIZE - 1] = (uint8_t)(device - the_devices);
    out->coreClockRate = (uint32_t)backend_number(CL_DEVICE_MAX_CLOCK_FREQUENCY);
    out->maxMemAllocSize = backend.max_allocation;
    out->maxHardwareContexts = 65536;
    /* A GPU's compute unit holds 2,048 work items, as NVIDIA's do. A core gets 256. */
    out->numSlices = 1;
    out->numSubslicesPerSlice = backend.compute_units;
    out->numEUsPerSubslice = 4;
    out->numThreadsPerEU = is_gpu ? 16 : 8;
    out->physicalEUSimdWidth = is_gpu ? 32 : 8;
    out->timerResolution =
        out->stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2 ? NANOSECONDS_PER_SECOND : 1;
    out->timestampValidBits = out->kernelTimestampValidBits = 64;
    return ZE_RESULT_SUCCESS;
}

/* A Level Zero client expects that a listed size can be required, and comes with Intel's block
 * reads and writes. */
static void list_sub_group_sizes(ze_device_compute_properties_t *out)
{
    size_t sizes[4096] = {0}; /* PoCL lists every number up to its largest group. */
    if (backend.route != ROUTE_IL || !backend_lists(CL_DEVICE_EXTENSIONS, "cl_intel_subgroups"))
        return;
    clGetDeviceInfo(backend.device, CL_DEVICE_SUB_GROUP_SIZES_INTEL, sizeof sizes, sizes, NULL);
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        bool on_intel_gpus = sizes[i] == 8 || sizes[i] == 16 || sizes[i] == 32;
        if (on_intel_gpus && sizes[i] <= backend.max_group_size)
            out->subGroupSizes[out->numSubGroupSizes++] = (uint32_t)sizes[i];
    }
}

static ze_result_t get_compute_properties(ze_device_handle_t device,
                                          ze_device_compute_properties_t *out)
{
    size_t sizes[3] = {0};
    clGetDeviceInfo(backend.device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes, NULL);
    for (int i = 0; i < 3; i++)
        sizes[i] = sizes[i] < backend.max_group_size ? sizes[i] : backend.max_group_size;

    CLEAR(out);
    out->maxTotalGroupSize = backend.max_group_size;
    out->maxGroupSizeX = (uint32_t)sizes[0];
    out->maxGroupSizeY = (uint32_t)sizes[1];
    out->maxGroupSizeZ = (uint32_t)sizes[2];
    out->maxGroupCountX = INT32_MAX;
    out->maxGroupCountY = out->maxGroupCountZ = backend.route == ROUTE_PTX ? UINT16_MAX : INT32_MAX;
    out->maxSharedLocalMemory = (uint32_t)backend_number(CL_DEVICE_LOCAL_MEM_SIZE);
    list_sub_group_sizes(out);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_module_properties(ze_device_handle_t device,
                                         ze_device_module_properties_t *out)
{
    CLEAR(out);
    out->spirvVersionSupported = ZE_MAKE_VERSION(1, 2);
    /* Both APIs give the floating-point capabilities the same eight bits. */
    out->fp16flags = (uint8_t)backend_number(CL_DEVICE_HALF_FP_CONFIG);
    out->fp32flags = (uint8_t)backend_number(CL_DEVICE_SINGLE_FP_CONFIG);
    out->fp64flags = (uint8_t)backend_number(CL_DEVICE_DOUBLE_FP_CONFIG);
    out->flags = (out->fp16flags ? ZE_DEVICE_MODULE_FLAG_FP16 : 0) |
                 (out->fp64flags ? ZE_DEVICE_MODULE_FLAG_FP64 : 0);
    if (backend_lists(CL_DEVICE_EXTENSIONS, "cl_khr_int64_extended_atomics"))
        out->flags |= ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS;
    /* CPU runtimes report OpenCL's minimum of 1,024 and take more. Intel's GPUs report 2,048. */
    out->maxArgumentsSize = backend_number(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU
                                ? 2048
                                : (uint32_t)backend_number(CL_DEVICE_MAX_PARAMETER_SIZE);
    out->printfBufferSize = (uint32_t)backend_number(CL_DEVICE_PRINTF_BUFFER_SIZE);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_queue_groups(ze_device_handle_t device, uint32_t *count,
                                    ze_command_queue_group_properties_t *out)
{
    if (enumerate(count, out, 1)) {
        out->flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE |
                     ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY;
        out->maxMemoryFillPatternSize = MAX_PATTERN_BYTES;
        out->numQueues = 1;
    }
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_memories(ze_device_handle_t device, uint32_t *count,
                                ze_device_memory_properties_t *out)
{
    if (enumerate(count, out, 1)) {
        CLEAR(out);
        out->totalSize = backend_number(CL_DEVICE_GLOBAL_MEM_SIZE);
        snprintf(out->name, sizeof out->name, "OpenCL global memory");
    }
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_memory_access(ze_device_handle_t device,
                                     ze_device_memory_access_properties_t *out)
{
    CLEAR(out);
    out->hostAllocCapabilities = out->deviceAllocCapabilities =
        out->sharedSingleDeviceAllocCapabilities = out->sharedCrossDeviceAllocCapabilities =
            ZE_MEMORY_ACCESS_CAP_FLAG_RW | ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC |
            (backend.staged ? 0 : ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_caches(ze_device_handle_t device, uint32_t *count,
                              ze_device_cache_properties_t *out)
{
    if (enumerate(count, out, 1)) {
        out->flags = 0;
        out->cacheSize = backend_number(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
    }
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_image_properties(ze_device_handle_t device,
                                        ze_device_image_properties_t *out)
{
    CLEAR(out);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_external_memory(ze_device_handle_t device,
                                       ze_device_external_memory_properties_t *out)
{
    CLEAR(out);
    return ZE_RESULT_SUCCESS;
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
    struct timespec now;
    *device_time = device_clock();
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    *host_time = (uint64_t)now.tv_sec * NANOSECONDS_PER_SECOND + now.tv_nsec;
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
