/* Constants in a tensor's padding, data or slices, and the count of dirty padding. */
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

__kernel void fill_tensors(POINTERS_32(PARAMETER, p), struct tensors_args args)
{
    FIND_SLOT(slot, 32, args.slot_teams, args.box_teams, 1);
    uint to_box_team = slot.words[0] - slot.first_team, team = team_index() + to_box_team;
    /* The boxes are searched in two halves, which overlap. */
    const uint half_way = MAX_BOXES - FEW_BOXES;
    union box_copy copy;
    uint first_team =
        team < args.first_teams[half_way]
            ? find_box(&copy, args.boxes, args.first_teams, team)
            : find_box(&copy, args.boxes + half_way, args.first_teams + half_way, team);
    store_box(slot.ptr, &copy.box, item_index() + (to_box_team - first_team) * TEAM);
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

/* Moves a walk to the slice that it is a copy for. Returns false if there is none: an id is tested
 * before it moves an address. `ids` may be NULL. */
INLINE bool move_to_slice(struct walk *walk, const struct slices_args *args,
                          __global const uchar *ids)
{
    if (walk->copy >= args->slice_count)
        return false;
    ulong slice = args->first_slice + walk->copy;
    ulong id = ids ? (ulong)read_integer(ids, args->id_bytes, slice) : slice;
    if (id >= args->id_end)
        return false;
    walk->start_nibbles += slice_start_nibbles(args, args->id_position + id);
    return true;
}

/* Leaves out the steps whose runs lie before a tail. The index in the tails' dimension does not
 * fall from step to step. Returns how many elements of the next run still come before the tail. */
INLINE uint skip_to_tail(struct walk *walk, const struct slices_args *args, long length)
{
    long kept_el = max(length, 0L) - (long)args->tail_corner;
    UNROLL
    for (uint i = 0; i < BOX_AXES; i++)
        kept_el -= i < args->box.axis_count ? walk->indices[i] * args->tail_weights[i] : 0;
    if (kept_el >= (long)((walk->steps - 1) * args->tail_step + args->tail_run_el))
        walk->steps = 0;
    NO_UNROLL
    for (; walk->steps && kept_el >= args->tail_run_el; walk->steps--) {
        kept_el -= args->tail_step;
        walk->start_nibbles += 2 * args->box.step_bytes;
    }
    return (uint)max(kept_el, 0L);
}

/* `lengths` may be NULL. A length can only leave stores out. */
__kernel void fill_slices(__global uchar *ptr, __global const uchar *ids,
                          __global const uchar *lengths, struct slices_args args)
{
    /* An empty tail is left before the walk's set-up. */
    uint copy = divide(item_index(), args.slice_items);
    long length = lengths && copy < args.slice_count
                      ? read_integer(lengths, args.length_bytes, args.first_slice + copy)
                      : 0;
    if (lengths && length >= args.tail_end)
        return;
    struct walk walk = find_walk(&args.box, item_index());
    if (!move_to_slice(&walk, &args, ids))
        return;
    uint kept_el = lengths ? skip_to_tail(&walk, &args, length) : 0;
    /* First come the runs in which the tail starts, as shorter ones, and then the whole runs. */
    NO_UNROLL
    for (; walk.steps; kept_el = 0) {
        struct box box = args.box;
        struct walk some = walk;
        some.steps = kept_el && args.tail_step ? 1 : walk.steps;
        some.start_nibbles += kept_el * args.element_nibbles;
        box.run_nibbles -= kept_el * args.element_nibbles;
        store_walk(ptr, &box, some);
        walk.steps -= some.steps;
        walk.start_nibbles += 2 * args.box.step_bytes;
    }
}

__kernel void fill_slices_batch(POINTERS_64(PARAMETER, p), __global const uchar *ids,
                                struct slices_batch_args args)
{
    FIND_SLOT(slot, 64, args.first_teams, 0, 0);
    struct walk walk = find_walk(&args.slices.box, item_index() - slot.first_team * TEAM);
    if (move_to_slice(&walk, &args.slices, ids))
        store_walk(slot.ptr, &args.slices.box, walk);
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
