/* Command queues. An immediate list has one of its own. */
#ifndef EMULATOR_QUEUE_H
#define EMULATOR_QUEUE_H

#include "task.h"

struct _ze_command_queue_handle_t {
    struct lane lane;
    uint32_t ordinal;
    bool is_synchronous;
};

/* Tasks that are being gathered for one submission. It starts zeroed. */
struct submission {
    struct task *first, *last;
    bool has_failed; /* for want of memory */
};

/* The caller has checked the flags. */
ze_result_t queue_create(ze_context_handle_t context, const ze_command_queue_desc_t *desc,
                         ze_command_queue_handle_t *out);

/* Finishes what was submitted first. */
ze_result_t queue_destroy(ze_command_queue_handle_t queue);

/* Add an execution of a recorded command, or of one that no list has. */
void submission_add_recorded(struct submission *submission, struct recorded *recorded,
                             bool is_in_order);
void submission_add(struct submission *submission, const struct command *command, bool is_in_order);

/* Takes over the tasks, also on failure. */
ze_result_t queue_submit(ze_command_queue_handle_t queue, const struct submission *submission);
ze_result_t queue_synchronize(ze_command_queue_handle_t queue, uint64_t timeout);

#endif
