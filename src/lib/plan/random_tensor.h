/* Plans for random values in a tensor's data, and zeros in its padding. `counter` may be NULL. */
#ifndef ZEFILL_PLAN_RANDOM_TENSOR_H
#define ZEFILL_PLAN_RANDOM_TENSOR_H

#include "layout/shape.h"
#include "plan/random.h"

/* The tensor is a part of one of size `whole_dims`. The source's offset is the stream index of its
 * first data element. */
void zf_plan_random_shard(struct plan *plan, const void *ptr, const struct shape *shape,
                          const int64_t *whole_dims, const struct source *source,
                          const uint64_t *counter);

/* A whole tensor in a batch. One that is dense and row-major shares the batch's launches. */
void zf_add_random_tensor(struct random_batch *batch, const void *ptr, const struct shape *shape,
                          const struct source *source, const uint64_t *counter);

#endif
