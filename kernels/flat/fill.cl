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
    struct parts parts = split((size_t)ptr, args.bytes);
    uint phase =
        modulo(parts.head_bytes + modulo(item, args.period_bytes) * CHUNK_BYTES, args.period_bytes);
    uint word[4];
    UNROLL
    for (uint i = 0; i < 4; i++)
        word[i] = (uint)(upsample(words[phase / 4 + i + 1], words[phase / 4 + i]) >> phase % 4 * 8);
    store_body(ptr + parts.head_bytes, parts.body_bytes, item, item_count(),
               (uint4)(word[0], word[1], word[2], word[3]));

    uint tail_phase = (uint)args.tail_phase;
    if (item < parts.head_bytes)
        ptr[item] = pattern[modulo(item, args.period_bytes)];
    if (item < parts.tail_bytes)
        ptr[parts.head_bytes + parts.body_bytes + item] =
            pattern[modulo(tail_phase + item, args.period_bytes)];
}

#define BATCH_ROW 8

__kernel void
zero_batch(buffer_t p0, buffer_t p1, buffer_t p2, buffer_t p3, buffer_t p4, buffer_t p5,
           buffer_t p6, buffer_t p7, buffer_t p8, buffer_t p9, buffer_t p10, buffer_t p11,
           buffer_t p12, buffer_t p13, buffer_t p14, buffer_t p15, buffer_t p16, buffer_t p17,
           buffer_t p18, buffer_t p19, buffer_t p20, buffer_t p21, buffer_t p22, buffer_t p23,
           buffer_t p24, buffer_t p25, buffer_t p26, buffer_t p27, buffer_t p28, buffer_t p29,
           buffer_t p30, buffer_t p31, buffer_t p32, buffer_t p33, buffer_t p34, buffer_t p35,
           buffer_t p36, buffer_t p37, buffer_t p38, buffer_t p39, buffer_t p40, buffer_t p41,
           buffer_t p42, buffer_t p43, buffer_t p44, buffer_t p45, buffer_t p46, buffer_t p47,
           buffer_t p48, buffer_t p49, buffer_t p50, buffer_t p51, buffer_t p52, buffer_t p53,
           buffer_t p54, buffer_t p55, buffer_t p56, buffer_t p57, buffer_t p58, buffer_t p59,
           buffer_t p60, buffer_t p61, buffer_t p62, buffer_t p63, struct zero_batch_args args)
{
    const buffer_t pointers[BATCH_BUFFERS] = {
        p0,  p1,  p2,  p3,  p4,  p5,  p6,  p7,  p8,  p9,  p10, p11, p12, p13, p14, p15,
        p16, p17, p18, p19, p20, p21, p22, p23, p24, p25, p26, p27, p28, p29, p30, p31,
        p32, p33, p34, p35, p36, p37, p38, p39, p40, p41, p42, p43, p44, p45, p46, p47,
        p48, p49, p50, p51, p52, p53, p54, p55, p56, p57, p58, p59, p60, p61, p62, p63};
    buffer_t ptr = p0;
    ulong bytes = 0;
    uint team = team_index(), first = 0, end = 0;
    /* The loops are unrolled, so that no array is indexed at run time. A team searches one row. */
    UNROLL
    for (uint row = 0; row < BATCH_BUFFERS; row += BATCH_ROW) {
        if (team < args.first_team[row] || team >= args.first_team[row + BATCH_ROW])
            continue;
        UNROLL
        for (uint column = 0; column < BATCH_ROW; column++) {
            uint i = row + column;
            if (team >= args.first_team[i]) {
                ptr = pointers[i];
                bytes = args.bytes[i];
                first = args.first_team[i];
                end = args.first_team[i + 1];
            }
        }
    }
    fill_flat(ptr, bytes, item_index() - first * TEAM, (end - first) * TEAM, (uint4)0);
}
