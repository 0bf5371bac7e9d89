/* Plans for a tensor's padding or data. */
#ifndef ZEFILL_PLAN_TENSOR_H
#define ZEFILL_PLAN_TENSOR_H

#include "plan/plan.h"
#include "plan/regions.h"

/* `value` is one element. */
void zf_plan_fill_part(struct plan *plan, const void *ptr, const struct shape *shape,
                       enum part part, const void *value);

void zf_plan_count_dirty(struct plan *plan, const void *ptr, const struct shape *shape,
                         const uint64_t *count);

#endif
