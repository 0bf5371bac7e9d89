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

/* The host allows blocks only where positions have 31 bits. They move down as they are used, since
 * an index that is known only at run time would put them in private memory. */
INLINE long slice_start_nibbles(const struct slices_args *args, ulong position)
{
    struct axis blocks[MAX_ID_BLOCKS];
    UNROLL
    for (uint i = 0; i < MAX_ID_BLOCKS; i++)
        blocks[i] = args->id_blocks[i];
    long start = 0;
    NO_UNROLL
    for (uint left = args->id_block_count; left; left--) {
        uint rest = (uint)position;
        start += take_digit(&rest, blocks[0].extent) * blocks[0].stride;
        position = rest;
        UNROLL
        for (uint i = 1; i < MAX_ID_BLOCKS; i++)
            blocks[i - 1] = blocks[i];
    }
    return start + (long)position * args->id_stride_nibbles;
}

/* Leaves out the runs that lie before a tail, and the elements before it in the rest. Returns false
 * if nothing is left. The index in the tails' dimension does not fall from step to step. */
INLINE bool skip_to_tail(struct walk *walk, struct box *box, const struct slices_args *args,
                         long length)
{
    long kept_el = max(length, 0L) - (long)args->tail_corner;
    UNROLL
    for (uint i = 0; i < BOX_AXES; i++) {
        if (i >= box->axis_count)
            break;
        if (args->tail_weights[i])
            kept_el -= walk->indices[i] * args->tail_weights[i];
    }
    /* A walk spans less than 2^31, and Intel's GPUs compare 64 bits slowly. */
    int high = (int)(kept_el >> 32);
    uint kept = high < 0 ? 0 : high ? UINT_MAX : (uint)kept_el;
    uint last = walk->steps - 1, to_last = last * args->tail_step.value;
    if (kept >= to_last + args->tail_run_el)
        return false;
    if (args->tail_step.value) {
        /* It walks back from the end, and so stays in step with the walks of other lengths. */
        walk->start_nibbles += last * 2 * box->step_bytes;
        walk->steps = divide(to_last - kept, args->tail_step) + 1;
        box->step_bytes = -box->step_bytes;
    } else {
        walk->start_nibbles += kept * args->tail_index_nibbles;
        box->run_nibbles -= kept * args->tail_index_nibbles;
    }
    return true;
}

/* `ids` and `lengths` may be NULL. An id is tested before it moves an address, and a length can
 * only leave stores out. */
INLINE void store_slice(__global uchar *ptr, __global const uchar *ids,
                        __global const uchar *lengths, const struct slices_args *args, uint item)
{
    uint lane = take_digit(&item, args->box.lanes);
    uint neighbour = take_digit(&item, args->neighbours);
    uint slice = divide(item, args->walks) * args->neighbours.value + neighbour;
    if (slice >= args->slice_count)
        return;
    ulong index = args->first_slice + slice;
    long length = lengths ? read_integer(lengths, args->length_bytes, index) : 0;
    if (lengths && length >= args->tail_end)
        return;
    ulong id = ids ? (ulong)read_integer(ids, args->id_bytes, index) : index;
    if (id >= args->id_end)
        return;
    struct walk walk = find_walk(&args->box, lane, item);
    walk.start_nibbles += slice_start_nibbles(args, args->id_position + id);
    /* On PoCL, the items of a group would share a change to an argument. */
    struct box box = args->box;
    if (!lengths || skip_to_tail(&walk, &box, args, length))
        store_walk(ptr, &box, walk);
}

__kernel void fill_slices(__global uchar *ptr, __global const uchar *ids,
                          __global const uchar *lengths, struct slices_args args)
{
    store_slice(ptr, ids, lengths, &args, item_index());
}

__kernel void fill_slices_batch(POINTERS_64(PARAMETER, p), __global const uchar *ids,
                                struct slices_batch_args args)
{
    FIND_SLOT(slot, 64, args.first_teams, 0, 0);
    store_slice(slot.ptr, ids, NULL, &args.slices, item_index() - slot.first_team * TEAM);
}

/* The elements with a bit set in a word, whose top bits are `tops`. Adding all of an element's
 * other bits carries into that one. */
INLINE uint count_dirty(uint word, uint tops)
{
    return popcount((((word & ~tops) + ~tops) | word) & tops);
}

INLINE uint count_bodies(__global const uchar *run, const struct box *box, struct walk walk,
                         struct piece piece)
{
    uint nibbles = box->stores.body_nibbles, steps = walk.steps, dirty = 0;
    long step_bytes = box->step_bytes;
    if (box->stores.flags & STORES_ALONG) {
        uint later_pieces = ((piece.body_end - piece.body_offset) >> (nibbles == 16 ? 3 : 2)) - 1;
        steps = divide(later_pieces, box->lanes) + 1;
        step_bytes = box->lanes.value * nibbles / 2;
    }
    NO_UNROLL
    for (run += piece.body_offset; steps; steps--, run += step_bytes) {
        __global const uint *at = (__global const uint *)run;
        dirty += count_dirty(nibbles == 16 ? at[0] | at[1] : at[0], (uint)box->value);
    }
    return dirty;
}

/* The lane of a 16-bit element's first byte reads its second too. */
INLINE uint count_edges(__global const uchar *run, const struct box *box, uint steps,
                        struct piece piece)
{
    uint tops = (uint)box->value, dirty = 0;
    bool is_16_bits = !(tops & WHOLE_BYTE);
    if (is_16_bits && piece.edge_offset % 2)
        return 0;
    NO_UNROLL
    for (run += piece.edge_offset; steps; steps--, run += box->step_bytes)
        dirty +=
            count_dirty(is_16_bits ? *(__global const ushort *)run : *run & piece.edge_mask, tops);
    return dirty;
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

/* It reads where fill_boxes would store. A piece's body is a word, or one wider element. */
__kernel void count_boxes(__global const uchar *ptr, __global uint *count, struct boxes_args args)
{
    __local uint sum;
    union box_copy copy;
    uint first_team = find_box(&copy, args.boxes, args.first_teams, team_index());
    const struct box *box = &copy.box;
    uint item = item_index() - first_team * TEAM, lane = take_digit(&item, box->lanes);
    struct walk walk = find_walk(box, lane, item);
    struct piece piece =
        find_piece(box, walk.lane, (uint)(size_t)ptr * 2 + (uint)walk.start_nibbles);
    __global const uchar *run = ptr + (walk.start_nibbles >> 1);
    uint dirty = 0;
    if (piece.has_body && !walk.is_spare)
        dirty += count_bodies(run, box, walk, piece);
    if (piece.edge_mask && !walk.is_spare)
        dirty += count_edges(run, box, walk.steps, piece);
    add_count(count, &sum, dirty);
}
