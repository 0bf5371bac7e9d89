/* The arithmetic of the random conversions, with the same results in C and in OpenCL C. */
#ifndef ZEFILL_KERNELS_PORTABLE_H
#define ZEFILL_KERNELS_PORTABLE_H

#include "common.h"

#ifdef __OPENCL_VERSION__
#define TABLE static __attribute__((aligned(16))) __constant

/* The high half of a product. */
#define high_u32 mul_hi
#define high_s32 mul_hi
#define high_u64 mul_hi
#define high_s64 mul_hi

#define leading_zeros32 clz
#define leading_zeros64 clz
#define nearest_float convert_float
#define float_bits as_uint
#define float_abs fabs
#define float_max fmax
#else
#include <string.h>

#define TABLE static const
#define NO_UNROLL

INLINE uint32_t high_u32(uint32_t a, uint32_t b)
{
    return (uint32_t)((uint64_t)a * b >> 32);
}

INLINE int32_t high_s32(int32_t a, int32_t b)
{
    return (int32_t)((int64_t)a * b >> 32);
}

INLINE uint64_t high_u64(uint64_t a, uint64_t b)
{
    return (uint64_t)((__uint128_t)a * b >> 64);
}

INLINE int64_t high_s64(int64_t a, int64_t b)
{
    return (int64_t)((__int128_t)a * b >> 64);
}

INLINE uint32_t leading_zeros32(uint32_t n)
{
    return n ? (uint32_t)__builtin_clz(n) : 32;
}

INLINE uint64_t leading_zeros64(uint64_t n)
{
    return n ? (uint64_t)__builtin_clzll(n) : 64;
}

/* Ties go to even. It rounds in integers, so that the caller's rounding mode has no say. */
INLINE float nearest_float(int32_t n)
{
    uint32_t dropped = 0xffU >> leading_zeros32((n < 0 ? -(uint32_t)n : (uint32_t)n) | 1);
    uint32_t odd = dropped && (uint32_t)n & (dropped + 1);
    return (float)(((int64_t)n + dropped / 2 + odd) & ~(int64_t)dropped);
}

INLINE uint32_t float_bits(float x)
{
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

#define float_abs __builtin_fabsf

INLINE float float_max(float a, float b)
{
    return a > b ? a : b;
}
#endif

#endif
