/* Runs the tasks of all queues, one batch at a time. Thread-safe.
 *
 * A thread that waits for tasks runs them itself. One more thread runs what nobody waits for: at
 * once in the usual order, and only when the program has gone quiet in the awkward order. */
#ifndef EMULATOR_SCHEDULE_H
#define EMULATOR_SCHEDULE_H

#include "task.h"

/* The lane's context and status are set. False if the schedule's thread cannot be started. */
bool schedule_add_lane(struct lane *lane);

/* The lane is empty. */
void schedule_remove_lane(struct lane *lane);

/* Takes over a chain of tasks, which may be empty. If `is_synchronous`, it waits for the lane. */
void schedule_submit(struct lane *lane, struct task *first, bool is_synchronous);

/* These return false after `timeout` nanoseconds. UINT64_MAX means never. `time` may be NULL. */
bool schedule_wait_for_lane(struct lane *lane, uint64_t timeout);
bool schedule_wait_for_signal(struct occurrence *occurrence, uint64_t timeout,
                              ze_kernel_timestamp_data_t *time);

/* Waits for all that the context's queues have been given so far. */
void schedule_wait_for_context(ze_context_handle_t context);

/* Runs the work that the awkward order has held back, so that none of it meets freed memory. */
void schedule_catch_up(void);

/* Signals or resets from the host. */
void schedule_set_signal(struct occurrence *occurrence, bool is_signalled);

#endif
