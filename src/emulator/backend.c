#include "backend.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NVIDIA_VENDOR_ID = 0x10de, INTEL_MAX_GROUP_SIZE = 1024, MAX_CANDIDATES = 16 };

struct backend backend;
static bool is_open;

void report(const char *format, ...)
{
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "Level Zero emulator: %s\n", line);
}

uint64_t backend_number(cl_device_info name)
{
    uint64_t value = 0; /* Level Zero hosts are little-endian, so narrower values fit too. */
    clGetDeviceInfo(backend.device, name, sizeof value, &value, NULL);
    return value;
}

bool backend_lists(cl_device_info name, const char *word)
{
    char text[16384] = "";
    clGetDeviceInfo(backend.device, name, sizeof text - 1, text, NULL);
    return strstr(text, word) != NULL;
}

/* Overrides *value if the variable is set. False if it is set to anything out of range. */
static bool read_setting(const char *name, uint32_t low, uint32_t high, uint32_t *value)
{
    const char *text = getenv(name);
    if (!text || !*text)
        return true;
    char *end;
    long long number = strtoll(text, &end, 10);
    if (*end || number < low || number > high) {
        report("%s is \"%s\", but must be a number from %u to %u", name, text, low, high);
        return false;
    }
    *value = (uint32_t)number;
    return true;
}

static bool read_limits(void)
{
    uint64_t group_size = backend_number(CL_DEVICE_MAX_WORK_GROUP_SIZE);
    uint32_t staged = 0;
    backend.device_count = 1;
    backend.compute_units = (uint32_t)backend_number(CL_DEVICE_MAX_COMPUTE_UNITS);
    backend.max_group_size = group_size < INTEL_MAX_GROUP_SIZE ? group_size : INTEL_MAX_GROUP_SIZE;
    backend.max_allocation = backend_number(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    bool valid =
        read_setting("ZEFILL_EMULATOR_DEVICES", 1, MAX_DEVICES, &backend.device_count) &&
        read_setting("ZEFILL_EMULATOR_COMPUTE_UNITS", 1, 65536, &backend.compute_units) &&
        read_setting("ZEFILL_EMULATOR_MAX_GROUP_SIZE", 1, group_size, &backend.max_group_size) &&
        read_setting("ZEFILL_EMULATOR_STAGING", 0, 1, &staged);
    backend.staged =
        staged || !(backend_number(CL_DEVICE_SVM_CAPABILITIES) & CL_DEVICE_SVM_FINE_GRAIN_BUFFER);
    return valid;
}

static bool use_device(cl_device_id device)
{
    backend.device = device;
    if (!backend_number(CL_DEVICE_SVM_CAPABILITIES))
        return false;
    if (backend_number(CL_DEVICE_VENDOR_ID) == NVIDIA_VENDOR_ID)
        backend.route = ROUTE_PTX;
    else if (backend_lists(CL_DEVICE_IL_VERSION, "SPIR-V"))
        backend.route = ROUTE_IL;
    else if (backend_lists(CL_DEVICE_EXTENSIONS, "cl_khr_spir"))
        backend.route = ROUTE_SPIR;
    else
        return false;

    backend.context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    if (!backend.context)
        return false;
    const cl_queue_properties profiling[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    backend.queue = clCreateCommandQueueWithProperties(backend.context, device, profiling, NULL);
    if (!backend.queue)
        clReleaseContext(backend.context);
    return backend.queue != NULL;
}

static void open_first_device(void)
{
    cl_platform_id platforms[MAX_CANDIDATES] = {0};
    clGetPlatformIDs(MAX_CANDIDATES, platforms, NULL);
    for (int i = 0; i < MAX_CANDIDATES && platforms[i]; i++) {
        cl_device_id devices[MAX_CANDIDATES] = {0};
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MAX_CANDIDATES, devices, NULL);
        for (int j = 0; j < MAX_CANDIDATES && devices[j]; j++) {
            if (use_device(devices[j])) {
                is_open = read_limits();
                return;
            }
        }
    }
    report("no OpenCL device has shared virtual memory and takes SPIR-V, SPIR or PTX; "
           "install pocl-opencl-icd, or check OCL_ICD_VENDORS");
}

ze_result_t backend_open(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_first_device);
    return is_open ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_UNINITIALIZED;
}
