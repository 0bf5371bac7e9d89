/* What the simulator counts: a line of JSON for each launch, and a profile at exit. */
#ifndef SIMULATOR_COUNTS_H
#define SIMULATOR_COUNTS_H

#include "kernel.h"

enum counter {
    INSTRUCTIONS,
    CYCLES,
    MESSAGES, /* to global memory */
    LOCAL_MESSAGES,
    STORE_LINES,
    LOAD_LINES, /* with those of prefetches and atomics */
    STORED_BYTES,
    COUNTERS,
};

struct counts {
    uint64_t of[COUNTERS];
};

/* The totals of all launches so far, if counts were asked for. */
struct counts counts_sum(const struct code *code);

/* Records what a launch has added to them. On failure it says why and returns false. */
bool counts_record(const struct launch *launch, struct counts before, uint64_t groups,
                   uint64_t groups_run);

#endif
