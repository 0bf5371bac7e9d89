/* The arithmetic of the random conversions, with the same results in C and in OpenCL C.
 *
 * OpenCL defines the rounding of each function here. The host rounds in integers instead, so that
 * the caller's rounding mode has no say, and no libm is needed. */
#ifndef ZEFILL_KERNELS_PORTABLE_H
#define ZEFILL_KERNELS_PORTABLE_H

#include "common.h"

#ifdef __OPENCL_VERSION__
#define TABLE static __attribute__((aligned(16))) __constant

/* The high half of a product. */
#define high_u32 mul_hi
#define high_u64 mul_hi
#define high_s64 mul_hi

#define leading_zeros clz
#define nearest_float convert_float
#define floor_float convert_float_rtn
#define fused fma
#define exact_sum(a, b) ((a) + (b))
#define float_abs fabs
#define float_min fmin
#define float_max fmax

INLINE uint float_bits(float x)
{
    return as_uint(x);
}

INLINE float float_from(uint bits)
{
    return as_float(bits);
}

#else
#include <string.h>

#define TABLE static const
#define NO_UNROLL
#define float_abs __builtin_fabsf

INLINE uint32_t high_u32(uint32_t a, uint32_t b)
{
    return (uint32_t)((uint64_t)a * b >> 32);
}

INLINE uint64_t high_u64(uint64_t a, uint64_t b)
{
    return (uint64_t)((__uint128_t)a * b >> 64);
}

INLINE int64_t high_s64(int64_t a, int64_t b)
{
    return (int64_t)((__int128_t)a * b >> 64);
}

INLINE uint64_t leading_zeros(uint64_t n)
{
    return n ? (uint64_t)__builtin_clzll(n) : 64;
}

INLINE uint32_t float_bits(float x)
{
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

INLINE float float_from(uint32_t bits)
{
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

INLINE float float_min(float a, float b)
{
    return a < b ? a : b;
}

INLINE float float_max(float a, float b)
{
    return a > b ? a : b;
}

/* Even an exact sum depends on the rounding mode: towards minus infinity, x - x is -0. */
INLINE float exact_sum(float a, float b)
{
    return a == -b ? 0 : a + b;
}

/* The low bits of `n` that a float has no room for. */
INLINE int64_t excess_bits(int64_t n)
{
    return (int64_t)(UINT64_MAX >> 24 >> leading_zeros((uint64_t)(n < 0 ? -n : n) | 1));
}

INLINE float floor_float(int64_t n)
{
    return (float)(n & ~excess_bits(n));
}

/* Ties go to even. */
INLINE float nearest_float(int64_t n)
{
    int64_t excess = excess_bits(n), is_odd = excess && n & (excess + 1);
    return (float)((n + excess / 2 + is_odd) & ~excess);
}

/* a * b + c, rounded once. Both terms are below 2^34 in size, and are multiples of 2^-90. */
INLINE float fused(float a, float b, float c)
{
    /* Each term is cut into two integers, of 2^-28 and of 2^-90. Every step is exact. */
    double product = (double)a * b * 0x1p28, addend = c * 0x1p28;
    int64_t whole[] = {(int64_t)product, (int64_t)addend};
    __int128_t sum = (__int128_t)(whole[0] + whole[1]) * (1LL << 62) +
                     (int64_t)((product - (double)whole[0]) * 0x1p62) +
                     (int64_t)((addend - (double)whole[1]) * 0x1p62);
    /* A sticky bit stands for what does not fit in 62 bits. */
    uint32_t shift = 64 - (uint32_t)leading_zeros((uint64_t)((sum < 0 ? -sum : sum) >> 62));
    int64_t top = (int64_t)(sum >> shift) | (((uint64_t)sum & ((1ULL << shift) - 1)) != 0);
    return nearest_float(top) * float_from((127 - 90 + shift) << 23);
}
#endif

#endif
