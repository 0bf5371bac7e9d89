/* What planners take and give. A planner is a pure function: it calls no driver, and reads no
 * memory behind the addresses that it is given. Its input is valid and not empty. */
#ifndef ZEFILL_PLAN_LAUNCH_H
#define ZEFILL_PLAN_LAUNCH_H

#include <stddef.h>

#include "kernels/flat/fill.h"
#include "kernels/list.h"
#include "kernels/random/random.h"
#include "kernels/random/tiles.h"
#include "kernels/tensor/tensor.h"

struct limits {
    uint32_t resident_teams; /* how many the device runs at once; at least 1 */
    uint32_t min_stores;     /* for each item once the device is full, to pay for its start */
    bool block_writes;
};

#define KERNELS(X)                                                                                 \
    FLAT_KERNELS(X) TENSOR_KERNELS(X) RANDOM_KERNELS(X) TILE_KERNELS(X) MODES(MODE_KERNEL, X)

enum kernel {
#define X(name, module) KERNEL_##name,
    KERNELS(X)
#undef X
        KERNEL_COUNT
};

/* Every kernel takes some pointers, then one struct. */
struct launch {
    enum kernel kernel;
    uint32_t teams; /* 1 to MAX_TEAMS */
    uint32_t pointer_count;
    uint32_t args_bytes;
    const void *pointers[BATCH];
    union {
        struct fill_chunks_args chunks;
        struct fill_pattern_args pattern;
        struct zero_batch_args batch;
        struct boxes_args boxes;
        struct scan_args scan;
        struct random_flat_args random_flat;
        struct random_tensor_args random_tensor;
        uint64_t amount;
    } args;
};

/* Starts a launch with one pointer. Its arguments are left for the planner to set. */
static inline void start_launch(struct launch *launch, enum kernel kernel, uint64_t teams,
                                const void *ptr, size_t args_bytes)
{
    launch->kernel = kernel;
    launch->teams = (uint32_t)teams;
    launch->pointer_count = 1;
    launch->pointers[0] = ptr;
    launch->args_bytes = (uint32_t)args_bytes;
}

#endif
