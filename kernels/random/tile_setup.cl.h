/* What a team and its items work out once, before they walk. tiles.h explains the terms. */
#ifndef ZEFILL_KERNELS_TILE_SETUP_CL_H
#define ZEFILL_KERNELS_TILE_SETUP_CL_H

#include "tiles.h"

#define MAX_VECTOR_LENGTH 16
#define NOT_DRAWN 0xffffffffU

/* A team's local memory. tiles.h has a drawing. */
struct board {
    __local uint *blocks; /* for each unit of cells, its block, counted from the tile's first */
    __local uchar *values;
    uint row_pitch; /* in cells */
    uint units;     /* of cells in a tile */
    uint tile_bytes;
    uint skew_bytes; /* 0 if memory and the stream run along the same axis */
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
    long place_el;                   /* from `ptr` to its vector in the first tile */
    ushort cells[MAX_VECTOR_LENGTH]; /* in bytes from the start of a tile's values */
    uint high_halves;                /* a bit for each 4-bit value in the high half of its byte */
    uint stored;                     /* a bit for each element */
    bool is_in_order; /* the cells follow each other, with no skew, and all are stored */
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

INLINE struct corner find_corner(const struct tile_args *args, ulong index, uint team)
{
    struct corner corner = {.place_el = args->start_el,
                            .index = index,
                            .fields = as_vector(args->fields),
                            .position = 0,
                            .steps = 1};
    uint number = team;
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

/* Rows are as long as the phase of the team's tiles makes them, which a counter may change. */
INLINE struct board lay_out_board(__local uint *memory, const struct tile_args *args,
                                  const struct source *source, ulong index)
{
    uint in_unit = (1U << source->log_unit) - 1;
    uint latest_phase = ((uint)index | args->row_phases) & in_unit;
    uint row_pitch = (latest_phase + args->row_el + in_unit) & ~in_unit;
    uint units = args->row_count * row_pitch >> source->log_unit;
    uint skew_bytes = args->tile_axes[0].step.index == 1 ? 0 : SKEW_BYTES;
    return (struct board){.blocks = memory,
                          .values = (__local uchar *)(memory + units),
                          .row_pitch = row_pitch,
                          .units = units,
                          .tile_bytes = skewed((units * unit_bytes(source) + 3) & ~3U, skew_bytes),
                          .skew_bytes = skew_bytes};
}

INLINE struct spot moved(struct spot spot, const struct spot *step, ushort steps)
{
    return (struct spot){spot.index + steps * step->index,
                         spot.row_column + steps * step->row_column,
                         spot.coordinates + steps * step->coordinates};
}

INLINE struct spot first_spot(const struct tile_args *args)
{
    return (struct spot){args->start.index, args->start.row_column, args->start.coordinates};
}

/* An element of a tile. */
struct element {
    struct spot spot;
    uint following; /* the elements that come after it on the first axis */
};

/* The element that has `number` in the tile's memory order. */
INLINE struct element find_element(const struct tile_args *args, uint number)
{
    struct element element;
    element.spot = first_spot(args);
    element.following = 0;
    UNROLL
    for (uint i = 0; i < TILE_AXES; i++) {
        if (i >= args->tile_axis_count)
            break;
        const struct tile_axis *axis = &args->tile_axes[i];
        ushort digit = (ushort)take_digit(&number, axis->axis.extent);
        element.spot = moved(element.spot, &axis->step, digit);
        if (i == 0)
            element.following = axis->axis.extent.value - 1 - digit;
    }
    return element;
}

/* The same, given the element before it. That mostly saves the divisions. */
INLINE struct element next_element(const struct tile_args *args, struct element element,
                                   uint number)
{
    if (element.following--)
        element.spot = moved(element.spot, &args->tile_axes[0].step, 1);
    else
        element = find_element(args, number);
    return element;
}

/* How far the element with `number` lies from the tile's lowest address. */
INLINE long place_of(const struct tile_args *args, uint number)
{
    long place_el = 0;
    UNROLL
    for (uint i = 0; i < TILE_AXES; i++) {
        if (i >= args->tile_axis_count)
            break;
        const struct axis *axis = &args->tile_axes[i].axis;
        place_el += (ushort)take_digit(&number, axis->extent) * axis->stride;
    }
    return place_el;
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

/* Where an item's vector lies. Vectors are aligned in memory and runs need not be, so the first and
 * the last vector of a run may reach outside it:
 *
 *     run             x x x x x x x x x
 *     vectors    [. . x x][x x x x][x x x .]       `first` is -2, 2 and 6
 */
struct vector {
    long place_el;  /* from `ptr`, in the team's first tile */
    uint run_start; /* the number of the run's first element, in the tile's memory order */
    uint run_el;    /* 0 for an item that comes after the last run */
    uint first;     /* from the run's first element to the vector's, modulo 2^32 */
};

INLINE struct vector find_vector(const struct tile_args *args, uint bits, long tile_el, uint ptr_el)
{
    uint run = item_index() % TEAM, in_run = take_digit(&run, args->run_vectors);
    long run_place_el = tile_el + place_of(args, run * args->run_el);
    /* The vectors start at the last aligned address that is not past the overlap. */
    uint lead_el = (ptr_el + (uint)run_place_el + args->overlap_el) & (args->alignment_el - 1);
    uint first = args->overlap_el - lead_el + in_run * vector_length(bits);
    return (struct vector){.place_el = run_place_el + (int)first,
                           .run_start = run * args->run_el,
                           .run_el = run < args->run_count ? args->run_el : 0,
                           .first = first};
}

/* Returns the cell of a data element, and notes on the board which block of the stream fills it.
 * Items that need the same block write the same number. */
INLINE uint claim_cell(struct board board, struct spot spot, uint tile_index, uint log_unit)
{
    uint in_unit = (1U << log_unit) - 1, index = (tile_index & in_unit) + spot.index;
    uint row = spot.row_column >> 16, column = spot.row_column & 0xffff;
    /* A row's cells start with the whole of its first unit. */
    uint cell = row * (ushort)board.row_pitch + ((index - column) & in_unit) + column;
    board.blocks[cell >> log_unit] = index >> log_unit;
    return cell;
}

/* Goes through the elements of a vector. Data gets a cell, and padding keeps the board's zeros.
 * Gaps, and whatever lies outside the run, are not stored. Element j leaves its cell's byte in
 * `bytes[j * TEAM]`. */
INLINE void find_cells(struct share *share, __local ushort *bytes, struct board board,
                       const struct tile_args *args, const struct source *source,
                       struct corner corner, struct vector vector)
{
    uint bits = source->bits;
    struct element element;
    element.spot = first_spot(args);
    element.following = 0; /* so the first one is found by its number */
    NO_UNROLL
    for (uint j = 0; j < vector_length(bits); j++) {
        bytes[j * TEAM] = 0;
        if (vector.first + j >= vector.run_el)
            continue;
        element = next_element(args, element, vector.run_start + vector.first + j);
        uint coordinates = element.spot.coordinates;
        if (is_within(coordinates, corner.fields.x, corner.fields.y, args->guards))
            share->stored |= 1U << j;
        if (!is_within(coordinates, corner.fields.z, corner.fields.w, args->guards))
            continue;
        uint cell = claim_cell(board, element.spot, (uint)corner.index, source->log_unit);
        bytes[j * TEAM] = (ushort)skewed(cell * bits / 8, board.skew_bytes);
        share->high_halves |= (cell * bits % 8 != 0) << j;
    }
}

/* Those of a vector's 4-bit `elements` that this launch stores. */
INLINE uint nibbles_to_store(const struct tile_args *args, uint elements)
{
    uint paired = paired_of(elements);
    return elements & ((paired & args->paired_nibbles) | (~paired & args->lone_nibbles));
}

INLINE bool cells_follow(const struct share *share, uint bits)
{
    uint first_nibble = share->cells[0] * 2 + share->high_halves % 2, differences = 0;
    UNROLL
    for (uint j = 1; j < MAX_VECTOR_LENGTH; j++) {
        uint nibble = share->cells[j] * 2 + (share->high_halves >> j & 1);
        differences |= j < vector_length(bits) ? nibble ^ (first_nibble + j * bits / 4) : 0;
    }
    return !differences;
}

INLINE struct share find_share(struct board board, const struct tile_args *args,
                               const struct source *source, struct corner corner, uint ptr_el)
{
    uint bits = source->bits, length = vector_length(bits);
    struct vector vector = find_vector(args, bits, corner.place_el, ptr_el);
    struct share share;
    share.place_el = vector.place_el;
    share.high_halves = 0;
    share.stored = 0;

    /* The cells go by way of the board: an array with a varying index would be private memory. */
    __local ushort *bytes = (__local ushort *)board.values + get_local_id(0);
    find_cells(&share, bytes, board, args, source, corner, vector);
    if (bits == 4)
        share.stored = nibbles_to_store(args, share.stored);
    UNROLL
    for (uint j = 0; j < MAX_VECTOR_LENGTH; j++)
        share.cells[j] = j < length ? bytes[j * TEAM] : 0;
    share.is_in_order =
        !board.skew_bytes && share.stored == (1U << length) - 1 && cells_follow(&share, bits);
    return share;
}

#endif
