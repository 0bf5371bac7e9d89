/* Plans for flat buffers. */
#ifndef ZEFILL_PLAN_FILL_H
#define ZEFILL_PLAN_FILL_H

#include <zefill/zefill.h>

#include "plan/launch.h"

void zf_plan_zero_out(struct launch *out, const struct limits *limits, const void *ptr,
                      size_t bytes);

void zf_plan_fill(struct launch *out, const struct limits *limits, const void *ptr, size_t bytes,
                  const uint8_t *pattern, size_t pattern_bytes);

/* Plans up to BATCH buffers that are not empty, and returns how many entries that used. With only
 * empty ones, `out->teams` is 0. */
size_t zf_plan_zero_batch(struct launch *out, const struct limits *limits,
                          const zefill_buffer_t *buffers, size_t count);

#endif
