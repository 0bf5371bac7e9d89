/* Random values in a tensor's data, and zeros in its padding. tiles.h explains the terms. */
#include "forms.h"
#include "random.cl.h"
#include "tiles.h"

#define MAX_VECTOR_LENGTH 16
#define NOT_DRAWN 0xffffffffU

/* What a team keeps in local memory. */
struct board {
    uint4 values[TILE_BYTES / 16 + 1]; /* the last is zero, and serves as the slot of all padding */
    uint blocks[TILE_BLOCKS]; /* for each unit of slots, its block, counted from the tile's first */
};

/* A team's first tile. */
struct corner {
    long place_el;
    ulong index;
    uint4 fields; /* struct bounds, in the form of a spot's coordinates */
    uint position;
    uint steps;
};

/* What an item stores of each tile. */
struct share {
    long place_el;
    uint slots[MAX_VECTOR_LENGTH]; /* in bytes from the start of `values` */
    ulong high_halves;             /* a nibble of ones for each 4-bit value in a byte's high half */
    uint stored;                   /* a bit for each element */
    bool is_in_order;              /* the slots follow each other */
};

INLINE uint4 as_vector(struct bounds bounds)
{
    return (uint4)(bounds.padded_from, bounds.padded_to, bounds.data_from, bounds.data_to);
}

INLINE void move_corner(struct corner *corner, const struct grid_axis *axis, uint digit)
{
    corner->place_el += digit * axis->axis.stride;
    corner->index += digit * axis->index_stride;
    corner->position += digit * axis->weight;
    int4 ahead = as_int4(as_vector(axis->bounds) - corner->position);
    corner->fields += as_uint4(min(max(ahead, 0), (int)axis->size)) << axis->shift;
    corner->position = axis->size ? 0 : corner->position;
}

INLINE struct corner find_corner(const struct tile_args *args, ulong index)
{
    struct corner corner = {.place_el = args->start_el,
                            .index = index,
                            .fields = as_vector(args->fields),
                            .position = 0,
                            .steps = 1};
    uint number = team_index();
    UNROLL
    for (uint i = 0; i < GRID_AXES; i++) {
        if (i >= args->grid_axis_count)
            break;
        const struct grid_axis *axis = &args->grid_axes[i];
        move_corner(&corner, axis, take_digit(&number, axis->axis.extent));
    }
    const struct tile_walk *walk = &args->walk;
    if (number - walk->first < walk->teams)
        corner.steps = walk->steps + (number - walk->first < walk->longer_teams);
    else if (number >= walk->first)
        number += walk->inner - walk->teams;
    move_corner(&corner, &args->walked, number);
    return corner;
}

/* Finds the element that has `number` in the tile's memory order, and adds its distance from the
 * tile's lowest address to `*place_el`. */
INLINE struct spot find_spot(const struct tile_args *args, uint number, long *place_el)
{
    struct spot spot = {args->start.index, args->start.row_column, args->start.coordinates};
    UNROLL
    for (uint i = 0; i < TILE_AXES; i++) {
        if (i >= args->tile_axis_count)
            break;
        const struct tile_axis *axis = &args->tile_axes[i];
        ushort digit = (ushort)take_digit(&number, axis->axis.extent);
        *place_el += digit * axis->axis.stride;
        spot.index += digit * axis->step.index;
        spot.row_column += digit * axis->step.row_column;
        spot.coordinates += digit * axis->step.coordinates;
    }
    return spot;
}

/* Compares all dimensions at once: a field keeps its guard bit unless it is below the bound. */
INLINE bool is_within(uint coordinates, uint from, uint to, uint guards)
{
    coordinates |= guards;
    return ((coordinates - from) & ~(coordinates - to) & guards) == guards;
}

/* Where a byte of the slots lies in `values`. Items that gather side by side often read slots that
 * are a power of two apart. This shuffles each 128 bytes so that those fall in different banks. */
INLINE uint shuffled(uint byte)
{
    return byte ^ ((byte >> 3 ^ byte >> 6) & 0x70);
}

