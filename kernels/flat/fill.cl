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
    uint phase = modulo(parts.head + modulo(item, args.size) * CHUNK, args.size);
    uint word[4];
    UNROLL
    for (uint i = 0; i < 4; i++)
        word[i] = (uint)(upsample(words[phase / 4 + i + 1], words[phase / 4 + i]) >> phase % 4 * 8);
    store_body(ptr + parts.head, parts.body, item, item_count(),
               (uint4)(word[0], word[1], word[2], word[3]));

    uint tail_phase = (uint)args.tail_phase;
    if (item < parts.head)
        ptr[item] = pattern[modulo(item, args.size)];
    if (item < parts.tail)
        ptr[parts.head + parts.body + item] = pattern[modulo(tail_phase + item, args.size)];
}

/* A driver makes a pointer resident only if it is an argument of its own. These macros spell out
 * the octal numbers 000 to 077, in rows of eight, so that a team searches one row alone. */
#define EACH_ROW(F) F(00) F(01) F(02) F(03) F(04) F(05) F(06) F(07)
#define EACH_IN(row, F)                                                                            \
    F(row##0) F(row##1) F(row##2) F(row##3) F(row##4) F(row##5) F(row##6) F(row##7)
#define POINTER(i) __global uchar *ptr##i,
#define POINTERS(row) EACH_IN(row, POINTER)
#define PICK(i)                                                                                    \
    if (team >= args.first_team[i]) {                                                              \
        ptr = ptr##i;                                                                              \
        bytes = args.bytes[i];                                                                     \
        first = args.first_team[i];                                                                \
        end = args.first_team[i + 1];                                                              \
    }
#define PICK_IN(row)                                                                               \
    if (team < args.first_team[row##7 + 1]) {                                                      \
        EACH_IN(row, PICK)                                                                         \
    } else

__kernel void zero_batch(EACH_ROW(POINTERS) struct zero_batch_args args)
{
    __global uchar *ptr = ptr000;
    ulong bytes = 0;
    uint team = team_index(), first = 0, end = 0;
    EACH_ROW(PICK_IN) return;
    fill_flat(ptr, bytes, item_index() - first * TEAM, (end - first) * TEAM, (uint4)0);
}
