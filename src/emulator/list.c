#include "list.h"
#include "device.h"
#include "event.h"
#include "extensions.h"
#include "queue.h"
#include "tables.h"

#include <stdlib.h>

/* zeCommandListHostSynchronize came with version 1.6. */
enum { HOST_SYNCHRONIZE_SLOT = 28 };

/* Flags that the oldest headers lack. */
enum { QUEUE_IN_ORDER = 1 << 1, QUEUE_COPY_OFFLOAD_HINT = 1 << 2 };
enum { LIST_IN_ORDER = 1 << 3, LIST_COPY_OFFLOAD_HINT = 1 << 5 };

static ze_result_t reset(ze_command_list_handle_t list)
{
    for (struct recorded *next; list->commands; list->commands = next) {
        next = list->commands->next;
        command_release(list->commands);
    }
    list->tail = &list->commands;
    list->is_closed = false;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create(ze_context_handle_t context, ze_device_handle_t device,
                          const ze_command_list_desc_t *desc, ze_command_list_handle_t *out)
{
    /* These allow the driver something, or say what the client prefers. */
    const uint32_t hints = ZE_COMMAND_LIST_FLAG_RELAXED_ORDERING |
                           ZE_COMMAND_LIST_FLAG_MAXIMIZE_THROUGHPUT |
                           ZE_COMMAND_LIST_FLAG_EXPLICIT_ONLY | LIST_COPY_OFFLOAD_HINT;
    if (!knows_flags("zeCommandListCreate", desc->flags, hints | LIST_IN_ORDER) ||
        !knows_extensions("zeCommandListCreate", desc,
                          (const uint32_t[]){STYPE_COPY_OFFLOAD_HINT, 0}))
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    if (desc->commandQueueGroupOrdinal >= ENGINE_COUNT)
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    *out = malloc(sizeof **out);
    if (!*out)
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    **out = (struct _ze_command_list_handle_t){
        .context = context,
        .ordinal = desc->commandQueueGroupOrdinal,
        .is_in_order = desc->flags & LIST_IN_ORDER,
    };
    return reset(*out);
}

static ze_result_t destroy(ze_command_list_handle_t list)
{
    if (list->immediate)
        queue_destroy(list->immediate);
    reset(list);
    free(list);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create_immediate(ze_context_handle_t context, ze_device_handle_t device,
                                    const ze_command_queue_desc_t *desc,
                                    ze_command_list_handle_t *out)
{
    const uint32_t hints = ZE_COMMAND_QUEUE_FLAG_EXPLICIT_ONLY | QUEUE_COPY_OFFLOAD_HINT;
    if (!knows_flags("zeCommandListCreateImmediate", desc->flags, hints | QUEUE_IN_ORDER))
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    ze_command_queue_handle_t queue;
    ze_result_t result = queue_create(context, desc, &queue);
    if (result != ZE_RESULT_SUCCESS)
        return result;
    const ze_command_list_desc_t regular = {.commandQueueGroupOrdinal = desc->ordinal,
                                            .flags =
                                                desc->flags & QUEUE_IN_ORDER ? LIST_IN_ORDER : 0};
    result = create(context, device, &regular, out);
    if (result == ZE_RESULT_SUCCESS)
        (*out)->immediate = queue;
    else
        queue_destroy(queue);
    return result;
}

static ze_result_t close_list(ze_command_list_handle_t list)
{
    list->is_closed = !list->immediate;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t host_synchronize(ze_command_list_handle_t list, uint64_t timeout)
{
    return list->immediate ? queue_synchronize(list->immediate, timeout)
                           : ZE_RESULT_ERROR_INVALID_ARGUMENT;
}

static bool can_signal(ze_command_list_handle_t list, ze_event_handle_t event)
{
    if (!event || !event->counter_lists)
        return true;
    uint32_t kind = list->immediate ? COUNTER_ON_IMMEDIATE_LISTS : COUNTER_ON_REGULAR_LISTS;
    if (list->is_in_order && event->counter_lists & kind)
        return true;
    report(
        "only an in-order list of the kind that its pool names can signal a counter-based event");
    return false;
}

ze_result_t list_check_events(ze_command_list_handle_t list, const struct events *events)
{
    if (events->wait_count && !events->waits)
        return ZE_RESULT_ERROR_INVALID_SIZE;
    for (uint32_t i = 0; i < events->wait_count; i++) {
        if (!events->waits[i])
            return ZE_RESULT_ERROR_INVALID_NULL_HANDLE;
    }
    return can_signal(list, events->signal) ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_INVALID_ARGUMENT;
}

ze_result_t list_append(ze_command_list_handle_t list, const struct command *command)
{
    if (list->is_closed)
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    ze_result_t result = list_check_events(list, &command->events);
    if (result != ZE_RESULT_SUCCESS)
        return result;
    if (list->immediate) {
        struct submission submission = {0};
        submission_add(&submission, command, list->is_in_order);
        return queue_submit(list->immediate, &submission);
    }
    struct recorded *recorded = command_record(command);
    if (!recorded)
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    *list->tail = recorded;
    list->tail = &recorded->next;
    return ZE_RESULT_SUCCESS;
}

void add_list_calls(ze_api_version_t version, ze_command_list_dditable_t *table)
{
    table->pfnCreate = create;
    table->pfnCreateImmediate = create_immediate;
    table->pfnDestroy = destroy;
    table->pfnClose = close_list;
    table->pfnReset = reset;
    if (version >= ZE_MAKE_VERSION(1, 6))
        table_set_slot(table, HOST_SYNCHRONIZE_SLOT, (entry_point_t)host_synchronize);
}
