/* The walker over boxes. Define BLOCK_WRITES for sub-groups of 16. */
#ifndef ZEFILL_KERNELS_BOXES_CL_H
#define ZEFILL_KERNELS_BOXES_CL_H

#include "tensor.h"

/* An item's work: `length` nibbles at `place`, `steps` times, `step` bytes apart. */
struct piece {
    ulong place;
    ulong step;
    uint length;
    uint steps;
};

INLINE __global uchar *origin(__global const uchar *ptr)
{
    return (__global uchar *)ptr - (uint)(size_t)ptr % ORIGIN_ALIGNMENT;
}

INLINE struct piece find_piece(__global const uchar *base, const struct box *box)
{
    uint item = item_index() - box->first_team * TEAM;
    uint rest = divide(item, box->lanes);
    uint lane = item - rest * box->lanes.value;
    uint walked = 0;
    ulong start = box->start;
    UNROLL
    for (uint i = 0; i < BOX_AXES; i++) {
        if (i >= box->axis_count)
            break;
        uint next = divide(rest, box->extents[i]);
        uint index = rest - next * box->extents[i].value;
        start += index * box->strides[i];
        walked = i == box->walked ? index : walked;
        rest = next;
    }
    if (rest)
        return (struct piece){0, box->step, 0, 0}; /* a uniform step keeps block writes scalar */

    uint steps = box->steps, shift = box->width_log2, stretch = walked >> shift;
    start += stretch * (steps - 1) * box->step * 2;
    if (stretch == box->stretches)
        steps = (box->leftover + (~walked & ((1U << shift) - 1))) >> shift;

    /* A store to a part of a sector makes the cache fetch the rest, and few such stores can be
     * under way at once. The lanes of a run share out its steps. */
    uint flags = box->flags;
    if (flags & (BOX_PREFETCH_START | BOX_PREFETCH_END)) {
        ulong edge = start + (flags & BOX_PREFETCH_END ? box->run - 1 : 0);
        NO_UNROLL
        for (uint i = lane; i < steps; i += box->lanes.value)
            prefetch(base + edge / 2 + i * box->step, 1);
    }

    uint unit = box->unit;
    uint lead = (uint)start & ((flags & BOX_LONG ? BOX_LINE : unit) - 1);
    uint from = max(lane * unit, lead);
    uint to = min(lane * unit + unit, lead + box->run);
    return (struct piece){start - lead + from, box->step, from < to ? to - from : 0, steps};
}

/* A run-time index would copy the arguments to private memory, so each box has its own branch. */
INLINE struct piece find_among(__global const uchar *base, const struct boxes_args *args)
{
    uint team = team_index();
#define BRANCH(i)                                                                                  \
    if (team < args->boxes[(i) + 1].first_team)                                                    \
    return find_piece(base, &args->boxes[i])
    BRANCH(0);
    BRANCH(1);
    BRANCH(2);
    BRANCH(3);
    BRANCH(4);
    BRANCH(5);
    BRANCH(6);
    return find_piece(base, &args->boxes[7]);
}

/* Runs `statement` with `q` at each of `steps` places. */
#define WALK(first, steps, step, statement)                                                        \
    NO_UNROLL                                                                                      \
    for (uint left = (q = first, steps);; q += step) {                                             \
        statement;                                                                                 \
        if (!--left)                                                                               \
            break;                                                                                 \
    }

INLINE void store_piece(__global uchar *base, struct piece piece, ulong value)
{
    __global uchar *q;
#ifdef BLOCK_WRITES
    /* Where a sub-group's pieces make up 256 contiguous bytes, they are one block write. */
    uint lane = get_sub_group_local_id();
    ulong first = upsample(sub_group_broadcast((uint)(piece.place >> 32), 0),
                           sub_group_broadcast((uint)piece.place, 0));
    uint steps = sub_group_broadcast(piece.steps, 0);
    if (sub_group_all(piece.length == 32 && piece.place == first + lane * 32 &&
                      piece.steps == steps)) {
        uint4 words = (uint4)(uint)(lane & 1 ? value >> 32 : value);
        WALK(base + first / 2, steps, piece.step,
             intel_sub_group_block_write4((__global uint *)q, words));
        return;
    }
#endif
    /* Most pieces are one whole unit. The ends of long runs take the fewest aligned stores. */
    NO_UNROLL
    while (piece.length) {
        uint fits = (uint)piece.place | 0x80000000U >> clz(piece.length);
        uint size = fits & -fits;
        __global uchar *p = base + piece.place / 2;
        /* A short launch waits for its code to be fetched. So these are tests of bits, which do not
         * become a jump table, and the narrow stores, which move the least, come first. */
        if (size & 2) {
            WALK(p, piece.steps, piece.step, *q = (uchar)value);
        } else if (size & 4) {
            WALK(p, piece.steps, piece.step, *(__global ushort *)q = (ushort)value);
        } else if (size & 8) {
            WALK(p, piece.steps, piece.step, *(__global uint *)q = (uint)value);
        } else if (size & 16) {
            WALK(p, piece.steps, piece.step, *(__global ulong *)q = value);
        } else if (size & 32) {
            uint4 words = in_lanes(as_uint2(value).xyxy, piece.steps);
            WALK(p, piece.steps, piece.step, *(__global uint4 *)q = words);
        } else {
            uint mask = piece.place & 1 ? 0xf0 : 0x0f;
            WALK(p, piece.steps, piece.step, *q = (uchar)((*q & ~mask) | ((uint)value & mask)));
        }
        piece.place += size;
        piece.length -= size;
    }
}

INLINE void store_box(__global uchar *ptr, const struct box_args *args)
{
    store_piece(origin(ptr), find_piece(origin(ptr), &args->box), args->value);
}

INLINE void store_boxes(__global uchar *ptr, const struct boxes_args *args)
{
    store_piece(origin(ptr), find_among(origin(ptr), args), args->value);
}

#endif
