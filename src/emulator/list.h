/* Command lists. One thread at a time uses a list, as in Level Zero. */
#ifndef EMULATOR_LIST_H
#define EMULATOR_LIST_H

#include "command.h"

#include <level_zero/ze_ddi.h>

struct _ze_command_list_handle_t {
    ze_context_handle_t context;
    ze_command_queue_handle_t immediate; /* NULL for a regular list */
    struct command *commands, **tail;
    bool closed;
};

/* Records a command, or submits it if the list is immediate. The payload is copied. */
ze_result_t list_append(ze_command_list_handle_t list, action_t action, const void *payload,
                        size_t payload_bytes, struct events events);

/* Sets the table's entries that create, close, reset and destroy lists. */
void add_list_calls(ze_api_version_t version, ze_command_list_dditable_t *table);

#endif
