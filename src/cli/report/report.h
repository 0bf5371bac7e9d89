/* The parts of `zefill report`. Each prints its section to stdout, which is the report's file. */
#ifndef ZEFILL_CLI_REPORT_H
#define ZEFILL_CLI_REPORT_H

#include "../bench/bench.h"

int report_command(int argc, char **argv);

typedef struct {
    size_t failed;
    bool is_complete; /* the checks launched every kernel that the device can run */
} checks_t;

/* Runs every operation on small tensors, compares every byte, and lists the modules. */
checks_t report_checks(const device_t *device);

/* Times reads of scattered entries of a small table. False if their sums are wrong. */
bool report_gather(const bench_timer_t *timer);

#endif