/* Finds the vector of item `rank`, and notes on the board the blocks that it needs. */
INLINE struct share find_share(__local struct board *board, const struct tile_args *args,
                               const struct source *source, struct corner corner, uint ptr_el,
                               uint row_pitch, uint rank)
{
    uint bits = source->bits, length = vector_length(bits), in_unit = (1U << source->log_unit) - 1;
    uint run = rank, vector = take_digit(&run, args->run_vectors);
    struct share share;
    share.place_el = corner.place_el;
    share.high_halves = 0;
    share.stored = 0;
    share.is_in_order = bits <= 16;
    find_spot(args, run * args->run_el, &share.place_el);
    uint past_cut = (ptr_el + (uint)share.place_el + args->overlap_el) & (args->cut_el - 1);
    uint first = args->overlap_el - past_cut + vector * length;
    share.place_el += (int)first;

    uint run_el = run < args->run_count ? args->run_el : 0, last_slot = 0;
    UNROLL
    for (uint j = 0; j < length; j++)
        share.slots[j] = 0;
    NO_UNROLL
    for (uint j = 0; j < length; j++) {
        long unused = 0;
        struct spot spot = find_spot(args, run * run_el + first + j, &unused);
        bool is_stored = first + j < run_el && is_within(spot.coordinates, corner.fields.x,
                                                         corner.fields.y, args->guards);
        bool is_data = is_stored &&
                       is_within(spot.coordinates, corner.fields.z, corner.fields.w, args->guards);
        /* A row's slots start with the whole of its first unit. */
        uint index = ((uint)corner.index & in_unit) + spot.index;
        uint row = spot.row_column >> 16, column = spot.row_column & 0xffff;
        uint slot = row * (ushort)row_pitch + ((index - column) & in_unit) + column;
        if (is_data)
            board->blocks[slot >> source->log_unit] = index >> source->log_unit;
        /* The slots move down, since an index that varies would put them in private memory. */
        UNROLL
        for (uint k = 1; k < length; k++)
            share.slots[k - 1] = share.slots[k];
        share.slots[length - 1] = is_data ? shuffled(slot * bits / 8) : TILE_BYTES;
        share.high_halves = share.high_halves >> 4 | join(0, slot * bits % 8 ? 0xf0000000U : 0);
        share.stored |= (uint)is_stored << j;
        share.is_in_order &= is_data && (j == 0 || slot == last_slot + 1);
        last_slot = slot;
    }
    if (bits == 4) {
        uint paired = (share.stored & share.stored >> 1 & 0x5555) * 3;
        share.stored &= (paired & args->paired_nibbles) | (~paired & args->lone_nibbles);
    }
    return share;
}

/* Draws the unit of slots number `unit`, if any item needs it. */
INLINE void draw_unit(__local struct board *board, const struct source *source, ulong index,
                      uint unit)
{
    uint ahead = board->blocks[unit];
    if (ahead == NOT_DRAWN)
        return;
    /* Indices wrap at 2^64, and so do the blocks that they lie in. */
    ulong block = (index >> source->log_unit) + ahead;
    uint high = high_half(block) & 0xffffffffU >> source->log_unit;
    struct words v =
        convert(source, philox(source->seed, source->subsequence, low_half(block), high));
    uint bytes = source->method <= METHOD_MASK ? 16 : (source->bits << source->log_unit) / 8;
    __local uchar *p = (__local uchar *)board->values + shuffled(unit * bytes);
    if (bytes == 16)
        *(__local uint4 *)p = (uint4)(v.x, v.y, v.z, v.w);
    else if (bytes == 8 || source->bits >= 16)
        *(__local uint2 *)p = (uint2)(v.x, v.y);
    else if (bytes == 4 || source->bits >= 8)
        *(__local uint *)p = v.x;
    else
        *(__local ushort *)p = (ushort)v.x;
}

INLINE struct words as_words(uint4 v)
{
    return (struct words){v.x, v.y, v.z, v.w};
}

INLINE uint four_bytes(__local const uchar *values, const uint *slots, uint step)
{
    return values[slots[0]] | (uint)values[slots[step]] << 8 | (uint)values[slots[2 * step]] << 16 |
           (uint)values[slots[3 * step]] << 24;
}

/* Word `word` of an item's vector. */
INLINE uint gather_word(__local const uchar *values, const struct share *share, uint bits,
                        uint word)
{
    const uint *slots = share->slots + word * 32 / bits;
    if (bits >= 32)
        return ((__local const uint *)(values + slots[0]))[word % (bits / 32)];
    if (bits == 16)
        return *(__local const ushort *)(values + slots[0]) |
               (uint) * (__local const ushort *)(values + slots[1]) << 16;
    if (bits == 8)
        return four_bytes(values, slots, 1);
    uint even = four_bytes(values, slots, 2), odd = four_bytes(values, slots + 1, 2);
    uint lows = (even & 0x0f0f0f0fU) | (odd << 4 & 0xf0f0f0f0U);
    uint highs = (even >> 4 & 0x0f0f0f0fU) | (odd & 0xf0f0f0f0U);
    uint is_high = (uint)(share->high_halves >> 32 * word);
    return (lows & ~is_high) | (highs & is_high);
}

