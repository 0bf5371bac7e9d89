/* What the plans for flat and for tensor random fills share. */
#ifndef ZEFILL_PLAN_RANDOM_LAUNCH_H
#define ZEFILL_PLAN_RANDOM_LAUNCH_H

#include "arithmetic.h"
#include "plan/random.h"

/* Once the device is full, an item takes up to this many units or tiles, which spreads the cost of
 * its set-up and of Philox's key schedule. */
#define ITEM_STEPS 64

/* Several waves of teams let a compute unit that is ahead take more. */
#define WAVES 4

static inline uint64_t steps_for(const struct limits *limits, uint64_t work)
{
    return min_u64(div_up(work, (uint64_t)limits->resident_teams * WAVES * TEAM), ITEM_STEPS);
}

static inline void add_random(struct plan *plan, enum kernel kernel, uint64_t teams,
                              const void *ptr, const uint64_t *counter, const void *args,
                              size_t args_bytes)
{
    struct launch *launch = zf_add_launch(plan, kernel, teams, ptr, args, args_bytes);
    launch->pointers[launch->pointer_count++] = counter;
}

static inline uint64_t place_of(const void *ptr, const struct source *source)
{
    return (uintptr_t)ptr % ORIGIN_ALIGNMENT * 8 / source->bits;
}

#endif
