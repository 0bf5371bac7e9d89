/* A float type's values, and the quantum in which they are computed. */
#ifndef ZEFILL_RANDOM_GRID_H
#define ZEFILL_RANDOM_GRID_H

#include "kernels/random/source.h"
#include "layout/dtype.h"
#include "random/real.h"

/* log2 of the gap between the type's values, from the magnitude of `x` upwards. */
int zf_log_gap(const struct dtype *type, struct real x);

/* The least value of the type that is not below `x`, and the greatest that is not above it. Both
 * take the type to go on for ever. */
struct real zf_value_up(const struct dtype *type, struct real x);
struct real zf_value_down(const struct dtype *type, struct real x);

/* The neighbours of a value of the type. */
struct real zf_value_after(const struct dtype *type, struct real value);
struct real zf_value_before(const struct dtype *type, struct real value);

/* log2 of the quantum: `wanted`, unless that is too fine for encode32() or encode64(). */
int zf_log_quantum(const struct dtype *type, int wanted);

enum rounding { ROUND_DOWN, ROUND_NEAREST };

struct encoding zf_encoding(const struct dtype *type, int log_quantum, enum rounding rounding);

#endif
