/* The walker over a flat buffer. Define BLOCK_WRITES for sub-groups of 16. */
#ifndef ZEFILL_KERNELS_FLAT_CL_H
#define ZEFILL_KERNELS_FLAT_CL_H

#include "fill.h"

/* `item` of `items` stores its chunks of the body. `items` is a multiple of TEAM. */
INLINE void store_body(__global uchar *body, ulong bytes, uint item, uint items, uint4 value)
{
    __global uchar *end = body + bytes;
    ulong step = (ulong)items * CHUNK;
#ifdef BLOCK_WRITES
    /* Component k of lane n lands in word 16k + n of the line. The sub-group's number is used, as
     * nothing says which local ids a sub-group holds. */
    uint lane = get_sub_group_local_id();
    uint word = lane & 2 ? (lane & 1 ? value.w : value.z) : (lane & 1 ? value.y : value.x);
    uint line = (uint)get_group_id(0) * get_num_sub_groups() + get_sub_group_id();
    NO_UNROLL
    for (__global uchar *p = body + (ulong)line * LINE; p < end; p += step)
        intel_sub_group_block_write4((__global uint *)p, (uint4)word);
#else
    NO_UNROLL
    for (__global uchar *p = body + (ulong)item * CHUNK; p < end; p += step)
        *(__global uint4 *)p = value;
#endif
}

INLINE void store_byte(__global uchar *p, ulong2 value)
{
    uint at = (uint)(size_t)p;
    *p = (uchar)((at & 8 ? value.y : value.x) >> at % 8 * 8);
}

/* Fills a buffer in which every aligned chunk has the same value. */
INLINE void fill_flat(__global uchar *ptr, ulong bytes, uint item, uint items, ulong2 value)
{
    struct parts parts = split((size_t)ptr, bytes);
    store_body(ptr + parts.head, parts.body, item, items, as_uint4(value));
    if (item >= LINE)
        return;
    if (item < parts.head)
        store_byte(ptr + item, value);
    if (item < parts.tail)
        store_byte(ptr + parts.head + parts.body + item, value);
}

#endif
