/* The part of a runtime that the larger examples share: a device, and one recorded list. */
#ifndef EXAMPLES_RUNTIME_H
#define EXAMPLES_RUNTIME_H

#include <stdio.h>
#include <stdlib.h>
#include <zefill/zefill.h>

#define CHECK(call) check(call, #call)

static inline void check(ze_result_t result, const char *call)
{
    if (result == ZE_RESULT_SUCCESS)
        return;
    fprintf(stderr, "%s failed with 0x%x. %s\n", call, (unsigned)result, zefill_last_error());
    exit(EXIT_FAILURE);
}

struct runtime {
    ze_device_handle_t device;
    ze_context_handle_t context;
    ze_command_queue_handle_t queue;
    ze_command_list_handle_t list;
    zefill_handle_t zefill;
};

/* `index` counts round the first driver's devices. */
static inline struct runtime runtime_open(unsigned index)
{
    ze_driver_handle_t driver;
    ze_device_handle_t devices[16];
    uint32_t one = 1, count = 0;
    CHECK(zeInit(0));
    CHECK(zeDriverGet(&one, &driver));
    CHECK(zeDeviceGet(driver, &count, NULL));
    count = count < 16 ? count : 16;
    CHECK(zeDeviceGet(driver, &count, devices));

    struct runtime rt = {.device = devices[index % count]};
    ze_context_desc_t context = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    ze_command_queue_desc_t queue = {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC};
    ze_command_list_desc_t list = {.stype = ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC};
    CHECK(zeContextCreate(driver, &context, &rt.context));
    CHECK(zeCommandQueueCreate(rt.context, rt.device, &queue, &rt.queue));
    CHECK(zeCommandListCreate(rt.context, rt.device, &list, &rt.list));
    CHECK(zefill_open(rt.context, rt.device, NULL, &rt.zefill));
    return rt;
}

static inline void *runtime_alloc(const struct runtime *rt, size_t bytes)
{
    void *memory;
    ze_device_mem_alloc_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
    CHECK(zeMemAllocDevice(rt->context, &desc, bytes, 64, rt->device, &memory));
    return memory;
}

/* Runs the list, which must be closed, and waits for it. */
static inline void runtime_run(struct runtime *rt)
{
    CHECK(zeCommandQueueExecuteCommandLists(rt->queue, 1, &rt->list, NULL));
    CHECK(zeCommandQueueSynchronize(rt->queue, UINT64_MAX));
}

/* The handle outlives the list that it recorded into, and the context outlives the handle. */
static inline void runtime_close(struct runtime *rt)
{
    CHECK(zeCommandListDestroy(rt->list));
    CHECK(zeCommandQueueDestroy(rt->queue));
    zefill_close(rt->zefill);
    CHECK(zeContextDestroy(rt->context));
}

#endif
