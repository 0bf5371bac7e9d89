/* Which tasks run next. Call these under the schedule's lock, while no batch is running. Both
 * return a batch of 0 tasks if there is nothing to run. */
#ifndef EMULATOR_PICK_H
#define EMULATOR_PICK_H

#include "task.h"

/* The usual order: the oldest task that can start, and those that can follow it in its queue. */
struct batch pick_in_order(struct lane *lanes);

/* The awkward order, one task at a time. Work starts as early as it may. Unless it is hurried, it
 * finishes only `on_demand`, and then mostly the newest first. */
struct batch pick_awkwardly(struct lane *lanes, bool on_demand, uint64_t *random_state);

/* A number from 0 to `count` - 1. Unlike the functions above, it may be called during a batch. */
uint32_t pick_number(uint64_t *random_state, uint32_t count);

#endif
