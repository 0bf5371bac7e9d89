/* Covers a tensor with tiles, and shares them out among teams and launches. */
#ifndef ZEFILL_PLAN_TILING_H
#define ZEFILL_PLAN_TILING_H

#include "plan/tile.h"

void zf_plan_tiling(struct plan *plan, const void *ptr, const struct logical_shape *logical,
                    const struct tile *tile, const uint64_t *counter, bool is_late);

#endif
