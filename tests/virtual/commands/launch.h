/* A launch of a kernel, as a walker of any generation describes it. Like the hardware, this knows
 * nothing of ELF files or of a kernel's parameters. */
#ifndef VIRTUAL_LAUNCH_H
#define VIRTUAL_LAUNCH_H

#include "execute/thread.h"
#include "queue.h"

struct launch {
    const struct space *space;
    const struct state *state;
    uint64_t entry; /* the address of the first instruction */
    uint32_t first_group[3], end_group[3], group_size[3];
    uint32_t simd_width, threads, last_thread_lanes; /* of a group; the last is a mask */
    uint32_t local_bytes, registers, binding_table;
    bool has_barrier, has_systolic;

    /* The arguments. A thread gets the first bytes in a register, and loads the rest itself. */
    const uint32_t *inline_data;
    uint32_t inline_bytes, payload_offset;
    uint32_t id_dimensions, id_order; /* a mask of the local ids that the hardware makes */
    uint32_t shared_bytes, own_bytes; /* On Gen12LP it loads all: for every thread, and for each. */

    const uint32_t *signals[4]; /* Intel calls one a post-sync operation. */
    uint32_t signal_count;
};

struct launch read_walker(const struct space *space, const struct walker *walker);
void run_launch(const struct launch *launch);
void send_signals(const struct launch *launch, uint64_t start_ticks);

#endif
