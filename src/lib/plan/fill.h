/* Plans for flat buffers. */
#ifndef ZEFILL_PLAN_FILL_H
#define ZEFILL_PLAN_FILL_H

#include "plan/plan.h"

void zf_plan_fill(struct plan *plan, const void *ptr, size_t bytes, const uint8_t *pattern,
                  size_t pattern_bytes);

/* The kernel that stores one value in every chunk. */
enum kernel zf_chunk_kernel(const struct limits *limits);

/* `kernel` is that one, or the kernel of a launch mode. */
void zf_plan_zero_out(struct plan *plan, enum kernel kernel, const void *ptr, size_t bytes);

/* Any of the buffers may be empty. */
void zf_plan_zero_batch(struct plan *plan, const zefill_buffer_t *buffers, size_t count);

#endif
