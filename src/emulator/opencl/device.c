/* Chooses the OpenCL device, and describes it in Level Zero's terms. */
#include "opencl.h"
#include "probe.h"

#include <CL/cl_ext.h>
#include <string.h>

enum { NVIDIA_VENDOR_ID = 0x10de, INTEL_MAX_GROUP_SIZE = 1024, MAX_CANDIDATES = 16 };

struct opencl opencl;

/* A property that is an integer of up to 64 bits; 0 if the device does not know it. */
static uint64_t device_number(cl_device_info name)
{
    uint64_t value = 0; /* Level Zero hosts are little-endian, so narrower values fit too. */
    clGetDeviceInfo(opencl.device, name, sizeof value, &value, NULL);
    return value;
}

/* Whether a property that is a string holds `word`. */
static bool device_lists(cl_device_info name, const char *word)
{
    char text[16384] = "";
    clGetDeviceInfo(opencl.device, name, sizeof text - 1, text, NULL);
    return strstr(text, word) != NULL;
}

/* vendorId stays 0, so that no client takes an emulator on Intel's CPU runtime for Intel's GPU. */
static void describe_core(ze_device_properties_t *out, uint32_t compute_units)
{
    char name[ZE_MAX_DEVICE_NAME] = "";
    clGetDeviceInfo(opencl.device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    bool is_gpu = device_number(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU;

    snprintf(out->name, sizeof out->name, "Level Zero emulator on %.200s", name);
    out->type = ZE_DEVICE_TYPE_GPU;
    out->coreClockRate = (uint32_t)device_number(CL_DEVICE_MAX_CLOCK_FREQUENCY);
    out->maxMemAllocSize = device_number(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    out->maxHardwareContexts = 65536;
    /* A GPU's compute unit holds 2,048 work items, as NVIDIA's do. A core gets 256. */
    out->numSlices = 1;
    out->numSubslicesPerSlice = compute_units;
    out->numEUsPerSubslice = 4;
    out->numThreadsPerEU = is_gpu ? 16 : 8;
    out->physicalEUSimdWidth = is_gpu ? 32 : 8;
}

/* A Level Zero client expects that a listed size can be required, and comes with Intel's block
 * reads and writes. */
static void list_sub_group_sizes(ze_device_compute_properties_t *out)
{
    size_t sizes[4096] = {0}; /* PoCL lists every number up to its largest group. */
    if (opencl.route != ROUTE_IL || !device_lists(CL_DEVICE_EXTENSIONS, "cl_intel_subgroups") ||
        !probe_block_io())
        return;
    clGetDeviceInfo(opencl.device, CL_DEVICE_SUB_GROUP_SIZES_INTEL, sizeof sizes, sizes, NULL);
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        bool on_intel_gpus = sizes[i] == 8 || sizes[i] == 16 || sizes[i] == 32;
        if (on_intel_gpus && sizes[i] <= out->maxTotalGroupSize)
            out->subGroupSizes[out->numSubGroupSizes++] = (uint32_t)sizes[i];
    }
}

static void describe_compute(ze_device_compute_properties_t *out, uint32_t max_group_size)
{
    size_t sizes[3] = {0};
    clGetDeviceInfo(opencl.device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes, NULL);
    for (int i = 0; i < 3; i++)
        sizes[i] = sizes[i] < max_group_size ? sizes[i] : max_group_size;

    out->maxTotalGroupSize = max_group_size;
    out->maxGroupSizeX = (uint32_t)sizes[0];
    out->maxGroupSizeY = (uint32_t)sizes[1];
    out->maxGroupSizeZ = (uint32_t)sizes[2];
    out->maxGroupCountX = INT32_MAX;
    out->maxGroupCountY = out->maxGroupCountZ = opencl.route == ROUTE_PTX ? UINT16_MAX : INT32_MAX;
    out->maxSharedLocalMemory = (uint32_t)device_number(CL_DEVICE_LOCAL_MEM_SIZE);
    list_sub_group_sizes(out);
}

static void describe_modules(ze_device_module_properties_t *out)
{
    out->spirvVersionSupported = ZE_MAKE_VERSION(1, 2);
    /* Both APIs give the floating-point capabilities the same eight bits. */
    out->fp16flags = (uint8_t)device_number(CL_DEVICE_HALF_FP_CONFIG);
    out->fp32flags = (uint8_t)device_number(CL_DEVICE_SINGLE_FP_CONFIG);
    out->fp64flags = (uint8_t)device_number(CL_DEVICE_DOUBLE_FP_CONFIG);
    out->flags = (out->fp16flags ? ZE_DEVICE_MODULE_FLAG_FP16 : 0) |
                 (out->fp64flags ? ZE_DEVICE_MODULE_FLAG_FP64 : 0);
    if (device_lists(CL_DEVICE_EXTENSIONS, "cl_khr_int64_extended_atomics"))
        out->flags |= ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS;
    /* CPU runtimes report OpenCL's minimum of 1,024 and take more. Intel's GPUs report 2,048. */
    out->maxArgumentsSize = device_number(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU
                                ? 2048
                                : (uint32_t)device_number(CL_DEVICE_MAX_PARAMETER_SIZE);
    out->printfBufferSize = (uint32_t)device_number(CL_DEVICE_PRINTF_BUFFER_SIZE);
}

static void describe_memory(struct device_description *out)
{
    out->memory.totalSize = device_number(CL_DEVICE_GLOBAL_MEM_SIZE);
    snprintf(out->memory.name, sizeof out->memory.name, "OpenCL global memory");
    out->cache_bytes = device_number(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);

    /* A kernel's atomics hold among its own work items in every kind of memory, staged or not.
     * They never hold against the host's, so CONCURRENT_ATOMIC is absent. */
    const ze_memory_access_cap_flags_t exclusive =
        ZE_MEMORY_ACCESS_CAP_FLAG_RW | ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC;
    ze_device_memory_access_properties_t *access = &out->access;
    access->deviceAllocCapabilities = exclusive;
    access->hostAllocCapabilities = access->sharedSingleDeviceAllocCapabilities =
        access->sharedCrossDeviceAllocCapabilities =
            exclusive | (opencl.staged ? 0 : ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT);

    /* A staged allocation has another address on the device, and only arguments are translated. */
    out->indirect_access = ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE;
    if (!opencl.staged)
        out->indirect_access |=
            ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST | ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED;
}

static bool describe(struct device_description *out)
{
    uint32_t limit = (uint32_t)device_number(CL_DEVICE_MAX_WORK_GROUP_SIZE);
    uint32_t max_group_size = limit < INTEL_MAX_GROUP_SIZE ? limit : INTEL_MAX_GROUP_SIZE;
    uint32_t compute_units = (uint32_t)device_number(CL_DEVICE_MAX_COMPUTE_UNITS);
    uint32_t staged = 0;
    if (!read_setting("ZEFILL_EMULATOR_COMPUTE_UNITS", 1, 65536, &compute_units) ||
        !read_setting("ZEFILL_EMULATOR_MAX_GROUP_SIZE", 1, limit, &max_group_size) ||
        !read_setting("ZEFILL_EMULATOR_STAGING", 0, 1, &staged))
        return false;
    opencl.staged =
        staged || !(device_number(CL_DEVICE_SVM_CAPABILITIES) & CL_DEVICE_SVM_FINE_GRAIN_BUFFER);
    describe_core(&out->core, compute_units);
    describe_compute(&out->compute, max_group_size);
    describe_modules(&out->module);
    describe_memory(out);
    /* PTX has no global offset, and the other routes have no linker. */
    out->has_global_offset = opencl.route != ROUTE_PTX;
    out->links_modules = opencl.route == ROUTE_IL;
    return true;
}

static bool use_device(cl_device_id device)
{
    opencl.device = device;
    if (!device_number(CL_DEVICE_SVM_CAPABILITIES))
        return false;
    if (device_number(CL_DEVICE_VENDOR_ID) == NVIDIA_VENDOR_ID)
        opencl.route = ROUTE_PTX;
    else if (device_lists(CL_DEVICE_IL_VERSION, "SPIR-V"))
        opencl.route = ROUTE_IL;
    else if (device_lists(CL_DEVICE_EXTENSIONS, "cl_khr_spir"))
        opencl.route = ROUTE_SPIR;
    else
        return false;

    opencl.context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    if (!opencl.context)
        return false;
    const cl_queue_properties profiling[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    opencl.queue = clCreateCommandQueueWithProperties(opencl.context, device, profiling, NULL);
    if (!opencl.queue)
        clReleaseContext(opencl.context);
    return opencl.queue != NULL;
}

bool backend_open(struct device_description *device)
{
    cl_platform_id platforms[MAX_CANDIDATES] = {0};
    clGetPlatformIDs(MAX_CANDIDATES, platforms, NULL);
    for (int i = 0; i < MAX_CANDIDATES && platforms[i]; i++) {
        cl_device_id devices[MAX_CANDIDATES] = {0};
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MAX_CANDIDATES, devices, NULL);
        for (int j = 0; j < MAX_CANDIDATES && devices[j]; j++) {
            if (use_device(devices[j]))
                return describe(device);
        }
    }
    report("no OpenCL device has shared virtual memory and takes SPIR-V, SPIR or PTX; "
           "install pocl-opencl-icd, or check OCL_ICD_VENDORS");
    return false;
}
