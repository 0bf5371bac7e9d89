/* A random descriptor as the conversions use it. docs/random.md defines the values.
 *
 * A draw is the bits of the stream that one element uses. A method turns it into a number, and an
 * encoding turns that into the element's bits, its code. A unit is as many elements as one Philox
 * block has draws for. Their codes take at most 16 bytes.
 *
 * Floats are computed as multiples of a power of two, the quantum, which keeps them clear of
 * subnormals and overflow. */
#ifndef ZEFILL_KERNELS_SOURCE_H
#define ZEFILL_KERNELS_SOURCE_H

#include "../common/common.h"

/* The number in a name is the bits in a draw. Each group uses the part of struct source named. */
enum method {
    METHOD_BITS, /* here and in the next, a draw is as wide as its element */
    METHOD_MASK, /* mask */
    /* line */
    METHOD_FLOOR16,
    METHOD_UNIFORM16,
    METHOD_UNIFORM32,
    METHOD_NORMAL32,
    METHOD_TRUNCATED32,
    METHOD_EXPONENTIAL32,
    /* interval */
    METHOD_FLOOR32,
    METHOD_FLOOR64,
    METHOD_INTEGERS32,
    METHOD_INTEGERS64,
    METHOD_INTEGERS128,
    /* coin */
    METHOD_BERNOULLI32,
    METHOD_BERNOULLI64,
    /* line64 */
    METHOD_NORMAL64,
    METHOD_TRUNCATED64,
    METHOD_EXPONENTIAL64
};

/* Each field is an element's, repeated over 64 bits. An element is a NaN or an infinity if it has
 * `top` and all of `rest`, which is when adding `carry` to the latter reaches the former. */
struct mask {
    uint64_t top, rest, carry;
    uint64_t keep; /* the bits that a code may have */
};

/* The method makes a standard value z. The number is z * slope + intercept, within the bounds. */
struct line {
    float slope, intercept;
    float least, greatest;
    /* A truncated normal maps its draws to these draws of the whole normal. In a far tail they are
     * 2^extra_bits times as fine. */
    uint32_t first_draw, draw_count, extra_bits;
};

/* The same in integers, for f64. The product is divided by 2^64. */
struct line64 {
    int64_t slope, intercept;
    int64_t least, greatest;
    uint64_t first_draw, draw_count;
};

/* The integers from `least` to `least + width`, both included, modulo 2^64. */
struct interval {
    uint64_t least, width;
};

struct coin {
    uint64_t one;       /* the code of 1, or 0 if the probability is 0 */
    uint32_t last_draw; /* that gives it */
};

enum encoding_kind {
    ENCODING_INTEGER,
    ENCODING_F64,
    /* For these two the host has multiplied `line` by the quantum, so numbers are values. */
    ENCODING_F32, /* the code is the f32 value, which is never subnormal */
    ENCODING_TOP, /* the code is the top of that */
    /* Any float type of up to 32 bits, with its subnormals. */
    ENCODING_SHIFTED
};

/* Which bounds of `line` a number can pass. CLAMP_BOTH is right for every source. */
enum clamp {
    CLAMP_NONE,
    CLAMP_POSITIVE, /* no number is negative, and only `least` matters */
    CLAMP_SIZE,     /* it is enough to keep the magnitude within `greatest`; SHIFTED only */
    CLAMP_BOTH
};

struct encoding {
    uint32_t kind;
    int32_t log_quantum;
    float quantum;       /* F32 and TOP */
    float least_normal;  /* SHIFTED: in quanta */
    uint32_t multiplier; /* SHIFTED: moves an f32's exponent field to where the type has it */
    uint32_t addend;     /* corrects the exponent's bias, and rounds if that is to nearest */
    uint32_t dropped;    /* the bits of a word that lie below the type's last digit */
    uint32_t clamp;
};

/* Where the values come from, and what they are. */
struct source {
    uint64_t seed;
    uint64_t subsequence;
    uint64_t offset;
    uint32_t method;
    uint32_t bits;     /* in an element */
    uint32_t log_unit; /* of the elements in a unit */
    uint32_t form;     /* see forms.h */
    union {
        struct line64 line64;
        struct line line;
        struct mask mask;
        struct interval interval;
        struct coin coin;
    };
    struct encoding encoding;
};
_Static_assert(sizeof(struct source) == 120, "the host and the device agree");

/* log2 of the elements in a unit, for a method with a number in its name. */
INLINE uint32_t log_unit_of(uint32_t method)
{
    switch (method) {
    case METHOD_FLOOR16:
    case METHOD_UNIFORM16:
        return 3;
    case METHOD_FLOOR64:
    case METHOD_INTEGERS64:
    case METHOD_BERNOULLI64:
    case METHOD_NORMAL64:
    case METHOD_TRUNCATED64:
    case METHOD_EXPONENTIAL64:
        return 1;
    case METHOD_INTEGERS128:
        return 0;
    default:
        return 2;
    }
}

#endif
