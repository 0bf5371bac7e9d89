/* The arithmetic of the random conversions, with the same results in C and in OpenCL C.
 *
 * OpenCL defines the rounding of each function here. host.h has the host's. */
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

INLINE uint float_bits(float x)
{
    return as_uint(x);
}

INLINE float float_from(uint bits)
{
    return as_float(bits);
}

#else
#include <kernels/random/host.h> /* in brackets, as it is no source of a module */
#endif

INLINE uint64_t join(uint32_t low, uint32_t high)
{
    return (uint64_t)high << 32 | low;
}

/* The high half of a product. From Ponte Vecchio on, mul_hi() would take twice the cycles. */
INLINE struct halves high_halves(struct halves a, struct halves b)
{
#ifdef HIGH_PRODUCT
    return halves_of(HIGH_PRODUCT(join(a.low, a.high), join(b.low, b.high)));
#else
    struct halves first = plus(halves_of((uint64_t)a.high * b.low), high_u32(a.low, b.low), 0);
    struct halves second = plus(halves_of((uint64_t)a.low * b.high), first.low, 0);
    return plus(plus(halves_of((uint64_t)a.high * b.high), first.high, 0), second.high, 0);
#endif
}

INLINE uint64_t high_u64(uint64_t a, uint64_t b)
{
    struct halves high = high_halves(halves_of(a), halves_of(b));
    return join(high.low, high.high);
}

#endif
