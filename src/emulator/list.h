/* Command lists. One thread at a time uses a list, as in Level Zero. */
#ifndef EMULATOR_LIST_H
#define EMULATOR_LIST_H

#include "command.h"

#include <level_zero/ze_ddi.h>

struct _ze_command_list_handle_t {
    ze_context_handle_t context;
    uint32_t ordinal;
    bool is_in_order, is_closed;
    ze_command_queue_handle_t immediate; /* NULL for a regular list */
    struct recorded *commands, **tail;
};

/* Whether the list can take a command with these events. */
ze_result_t list_check_events(ze_command_list_handle_t list, const struct events *events);

/* Records a copy of the command, or submits it if the list is immediate. */
ze_result_t list_append(ze_command_list_handle_t list, const struct command *command);

/* Sets the table's entries that create, close, reset and destroy lists. */
void add_list_calls(ze_api_version_t version, ze_command_list_dditable_t *table);

#endif
