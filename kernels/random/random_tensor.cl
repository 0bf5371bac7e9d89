/* Random values in a tensor's data, and zeros in its padding. */
#include "../tensor/boxes.cl.h"
#include "../tensor/scan.cl.h"
#include "random.cl.h"
#include "tiles.h"

/* Only local memory can be indexed at run time without a private copy for each item. */
INLINE void load_tile_axes(__local struct tile_axis *axes, const struct random_tensor_args *args)
{
    if (get_local_id(0) == 0) {
        UNROLL
        for (uint i = 0; i < SCAN_AXES; i++) {
            if (i < args->axis_count) {
                UNROLL
                for (uint j = 0; j < sizeof *axes / sizeof(ulong); j++)
                    ((__local ulong *)&axes[i])[j] = ((const ulong *)&args->axes[i])[j];
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

struct tile {
    ulong place, logical; /* of its row's first element */
    ulong along;          /* its digit on the axis along */
    ulong length;         /* of its row; 0 if the row is a gap */
    ulong data;           /* how much of the row is data */
    uint data_rows;       /* how many rows across have that data; the others are padding */
};

/* The elements of a tiled axis that are within a bound, given its pair of `past` bits. */
INLINE ulong within(uint past, ulong extent, ulong if_tied)
{
    return past & 1 ? 0 : past & 2 ? if_tied : extent;
}

/* Tiles are numbered in memory order, so that neighbouring items store side by side. */
INLINE struct tile find_tile(__local const struct tile_axis *axes,
                             const struct random_tensor_args *args, ulong index)
{
    struct tile tile = {args->start, 0, 0, 0, 0, 0};
    ulong across = 0;
    uint past_data = TIES, past_padded = TIES;
    NO_UNROLL
    for (uint i = 0; i < args->axis_count; i++) {
        __local const struct scan_axis *axis = &axes[i].scan;
        struct divisor64 extent = {axis->extent.value, axis->extent.magic};
        ulong next = i + 1 < args->axis_count ? divide64(index, extent) : 0;
        ulong digit = index - next * extent.value;
        if (axis->dim_bit) {
            past_data = compare(past_data, (uint)axis->dim_bit, digit, axis->last_data);
            past_padded = compare(past_padded, (uint)axis->dim_bit, digit, axis->last_padded);
        }
        tile.place += digit * axis->stride;
        tile.logical += digit * axes[i].logical;
        tile.along = i == args->along_axis ? digit : tile.along;
        across = i == 0 ? digit : across;
        index = next;
    }
    /* With no axis across, its run has a stride of 0 and one element. */
    across *= args->across.stride ? args->width : 0;
    if (past_padded < FIRST_DIM_BIT &&
        across < within(past_padded >> 2, args->across.extent, args->across.padded))
        tile.length = within(past_padded, args->along.extent, args->along.padded);
    if (past_data < FIRST_DIM_BIT) {
        ulong rows = within(past_data >> 2, args->across.extent, args->across.data);
        tile.data = within(past_data, args->along.extent, args->along.data);
        tile.data_rows = across < rows ? (uint)min(rows - across, (ulong)TILE_ROWS) : 0;
    }
    return tile;
}

INLINE uint low_bits(uint word, int bits)
{
    return bits >= 32 ? word : word & ((1U << max(bits, 0)) - 1);
}

/* The values of `count` elements, and zeros after them. */
INLINE struct words data_values(const struct source *source, ulong index, uint count)
{
    if (!count)
        return (struct words){0, 0, 0, 0};
    struct words v = unit_values(source, cursor_at(index, source->log_unit, count));
    if (count >> source->log_unit)
        return v;
    int bits = (int)(count * source->bits);
    return (struct words){low_bits(v.x, bits), low_bits(v.y, bits - 32), low_bits(v.z, bits - 64),
                          low_bits(v.w, bits - 96)};
}

/* For rows that are contiguous in memory. An item takes units that are aligned there. */
__kernel void random_rows(__global uchar *ptr, __global const ulong *counter,
                          struct random_tensor_args args)
{
    __local struct tile_axis axes[SCAN_AXES];
    load_tile_axes(axes, &args);
    const struct source *source = &args.source;
    uint unit = 1U << source->log_unit, nibbles = source->bits / 4;
    ulong first = first_index(source, counter);
    for (ulong i = item_index(); i < args.tiles; i += item_count()) {
        struct tile tile = find_tile(axes, &args, i);
        uint lead = (uint)tile.place & (unit - 1);
        NO_UNROLL
        for (ulong at = tile.along * unit; at < lead + tile.length; at += args.step) {
            ulong x = at ? at - lead : 0;
            uint count = before(tile.length, x, at ? unit : unit - lead);
            struct words v =
                data_values(source, first + tile.logical + x, before(tile.data, x, count));
            ulong place = (tile.place + x) * nibbles;
            if (count == unit)
                store_aligned(origin(ptr) + place / 2, v, unit * nibbles);
            else
                store_nibbles(origin(ptr), place, v, count * nibbles);
        }
    }
}

INLINE struct words next_word(struct words v)
{
    return (struct words){v.y, v.z, v.w, 0};
}

INLINE void store_column(__global uchar *p, uint up, uint bits, uint nibbles, struct words a,
                         struct words b, struct words c, struct words d)
{
    store_aligned(p, pack((struct words){a.x << up, b.x << up, c.x << up, d.x << up}, bits),
                  nibbles);
}

INLINE void store_whole_tile(__global uchar *p, ulong step, uint bits, struct words a,
                             struct words b, struct words c, struct words d)
{
    UNROLL
    for (uint word = 0; word < 4; word++) {
        UNROLL
        for (uint j = 1; j <= 32 / bits; j++, p += step)
            store_column(p, 32 - j * bits, bits, bits, a, b, c, d);
        a = next_word(a), b = next_word(b), c = next_word(c), d = next_word(d);
    }
}

/* Stores element j of the four rows side by side at `p + j * step`, for j below `count`. */
INLINE void store_columns(__global uchar *p, ulong step, uint count, uint bits, uint nibbles,
                          struct words a, struct words b, struct words c, struct words d)
{
    if (bits == 64) {
        store_aligned(p, (struct words){a.x, a.y, b.x, b.y}, nibbles);
        if (count > 1)
            store_aligned(p + step, (struct words){a.z, a.w, b.z, b.w}, nibbles);
        return;
    }
    /* A whole tile of the common sizes is transposed without a loop or a variable shift. */
    if (nibbles == bits && count * bits == 128 && bits >= 8) {
        if (bits == 32)
            store_whole_tile(p, step, 32, a, b, c, d);
        else if (bits == 16)
            store_whole_tile(p, step, 16, a, b, c, d);
        else
            store_whole_tile(p, step, 8, a, b, c, d);
        return;
    }
    NO_UNROLL
    while (count) {
        NO_UNROLL
        for (int up = 32 - (int)bits; up >= 0 && count; up -= (int)bits, count--, p += step)
            store_column(p, up, bits, nibbles, a, b, c, d);
        a = next_word(a), b = next_word(b), c = next_word(c), d = next_word(d);
    }
}

/* For any other layout: a unit from each row of the tile, transposed. */
INLINE void fill_tiles(__global uchar *ptr, __global const ulong *counter,
                       __local struct tile_axis *axes, const struct random_tensor_args *args,
                       const struct source *source)
{
    load_tile_axes(axes, args);
    uint unit = 1U << source->log_unit, nibbles = source->bits / 4;
    ulong first = first_index(source, counter), stride = args->along.stride * nibbles / 2;
    uint groups = unit >> args->log_group, group_bits = source->bits << args->log_group;
    for (ulong i = item_index(); i < args->tiles; i += item_count()) {
        struct tile tile = find_tile(axes, args, i);
        uint rows = min(tile.data_rows, args->width);
        ulong past_rows = first + tile.logical + rows * args->across.logical;
        __global uchar *p = origin(ptr) + tile.place * nibbles / 2 + tile.along * groups * stride;
        NO_UNROLL
        for (ulong x = tile.along * unit; x < tile.length;
             x += args->step, p += (args->step >> args->log_group) * stride) {
            struct words a = {0, 0, 0, 0}, b = a, c = a, d = a;
            uint data = before(tile.data, x, unit);
            ulong index = past_rows + x;
            NO_UNROLL
            for (uint left = rows; left; left--) {
                index -= args->across.logical;
                d = c, c = b, b = a;
                a = data_values(source, index, data);
            }
            store_columns(p, stride, before(tile.length, x, unit) >> args->log_group, group_bits,
                          args->width * group_bits / 4, a, b, c, d);
        }
    }
}

__kernel void random_tiles(__global uchar *ptr, __global const ulong *counter,
                           struct random_tensor_args args)
{
    __local struct tile_axis axes[SCAN_AXES];
    fill_tiles(ptr, counter, axes, &args, &args.source);
}

__kernel void random_tiles_uniform16(__global uchar *ptr, __global const ulong *counter,
                                     struct random_tensor_args args)
{
    __local struct tile_axis axes[SCAN_AXES];
    struct source source = as_uniform_f16(args.source);
    fill_tiles(ptr, counter, axes, &args, &source);
}

/* For 4-bit elements that share bytes between tiles. A tile is one element. When both nibbles of a
 * byte are stored, the low one's item stores both: two items would lose one of their updates. */
__kernel void random_nibbles(__global uchar *ptr, __global const ulong *counter,
                             struct random_tensor_args args)
{
    __local struct tile_axis axes[SCAN_AXES];
    load_tile_axes(axes, &args);
    struct source source = args.source;
    source.bits = 4;
    ulong first = first_index(&source, counter);
    for (ulong i = item_index(); i < args.tiles; i += item_count()) {
        struct tile tile = find_tile(axes, &args, i);
        ulong neighbour = tile.place & 1 ? i - 1 : i + 1;
        struct tile other = find_tile(axes, &args, neighbour);
        bool paired = neighbour < args.tiles && other.length && other.place == (tile.place ^ 1);
        if (!tile.length || (paired && tile.place & 1))
            continue;
        NO_UNROLL
        for (uint j = 0; j <= paired; j++, tile = other) {
            struct words v = data_values(&source, first + tile.logical, tile.data != 0);
            store_nibble(origin(ptr), tile.place, v.x);
        }
    }
}
