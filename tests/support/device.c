#include "device.h"

#include "prng.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { INTEL_VENDOR_ID = 0x8086, MAX_FOUND = 16 };

test_device_t gpu;

static pthread_mutex_t queue_lock = PTHREAD_MUTEX_INITIALIZER;

void assert_ok(ze_result_t result, const char *call, const char *file, int line)
{
    if (result == ZE_RESULT_SUCCESS)
        return;
    /* Outside a test, cmocka would exit without showing its own message. */
    fprintf(stderr, "%s:%d: %s gave 0x%x (zefill's last error: %s)\n", file, line, call, result,
            zefill_last_error());
    _fail(file, line);
}

/* Intel's driver 22.43 does not lower a count that is too high, so the count is asked for first. */
uint32_t list_devices(ze_driver_handle_t driver, ze_device_handle_t *devices, uint32_t capacity)
{
    uint32_t count = 0;
    ASSERT_OK(zeDeviceGet(driver, &count, NULL));
    count = count < capacity ? count : capacity;
    ASSERT_OK(zeDeviceGet(driver, &count, devices));
    return count;
}

static void describe(ze_driver_handle_t driver, ze_device_handle_t device)
{
    gpu = (test_device_t){.driver = driver, .device = device, .memory = ZE_MEMORY_TYPE_DEVICE};
    gpu.properties.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES;
    ASSERT_OK(zeDeviceGetProperties(device, &gpu.properties));
    gpu.is_hardware =
        gpu.properties.vendorId == INTEL_VENDOR_ID && gpu.properties.type == ZE_DEVICE_TYPE_GPU;
}

static bool find_device(bool intel_only)
{
    ze_result_t result = zeInit(0);
    if (result == ZE_RESULT_ERROR_UNINITIALIZED)
        return false;
    ASSERT_OK(result);
    ze_driver_handle_t drivers[MAX_FOUND];
    uint32_t driver_count = 0;
    ASSERT_OK(zeDriverGet(&driver_count, NULL));
    driver_count = driver_count < MAX_FOUND ? driver_count : MAX_FOUND;
    ASSERT_OK(zeDriverGet(&driver_count, drivers));
    for (uint32_t i = 0; i < driver_count; i++) {
        ze_device_handle_t devices[MAX_FOUND];
        uint32_t device_count = list_devices(drivers[i], devices, MAX_FOUND);
        for (uint32_t j = 0; j < device_count; j++) {
            describe(drivers[i], devices[j]);
            if (gpu.is_hardware || !intel_only)
                return true;
        }
    }
    return false;
}

static uint32_t find_compute_ordinal(void)
{
    ze_command_queue_group_properties_t groups[MAX_FOUND] = {0};
    uint32_t count = MAX_FOUND, ordinal = 0;
    for (uint32_t i = 0; i < count; i++)
        groups[i].stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES;
    ASSERT_OK(zeDeviceGetCommandQueueGroupProperties(gpu.device, &count, groups));
    while (ordinal < count &&
           !(groups[ordinal].flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE))
        ordinal++;
    assert_true(ordinal < count);
    return ordinal;
}

static ze_command_queue_desc_t queue_desc(ze_command_queue_mode_t mode)
{
    return (ze_command_queue_desc_t){.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                     .ordinal = gpu.compute_ordinal,
                                     .mode = mode};
}

static ze_command_queue_handle_t queue_new(void)
{
    ze_command_queue_desc_t desc = queue_desc(ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS);
    ze_command_queue_handle_t queue = NULL;
    ASSERT_OK(zeCommandQueueCreate(gpu.context, gpu.device, &desc, &queue));
    return queue;
}

bool gpu_open(bool intel_only, const zefill_options_t *options)
{
    if (!find_device(intel_only))
        return false;
    gpu_open_on(gpu.driver, gpu.device, options);
    return true;
}

void gpu_open_on(ze_driver_handle_t driver, ze_device_handle_t device,
                 const zefill_options_t *options)
{
    describe(driver, device);
    ze_context_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    ASSERT_OK(zeContextCreate(gpu.driver, &desc, &gpu.context));
    gpu.compute_ordinal = find_compute_ordinal();
    gpu.queue = queue_new();
    ASSERT_OK(zefill_open(gpu.context, gpu.device, options, &gpu.zefill));
    ASSERT_OK(zefill_get_device_info(gpu.zefill, &gpu.info));
}

