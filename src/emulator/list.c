/* The life of a list, and the appends that synchronise or read the clock. */
#include "list.h"
#include "backend.h"
#include "event.h"
#include "queue.h"
#include "tables.h"

#include <stdlib.h>

/* zeCommandListHostSynchronize came with version 1.6. */
enum { HOST_SYNCHRONIZE_SLOT = 28 };

static ze_result_t reset(ze_command_list_handle_t list)
{
    commands_free(list->commands);
    list->commands = NULL;
    list->tail = &list->commands;
    list->closed = false;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create(ze_context_handle_t context, ze_device_handle_t device,
                          const ze_command_list_desc_t *desc, ze_command_list_handle_t *out)
{
    if (desc->commandQueueGroupOrdinal != 0)
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    *out = calloc(1, sizeof **out);
    if (!*out)
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    (*out)->context = context;
    return reset(*out);
}

static ze_result_t destroy(ze_command_list_handle_t list)
{
    if (list->immediate)
        queue_destroy(list->immediate);
    commands_free(list->commands);
    free(list);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create_immediate(ze_context_handle_t context, ze_device_handle_t device,
                                    const ze_command_queue_desc_t *desc,
                                    ze_command_list_handle_t *out)
{
    ze_command_queue_handle_t queue;
    ze_result_t result = queue_create(context, device, desc, &queue);
    if (result != ZE_RESULT_SUCCESS)
        return result;
    result = create(context, device, &(ze_command_list_desc_t){0}, out);
    if (result == ZE_RESULT_SUCCESS)
        (*out)->immediate = queue;
    else
        queue_destroy(queue);
    return result;
}

static ze_result_t close_list(ze_command_list_handle_t list)
{
    list->closed = !list->immediate;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t host_synchronize(ze_command_list_handle_t list, uint64_t timeout)
{
    return list->immediate ? queue_synchronize(list->immediate, timeout)
                           : ZE_RESULT_ERROR_INVALID_ARGUMENT;
}

ze_result_t list_append(ze_command_list_handle_t list, action_t action, const void *payload,
                        size_t payload_bytes, struct events events)
{
    if (list->closed)
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    if (events.wait_count && !events.waits)
        return ZE_RESULT_ERROR_INVALID_SIZE;
    for (uint32_t i = 0; i < events.wait_count; i++) {
        if (!events.waits[i])
            return ZE_RESULT_ERROR_INVALID_NULL_HANDLE;
    }
    struct command *command = command_create(action, payload, payload_bytes, events);
    if (!command)
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    if (list->immediate)
        return queue_submit(list->immediate, command);
    *list->tail = command;
    list->tail = &command->next;
    return ZE_RESULT_SUCCESS;
}

/* The OpenCL queue is in order, so a barrier has nothing to do. */
static ze_result_t append_barrier(ze_command_list_handle_t list, ze_event_handle_t signal,
                                  uint32_t wait_count, ze_event_handle_t *waits)
{
    return list_append(list, NULL, NULL, 0, (struct events){signal, wait_count, waits});
}

static ze_result_t append_ranges_barrier(ze_command_list_handle_t list, uint32_t count,
                                         const size_t *sizes, const void **ranges,
                                         ze_event_handle_t signal, uint32_t wait_count,
                                         ze_event_handle_t *waits)
{
    return append_barrier(list, signal, wait_count, waits);
}

static ze_result_t append_signal(ze_command_list_handle_t list, ze_event_handle_t event)
{
    return append_barrier(list, event, 0, NULL);
}

static ze_result_t append_wait(ze_command_list_handle_t list, uint32_t count,
                               ze_event_handle_t *events)
{
    return append_barrier(list, NULL, count, events);
}

static cl_int reset_event(struct run *run, const void *payload)
{
    run_settle(run);
    event_reset(*(const ze_event_handle_t *)payload);
    return CL_SUCCESS;
}

static ze_result_t append_event_reset(ze_command_list_handle_t list, ze_event_handle_t event)
{
    return list_append(list, reset_event, &event, sizeof(ze_event_handle_t), (struct events){0});
}

static cl_int write_clock(struct run *run, const void *payload)
{
    uint64_t now = device_clock();
    return clEnqueueSVMMemcpy(backend.queue, CL_TRUE, *(void *const *)payload, &now, sizeof now, 0,
                              NULL, NULL);
}

static ze_result_t append_write_clock(ze_command_list_handle_t list, uint64_t *destination,
                                      ze_event_handle_t signal, uint32_t wait_count,
                                      ze_event_handle_t *waits)
{
    return list_append(list, write_clock, &destination, sizeof destination,
                       (struct events){signal, wait_count, waits});
}

struct timestamp_query {
    ze_event_handle_t event;
    void *destination;
};

static cl_int write_timestamp(struct run *run, const void *payload)
{
    const struct timestamp_query *query = payload;
    ze_kernel_timestamp_result_t time = {0};
    run_settle(run);
    event_query_timestamp(query->event, &time);
    return clEnqueueSVMMemcpy(backend.queue, CL_TRUE, query->destination, &time, sizeof time, 0,
                              NULL, NULL);
}

static ze_result_t append_query_timestamps(ze_command_list_handle_t list, uint32_t count,
                                           ze_event_handle_t *events, void *destination,
                                           const size_t *offsets, ze_event_handle_t signal,
                                           uint32_t wait_count, ze_event_handle_t *waits)
{
    ze_result_t result = append_wait(list, wait_count, waits);
    for (uint32_t i = 0; i < count && result == ZE_RESULT_SUCCESS; i++) {
        size_t offset = offsets ? offsets[i] : i * sizeof(ze_kernel_timestamp_result_t);
        struct timestamp_query query = {events[i], (char *)destination + offset};
        result = list_append(list, write_timestamp, &query, sizeof query, (struct events){0});
    }
    return result == ZE_RESULT_SUCCESS ? append_signal(list, signal) : result;
}

ze_result_t zeGetCommandListProcAddrTable(ze_api_version_t version,
                                          ze_command_list_dditable_t *table)
{
    OPEN_TABLE(version, table, pfnAppendImageCopyFromMemoryExt);
    table->pfnCreate = create;
    table->pfnCreateImmediate = create_immediate;
    table->pfnDestroy = destroy;
    table->pfnClose = close_list;
    table->pfnReset = reset;
    table->pfnAppendBarrier = append_barrier;
    table->pfnAppendMemoryRangesBarrier = append_ranges_barrier;
    table->pfnAppendSignalEvent = append_signal;
    table->pfnAppendWaitOnEvents = append_wait;
    table->pfnAppendEventReset = append_event_reset;
    table->pfnAppendWriteGlobalTimestamp = append_write_clock;
    table->pfnAppendQueryKernelTimestamps = append_query_timestamps;
    add_transfer_appends(table);
    add_launch_appends(table);
    if (version >= ZE_MAKE_VERSION(1, 6))
        table_set_slot(table, HOST_SYNCHRONIZE_SLOT, (entry_point_t)host_synchronize);
    return ZE_RESULT_SUCCESS;
}
