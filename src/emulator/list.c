#include "list.h"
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
