/* Constants in a tensor's padding, data or slices, and the count of dirty padding. */
#include "../common/slots.cl.h"
#include "box.cl.h"

/* Most layouts have one box, and with few arguments a launch starts sooner: the host copies them,
 * and each Intel thread loads them. */
__kernel void fill_box(__global uchar *ptr, struct box box)
{
    store_box(ptr, &box, item_index());
}

__kernel void fill_boxes(__global uchar *ptr, struct boxes_args args)
{
    union box_copy copy;
    uint first_team = find_box(&copy, args.boxes, args.first_teams, team_index());
    store_box(ptr, &copy.box, item_index() - first_team * TEAM);
}

__kernel void fill_tensors(POINTERS_28(PARAMETER, p), struct tensors_args args)
{
    const buffer_t pointers[MAX_TENSORS] = {POINTERS_28(NAME, p)};
    buffer_t ptr = pointers[0];
    uint team = team_index(), to_box_team = args.tensors[0].box_team;
    UNROLL
    for (uint i = 1; i < MAX_TENSORS; i++) {
        if (team < args.tensors[i].first_team)
            break;
        ptr = pointers[i];
        to_box_team = args.tensors[i].box_team - args.tensors[i].first_team;
    }
    union box_copy copy;
    _Static_assert(MAX_BOXES == 2 * FEW_BOXES, "the boxes are searched in two halves");
    team += to_box_team;
    uint first_team =
        team < args.first_teams[FEW_BOXES]
            ? find_box(&copy, args.boxes, args.first_teams, team)
            : find_box(&copy, args.boxes + FEW_BOXES, args.first_teams + FEW_BOXES, team);
    store_box(ptr, &copy.box, item_index() + (to_box_team - first_team) * TEAM);
}

INLINE long read_integer(__global const uchar *array, uint bytes, ulong index)
{
    return bytes == 8 ? ((__global const long *)array)[index]
                      : ((__global const int *)array)[index];
}

/* The host allows blocks only where positions have 31 bits. */
INLINE long slice_start_nibbles(const struct slices_args *args, ulong position)
{
    long start = 0;
    UNROLL
    for (uint i = 0; i < MAX_ID_BLOCKS; i++) {
        if (i >= args->id_block_count)
            break;
        uint rest = (uint)position;
        start += take_digit(&rest, args->id_blocks[i].extent) * args->id_blocks[i].stride;
        position = rest;
    }
    return start + (long)position * args->id_stride_nibbles;
}

/* Leaves out the steps that come before a tail. All elements of a run have the same index in the
 * tails' dimension, and it does not fall from step to step. */
INLINE void skip_to_tail(struct walk *walk, const struct slices_args *args, long length)
{
    long index = args->tail_corner;
    UNROLL
    for (uint i = 0; i < BOX_AXES; i++)
        index += i < args->box.axis_count ? walk->indices[i] * args->tail_weights[i] : 0;
    NO_UNROLL
    for (; walk->steps && index < length; walk->steps--) {
        index += args->tail_step;
        walk->start_nibbles += 2 * args->box.step_bytes;
    }
}

/* Either array may be NULL. An id is tested before it moves an address, and a length can only leave
 * stores out. */
__kernel void fill_slices(__global uchar *ptr, __global const uchar *ids,
                          __global const uchar *lengths, struct slices_args args)
{
    struct walk walk = find_walk(&args.box, item_index());
    if (walk.copy >= args.slice_count)
        return;
    ulong slice = args.first_slice + walk.copy;
    ulong id = ids ? (ulong)read_integer(ids, args.id_bytes, slice) : slice;
    if (id >= args.id_end)
        return;
    walk.start_nibbles += slice_start_nibbles(&args, args.id_position + id);
    if (lengths)
        skip_to_tail(&walk, &args, read_integer(lengths, args.length_bytes, slice));
    if (walk.steps)
        store_walk(ptr, &args.box, walk);
}

/* The elements with a bit set, in one element or one byte. */
INLINE uint count_dirty(__global const uchar *at, uint element_nibbles, uint mask)
{
    if (element_nibbles == 16)
        return *(__global const ulong *)at != 0;
    if (element_nibbles == 8)
        return *(__global const uint *)at != 0;
    if (element_nibbles == 4)
        return *(__global const ushort *)at != 0;
    uint byte = *at & mask;
    return element_nibbles == 2 ? byte != 0 : !!(byte & LOW_NIBBLE) + !!(byte & HIGH_NIBBLE);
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

/* It reads where fill_boxes would store. The planner gives each lane one element, or one byte. */
__kernel void count_boxes(__global const uchar *ptr, __global uint *count, struct boxes_args args)
{
    __local uint sum;
    union box_copy copy;
    uint first_team = find_box(&copy, args.boxes, args.first_teams, team_index());
    const struct box *box = &copy.box;
    struct walk walk = find_walk(box, item_index() - first_team * TEAM);
    struct piece piece =
        find_piece(box, walk.lane, (uint)(size_t)ptr * 2 + (uint)walk.start_nibbles);
    uint element_nibbles = (uint)box->value, dirty = 0;
    __global const uchar *run = ptr + (walk.start_nibbles >> 1);
    NO_UNROLL
    for (uint left = walk.copy ? 0 : walk.steps; left; left--, run += box->step_bytes) {
        if (piece.has_body)
            dirty += count_dirty(run + piece.body_offset, element_nibbles, WHOLE_BYTE);
        if (piece.edge_mask)
            dirty += count_dirty(run + piece.edge_offset, element_nibbles, piece.edge_mask);
    }
    add_count(count, &sum, dirty);
}
