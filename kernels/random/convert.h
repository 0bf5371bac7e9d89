/* From draws to values, for the host and the kernels alike.
 *
 * Apart from the functions of portable.h, each floating-point operation here is exact. None meets a
 * subnormal. So contraction, the rounding mode and flushing to zero change nothing. */
#ifndef ZEFILL_KERNELS_CONVERT_H
#define ZEFILL_KERNELS_CONVERT_H

#include "normal_table.h"
#include "philox.h"
#include "random.h"

/* The code of x, in the top bits. The encoding says how it is rounded. */
INLINE uint32_t encode32(const struct encoding *e, float x)
{

    uint32_t addend = x < 0 ? e->negative : e->positive;
    if (e->is_direct)
        return float_bits(x * e->scale) + addend;
    /* The sum doubles a normal value, and puts a subnormal one in the binade below, so that its
     * exponent field differs from the type's by a constant.  */
    float size = float_abs(x), larger = float_max(size, e->least_normal);
    return float_bits(fused(size, 1, larger)) * e->multiplier + addend;
}

INLINE uint64_t encode64(int32_t exponent, uint64_t k, bool nearest)
{
    uint64_t sign = k & (uint64_t)1 << 63, magnitude = sign ? -k : k;
    int32_t dropped = 11 - (int32_t)leading_zeros(magnitude), least = -1074 - exponent;
    dropped = dropped > least ? dropped : least;
    if (dropped > 0) {
        uint32_t ulp = 1U << dropped;
        magnitude = (magnitude + (nearest ? ulp / 2 : sign ? ulp - 1 : 0)) >> dropped;
    } else {
        magnitude <<= -dropped;
    }
    return k ? sign + ((uint64_t)(dropped - least) << 52) + magnitude : 0;
}

/* The normal quantile of (u | 1) / 2^32. As a signed number, the draw is the distance from the
 * nearer end, and as a float its top bits number the table's segments. */
INLINE float quantile32(uint32_t u)
{
    uint32_t bits = float_bits(nearest_float((int32_t)(u | 1)));
    uint32_t row = (bits >> 20 & 0x7ff) - 127 * 8;
    float t = float_from((bits & 0xfffff) | float_bits(1)) - 1, z = normal_table32[row][0];
    UNROLL
    for (uint32_t i = 1; i < 4; i++)
        z = fused(z, t, normal_table32[row][i]);
    return float_from(float_bits(z) ^ (bits & 0x80000000U));
}

/* The normal quantile of (u + 1/2) / 2^64, times 2^59. */
INLINE int64_t quantile64(uint64_t u)
{
    uint64_t upper = -(u >> 63), tail = (u ^ upper) * 2 + 1;
    uint32_t octave = (uint32_t)leading_zeros(tail);
    int64_t t = (int64_t)((tail << octave) * 2 + ((uint64_t)1 << 63)), z = 0;
    NO_UNROLL
    for (uint32_t i = 0; i < 20; i++)
        z = high_s64(z, t) + normal_table64[octave][i];
    return z ^ (int64_t)upper;
}

/* The value of a draw of up to 32 bits, in the top bits. */
INLINE uint32_t value32(const struct source *s, uint32_t method, uint32_t u)
{
    const struct line *line = &s->line;
    if (method == METHOD_BERNOULLI32)
        return u < s->span ? (uint32_t)s->base << (32 - s->bits) : 0;
    if (method == METHOD_NORMAL32) {
        float x = fused(quantile32(u), line->slope, line->intercept);
        return encode32(&s->encoding, float_min(float_max(x, -line->limit), line->limit));
    }
    if (method == METHOD_UNIFORM16) {
        /* Floats from 2^23 on are integers, so the first sum rounds the product. */
        float k = fused(fused((float)(uint16_t)u, line->slope, 0x1p23F), 1, line->intercept);
        return encode32(&s->encoding, k);
    }
    uint32_t k = (uint32_t)s->base + high_u32(u, (uint32_t)s->span + (method == METHOD_INTEGERS32));
    if (method == METHOD_UNIFORM32)
        return encode32(&s->encoding, floor_float((int32_t)k));
    return s->encoding.is_float ? encode32(&s->encoding, (float)(int32_t)k) : k << (32 - s->bits);
}

