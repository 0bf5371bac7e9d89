/* Random values in a tensor's data, and zeros in its padding. tiles.h explains the terms. */
#ifndef ZEFILL_KERNELS_TILES_CL_H
#define ZEFILL_KERNELS_TILES_CL_H

#include "forms.h"
#include "random.cl.h"
#include "tile_setup.cl.h"

/* More would hardly spread the cost of the barriers further. */
#define MAX_ROUND_TILES 8

/* Draws one unit of cells for each of `tiles` tiles, if any item needs it. */
INLINE void draw_unit(struct board board, const struct source *source, uint unit, ulong first_block,
                      ulong block_step, uint tiles, table_t table)
{
    uint ahead = board.blocks[unit], bytes = unit_bytes(source);
    if (ahead == NOT_DRAWN)
        return;
    struct halves block = plus(halves_of(first_block), ahead, 0), step = halves_of(block_step);
    __local uchar *p = board.values + skewed(unit * bytes, board.skew_bytes);
    NO_UNROLL
    do {
        /* Indices wrap at 2^64, and so do the blocks that they lie in. */
        uint high = block.high & 0xffffffffU >> source->log_unit;
        struct words v = convert(source, unit_draws(source, block.low, high), table);
        /* The tests of `bits` leave out the sizes that a width never has. */
        if (bytes == 16 && (source->bits > 4 || source->form == FORM_bits))
            vstore4((uint4)(v.x, v.y, v.z, v.w), 0, (__local uint *)p);
        else if (source->bits >= 16 || bytes == 8)
            vstore2((uint2)(v.x, v.y), 0, (__local uint *)p);
        else if (source->bits == 8 || bytes == 4)
            *(__local uint *)p = v.x;
        else
            *(__local ushort *)p = (ushort)v.x;
        block = plus(block, step.low, step.high);
        p += board.tile_bytes;
    } while (--tiles);
}

INLINE uint word_at(__local const uchar *values, uint byte)
{
    return *(__local const uint *)(values + byte);
}

INLINE uint four_bytes(__local const uchar *values, const ushort *cells, uint step)
{
    return as_uint((uchar4)(values[cells[0]], values[cells[step]], values[cells[2 * step]],
                            values[cells[3 * step]]));
}

/* Widens each of 8 bits to a nibble. */
INLINE uint nibble_masks(uint flags)
{
    flags = (flags | flags << 12) & 0x000f000fU;
    flags = (flags | flags << 6) & 0x03030303U;
    return ((flags | flags << 3) & 0x11111111U) * 15;
}

/* Word `word` of an item's vector. */
INLINE uint gather_word(__local const uchar *values, const struct share *share, uint bits,
                        uint word)
{
    const ushort *cells = share->cells + word * 32 / bits;
    if (bits >= 32)
        return word_at(values, cells[0] + word * 32 % bits / 8);
    if (bits == 16)
        return as_uint((ushort2)(*(__local const ushort *)(values + cells[0]),
                                 *(__local const ushort *)(values + cells[1])));
    if (bits == 8)
        return four_bytes(values, cells, 1);
    uint even = four_bytes(values, cells, 2), odd = four_bytes(values, cells + 1, 2);
    uint lows = (even & 0x0f0f0f0fU) | (odd << 4 & 0xf0f0f0f0U);
    uint highs = (even >> 4 & 0x0f0f0f0fU) | (odd & 0xf0f0f0f0U);
    uint is_high = nibble_masks(share->high_halves >> 8 * word & 0xff);
    return (lows & ~is_high) | (highs & is_high);
}

INLINE struct words gather(__local const uchar *values, const struct share *share, uint bits)
{
    return (struct words){gather_word(values, share, bits, 0), gather_word(values, share, bits, 1),
                          bits > 4 ? gather_word(values, share, bits, 2) : 0,
                          bits > 4 ? gather_word(values, share, bits, 3) : 0};
}

/* The same for cells that follow each other. */
INLINE struct words read_in_order(__local const uchar *values, const struct share *share, uint bits)
{
    __local const uint *words = (__local const uint *)(values + (share->cells[0] & ~3U));
    uint shift = bits < 32 ? share->cells[0] % 4 * 8 + share->high_halves % 2 * 4 : 0;
    uint4 v = bits > 4 ? vload4(0, words) : (uint4)(vload2(0, words), 0, 0);
    if (!shift)
        return (struct words){v.x, v.y, v.z, v.w};
    uint last = words[bits > 4 ? 4 : 2];
    return (struct words){straddle(v.x, v.y, shift), straddle(v.y, bits > 4 ? v.z : last, shift),
                          straddle(v.z, v.w, shift), straddle(v.w, last, shift)};
}

/* Stores the low `bits` of `v`: a power of two from 8 to 128, to which `p` is aligned. */
INLINE void store_bits(__global uchar *p, struct words v, uint bits)
{
    if (bits == 128)
        *(__global uint4 *)p = (uint4)(v.x, v.y, v.z, v.w);
    else if (bits == 64)
        *(__global uint2 *)p = (uint2)(v.x, v.y);
    else if (bits == 32)
        *(__global uint *)p = v.x;
    else if (bits == 16)
        *(__global ushort *)p = (ushort)v.x;
    else
        *p = (uchar)v.x;
}

/* Stores 16 bytes that are aligned only to a word. */
INLINE void store_words(__global uchar *p, struct words v)
{
    vstore4((uint4)(v.x, v.y, v.z, v.w), 0, (__global uint *)p);
}

/* Stores the elements that `stored` has a bit for, one by one, or two by two if they share a byte.
 */
