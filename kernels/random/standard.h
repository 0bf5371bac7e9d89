/* The standard normal and exponential values of a draw. */
#ifndef ZEFILL_KERNELS_STANDARD_H
#define ZEFILL_KERNELS_STANDARD_H

#include "tables.h"

/* A copy of normal_table32. Each lane reads another row, which on a GPU would take the first cache
 * a line for each. Local memory serves them side by side. */
#ifdef __OPENCL_VERSION__
typedef __local const float *table_t;
#else
typedef const float *table_t;
#endif

INLINE float polynomial32(IN_TABLE float *row, uint32_t terms, float t)
{
    float z = row[0];
    UNROLL
    for (uint32_t i = 1; i < 8; i++)
        z = i < terms ? fused(z, t, row[i]) : z;
    return z;
}

/* The normal quantile of (1 + x) / 2, to 2^-12 of its size, for |x| up to about 1 - 2^-16. That is
 * x times a smooth function of log2(1 - x^2), and a float's bits are nearly its logarithm. */
INLINE float normal16(float x)
{
    uint32_t bits = float_bits(fused(-x, x, 1));
    float lack = polynomial32(logarithm_table16[0], 4, float_from((bits & 0x7fffff) | 0x3f800000));
    float logarithm = fused(nearest_float((int32_t)bits), 0x1p-23F, lack);
    return fused(polynomial32(normal_table16[0], 6, logarithm), x, 0);
}

/* The normal quantile of (u | 1) / 2^32. As a signed number, the draw is the distance from the
 * nearer end, and as a float its top bits number the table's segments. That distance is divided by
 * 2^extra_bits, and must not be less than that. */
INLINE float normal32(uint32_t u, uint32_t extra_bits, table_t table)
{
    /* Doubled, the exponent field starts at 128, so its low bits need no correction. */
    float doubling = float_from((128 - extra_bits) << 23);
    uint32_t bits = float_bits(nearest_float((int32_t)(u | 1)) * doubling);
    table_t row = table + (bits >> 20 & 0xff) * 4;
    float t = float_from((bits & 0xfffff) | float_bits(1)) - 1, z = row[0];
    UNROLL
    for (uint32_t i = 1; i < 4; i++)
        z = fused(z, t, row[i]);
    return float_from(float_bits(z) ^ (bits & 0x80000000U));
}

/* -log2(u / 2^32), or 32 for a draw of 0. The fraction is doubled until it is 1 + t, with t
 * from -1/2 to 0. As t is taken from the integer, the smallest values keep all their digits. */
INLINE float exponential32(uint32_t u)
{
    uint32_t doublings = leading_zeros32(u);
    float t = nearest_float((int32_t)(u << doublings % 32)) * 0x1p-32F;
    return fused(polynomial32(logarithm_table32[0], 8, t), t, (float)(int32_t)doublings);
}

/* A step of a polynomial is z = floor(z t / 2^64) + c, with signs, but GPUs are quicker without
 * them. So the sign of t moves to z, which is then raised by 2^63. That adds |t| / 2, an integer,
 * to the result. The loop keeps z - 1 where t is negative, so that one xor makes both changes. */
struct multiplier {
    struct halves flip, size, correction;
};

INLINE struct halves step64(struct halves z, struct multiplier t, int64_t coefficient)
{
    struct halves c = halves_of((uint64_t)coefficient);
    z = high_halves((struct halves){z.low ^ t.flip.low, z.high ^ t.flip.high}, t.size);
    return plus(plus(z, t.correction.low, t.correction.high), c.low, c.high);
}

/* A row of 20 coefficients at a point from 2^63 to 2^64, which stand for -1/2 and 1/2. */
INLINE int64_t polynomial64(IN_TABLE int64_t *row, uint64_t point)
{
    const uint64_t top = (uint64_t)1 << 63;
    uint64_t t = point * 2 + top, negative = -(t >> 63), size = (t + negative) ^ negative;
    struct multiplier m = {halves_of(negative ^ top), halves_of(size),
                           halves_of(negative - size / 2)};
    struct halves z = halves_of(negative + (uint64_t)row[0]);
    z = step64(step64(step64(z, m, row[1]), m, row[2]), m, row[3]);
    /* Unrolled in full, it would be the larger part of every kernel that has it. */
    NO_UNROLL
    for (uint32_t left = 4; left; left--) {
        row += 4;
        z = step64(step64(step64(step64(z, m, row[0]), m, row[1]), m, row[2]), m, row[3]);
    }
    return (int64_t)(join(z.low, z.high) - negative);
}

/* The normal quantile of (u + 1/2) / 2^64, times 2^59; or else -ln((u | 1) / 2^64), times 2^57.
 * One function has both, so that a kernel has one copy of the polynomial. */
INLINE int64_t standard64(uint64_t u, bool is_normal)
{
    const int64_t ln2 = 0x162e42fefa39ef3;
    uint64_t upper = -(u >> 63), tail = is_normal ? (u ^ upper) * 2 + 1 : u | 1;
    uint32_t doublings = (uint32_t)leading_zeros(tail);
    int64_t z = polynomial64(is_normal ? normal_table64[doublings] : logarithm_table64[0],
                             tail << doublings);
    return is_normal ? z ^ (int64_t)upper : z + doublings * ln2;
}

#endif
