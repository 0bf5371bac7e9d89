/* A validated random descriptor, in the form that the conversions use. */
#ifndef ZEFILL_RANDOM_DISTRIBUTION_H
#define ZEFILL_RANDOM_DISTRIBUTION_H

#include <zefill/zefill.h>

#include "kernels/random/source.h"

/* Validates `random` for `dtype`, apart from its counter. With no `elements` to draw, the
 * parameters may be anything, as a deviation of 1 / sqrt(0) is, and `*out` has no use. */
ze_result_t zf_make_source(struct source *out, zefill_dtype_t dtype, const zefill_random_t *random,
                           uint64_t elements);

#endif
