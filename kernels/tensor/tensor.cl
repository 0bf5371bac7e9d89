/* Constants in a tensor's padding or data, and the count of dirty padding. */
#include "boxes.cl.h"
#include "scan.cl.h"

__kernel void fill_box(__global uchar *ptr, struct box_args args)
{
    store_box(ptr, &args);
}

__kernel void fill_boxes(__global uchar *ptr, struct boxes_args args)
{
    store_boxes(ptr, &args);
}

__kernel void fill_scan(__global uchar *ptr, struct scan_args args)
{
    __local struct scan_axis axes[SCAN_AXES];
    load_axes(axes, &args);
    for (ulong i = item_index(); i < args.elements; i += item_count()) {
        ulong place = selected_place(axes, &args, i);
        if (place == NOT_SELECTED)
            continue;
        struct piece piece = {place, 0, args.nibbles, 1};
        /* When both nibbles of a byte are selected, the low one's item stores both: two items
         * would lose one of their updates. */
        if (args.nibbles == 1 &&
            selected_place(axes, &args, place & 1 ? i - 1 : i + 1) == (place ^ 1))
            piece.length = place & 1 ? 0 : 2;
        store_piece(origin(ptr), piece, args.value);
    }
}

INLINE bool is_dirty(__global const uchar *base, ulong place, uint nibbles)
{
    __global const uchar *p = base + place / 2;
    if (nibbles == 16)
        return *(__global const ulong *)p != 0;
    if (nibbles == 8)
        return *(__global const uint *)p != 0;
    if (nibbles == 4)
        return *(__global const ushort *)p != 0;
    return (*p & (nibbles == 2 ? 0xff : place & 1 ? 0xf0 : 0x0f)) != 0;
}

/* Adds with 32-bit atomics, which every device has, and once for each group. */
INLINE void add_count(__global uint *count, __local uint *sum, uint dirty)
{
    if (get_local_id(0) == 0)
        *sum = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (dirty)
        atomic_add(sum, dirty);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0 && *sum && atomic_add(count, *sum) > ~*sum)
        atomic_add(count + 1, 1U);
}

__kernel void count_boxes(__global const uchar *ptr, __global uint *count, struct boxes_args args)
{
    __local uint sum;
    struct piece piece = find_among(origin(ptr), &args);
    uint nibbles = (uint)args.value, dirty = 0;
    NO_UNROLL
    for (uint at = 0; at < piece.length; at += nibbles) {
        NO_UNROLL
        for (uint i = 0; i < piece.steps; i++)
            dirty += is_dirty(origin(ptr) + i * piece.step, piece.place + at, nibbles);
    }
    add_count(count, &sum, dirty);
}

__kernel void count_scan(__global const uchar *ptr, __global uint *count, struct scan_args args)
{
    __local struct scan_axis axes[SCAN_AXES];
    __local uint sum;
    load_axes(axes, &args);
    uint dirty = 0;
    for (ulong i = item_index(); i < args.elements; i += item_count()) {
        ulong place = selected_place(axes, &args, i);
        dirty += place != NOT_SELECTED && is_dirty(origin(ptr), place, args.nibbles);
    }
    add_count(count, &sum, dirty);
}
