/* Division as a multiplication, by a constant that the host prepares. GPUs have no fast divide. */
#ifndef ZEFILL_KERNELS_DIVIDE_H
#define ZEFILL_KERNELS_DIVIDE_H

#include "common.h"

/* With s = ceil(log2(d)) and magic = ceil(2^(31 + s) / d), the magic fits in 32 bits, and
 * n * magic >> (31 + s) is n / d for every n below 2^31. */
struct divisor {
    uint32_t value; /* 1 to 2^31 */
    uint32_t magic;
};

#ifdef __OPENCL_VERSION__
INLINE uint divide(uint n, struct divisor d)
{
    return mul_hi(2 * n, d.magic) >> (32 - clz(d.value - 1));
}
#else
INLINE int ceil_log2(uint64_t n)
{
    return n > 1 ? 1 + top_place(n - 1) : 0;
}

INLINE struct divisor make_divisor(uint32_t d)
{
    /* Most are powers of two, and the host need not divide for those. */
    if (d < 2 || !(d & (d - 1)))
        return (struct divisor){d, 1U << 31};
    return (struct divisor){d, (uint32_t)((1ULL << (31 + ceil_log2(d))) / d + 1)};
}
#endif

#endif
