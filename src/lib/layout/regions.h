/* Cuts a tensor's elements into regions that need no test of an index. */
#ifndef ZEFILL_LAYOUT_REGIONS_H
#define ZEFILL_LAYOUT_REGIONS_H

#include "layout/shape.h"

/* The elements that a corner reaches when each digit of the shape takes some steps of its own. */
struct region {
    int64_t offset_el;                /* of the corner, from `ptr` */
    uint64_t corner[ZEFILL_MAX_DIMS]; /* its positions */
    uint64_t extents[MAX_DIGITS];     /* the values that each digit takes; at least 1 */
};

/* Returns false to stop the cutting. */
typedef bool region_fn(void *context, const struct region *region);

/* These give disjoint regions to `take`, and return false if it did. The first covers the elements
 * whose positions lie in `ranges`, one for each dimension. */
bool zf_cut_ranges(const struct shape *shape, const struct range *ranges, region_fn *take,
                   void *context);
bool zf_cut_padding(const struct shape *shape, region_fn *take, void *context);

#endif