/* The value of a draw of 64 or 128 bits, whose top half is `u`. */
INLINE uint64_t value64(const struct source *s, uint64_t u, uint64_t low)
{
    uint32_t method = s->method;
    if (method == METHOD_BERNOULLI64)
        return u >> 32 < s->span ? s->base : 0;
    uint64_t k = s->base + high_u64(u, s->span);
    if (method == METHOD_NORMAL64) {
        int64_t limit = (int64_t)s->limit;
        int64_t sum = (int64_t)s->base + high_s64(quantile64(u), (int64_t)s->span);
        sum = sum < limit ? sum : limit;
        k = (uint64_t)(sum > -limit ? sum : -limit);
    } else if (method != METHOD_UNIFORM64) {
        /* The count may be 2^64, so the draw is multiplied by one less and then added. */
        uint64_t below = high_u64(low, s->span) + (low * s->span + low < low);
        uint64_t middle = u * s->span + u;
        k += (uint64_t)(middle < u) + (middle + below < below);
    }
    if (!s->encoding.is_float)
        return k;
    return s->bits == 64 ? encode64(s->encoding.exponent, k, method == METHOD_NORMAL64)
                         : encode32(&s->encoding, (float)(int32_t)k);
}

/* Joins the top `bits` of each word. */
INLINE struct words pack(struct words v, uint32_t bits)
{
    if (bits == 16)
        return (struct words){v.x >> 16 | (v.y & 0xffff0000U), v.z >> 16 | (v.w & 0xffff0000U), 0,
                              0};
    if (bits == 32)
        return v;
    uint32_t down = 32 - bits;
    uint32_t pair = v.x >> down | v.y >> down << bits, next = v.z >> down | v.w >> down << bits;
    return (struct words){pair | next << 2 * bits, 0, 0, 0};
}

INLINE struct words four_values(const struct source *s, uint32_t method, struct words u)
{
    return pack((struct words){value32(s, method, u.x), value32(s, method, u.y),
                               value32(s, method, u.z), value32(s, method, u.w)},
                s->bits);
}

INLINE struct words spread(uint32_t a, uint32_t b)
{
    return (struct words){a, a >> 16, b, b >> 16};
}

INLINE struct words eight_values(const struct source *s, struct words u)
{
    struct words a = four_values(s, METHOD_UNIFORM16, spread(u.x, u.y));
    struct words b = four_values(s, METHOD_UNIFORM16, spread(u.z, u.w));
    if (s->bits == 16)
        return (struct words){a.x, a.y, b.x, b.y};
    return s->bits == 8 ? (struct words){a.x, b.x, 0, 0} : (struct words){a.x | b.x << 16, 0, 0, 0};
}

INLINE struct words wide_values(const struct source *s, struct words u)
{
    /* A loop, so that the long conversions are compiled once. */
    bool single = s->method == METHOD_INTEGERS128;
    uint64_t next = join(u.z, u.w), low = single ? join(u.x, u.y) : 0, first = 0, second = 0;
    NO_UNROLL
    for (uint32_t i = single; i < 2; i++) {
        second = first;
        first = value64(s, next, low);
        next = join(u.x, u.y);
    }
    return s->bits == 64 ? words_of(first, second)
                         : (struct words){(uint32_t)first, (uint32_t)second, 0, 0};
}

/* Clears the top bit of the exponent of each NaN and infinity. */
INLINE uint64_t make_finite(const struct finite *f, uint64_t codes)
{
    return codes ^ (((codes & f->rest) + f->carry) & codes & f->top);
}

INLINE struct words convert(const struct source *s, struct words u)
{
    switch (s->method) {
    case METHOD_BITS:
        return u;
    case METHOD_MASK:
        return words_of(make_finite(&s->finite, join(u.x, u.y)),
                        make_finite(&s->finite, join(u.z, u.w)));
    case METHOD_UNIFORM16:
        return eight_values(s, u);
    case METHOD_UNIFORM32:
        return four_values(s, METHOD_UNIFORM32, u);
    case METHOD_NORMAL32:
        return four_values(s, METHOD_NORMAL32, u);
    case METHOD_INTEGERS32:
        return four_values(s, METHOD_INTEGERS32, u);
    case METHOD_BERNOULLI32:
        return four_values(s, METHOD_BERNOULLI32, u);
    default:
        /* The test lets a kernel for narrow types leave these methods out. */
        return s->bits >= 32 ? wide_values(s, u) : u;
    }
}

INLINE struct words unit_values(const struct source *s, struct cursor at)
{
    struct words v = convert(s, draw(s->seed, s->subsequence, at));
    return (struct words){v.x & s->keep, v.y & s->keep, v.z & s->keep, v.w & s->keep};
}

#endif
