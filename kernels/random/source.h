/* A random descriptor as the conversions use it. docs/random.md defines the values.
 *
 * A draw is the bits of the stream that one element uses. A method turns it into a number, and an
 * encoding turns that into the element's bits, its code. A method converts a unit of elements at
 * once, from 128 bits of draws to at most 128 bits of codes. So a draw that is narrower than its
 * element is first widened with zeros, and a Philox block then has parts for several units.
 *
 * Floats are computed as multiples of a power of two, the quantum, which keeps them clear of
 * subnormals and overflow. */
#ifndef ZEFILL_KERNELS_SOURCE_H
#define ZEFILL_KERNELS_SOURCE_H

#include "../common/common.h"

/* The number in a name is the bits in a draw, once widened. Each group uses the part of struct
 * source named. */
enum method {
    METHOD_BITS, /* here and in the next, a draw is as wide as its element */
    METHOD_MASK, /* mask */
    /* line */
    METHOD_FLOOR16,
    METHOD_UNIFORM16,
    METHOD_UNIFORM32,
    METHOD_NORMAL16, /* truncated too */
    /* Also line. In f64, these three give the value of an f32, from the top half of 64 bits. */
    METHOD_NORMAL32,
    METHOD_TRUNCATED32,
    METHOD_EXPONENTIAL32,
    /* interval */
    METHOD_FLOOR32,
    METHOD_FLOOR64, /* integers too */
    METHOD_INTEGERS16,
    METHOD_INTEGERS32,
    METHOD_INTEGERS64,
    METHOD_INTEGERS128,
    /* coin */
    METHOD_BERNOULLI8,
    METHOD_BERNOULLI16,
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
    float first_point, point_step; /* for NORMAL16: from a draw to the argument of normal16() */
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
    uint32_t last_draw; /* that gives it, as one of 32 bits */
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
    uint32_t bits;      /* in an element */
    uint32_t log_unit;  /* of the elements in a unit */
    uint16_t log_parts; /* of the units in a block */
    uint16_t form;      /* see forms.h */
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

/* Whether the source is an f64 with the values of an f32. */
INLINE bool is_widened(const struct source *s)
{
    return s->bits == 64 && s->method >= METHOD_NORMAL32 && s->method <= METHOD_EXPONENTIAL32;
}

/* For a method with a number in its name. */
INLINE uint32_t log_unit_of(const struct source *s)
{
    switch (s->method) {
    case METHOD_BERNOULLI8:
        return 4;
    case METHOD_FLOOR16:
    case METHOD_UNIFORM16:
    case METHOD_NORMAL16:
    case METHOD_INTEGERS16:
    case METHOD_BERNOULLI16:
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
        return is_widened(s) ? 1 : 2;
    }
}

/* The bytes of a unit's codes. */
INLINE uint32_t unit_bytes(const struct source *s)
{
    return s->method <= METHOD_MASK ? 16 : (s->bits << s->log_unit) / 8;
}

/* Whether the method reads normal_table32. */
INLINE bool has_table(const struct source *s)
{
    return s->method == METHOD_NORMAL32 || s->method == METHOD_TRUNCATED32;
}

#endif
