/* Plans for random values in a tensor. */
#ifndef ZEFILL_PLAN_RANDOM_TENSOR_H
#define ZEFILL_PLAN_RANDOM_TENSOR_H

#include "layout/shape.h"
#include "plan/plan.h"

/* An element's stream index is the source's offset, plus its indices times `logical_strides`.
 * `counter` may be NULL. */
void zf_plan_random_tensor(struct plan *plan, const void *ptr, const struct shape *shape,
                           const uint64_t *logical_strides, const struct source *source,
                           const uint64_t *counter);

#endif
