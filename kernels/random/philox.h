/* The random stream: Philox4x32-10, as one little-endian string of bits. */
#ifndef ZEFILL_KERNELS_PHILOX_H
#define ZEFILL_KERNELS_PHILOX_H

#include "portable.h"

/* 128 bits, the lowest in `x`. */
struct words {
    uint32_t x, y, z, w;
};

INLINE uint32_t high_half(uint64_t n)
{
    return halves_of(n).high;
}

INLINE struct words words_of(uint64_t low, uint64_t high)
{
    struct halves a = halves_of(low), b = halves_of(high);
    return (struct words){a.low, a.high, b.low, b.high};
}

INLINE struct words philox(uint64_t seed, uint64_t subsequence, uint32_t low, uint32_t high)
{
    struct words s = {low, high, (uint32_t)subsequence, (uint32_t)(subsequence >> 32)};
    uint32_t key0 = (uint32_t)seed, key1 = (uint32_t)(seed >> 32);
    UNROLL
    for (uint32_t i = 0; i < 10; i++) {
        /* One wide product: on Intel GPUs, mul_hi and a low product cost twice as much. */
        struct halves a = halves_of((uint64_t)s.x * 0xD2511F53U);
        struct halves b = halves_of((uint64_t)s.z * 0xCD9E8D57U);
        s = (struct words){b.high ^ s.y ^ key0, b.low, a.high ^ s.w ^ key1, a.low};
        key0 += 0x9E3779B9U;
        key1 += 0xBB67AE85U;
    }
    return s;
}

/* The 32 bits that start `shift` bits into `low`. Intel GPUs without 64-bit integers would branch
 * for a shift of both words as one. */
INLINE uint32_t straddle(uint32_t low, uint32_t high, uint32_t shift)
{
    return low >> shift | high * 2 << (31 - shift);
}

#endif
