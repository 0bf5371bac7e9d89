/* The host's half of portable.h, which includes it. */
#ifndef ZEFILL_KERNELS_HOST_H
#define ZEFILL_KERNELS_HOST_H

#include <math.h>
#include <string.h>

#define TABLE static const
#define IN_TABLE const
#define NO_UNROLL
#define float_abs fabsf

/* The host makes so many units at a time. */
enum { HOST_UNITS = 256 };

/* Packs the codes of `count` units from element `index` on, which starts one. `codes` has 16 bytes
 * for each. False, with nothing done, unless the processor can run the kernel of avx.h. */
struct source;
bool zf_make_units_in_vectors(uint8_t *codes, size_t count, const struct source *s, uint64_t index);

INLINE struct halves halves_of(uint64_t n)
{
    return (struct halves){(uint32_t)n, (uint32_t)(n >> 32)};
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

#if defined(__GNUC__) && defined(AVX_KERNEL)
/* There the processor has an fma, and rounds to nearest. */
#define fused __builtin_fmaf
#define nearest_float (float)

INLINE float floor_float(int32_t n)
{
    float x = (float)n;
    /* Its float is below 2^31, as a count of quanta is at most 2^30. */
    return float_from(float_bits(x) - ((int32_t)x > n) * (uint32_t)(n >> 31 | 1));
}
#else
/* These round on the bits, so that the caller's rounding mode has no say, and no libm is needed. */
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