INLINE void store_some(__global uchar *p, struct words v, uint stored, uint bits)
{
    const uint words[] = {v.x, v.y, v.z, v.w, 0};
    uint lone = bits == 4 ? stored & ~paired_of(stored) : 0;
    UNROLL
    for (uint j = 0; j < MAX_VECTOR_LENGTH; j++) {
        uint bit = j * bits;
        if (j >= vector_length(bits) || bit % 8 || !((stored ^ lone) >> j & 1))
            continue;
        struct words value = {words[bit / 32] >> bit % 32, words[bit / 32 + 1], v.z, v.w};
        store_bits(p + bit / 8, value, bits < 8 ? 8 : bits);
    }
    NO_UNROLL
    while (lone) {
        uint j = 31 - clz(lone);
        store_nibble(p, j, (j < 8 ? v.x : v.y) >> j % 8 * 4);
        lone ^= 1U << j;
    }
}

/* Each way to store has a loop of its own, which keeps branches out of the common ones. */
INLINE void store_tiles(__global uchar *p, long step_bytes, struct board board,
                        const struct share *share, uint bits, uint tiles, bool is_aligned)
{
    uint length = vector_length(bits), end = tiles * board.tile_bytes;
    bool is_whole = share->stored == (1U << length) - 1;
    if (share->is_in_order) {
        NO_UNROLL
        for (uint at = 0; at < end; at += board.tile_bytes, p += step_bytes) {
            struct words v = read_in_order(board.values + at, share, bits);
            if (is_aligned)
                store_bits(p, v, length * bits);
            else
                store_words(p, v);
        }
    } else if (is_whole && is_aligned) {
        NO_UNROLL
        for (uint at = 0; at < end; at += board.tile_bytes, p += step_bytes)
            store_bits(p, gather(board.values + at, share, bits), length * bits);
    } else if (is_whole) {
        NO_UNROLL
        for (uint at = 0; at < end; at += board.tile_bytes, p += step_bytes)
            store_words(p, gather(board.values + at, share, bits));
    } else {
        /* `at >> 31` is 0. Without it, compilers keep a register for each bit of `stored`. */
        NO_UNROLL
        for (uint at = 0; at < end; at += board.tile_bytes, p += step_bytes)
            store_some(p, gather(board.values + at, share, bits), share->stored >> (at >> 31),
                       bits);
    }
}

INLINE long bytes_of(long elements, uint bits)
{
    return bits == 4 ? elements >> 1 : elements * (bits / 8);
}

/* Sets the zeros of each tile that the board has room for, and returns how many those are. */
INLINE uint set_zeros(struct board board)
{
    uint room = BOARD_BYTES - board.units * 4, tiles = 0;
    NO_UNROLL
    for (; tiles < MAX_ROUND_TILES && (tiles + 1) * board.tile_bytes <= room; tiles++)
        if (get_local_id(0) == 0)
            vstore2((uint2)0, 0, (__local uint *)(board.values + tiles * board.tile_bytes));
    return tiles;
}

/* A group that is only a part of a team draws the blocks that its own items need. */
INLINE void fill_tiles(__global uchar *ptr, uint team, __global const ulong *counter,
                       const struct tile_args *args, const struct source *source,
                       __local uint *memory, table_t table)
{
    struct corner corner = find_corner(args, first_index(source, counter), team);
    struct board board = lay_out_board(memory, args, source, corner.index);

    uint group_size = (uint)get_local_size(0), first_unit = (uint)get_local_id(0);
    NO_UNROLL
    for (uint unit = first_unit; unit < board.units; unit += group_size)
        board.blocks[unit] = NOT_DRAWN;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint bits = source->bits, ptr_el = (uint)(size_t)ptr * 8 / bits;
    struct share share = find_share(board, args, source, corner, ptr_el);
    barrier(CLK_LOCAL_MEM_FENCE);
    uint round_tiles = set_zeros(board);

    bool is_aligned = bits == 4 || args->alignment_el == vector_length(bits);
    __global uchar *p = ptr + bytes_of(share.place_el, bits);
    long step_bytes = bytes_of(args->walk.teams * args->walked.axis.stride, bits);
    ulong block = corner.index >> source->log_unit;
    ulong block_step = args->walk.teams * args->walked.index_stride >> source->log_unit;
    NO_UNROLL
    for (uint left = corner.steps; left; block += round_tiles * block_step) {
        uint tiles = min(left, round_tiles);
        left -= tiles;
        NO_UNROLL
        for (uint unit = first_unit; unit < board.units; unit += group_size)
            draw_unit(board, source, unit, block, block_step, tiles, table);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (share.stored)
            store_tiles(p, step_bytes, board, &share, bits, tiles, is_aligned);
        p += round_tiles * step_bytes;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

#define DEFINE_TILE_KERNEL(name, width, unused)                                                    \
    __kernel void tiles##width##_##name(POINTERS_32(PARAMETER, p), __global const ulong *counter,  \
                                        struct tiles_args args)                                    \
    {                                                                                              \
        __local uint memory[BOARD_BYTES / 4];                                                      \
        __local float4 table[TABLE_ROWS];                                                          \
        FIND_SLOT(slot, 32, args.first_teams, args.streams, MAX_SLOT_WORDS);                       \
        struct source source = in_slot(as_##name(args.tiles.source), &slot);                       \
        source.form = FORM_##name;                                                                 \
        source.bits = width;                                                                       \
        source.log_parts = log_parts_of(&source);                                                  \
        fill_tiles(slot.ptr, team_index() - slot.first_team, counter, &args.tiles, &source,        \
                   memory, load_table(table, &source));                                            \
    }

#endif
