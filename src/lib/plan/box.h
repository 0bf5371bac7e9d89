/* Turns a part of a tensor into the boxes of kernels/tensor/box.h. */
#ifndef ZEFILL_PLAN_BOX_H
#define ZEFILL_PLAN_BOX_H

#include "plan/grid.h"
#include "plan/plan.h"

/* A piece is what one lane stores in one run. Item numbers have 31 bits, and an item has at least
 * one piece, so a launch takes this many at most. */
#define MAX_PIECES (1ULL << 30)

struct box_job;

/* Takes a box, whose items take one step each, and the grid that it covers. */
typedef void box_fn(const struct box_job *job, const struct box *box, const struct grid *grid,
                    bool is_late);

struct box_job {
    struct plan *plan;
    const void *ptr;
    const struct shape *shape;
    const void *value;      /* one element, or NULL to count dirty elements */
    int followed_dim;       /* as for zf_make_grid() */
    uint64_t id_strides_el; /* further strides by which the kernel moves a box, or-ed together */
    box_fn *take;
    void *context;
};

/* Gives the job the boxes of the elements in `ranges`, or with NULL those of the padding. */
void zf_make_boxes(const struct box_job *job, const struct range *ranges);

/* The element `value` of `bits`, repeated over 64 bits. */
uint64_t zf_repeated(const void *value, int bits);

uint64_t zf_count_pieces(const struct box *box);

/* Decides how many runs each item takes, in a launch that has `launch_pieces` in all. Returns the
 * box's items. */
uint32_t zf_set_steps(struct box *box, const struct limits *limits, uint64_t launch_pieces);

#endif
