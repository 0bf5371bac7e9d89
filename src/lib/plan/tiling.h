/* Covers a tensor with tiles, and shares them out among teams and launches. */
#ifndef ZEFILL_PLAN_TILING_H
#define ZEFILL_PLAN_TILING_H

#include "plan/tile.h"

void zf_plan_tiles(struct plan *plan, const void *ptr, const struct logical_shape *logical,
                   const struct source *source, const uint64_t *counter);

#endif
