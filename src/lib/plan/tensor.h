/* Plans for constants in tensors, and for the count of dirty padding. The boxes of any number of
 * tensors share launches. */
#ifndef ZEFILL_PLAN_TENSOR_H
#define ZEFILL_PLAN_TENSOR_H

#include "plan/box.h"

/* What gets the value. */
enum part { PART_DATA, PART_PADDING, PART_DATA_AND_ZERO_PADDING };

/* The boxes of one tensor and the memory that it reaches, for use with other pointers that are
 * aligned alike. */
struct recipe {
    size_t bytes, bytes_below;
    int bits;
    int box_count;
    uint32_t teams;
    struct boxes_args
        args; /* as for a launch on this tensor alone; for one box, only that is set */
};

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
    bool is_alone;               /* there will be only one tensor */
    const uint64_t *dirty_count; /* NULL unless the boxes count */
    struct box_queue early, late;
};

void zf_start_constants(struct constants *out, struct plan *plan, bool is_alone);

/* `value` is one element. The part may be empty. Returns whether it could write down `*recipe`. */
bool zf_add_constant(struct constants *constants, const void *ptr, const struct shape *shape,
                     enum part part, const void *value, struct recipe *recipe);

void zf_add_recipe(struct constants *constants, const void *ptr, const struct recipe *recipe);

/* Adds the launches of the boxes that still wait. */
void zf_finish_constants(struct constants *constants);

void zf_plan_count_dirty(struct plan *plan, const void *ptr, const struct shape *shape,
                         const uint64_t *count);

#endif
