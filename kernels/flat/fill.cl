/* Zeroes and patterns in flat buffers. */
#include "flat.cl.h"

__kernel void fill_chunks(__global uchar *ptr, struct fill_chunks_args args)
{
    fill_flat(ptr, args.bytes, item_index(), item_count(), chunk_of(&args));
}

INLINE uint modulo(uint n, struct divisor d)
{
    return n - divide(n, d) * d.value;
}

__kernel void fill_pattern(__global uchar *ptr, struct fill_pattern_args args)
{
    /* Only local memory can be indexed at run time without a private copy for each item. */
    __local uint words[PATTERN_WORDS];
    if (get_local_id(0) == 0) {
        UNROLL
        for (uint i = 0; i < PATTERN_WORDS; i++)
            words[i] = args.words[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    __local const uchar *pattern = (__local const uchar *)words;

    uint item = item_index();
    struct sections sections = sections_of((size_t)ptr, args.bytes);
    uint phase = modulo(sections.head_bytes + modulo(item, args.period_bytes) * CHUNK_BYTES,
                        args.period_bytes);
    uint word[4];
    UNROLL
    for (uint i = 0; i < 4; i++)
        word[i] = (uint)(upsample(words[phase / 4 + i + 1], words[phase / 4 + i]) >> phase % 4 * 8);
    store_body(ptr + sections.head_bytes, sections.body_bytes, item, item_count(),
               (uint4)(word[0], word[1], word[2], word[3]));

    uint tail_phase = (uint)args.tail_phase;
    if (item < sections.head_bytes)
        ptr[item] = pattern[modulo(item, args.period_bytes)];
    if (item < sections.tail_bytes)
        ptr[sections.head_bytes + sections.body_bytes + item] =
            pattern[modulo(tail_phase + item, args.period_bytes)];
}

__kernel void zero_batch(POINTERS_64(PARAMETER, p), struct zero_batch_args args)
{
    FIND_SLOT(slot, 64, args.first_teams, args.bytes, 2);
    fill_flat(slot.ptr, slot_number(&slot, 0), item_index() - slot.first_team * TEAM,
              (slot.end_team - slot.first_team) * TEAM, (uint4)0);
}
