/* Tasks: the executions of commands. */
#ifndef EMULATOR_TASK_H
#define EMULATOR_TASK_H

#include "command.h"

/* The state of an event. A counter-based event gets a new one whenever a command that signals it is
 * submitted; any other event keeps one for life. */
struct occurrence {
    _Atomic uint32_t holders;
    bool is_signalled; /* this and the time are under the schedule's lock */
    ze_kernel_timestamp_data_t time;
};

/* The caller is the first holder. NULL when out of memory. */
struct occurrence *occurrence_create(bool is_signalled);

/* NULL is ignored. */
void occurrence_release(struct occurrence *occurrence);

/* It holds its command and its occurrences. */
struct task {
    struct task *next;
    struct recorded *recorded;
    uint64_t number;   /* in the order of submission, across all queues */
    bool is_after_all; /* it waits for the queue's earlier tasks to finish */
    bool has_started;
    bool is_hurried; /* the awkward order runs it as early as it may */
    struct run run;
    struct span span;
    ze_kernel_timestamp_data_t time;
    struct occurrence *signal, *subject;
    uint32_t wait_count;
    struct occurrence *waits[];
};

/* The unfinished tasks of one queue, oldest first. */
struct lane {
    struct lane *next;
    ze_context_handle_t context;
    _Atomic ze_result_t *status; /* the context's */
    struct task *first, **tail;
};

/* Tasks that go to the device back to back, so that a timed kernel does not start on an idle GPU.
 * They are the `count` tasks that follow one another from `*link`. */
struct batch {
    struct lane *lane;
    struct task **link;
    uint32_t count;
};

/* The caller sets the occurrences, which start as NULL. NULL when out of memory. */
struct task *task_create(struct recorded *recorded);
void task_free(struct task *task);

/* Runs `count` tasks to their end, and sets their times. A failure sets `*status` to DEVICE_LOST.
 * From then on tasks do no work, but they still signal, so that no client hangs. */
void tasks_run(struct task *first, uint32_t count, _Atomic ze_result_t *status);

#endif
