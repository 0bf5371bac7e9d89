/* The arithmetic of the random conversions, with the same results in C and in OpenCL C.
 *
 * OpenCL defines the rounding of each function here. The host rounds on the bits instead, so that
 * the caller's rounding mode has no say, and no libm is needed. */
#ifndef ZEFILL_KERNELS_PORTABLE_H
#define ZEFILL_KERNELS_PORTABLE_H

#include "../common/common.h"

struct halves {
    uint32_t low, high;
};

/* Modulo 2^64. */
INLINE struct halves plus(struct halves a, uint32_t low, uint32_t high)
{
    uint32_t sum = a.low + low;
    return (struct halves){sum, a.high + high + (sum < low)};
}

#ifdef __OPENCL_VERSION__
#define TABLE static __attribute__((aligned(16))) __constant
#define IN_TABLE __constant

/* The high half of a product. */
#define high_u32 mul_hi

#define leading_zeros clz
#define leading_zeros32 clz
#define nearest_float convert_float
#define floor_float convert_float_rtn
#define fused fma
#define float_abs fabs
#define float_min fmin
#define float_max fmax

/* From Ponte Vecchio on, Intel's compiler would keep the results of a shift and a cast in 64-bit
 * registers. */
INLINE struct halves halves_of(ulong n)
{
    uint2 pair = as_uint2(n);
    return (struct halves){pair.x, pair.y};
}

/* Intel's compiler reads these parts of a word in place, where it would shift. */
INLINE ushort top_half(uint n)
{
    return as_ushort2(n).y;
}

INLINE uint top_bytes(uint a, uint b, uint c, uint d)
{
    return as_uint((uchar4)(as_uchar4(a).w, as_uchar4(b).w, as_uchar4(c).w, as_uchar4(d).w));
}

/* For that reason too, this takes half the cycles of mul_hi(). */
INLINE struct halves high_halves(struct halves a, struct halves b)
{
    struct halves first = plus(halves_of((ulong)a.high * b.low), mul_hi(a.low, b.low), 0);
    struct halves second = plus(halves_of((ulong)a.low * b.high), first.low, 0);
    return plus(plus(halves_of((ulong)a.high * b.high), first.high, 0), second.high, 0);
}

INLINE ulong high_u64(ulong a, ulong b)
{
    struct halves high = high_halves(halves_of(a), halves_of(b));
    return as_ulong((uint2)(high.low, high.high));
}

INLINE uint float_bits(float x)
{
    return as_uint(x);
}

INLINE float float_from(uint bits)
{
    return as_float(bits);
}

#else
#include <math.h>
#include <string.h>

#define TABLE static const
#define IN_TABLE const
#define NO_UNROLL
#define float_abs fabsf

INLINE struct halves halves_of(uint64_t n)
{
    return (struct halves){(uint32_t)n, (uint32_t)(n >> 32)};
}

INLINE struct halves high_halves(struct halves a, struct halves b)
{
    return halves_of(high_u64((uint64_t)a.high << 32 | a.low, (uint64_t)b.high << 32 | b.low));
}

INLINE uint16_t top_half(uint32_t n)
{
    return (uint16_t)(n >> 16);
}

INLINE uint32_t top_bytes(uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    return a >> 24 | b >> 24 << 8 | c >> 24 << 16 | d >> 24 << 24;
}

INLINE uint32_t high_u32(uint32_t a, uint32_t b)
{
    return (uint32_t)((uint64_t)a * b >> 32);
}

INLINE uint64_t leading_zeros(uint64_t n)
{
    return n ? (uint64_t)(63 - top_place(n)) : 64;
}

INLINE uint32_t leading_zeros32(uint32_t n)
{
    return (uint32_t)leading_zeros(n) - 32;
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

INLINE float floor_float(int64_t n)
{
    uint64_t excess = UINT64_MAX >> 24 >> (63 - top_place((uint64_t)(n < 0 ? -n : n) | 1));
    return (float)(n & ~(int64_t)excess);
}

/* The float nearest to a + b, ties to even. In any rounding mode the double sum is a neighbour of
 * the true one, so it misleads only by landing on a tie. Then the exact remainder decides. */
INLINE float nearest_sum(double a, double b)
{
    const uint64_t half = 1 << 28;
    double sum = a + b;
    uint64_t bits;
    memcpy(&bits, &sum, sizeof bits);
    if (bits % (2 * half) == half) {
        bool is_a_larger = fabs(a) > fabs(b);
        double smaller = is_a_larger ? b : a, added = sum - (is_a_larger ? a : b);
        bits -= smaller == added ? !(bits & 2 * half) : (smaller > added) != (sum > 0);
    }
    bits = (bits + half) & -(2 * half);
    memcpy(&sum, &bits, sizeof sum);
    /* Rounding towards minus infinity makes x - x a -0. */
    return sum == 0 ? 0 : (float)sum;
}

INLINE float nearest_float(int32_t n)
{
    return nearest_sum(n, 0);
}

INLINE float fused(float a, float b, float c)
{
    return nearest_sum((double)a * b, c);
}
#endif

#endif
