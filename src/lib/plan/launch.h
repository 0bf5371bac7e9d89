/* One launch of a kernel, as a planner describes it and the device layer appends it. */
#ifndef ZEFILL_PLAN_LAUNCH_H
#define ZEFILL_PLAN_LAUNCH_H

#include <stddef.h>

#include "kernels/flat/fill.h"
#include "kernels/list.h"
#include "kernels/random/random.h"
#include "kernels/random/tiles.h"
#include "kernels/tensor/box.h"

#define KERNELS(X)                                                                                 \
    FLAT_KERNELS(X) TENSOR_KERNELS(X) RANDOM_KERNELS(X) TILE_KERNELS(X) MODES(MODE_KERNEL, X)

enum kernel {
#define X(name, module) KERNEL_##name,
    KERNELS(X)
#undef X
        KERNEL_COUNT
};

#define MAX_POINTERS 64

/* Every kernel takes some pointers, then one struct. */
struct launch {
    struct launch *next;
    enum kernel kernel;
    uint32_t teams; /* 1 to MAX_TEAMS */
    bool is_late;   /* it runs after every launch of the plan that is not late */
    uint32_t pointer_count;
    const void *pointers[MAX_POINTERS];
    uint32_t args_bytes;
    _Alignas(8) unsigned char args[MAX_ARGUMENT_BYTES];
};

#endif
