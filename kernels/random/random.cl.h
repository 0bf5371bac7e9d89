/* What the random kernels share: the counter, and stores at the ends of a run. */
#ifndef ZEFILL_KERNELS_RANDOM_CL_H
#define ZEFILL_KERNELS_RANDOM_CL_H

#include "../common/slots.h"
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

INLINE void store_nibble(__global uchar *base, ulong at, uint value)
{
    __global uchar *p = base + at / 2;
    *p = (uchar)(at & 1 ? (*p & 0x0f) | value << 4 : (*p & 0xf0) | (value & 0x0f));
}

#define TABLE_ROWS (sizeof normal_table32 / sizeof *normal_table32)

/* All the items of a group call this. It returns `copy`, which has room for the table. */
INLINE table_t load_table(__local float4 *copy, const struct source *source)
{
    if (has_table(source)) {
        NO_UNROLL
        for (uint row = (uint)get_local_id(0); row < TABLE_ROWS; row += (uint)get_local_size(0))
            copy[row] = ((__constant float4 *)normal_table32)[row];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return (table_t)copy;
}

INLINE struct source in_slot(struct source source, const struct slot *slot)
{
    source.seed += slot_number(slot, 0);
    source.subsequence += slot_number(slot, 1);
    source.offset += slot_number(slot, 2);
    return source;
}

#endif
