/* Commands: what lists record and queues run.
 *
 * A chain of commands has the device to itself, except while it waits for an event. Its work
 * is enqueued back to back, so that a timed kernel does not start on an idle GPU. */
#ifndef EMULATOR_COMMAND_H
#define EMULATOR_COMMAND_H

#include "backend.h"

/* The usual tail of an append. */
struct events {
    ze_event_handle_t signal;
    uint32_t wait_count;
    ze_event_handle_t *waits;
};

/* One execution of a chain of commands. */
struct run;

/* Does a command's work, or hands it to the back end. False on failure. */
typedef bool (*action_t)(struct run *run, const void *payload);

struct command {
    struct command *next;
    action_t action; /* NULL for a command that only waits and signals */
    struct events events;
    _Alignas(max_align_t) char payload[];
};

/* Copies the payload and the wait list. NULL when out of memory. */
struct command *command_create(action_t action, const void *payload, size_t payload_bytes,
                               struct events events);

/* Both take a chain of commands, which may be empty. A failure marks the context as lost; from then
 * on its commands do no work, but still signal, so that no client hangs. */
void commands_run(ze_context_handle_t context, const struct command *first);
void commands_free(struct command *first);

ze_context_handle_t run_context(const struct run *run);

/* Finishes the earlier commands and signals their events. An action calls it before it touches
 * memory or events from the host. */
void run_settle(struct run *run);

/* What the action passes to the back end. */
struct span *run_span(struct run *run);

#endif
