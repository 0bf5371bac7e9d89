/* The distributions of real numbers. Each function checks its parameters, and sets the method, its
 * part of the source and the encoding. */
#ifndef ZEFILL_RANDOM_FLOATS_H
#define ZEFILL_RANDOM_FLOATS_H

#include "kernels/random/source.h"
#include "layout/dtype.h"

/* `type` is a float type, and for the last three it has a sign. */
ze_result_t zf_make_uniform_floor(struct source *out, const struct dtype *type, double low,
                                  double high);
ze_result_t zf_make_uniform(struct source *out, const struct dtype *type, double low, double high);
ze_result_t zf_make_normal(struct source *out, const struct dtype *type, double mean,
                           double stddev);
ze_result_t zf_make_truncated_normal(struct source *out, const struct dtype *type,
                                     const zefill_random_t *random);
ze_result_t zf_make_exponential(struct source *out, const struct dtype *type, double mean);

/* Refuses a finished source of any of these if 99% or more of its draws give one value. */
ze_result_t zf_check_spread(const struct source *source, const struct dtype *type,
                            const zefill_random_t *random);

#endif
