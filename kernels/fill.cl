/* Zeroes and patterns in flat buffers. */
#include "flat.cl.h"

__kernel void fill_chunks(__global uchar *ptr, struct fill_chunks_args args)
{
    fill_flat(ptr, args.bytes, item_index(), item_count(), (ulong2)(args.value[0], args.value[1]));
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

/* A driver makes a pointer resident only if it is an argument of its own. These macros repeat F
 * for the octal numbers 000 to 077. */
#define EIGHT(F, n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4) F(n##5) F(n##6) F(n##7)
#define HALF(F, a, b, c, d) EIGHT(F, a) EIGHT(F, b) EIGHT(F, c) EIGHT(F, d)
#define EACH_BUFFER(F) HALF(F, 00, 01, 02, 03) HALF(F, 04, 05, 06, 07)
#define POINTER(i) __global uchar *ptr##i,
#define PICK(i)                                                                                    \
    if (team >= args.first_team[i]) {                                                              \
        ptr = ptr##i;                                                                              \
        bytes = args.bytes[i];                                                                     \
        first = args.first_team[i];                                                                \
        end = args.first_team[i + 1];                                                              \
    }

__kernel void zero_batch(EACH_BUFFER(POINTER) struct zero_batch_args args)
{
    __global uchar *ptr = ptr000;
    ulong bytes = 0;
    uint team = team_index(), first = 0, end = 0;
    EACH_BUFFER(PICK)
    fill_flat(ptr, bytes, item_index() - first * TEAM, (end - first) * TEAM, (ulong2)0);
}
