/* The standard normal and exponential values of a draw. */
#ifndef ZEFILL_KERNELS_STANDARD_H
#define ZEFILL_KERNELS_STANDARD_H

#include "tables.h"

/* The normal quantile of (u | 1) / 2^32. As a signed number, the draw is the distance from the
 * nearer end, and as a float its top bits number the table's segments. That distance is divided by
 * 2^extra_bits, and must not be less than that. */
INLINE float normal32(uint32_t u, uint32_t extra_bits)
{
    uint32_t bits = float_bits(nearest_float((int32_t)(u | 1)));
    uint32_t row = (bits >> 20 & 0x7ff) - (127 + extra_bits) * 8;
    float t = float_from((bits & 0xfffff) | float_bits(1)) - 1, z = normal_table32[row][0];
    UNROLL
    for (uint32_t i = 1; i < 4; i++)
        z = fused(z, t, normal_table32[row][i]);
    return float_from(float_bits(z) ^ (bits & 0x80000000U));
}

/* -ln((u | 1) / 2^32). The fraction is doubled until it is 1 + t, with t from -1/2 to 0. As t is
 * taken from the integer, the smallest values keep all their digits. */
INLINE float exponential32(uint32_t u)
{
    const float ln2 = 0x1.62e43p-1F;
    uint32_t doublings = leading_zeros32(u | 1);
    float t = nearest_float((int32_t)((u | 1) << doublings)) * 0x1p-32F;
    float z = logarithm_table32[0][0];
    UNROLL
    for (uint32_t i = 1; i < 8; i++)
        z = fused(z, t, logarithm_table32[0][i]);
    return fused(z, t, rounded_product((float)(int32_t)doublings, ln2));
}

/* A row of 20 coefficients at a point from 2^63 to 2^64, which stand for -1/2 and 1/2. */
INLINE int64_t polynomial64(IN_TABLE int64_t *row, uint64_t point)
{
    int64_t t = (int64_t)(point * 2 + ((uint64_t)1 << 63)), z = 0;
    /* Unrolled in full, it would be the larger part of every kernel that has it. */
    NO_UNROLL
    for (uint32_t i = 0; i < 20; i += 4) {
        UNROLL
        for (uint32_t j = 0; j < 4; j++)
            z = high_s64(z, t) + row[i + j];
    }
    return z;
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
