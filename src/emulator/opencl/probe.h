/* Finds out by trial what the device's extensions do not tell. */
#ifndef EMULATOR_PROBE_H
#define EMULATOR_PROBE_H

#include <stdbool.h>

/* Whether the device builds SPIR-V with Intel's sub-group block reads and writes. PoCL 5 and 6 list
 * cl_intel_subgroups, but lack some of them. */
bool probe_block_io(void);

#endif
