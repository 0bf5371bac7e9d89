/* Commands: what lists record and queues run.
 *
 * A chain of commands has the OpenCL device to itself, except while it waits for an event. Its work
 * is enqueued back to back, so that a timed kernel does not start on an idle GPU. */
#ifndef EMULATOR_COMMAND_H
#define EMULATOR_COMMAND_H

#include <CL/cl.h>
#include <level_zero/ze_api.h>
#include <stdbool.h>

enum { MAX_PATTERN_BYTES = 128 };

/* The usual tail of an append. */
struct events {
    ze_event_handle_t signal;
    uint32_t wait_count;
    ze_event_handle_t *waits;
};

/* One execution of a chain of commands. */
struct run;

/* Does a command's work, or enqueues it on backend.queue. */
typedef cl_int (*action_t)(struct run *run, const void *payload);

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

/* The event argument for an enqueue that belongs in the command's timestamps. They run from the
 * start of the first such enqueue to the end of the last. */
cl_event *run_event(struct run *run);

/* The clock of the timestamps, in nanoseconds. Actions may call it too. */
uint64_t device_clock(void);

/* clSVMFree, between runs. On NVIDIA, one beside other threads' work makes later allocations fail.
 */
void device_free(void *svm);

#endif
