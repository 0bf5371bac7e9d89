/* Plans for random data. `counter` may be NULL. */
#ifndef ZEFILL_PLAN_RANDOM_H
#define ZEFILL_PLAN_RANDOM_H

#include "plan/plan.h"

void zf_plan_random(struct plan *plan, const void *ptr, size_t count, const struct source *source,
                    const uint64_t *counter);

#endif
