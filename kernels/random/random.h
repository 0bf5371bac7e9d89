/* Arguments of the random kernels. docs/random.md defines the values.
 *
 * A unit is as many elements as one Philox block has draws for. Their values take at most 16 bytes.
 * Places count elements from the pointer rounded down to ORIGIN_ALIGNMENT. */
#ifndef ZEFILL_KERNELS_RANDOM_H
#define ZEFILL_KERNELS_RANDOM_H

#include "../tensor/tensor.h"

/* How a draw becomes a value. The number is the bits in a draw. */
enum method {
    METHOD_BITS, /* here and in the next, a draw is as wide as its element */
    METHOD_MASK,
    METHOD_UNIFORM16,
    METHOD_UNIFORM32,
    METHOD_NORMAL32,
    METHOD_INTEGERS32,
    METHOD_BERNOULLI32,
    METHOD_UNIFORM64,
    METHOD_NORMAL64,
    METHOD_INTEGERS64,
    METHOD_BERNOULLI64,
    METHOD_INTEGERS128
};

/* Turns x * 2^exponent into a float type. f64 needs the exponent alone. */
struct encoding {
    int32_t exponent;
    uint32_t is_float;
    uint32_t is_direct;  /* the code is the top of the f32 x * scale, which is never subnormal */
    float scale;         /* 2^exponent, where the type allows the direct form; otherwise 0 */
    float least_normal;  /* as an x */
    uint32_t multiplier; /* moves an f32's exponent field to where the type has it */
    uint32_t positive;   /* an addend that corrects the exponent's bias, and rounds */
    uint32_t negative;   /* the same for a negative x, with the sign if that is lost */
};

/* For the methods that work in f32. */
struct line {
    float slope, intercept;
    float limit; /* of a normal's |x| */
    float unused;
};

/* Each field is an element's, repeated over 64 bits. An element is a NaN or an infinity if it has
 * `top` and all of `rest`, which is when adding `carry` to the latter reaches the former. */
struct finite {
    uint64_t top, rest, carry;
};

/* Where the values come from, and what they are. */
struct source {
    uint64_t seed;
    uint64_t subsequence;
    uint64_t offset;
    uint32_t method;
    uint32_t bits;     /* in an element */
    uint32_t log_unit; /* of the elements in a unit */
    uint32_t keep;     /* the bits that each word of values may have */
    uint64_t base;     /* the least k; an f64 normal's mean; the code of a Bernoulli's 1 */
    uint64_t span;     /* the count of k (less 1 for integers); a normal's scale; a threshold */
    uint64_t limit;    /* of its |k| */
    struct line line;
    struct finite finite;
    struct encoding encoding;
};
_Static_assert(sizeof(struct source) == 136, "the host and the device agree");

struct random_flat_args {
    struct source source;
    uint64_t start;
    uint64_t count;
    uint64_t steps; /* a team has this many units for each item, all in one range */
};
_Static_assert(sizeof(struct random_flat_args) == 160, "the host and the device agree");

/* X(kernel, module) */
#define RANDOM_KERNELS(X)                                                                          \
    X(random_bits, random)                                                                         \
    X(random_uniform_f32, random)                                                                  \
    X(random_uniform_bf16, random)                                                                 \
    X(random_uniform_f16, random)                                                                  \
    X(random_normal_f32, random)                                                                   \
    X(random_normal_bf16, random)                                                                  \
    X(random_normal_f16, random)                                                                   \
    X(random_any, random)                                                                          \
    X(advance_counter, random)

#endif
