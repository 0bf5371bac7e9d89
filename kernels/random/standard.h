/* The standard normal and exponential values of a draw. */
#ifndef ZEFILL_KERNELS_STANDARD_H
#define ZEFILL_KERNELS_STANDARD_H

#include "tables.h"

/* The normal quantile of (u | 1) / 2^32. As a signed number, the draw is the distance from the
 * nearer end, and as a float its top bits number the table's segments. That distance is divided by
 * 2^extra_bits, and must not be less than that. */
INLINE float normal32(uint32_t u, uint32_t extra_bits)
{
    /* Doubled, the exponent field starts at 128, so its low bits need no correction. */
    float doubling = float_from((128 - extra_bits) << 23);
    uint32_t bits = float_bits(nearest_float((int32_t)(u | 1)) * doubling),
             row_bytes = bits >> 16 & 0xff0;
    IN_TABLE float *row = (IN_TABLE float *)((IN_TABLE char *)normal_table32 + row_bytes);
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
    float z = logarithm_table32[0][0];
    UNROLL
    for (uint32_t i = 1; i < 8; i++)
        z = fused(z, t, logarithm_table32[0][i]);
    return fused(z, t, (float)(int32_t)doublings);
}

/* A row of 20 coefficients at a point from 2^63 to 2^64, which stand for -1/2 and 1/2.
 *
 * Each step is z = floor(z t / 2^64) + c, with signs, but GPUs are quicker without them. So
 * the sign of t moves to z, which is then raised by 2^63. That adds |t| / 2, an integer, to the
 * result. The loop keeps z - 1 where t is negative, so that one xor makes both changes. */
INLINE int64_t polynomial64(IN_TABLE int64_t *row, uint64_t point)
{
    const uint64_t top = (uint64_t)1 << 63;
    uint64_t t = point * 2 + top, negative = -(t >> 63), size = (t + negative) ^ negative;
    uint64_t flip = negative ^ top, correction = negative - size / 2, z = negative;
    /* Unrolled in full, it would be the larger part of every kernel that has it. */
    NO_UNROLL
    for (uint32_t i = 0; i < 20; i += 4) {
        UNROLL
        for (uint32_t j = 0; j < 4; j++)
            z = high_u64(z ^ flip, size) + correction + (uint64_t)row[i + j];
    }
    return (int64_t)(z - negative);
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
