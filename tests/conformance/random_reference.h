/* The random values as docs/random.md defines them, from Random123 and in long double, which holds
 * every number exactly. It shares only the tables of coefficients with the library. Where Random123
 * is not installed, whatever needs the stream skips the running test. */
#ifndef TESTS_CONFORMANCE_RANDOM_REFERENCE_H
#define TESTS_CONFORMANCE_RANDOM_REFERENCE_H

#include "prng.h"

#include <zefill/zefill.h>

#define FOR_EACH_DTYPE(dtype)                                                                      \
    for (zefill_dtype_t dtype = ZEFILL_F64; (dtype) <= ZEFILL_U64; (dtype)++)
#define FOR_EACH_DISTRIBUTION(d)                                                                   \
    for (zefill_distribution_t d = ZEFILL_DEFAULT; (d) <= ZEFILL_EXPONENTIAL; (d)++)
/* Each `draw_bits` that a pairing takes, from `first` on, which is 0 or 8. */
#define FOR_EACH_WIDTH(bits, first, d, dtype)                                                      \
    for (uint32_t bits = first; (bits) <= 32; (bits) += (bits) ? (bits) : 8)                       \
        if (can_draw(d, dtype, bits))

typedef struct {
    int exponent_bits; /* 0 for an integer type */
    int mantissa_bits;
    int least_exponent; /* of a normal value */
    long double lowest, highest;
} format_t;

const format_t *format_of(zefill_dtype_t dtype);

/* The value of a code; NaN for a NaN. */
long double decode(zefill_dtype_t dtype, uint64_t code);

/* The code of `x`, which is a value of the type. */
uint64_t code_of(zefill_dtype_t dtype, long double x);

/* The gap between the type's values at the magnitude of `x`. */
long double ulp_at(zefill_dtype_t dtype, long double x);

/* The least value of the type that is not below `x`. */
long double value_from(zefill_dtype_t dtype, long double x);

/* The greatest value of the type that is below `x`. */
long double value_below(zefill_dtype_t dtype, long double x);

/* Whether the type is a float less precise than f32. */
bool is_narrow_float(zefill_dtype_t dtype);

typedef struct {
    long double first, last;
} ends_t;

/* The least and the greatest value that a distribution may give, but for ZEFILL_BITS. */
ends_t ends_of(zefill_dtype_t dtype, const zefill_random_t *random);

/* `random`, with a ZEFILL_DEFAULT of floats spelled out as the ZEFILL_UNIFORM that it is. */
zefill_random_t spelled_out(zefill_dtype_t dtype, zefill_random_t random);

bool can_fill(zefill_distribution_t distribution, zefill_dtype_t dtype);

/* Whether the pairing can be filled with this `draw_bits`, given suitable parameters. */
bool can_draw(zefill_distribution_t distribution, zefill_dtype_t dtype, uint32_t bits);

/* Whether the type is an unsigned one that has the kernels of the signed type of its size. */
bool has_signed_twin(zefill_dtype_t dtype);

/* The type that the values are computed in: f32 for the real numbers of f64 from 32 bits. */
zefill_dtype_t computed_type(zefill_dtype_t dtype, const zefill_random_t *random);

int draw_bits(zefill_dtype_t dtype, const zefill_random_t *random);

/* The code of element `index`. The descriptor is valid, and its counter is ignored. */
uint64_t random_reference(zefill_dtype_t dtype, const zefill_random_t *random, uint64_t index);

/* Sets the subsequence and the offset so that element 0 has this draw, by running Philox backwards.
 */
void force_draw(prng_t *prng, zefill_dtype_t dtype, zefill_random_t *random, __uint128_t draw);

/* A valid descriptor, with parameters from the ordinary to the ends of the type. */
zefill_random_t any_random(prng_t *prng, zefill_dtype_t dtype);

/* A valid descriptor with ordinary parameters. can_fill() must hold. */
zefill_random_t plain_random(zefill_distribution_t distribution, zefill_dtype_t dtype);

/* The same, with this `draw_bits`. can_draw() must hold. */
zefill_random_t plain_draw(zefill_distribution_t distribution, zefill_dtype_t dtype, uint32_t bits);

/* Every field on one line, for messages. The text lasts until the next call. */
const char *random_text(zefill_dtype_t dtype, const zefill_random_t *random);

/* The bytes that `count` elements touch. */
size_t bytes_of(zefill_dtype_t dtype, size_t count);

/* The values that the device gives, in memory for free(). */
uint8_t *device_values(zefill_dtype_t dtype, size_t count, const zefill_random_t *random);

#endif
