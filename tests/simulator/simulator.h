/* The simulator's settings. docs/simulator.md lists the variables that they come from. */
#ifndef SIMULATOR_SIMULATOR_H
#define SIMULATOR_SIMULATOR_H

#include "gpus.h"

struct simulator {
    const struct gpu *gpu;
    const char *disassembler;
    const char *counts_path, *profile_path; /* or NULL */
    uint32_t sample;                        /* one work-group runs of every so many */
};

/* Constant once backend_open has succeeded. */
extern struct simulator simulator;

#endif