INLINE struct words gather(__local const struct board *board, const struct share *share, uint bits)
{
    __local const uchar *values = (__local const uchar *)board->values;
    if (share->is_in_order) {
        uint first = share->slots[0], last = share->slots[vector_length(bits) - 1];
        return funnel(as_words(board->values[first / 16]), as_words(board->values[last / 16]),
                      first % 16 * 8 + ((uint)share->high_halves & 4));
    }
    return (struct words){gather_word(values, share, bits, 0), gather_word(values, share, bits, 1),
                          bits > 4 ? gather_word(values, share, bits, 2) : 0,
                          bits > 4 ? gather_word(values, share, bits, 3) : 0};
}

/* Stores the elements of a vector that `stored` has a bit for. */
INLINE void store_share(__global uchar *p, struct words v, uint stored, uint bits)
{
    uint length = vector_length(bits), nibbles = bits / 4;
    if (stored == (1U << length) - 1) {
        store_aligned(p, v, length * nibbles);
        return;
    }
    NO_UNROLL
    while (stored) {
        /* The sum carries through the lowest stretch of set bits. */
        uint lowest = stored & -stored, carried = stored + lowest, from = 31 - clz(lowest);
        store_nibbles(p, from * nibbles, funnel(v, v, from * bits),
                      popcount(stored & ~carried) * nibbles);
        stored &= carried;
    }
}

INLINE long bytes_of(long elements, uint bits)
{
    return bits == 4 ? elements >> 1 : elements * (bits / 8);
}

/* A group that is only a part of a team draws the blocks that its own items need. */
INLINE void fill_tiles(__global uchar *ptr, __global const ulong *counter,
                       const struct tile_args *args, const struct source *source,
                       __local struct board *board)
{
    uint bits = source->bits, in_unit = (1U << source->log_unit) - 1;
    struct corner corner = find_corner(args, first_index(source, counter));
    uint latest_phase = ((uint)corner.index | args->row_phases) & in_unit;
    uint row_pitch = (latest_phase + args->row_el + in_unit) & ~in_unit;
    uint units = args->row_count * row_pitch >> source->log_unit;

    /* A tile may leave the last items idle. Teams take turns at which threads those are. */
    uint rank = (item_index() + (team_index() * 0x9e3779b9U >> 29) * 32) % TEAM;
    uint group_size = (uint)get_local_size(0), first_unit = rank & (group_size - 1);
    NO_UNROLL
    for (uint unit = first_unit; unit < units; unit += group_size)
        board->blocks[unit] = NOT_DRAWN;
    if (first_unit == 0)
        board->values[TILE_BYTES / 16] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    uint ptr_el = (uint)(size_t)ptr * 8 / bits;
    struct share share = find_share(board, args, source, corner, ptr_el, row_pitch, rank);
    __global uchar *p = ptr + bytes_of(share.place_el, bits);
    long step_bytes = bytes_of(args->walk.teams * args->walked.axis.stride, bits);
    ulong index = corner.index, index_step = args->walk.teams * args->walked.index_stride;
    NO_UNROLL
    for (uint left = corner.steps; left; left--, p += step_bytes, index += index_step) {
        barrier(CLK_LOCAL_MEM_FENCE);
        NO_UNROLL
        for (uint unit = first_unit; unit < units; unit += group_size)
            draw_unit(board, source, index, unit);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (share.stored)
            store_share(p, gather(board, &share, bits), share.stored, bits);
    }
}

#define DEFINE_KERNEL(form, width, unused)                                                         \
    __kernel void tiles##width##_##form(__global uchar *ptr, __global const ulong *counter,        \
                                        struct tile_args args)                                     \
    {                                                                                              \
        __local struct board board;                                                                \
        struct source source = as_##form(args.source);                                             \
        source.bits = width;                                                                       \
        fill_tiles(ptr, counter, &args, &source, &board);                                          \
    }
TILE_FORMS(DEFINE_KERNEL, )
