/* Plans for constants in the slices that a device array names. */
#ifndef ZEFILL_PLAN_SLICES_H
#define ZEFILL_PLAN_SLICES_H

#include "layout/shape.h"
#include "plan/plan.h"

/* The kernel takes a position apart in 32 bits, so a dimension with blocks ends here at the latest.
 */
#define MAX_BLOCKED_POSITION (1ULL << 31)

/* `tails` is NULL for whole slices. `value` is one element. */
void zf_plan_slices(struct plan *plan, const void *ptr, const struct shape *shape,
                    const zefill_slices_t *slices, const zefill_tails_t *tails, const void *value);

#endif
