/* A region of a tensor as memory sees it: runs of contiguous elements, along a few axes. */
#ifndef ZEFILL_PLAN_GRID_H
#define ZEFILL_PLAN_GRID_H

#include "layout/regions.h"

struct grid {
    int64_t start_el; /* from `ptr` */
    uint64_t run_el;
    /* The position of the start in the followed dimension. An axis adds its weight to that with
     * each step, and the weight of an axis from another dimension is 0. */
    uint64_t position;
    int axis_count;
    struct digit axes[MAX_DIGITS]; /* by the size of their strides */
};

#define NO_DIM (-1)

/* Merges the digits that continue each other in memory. Those of `followed_dim`, which may be
 * NO_DIM, stay as they are, so that a kernel can tell each run's position. */
void zf_make_grid(struct grid *out, const struct shape *shape, const struct region *region,
                  int followed_dim);

/* Whether the runs of `grid` end where those of `other` start, one step further along their first
 * axis. */
bool zf_grid_wraps_into(const struct grid *grid, const struct grid *other);

/* The part of `grid` from value `from` of `axis` on, with `extent` values. */
void zf_narrow_grid(struct grid *out, const struct grid *grid, int axis, uint64_t from,
                    uint64_t extent);

/* Turns each run into an axis of runs of `run_el`, which divides it. */
void zf_fold_grid(struct grid *grid, uint64_t run_el);

#endif
