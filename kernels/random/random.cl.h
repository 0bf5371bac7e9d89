/* What the random kernels share: the counter, and stores of a unit. */
#ifndef ZEFILL_KERNELS_RANDOM_CL_H
#define ZEFILL_KERNELS_RANDOM_CL_H

#include "convert.h"

INLINE ulong first_index(const struct source *source, __global const ulong *counter)
{
    return source->offset + (counter ? *counter : 0);
}

/* How many of `count` elements from `from` on are before `end`. */
INLINE uint before(ulong end, ulong from, uint count)
{
    return from < end ? (uint)min(end - from, (ulong)count) : 0;
}

/* Stores the low `nibbles` of `v`: a power of two from 2 to 32, to which `p` is aligned. */
INLINE void store_aligned(__global uchar *p, struct words v, uint nibbles)
{
    if (nibbles == 32)
        *(__global uint4 *)p = (uint4)(v.x, v.y, v.z, v.w);
    else if (nibbles == 16)
        *(__global uint2 *)p = (uint2)(v.x, v.y);
    else if (nibbles == 8)
        *(__global uint *)p = v.x;
    else if (nibbles == 4)
        *(__global ushort *)p = (ushort)v.x;
    else
        *p = (uchar)v.x;
}

INLINE void store_nibble(__global uchar *base, ulong at, uint value)
{
    __global uchar *p = base + at / 2;
    *p = (uchar)(at & 1 ? (*p & 0x0f) | value << 4 : (*p & 0xf0) | (value & 0x0f));
}

/* Stores the low `length` nibbles of `v` from nibble `at` on, in the fewest aligned stores. */
INLINE void store_nibbles(__global uchar *base, ulong at, struct words v, uint length)
{
    NO_UNROLL
    while (length) {
        uint fits = (uint)at | 0x80000000U >> clz(length), size = fits & -fits;
        if (size == 1)
            store_nibble(base, at, v.x);
        else
            store_aligned(base + at / 2, v, size);
        if (size == length)
            return;
        v = funnel(v, v, size * 4);
        at += size;
        length -= size;
    }
}

#endif
