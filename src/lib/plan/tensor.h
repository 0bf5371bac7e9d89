/* Plans for constants in tensors, and for the count of dirty padding. The boxes of any number of
 * tensors share launches. */
#ifndef ZEFILL_PLAN_TENSOR_H
#define ZEFILL_PLAN_TENSOR_H

#include "plan/box.h"

/* What gets the value. */
enum part { PART_DATA, PART_PADDING, PART_DATA_AND_ZERO_PADDING };

/* The boxes that wait for a launch. */
struct box_queue {
    struct box boxes[MAX_BOXES];
    struct {
        const void *ptr;
        int first_box, end_box;
    } tensors[MAX_TENSORS];
    int box_count, tensor_count;
    uint64_t pieces;
};

struct constants {
    struct plan *plan;
    const uint64_t *dirty_count; /* NULL unless the boxes count */
    struct box_queue early, late;
};

void zf_start_constants(struct constants *out, struct plan *plan);

/* `value` is one element. The part may be empty. */
void zf_add_constant(struct constants *constants, const void *ptr, const struct shape *shape,
                     enum part part, const void *value);

/* Adds the launches of the boxes that still wait. */
void zf_finish_constants(struct constants *constants);

void zf_plan_count_dirty(struct plan *plan, const void *ptr, const struct shape *shape,
                         const uint64_t *count);

#endif
