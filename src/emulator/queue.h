/* Command queues. An immediate list has one of its own. */
#ifndef EMULATOR_QUEUE_H
#define EMULATOR_QUEUE_H

#include "command.h"

ze_result_t queue_create(ze_context_handle_t context, ze_device_handle_t device,
                         const ze_command_queue_desc_t *desc, ze_command_queue_handle_t *out);

/* Finishes what was submitted first. */
ze_result_t queue_destroy(ze_command_queue_handle_t queue);

/* Runs a command after all earlier ones, and frees it, also on failure. */
ze_result_t queue_submit(ze_command_queue_handle_t queue, struct command *command);
ze_result_t queue_synchronize(ze_command_queue_handle_t queue, uint64_t timeout);

#endif
