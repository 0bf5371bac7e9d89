/* The calls that execute regular lists, and fences. */
#include "event.h"
#include "extensions.h"
#include "list.h"
#include "queue.h"
#include "tables.h"

#include <stdlib.h>

/* zeCommandListImmediateAppendCommandListsExp came with version 1.9, in a table of its own. */
enum { APPEND_LISTS_SLOT = 1 };

#ifndef ZE_IMMEDIATE_COMMAND_LIST_APPEND_EXP_NAME
typedef struct list_exp_table ze_command_list_exp_dditable_t;
ZE_DLLEXPORT ze_result_t zeGetCommandListExpProcAddrTable(ze_api_version_t version,
                                                          ze_command_list_exp_dditable_t *table);
#endif

struct _ze_fence_handle_t {
    struct _ze_event_handle_t event;
};

static ze_result_t create_queue(ze_context_handle_t context, ze_device_handle_t device,
                                const ze_command_queue_desc_t *desc, ze_command_queue_handle_t *out)
{
    if (!knows_flags("zeCommandQueueCreate", desc->flags, ZE_COMMAND_QUEUE_FLAG_EXPLICIT_ONLY))
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    return queue_create(context, desc, out);
}

static ze_result_t check_lists(ze_command_queue_handle_t queue, uint32_t count,
                               ze_command_list_handle_t *lists)
{
    if (count == 0)
        return ZE_RESULT_ERROR_INVALID_SIZE;
    for (uint32_t i = 0; i < count; i++) {
        if (lists[i]->immediate || lists[i]->ordinal != queue->ordinal)
            return ZE_RESULT_ERROR_INVALID_COMMAND_LIST_TYPE;
        if (!lists[i]->is_closed || lists[i]->context != queue->lane.context)
            return ZE_RESULT_ERROR_INVALID_ARGUMENT;
        for (const struct recorded *each = lists[i]->commands; each; each = each->next) {
            if (command_outlived_module(&each->command))
                return ZE_RESULT_ERROR_INVALID_ARGUMENT;
        }
    }
    return ZE_RESULT_SUCCESS;
}

/* `signal`, unless it is NULL, fires when all earlier work of the queue has finished. */
static void add_lists(struct submission *submission, uint32_t count,
                      ze_command_list_handle_t *lists, ze_event_handle_t signal)
{
    for (uint32_t i = 0; i < count; i++) {
        for (struct recorded *each = lists[i]->commands; each; each = each->next)
            submission_add_recorded(submission, each, lists[i]->is_in_order);
    }
    if (signal)
        submission_add(submission,
                       &(struct command){.kind = COMMAND_BARRIER, .events.signal = signal}, false);
}

static ze_result_t execute(ze_command_queue_handle_t queue, uint32_t count,
                           ze_command_list_handle_t *lists, ze_fence_handle_t fence)
{
    ze_result_t result = check_lists(queue, count, lists);
    if (result != ZE_RESULT_SUCCESS)
        return result;
    struct submission submission = {0};
    add_lists(&submission, count, lists, fence ? &fence->event : NULL);
    return queue_submit(queue, &submission);
}

static ze_result_t append_lists(ze_command_list_handle_t list, uint32_t count,
                                ze_command_list_handle_t *lists, ze_event_handle_t signal,
                                uint32_t wait_count, ze_event_handle_t *waits)
{
    if (!list->immediate)
        return ZE_RESULT_ERROR_INVALID_COMMAND_LIST_TYPE;
    ze_result_t result = list_check_events(list, &(struct events){signal, wait_count, waits});
    if (result == ZE_RESULT_SUCCESS)
        result = check_lists(list->immediate, count, lists);
    if (result != ZE_RESULT_SUCCESS)
        return result;
    const struct command wait = {.kind = COMMAND_INSTANT,
                                 .events = {.wait_count = wait_count, .waits = waits}};
    struct submission submission = {0};
    submission_add(&submission, &wait, list->is_in_order);
    add_lists(&submission, count, lists, signal);
    return queue_submit(list->immediate, &submission);
}

static ze_result_t create_fence(ze_command_queue_handle_t queue, const ze_fence_desc_t *desc,
                                ze_fence_handle_t *out)
{
    if (!knows_flags("zeFenceCreate", desc->flags, ZE_FENCE_FLAG_SIGNALED) ||
        !knows_extensions("zeFenceCreate", desc, NULL))
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    struct occurrence *occurrence = occurrence_create(desc->flags & ZE_FENCE_FLAG_SIGNALED);
    *out = occurrence ? malloc(sizeof **out) : NULL;
    if (!*out) {
        occurrence_release(occurrence);
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    }
    (*out)->event =
        (struct _ze_event_handle_t){.context = queue->lane.context, .current = occurrence};
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_fence(ze_fence_handle_t fence)
{
    occurrence_release(fence->event.current);
    free(fence);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t wait_for_fence(ze_fence_handle_t fence, uint64_t timeout)
{
    return event_wait(&fence->event, timeout);
}

static ze_result_t query_fence(ze_fence_handle_t fence)
{
    return event_wait(&fence->event, 0);
}

static ze_result_t reset_fence(ze_fence_handle_t fence)
{
    return event_reset(&fence->event);
}

ze_result_t zeGetCommandQueueProcAddrTable(ze_api_version_t version,
                                           ze_command_queue_dditable_t *table)
{
    OPEN_TABLE(version, table, pfnSynchronize);
    table->pfnCreate = create_queue;
    table->pfnDestroy = queue_destroy;
    table->pfnExecuteCommandLists = execute;
    table->pfnSynchronize = queue_synchronize;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetFenceProcAddrTable(ze_api_version_t version, ze_fence_dditable_t *table)
{
    OPEN_TABLE(version, table, pfnReset);
    table->pfnCreate = create_fence;
    table->pfnDestroy = destroy_fence;
    table->pfnHostSynchronize = wait_for_fence;
    table->pfnQueryStatus = query_fence;
    table->pfnReset = reset_fence;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetCommandListExpProcAddrTable(ze_api_version_t version,
                                             ze_command_list_exp_dditable_t *table)
{
    if (version < ZE_MAKE_VERSION(1, 9))
        return ZE_RESULT_ERROR_UNSUPPORTED_VERSION;
    table_set_slot(table, APPEND_LISTS_SLOT, (entry_point_t)append_lists);
    return ZE_RESULT_SUCCESS;
}
