/* Cuts a tensor's padding or data into regions that need no test of an index. */
#ifndef ZEFILL_PLAN_REGIONS_H
#define ZEFILL_PLAN_REGIONS_H

#include "kernels/tensor/tensor.h"
#include "layout/shape.h"

enum part { PART_DATA, PART_PADDING };

/* A grid of equally long runs of contiguous memory, in nibbles. */
struct region {
    uint64_t start;
    uint64_t run;
    int axis_count;
    uint64_t extents[BOX_AXES];
    uint64_t strides[BOX_AXES]; /* rising */
};

struct regions {
    int count;
    struct region at[MAX_BOXES];
};

/* The regions are disjoint, and no two runs share a byte. `start` is the place of element 0.
 * Returns false if that takes more regions or axes than there is room for. */
bool zf_find_regions(struct regions *out, const struct shape *shape, enum part part,
                     uint64_t start);

#endif
