#include "command.h"
#include "module.h"

#include <stdlib.h>
#include <string.h>

struct recorded *command_record(const struct command *command)
{
    const size_t handle_bytes = sizeof(ze_event_handle_t);
    size_t waits_offset = (command->payload_bytes + handle_bytes - 1) / handle_bytes * handle_bytes;
    size_t waits_bytes = command->events.wait_count * handle_bytes;
    struct recorded *recorded = malloc(sizeof *recorded + waits_offset + waits_bytes);
    if (!recorded)
        return NULL;
    *recorded = (struct recorded){.command = *command, .holders = 1};
    if (command->payload_bytes)
        recorded->command.payload =
            memcpy(recorded->bytes, command->payload, command->payload_bytes);
    if (waits_bytes)
        recorded->command.events.waits =
            memcpy(recorded->bytes + waits_offset, command->events.waits, waits_bytes);
    if (command->module)
        command->module->holders++;
    return recorded;
}

void command_release(struct recorded *recorded)
{
    if (--recorded->holders)
        return;
    if (recorded->command.module)
        module_release(recorded->command.module);
    free(recorded);
}

bool command_outlived_module(const struct command *command)
{
    if (!command->module || !command->module->is_destroyed)
        return false;
    const struct launch *launch = command->payload;
    report("a list launches kernel %s, whose module has been destroyed", launch->signature->name);
    return true;
}
