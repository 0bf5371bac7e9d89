/* What the virtual GPU counts: a line of JSON for each launch, and a profile at exit. */
#ifndef VIRTUAL_COUNTS_H
#define VIRTUAL_COUNTS_H

#include "code.h"

enum counter {
    INSTRUCTIONS,
    INTEGER_REGISTERS, /* that the instructions of each pipe span, in the order of enum pipe */
    FLOAT_REGISTERS,
    MATHS_REGISTERS,
    F64_REGISTERS,
    MESSAGES, /* to global memory */
    STORE_LINES,
    LOAD_LINES,     /* with those of prefetches and atomics */
    LOCAL_LINES,    /* the bytes of each message to local memory, in whole lines */
    BANK_CONFLICTS, /* the cycles that its busiest bank takes beyond those */
    STORED_BYTES,
    COUNTERS,
};

struct tally {
    uint64_t groups, groups_run;
    uint64_t before[COUNTERS]; /* the kernel's totals from earlier launches */
};

/* Call these before and after a launch. They do nothing unless counts were asked for. */
struct tally counts_start(const struct code *code, uint64_t groups);
void counts_record(const struct code *code, const struct tally *tally, uint32_t simd_width,
                   uint32_t threads);

#endif
