/* What a team and its items work out once, before they walk. tiles.h explains the terms. */
#ifndef ZEFILL_KERNELS_TILE_SETUP_CL_H
#define ZEFILL_KERNELS_TILE_SETUP_CL_H

#include "tiles.h"

#define MAX_VECTOR_LENGTH 16
#define NOT_DRAWN 0xffffffffU

/* The parts of a team's local memory. tiles.h has a drawing. */
struct board {
    __local uint *blocks; /* for each unit of slots, its block, counted from the tile's first */
    __local uchar *values;
    uint row_pitch; /* in slots */
    uint units;     /* of slots in a tile */
    uint tile_bytes;
};

/* A team's first tile. */
struct corner {
    long place_el; /* from `ptr` to its lowest address */
    ulong index;   /* its lowest in the stream */
    uint4 fields;  /* struct bounds, in the form of a spot's coordinates */
    uint position; /* in the dimension whose axes are being added up */
    uint steps;    /* the tiles that the team takes */
};

/* What an item stores of each tile. */
struct share {
    long place_el;                 /* from `ptr` to its vector in the first tile */
    uint slots[MAX_VECTOR_LENGTH]; /* in bytes from the start of a tile's values */
    uint high_halves;              /* a bit for each 4-bit value in the high half of its byte */
    uint stored;                   /* a bit for each element */
    /* Slots that follow each other are read as words. Then each of `slots` is rounded down to its
     * word, and the vector starts `shift` bits into the first. */
    bool is_in_order;
    uint shift;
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

INLINE uint unit_bytes(const struct source *source)
{
    return source->method <= METHOD_MASK ? 16 : (source->bits << source->log_unit) / 8;
}

/* Rows are as long as the phase of the team's tiles makes them, which a counter may change. */
INLINE struct board lay_out_board(__local uint *memory, const struct tile_args *args,
                                  const struct source *source, ulong index)
{
    uint in_unit = (1U << source->log_unit) - 1;
    uint latest_phase = ((uint)index | args->row_phases) & in_unit;
    uint row_pitch = (latest_phase + args->row_el + in_unit) & ~in_unit;
    uint units = args->row_count * row_pitch >> source->log_unit;
    return (struct board){.blocks = memory,
                          .values = (__local uchar *)(memory + units),
                          .row_pitch = row_pitch,
                          .units = units,
                          .tile_bytes = skewed((units * unit_bytes(source) + 3) & ~3U)};
}

INLINE struct spot moved(struct spot spot, const struct spot *step, ushort steps)
{
    return (struct spot){spot.index + steps * step->index,
                         spot.row_column + steps * step->row_column,
                         spot.coordinates + steps * step->coordinates};
}

/* Finds the element that has `number` in the tile's memory order, and adds its distance from the
 * tile's lowest address to `*place_el`. `*following` more come after it on the first axis. */
INLINE struct spot find_spot(const struct tile_args *args, uint number, long *place_el,
                             uint *following)
{
    struct spot spot = {args->start.index, args->start.row_column, args->start.coordinates};
    UNROLL
    for (uint i = 0; i < TILE_AXES; i++) {
        if (i >= args->tile_axis_count)
            break;
        const struct tile_axis *axis = &args->tile_axes[i];
        ushort digit = (ushort)take_digit(&number, axis->axis.extent);
        *place_el += digit * axis->axis.stride;
        *following = i ? *following : axis->axis.extent.value - 1 - digit;
        spot = moved(spot, &axis->step, digit);
    }
    return spot;
}

/* Compares all dimensions at once: a field keeps its guard bit unless it is below the bound. */
INLINE bool is_within(uint coordinates, uint from, uint to, uint guards)
{
    coordinates |= guards;
    return ((coordinates - from) & ~(coordinates - to) & guards) == guards;
}

/* Those of a vector's 4-bit `elements` whose byte holds another of them. */
INLINE uint paired_of(uint elements)
{
    return (elements & elements >> 1 & EVEN_ELEMENTS) * 3;
}

/* Finds this item's vector, and notes on the board the blocks that it needs. Items that need the
 * same block write the same number. */
INLINE struct share find_share(struct board board, const struct tile_args *args,
                               const struct source *source, struct corner corner, uint ptr_el)
{
    uint bits = source->bits, length = vector_length(bits), in_unit = (1U << source->log_unit) - 1;
    uint run = item_index() % TEAM, vector = take_digit(&run, args->run_vectors), following = 0;
    struct share share;
    share.place_el = corner.place_el;
    share.high_halves = 0;
    share.stored = 0;
    share.is_in_order = bits <= 16;
    struct spot spot = find_spot(args, run * args->run_el, &share.place_el, &following);
    uint lead_el = (ptr_el + (uint)share.place_el + args->overlap_el) & (args->alignment_el - 1);
    uint first = args->overlap_el - lead_el + vector * length;
    share.place_el += (int)first;

    /* The loop leaves its results on the board: an array with a varying index is private memory. */
    __local ushort *slots = (__local ushort *)board.values + get_local_id(0);
    uint run_el = run < args->run_count ? args->run_el : 0, last_slot = 0;
    following = 0;
    NO_UNROLL
    for (uint j = 0; j < length; j++) {
        slots[j * TEAM] = 0;
        if (first + j >= run_el) {
            share.is_in_order = false;
            continue;
        }
        long unused = 0;
        if (following--)
            spot = moved(spot, &args->tile_axes[0].step, 1);
        else
            spot = find_spot(args, run * run_el + first + j, &unused, &following);
        if (is_within(spot.coordinates, corner.fields.x, corner.fields.y, args->guards))
            share.stored |= 1U << j;
        if (!is_within(spot.coordinates, corner.fields.z, corner.fields.w, args->guards)) {
            share.is_in_order = false;
            continue;
        }
        /* A row's slots start with the whole of its first unit. */
        uint index = ((uint)corner.index & in_unit) + spot.index;
        uint row = spot.row_column >> 16, column = spot.row_column & 0xffff;
        uint slot = row * (ushort)board.row_pitch + ((index - column) & in_unit) + column;
        board.blocks[slot >> source->log_unit] = index >> source->log_unit;
        slots[j * TEAM] = (ushort)skewed(slot * bits / 8);
        share.high_halves |= (slot * bits % 8 != 0) << j;
        share.is_in_order &= j == 0 || slot == last_slot + 1;
        last_slot = slot;
    }
    if (bits == 4) {
        uint paired = paired_of(share.stored);
        share.stored &= (paired & args->paired_nibbles) | (~paired & args->lone_nibbles);
    }
    share.is_in_order &= share.stored == (1U << length) - 1;
    share.shift = slots[0] % 4 * 8 + share.high_halves % 2 * 4;
    UNROLL
    for (uint j = 0; j < MAX_VECTOR_LENGTH; j++)
        share.slots[j] = j < length ? slots[j * TEAM] & (share.is_in_order ? ~3U : ~0U) : 0;
    return share;
}

#endif
