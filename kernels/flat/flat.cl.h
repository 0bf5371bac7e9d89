/* The walker over a flat buffer. Define BLOCK_WRITES for sub-groups of 16. */
#ifndef ZEFILL_KERNELS_FLAT_CL_H
#define ZEFILL_KERNELS_FLAT_CL_H

#include "fill.h"

INLINE uint4 chunk_of(const struct fill_chunks_args *args)
{
    return (uint4)(args->value[0], args->value[1], args->value[2], args->value[3]);
}

INLINE uint word_at(uint4 value, uint index)
{
    uint2 pair = select(value.lo, value.hi, (uint2)(index << 30));
    return select(pair.x, pair.y, index & 1);
}

/* `item` of `items` stores its chunks of the body. `items` is a multiple of TEAM. */
INLINE void store_body(__global uchar *body, ulong bytes, uint item, uint items, uint4 value)
{
#ifdef BLOCK_WRITES
    /* Component k of lane n lands in word 16k + n of the block. A sub-group holds consecutive
     * items, as groups have one dimension. */
    value = (uint4)word_at(value, item);
    item = sub_group_broadcast(item, 0);
#else
    value = in_lanes(value, item);
#endif
    ulong first = (ulong)item * CHUNK_BYTES, step = (ulong)items * CHUNK_BYTES;
    /* A buffer may end just below 2^64, where a pointer that steps past the end wraps to 0. Its
     * distance from the end does not. */
    __global uchar *end = body + bytes;
    NO_UNROLL
    for (long from_end = first - bytes; from_end < 0; from_end += step) {
#ifdef BLOCK_WRITES
        intel_sub_group_block_write4((__global uint *)(end + from_end), value);
#else
        *(__global uint4 *)(end + from_end) = value;
#endif
    }
}

INLINE void store_byte(__global uchar *p, uint4 value)
{
    uint at = (uint)(size_t)p;
    *p = (uchar)(word_at(value, at / 4) >> at % 4 * 8);
}

/* Fills a buffer in which every aligned chunk has the same value. */
INLINE void fill_flat(__global uchar *ptr, ulong bytes, uint item, uint items, uint4 value)
{
    struct sections sections = sections_of((size_t)ptr, bytes);
    store_body(ptr + sections.head_bytes, sections.body_bytes, item, items, value);
    if (item >= BLOCK_BYTES)
        return;
    if (item < sections.head_bytes)
        store_byte(ptr + item, value);
    if (item < sections.tail_bytes)
        store_byte(ptr + sections.head_bytes + sections.body_bytes + item, value);
}

#endif