void gpu_close(void)
{
    zefill_close(gpu.zefill);
    ASSERT_OK(zeCommandQueueDestroy(gpu.queue));
    ASSERT_OK(zeContextDestroy(gpu.context));
}

ze_command_list_handle_t list_new(void)
{
    ze_command_list_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC,
                                   .commandQueueGroupOrdinal = gpu.compute_ordinal};
    ze_command_list_handle_t list = NULL;
    ASSERT_OK(zeCommandListCreate(gpu.context, gpu.device, &desc, &list));
    return list;
}

ze_command_list_handle_t list_new_immediate(ze_command_queue_mode_t mode)
{
    ze_command_queue_desc_t desc = queue_desc(mode);
    ze_command_list_handle_t list = NULL;
    ASSERT_OK(zeCommandListCreateImmediate(gpu.context, gpu.device, &desc, &list));
    /* The lifetime checker of loader 1.33 takes a new immediate list for closed until it is reset.
     */
    if (getenv("ZE_ENABLE_HANDLE_LIFETIME"))
        ASSERT_OK(zeCommandListReset(list));
    return list;
}

void list_barrier(ze_command_list_handle_t list)
{
    ASSERT_OK(zeCommandListAppendBarrier(list, NO_EVENTS));
}

ze_command_queue_handle_t queue_start(ze_command_list_handle_t list)
{
    ze_command_queue_handle_t queue = queue_new();
    ASSERT_OK(zeCommandQueueExecuteCommandLists(queue, 1, &list, NULL));
    return queue;
}

void queue_finish(ze_command_queue_handle_t queue)
{
    ASSERT_OK(zeCommandQueueSynchronize(queue, WAIT_LIMIT_NS));
    ASSERT_OK(zeCommandQueueDestroy(queue));
}

void list_execute(ze_command_list_handle_t list)
{
    pthread_mutex_lock(&queue_lock);
    ze_result_t execution = zeCommandQueueExecuteCommandLists(gpu.queue, 1, &list, NULL);
    if (execution == ZE_RESULT_SUCCESS)
        execution = zeCommandQueueSynchronize(gpu.queue, UINT64_MAX);
    pthread_mutex_unlock(&queue_lock);
    ASSERT_OK(execution);
}

void list_run(ze_command_list_handle_t list)
{
    ASSERT_OK(zeCommandListClose(list));
    list_execute(list);
    ASSERT_OK(zeCommandListDestroy(list));
}

void gpu_copy(void *to, const void *from, size_t bytes)
{
    ze_command_list_handle_t list = list_new();
    ASSERT_OK(zeCommandListAppendMemoryCopy(list, to, from, bytes, NO_EVENTS));
    list_run(list);
}

void *gpu_alloc(size_t bytes)
{
    ze_device_mem_alloc_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
    ze_host_mem_alloc_desc_t host = {.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    void *ptr = NULL;
    if (gpu.memory == ZE_MEMORY_TYPE_HOST)
        ASSERT_OK(zeMemAllocHost(gpu.context, &host, bytes, 0, &ptr));
    else if (gpu.memory == ZE_MEMORY_TYPE_SHARED)
        ASSERT_OK(zeMemAllocShared(gpu.context, &desc, &host, bytes, 0, gpu.device, &ptr));
    else
        ASSERT_OK(zeMemAllocDevice(gpu.context, &desc, bytes, 256, gpu.device, &ptr));
    return ptr;
}

void gpu_free(void *ptr)
{
    ASSERT_OK(zeMemFree(gpu.context, ptr));
}

events_t events_new(void)
{
    ze_event_pool_desc_t pool_desc = {.stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
                                      .flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE,
                                      .count = EVENT_COUNT};
    events_t events = {0};
    ASSERT_OK(zeEventPoolCreate(gpu.context, &pool_desc, 1, &gpu.device, &events.pool));
    for (uint32_t i = 0; i < COUNT_OF(events.at); i++) {
        ze_event_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_EVENT_DESC,
                                .index = i,
                                .signal = ZE_EVENT_SCOPE_FLAG_HOST,
                                .wait = ZE_EVENT_SCOPE_FLAG_HOST};
        ASSERT_OK(zeEventCreate(events.pool, &desc, &events.at[i]));
    }
    return events;
}

void events_free(events_t *events)
{
    for (size_t i = 0; i < COUNT_OF(events->at); i++)
        ASSERT_OK(zeEventDestroy(events->at[i]));
    ASSERT_OK(zeEventPoolDestroy(events->pool));
}
