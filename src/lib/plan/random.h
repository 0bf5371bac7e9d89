/* Plans for random data. `counter` may be NULL. */
#ifndef ZEFILL_PLAN_RANDOM_H
#define ZEFILL_PLAN_RANDOM_H

#include "layout/shape.h"
#include "plan/launch.h"

void zf_plan_random(struct launch *out, const struct limits *limits, const void *ptr, size_t count,
                    const struct source *source, const uint64_t *counter);

/* An element's stream index is the source's offset, plus its indices times `logical_strides`. */
void zf_plan_random_tensor(struct launch *out, const struct limits *limits, const void *ptr,
                           const struct shape *shape, const uint64_t *logical_strides,
                           const struct source *source, const uint64_t *counter);

#endif
