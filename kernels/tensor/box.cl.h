/* The walker over a box. */
#ifndef ZEFILL_KERNELS_BOX_CL_H
#define ZEFILL_KERNELS_BOX_CL_H

#include "box.h"

/* The runs that an item works on: `steps` of them, from the one at `start_nibbles`. */
struct walk {
    long start_nibbles;
    uint lane;
    uint steps;
    uint indices[BOX_AXES]; /* of the first run, on the axes that the box has */
    bool is_spare;          /* the item's number is past the box's last */
};

/* `number` is what is left of the item's after its lane. */
INLINE struct walk find_walk(const struct box *box, uint lane, uint number)
{
    struct walk walk;
    walk.start_nibbles = box->start_nibbles;
    walk.steps = 1;
    walk.lane = lane;
    UNROLL
    for (uint i = 0; i < BOX_AXES; i++) {
        if (i >= box->axis_count)
            break;
        uint index = take_digit(&number, box->axes[i].extent);
        if (i == box->walked_axis) {
            uint shift = box->step_runs_log2;
            index += (index >> shift) * (box->steps - 1U) << shift;
            walk.steps = min((uint)box->steps, ((box->walked_runs - 1 - index) >> shift) + 1);
        }
        walk.start_nibbles += index * box->axes[i].stride;
        walk.indices[i] = index;
    }
    walk.is_spare = number;
    return walk;
}

/* What one lane stores in each run. The offsets count bytes from the run's first. */
struct piece {
    uint body_offset, body_end, edge_offset;
    bool has_body;
    uint edge_mask; /* the bits of the edge byte that belong to the run; 0 for no edge */
};

/* The bits that a box stores in the byte at `edge`, which is even and has a nibble of the run. */
INLINE uint mask_of(const struct stores *stores, uint edge, uint first, uint end)
{
    uint inside = (edge >= first ? LOW_NIBBLE : 0) | (edge + 1 < end ? HIGH_NIBBLE : 0);
    return inside == WHOLE_BYTE ? inside : inside & stores->lone_nibbles;
}

/* `address_nibbles` is the low word of the run's address. */
INLINE struct piece find_piece(const struct box *box, uint lane, uint address_nibbles)
{
    const struct stores *stores = &box->stores;
    /* From here on, places count from the start of the run's first byte. */
    uint first = address_nibbles % 2, end = first + box->run_nibbles;
    uint mask = stores->alignment_nibbles - 1U;
    uint body = first + (-address_nibbles & mask), length = sub_sat(end, body) & ~mask;
    uint into_body = lane * stores->body_nibbles;
    struct piece piece;
    piece.body_offset = (body + min(into_body, length - stores->body_nibbles)) / 2;
    piece.body_end = (body + length) / 2;
    piece.has_body = into_body < length;
    piece.edge_offset = piece.edge_mask = 0;
    if (stores->flags & STORES_EDGES) {
        uint edge = 2 * lane;
        edge += edge >= body ? length : 0;
        piece.edge_offset = edge / 2;
        piece.edge_mask = edge < end ? mask_of(stores, edge, first, end) : 0;
    }
    return piece;
}

/* A store to only some of a line makes the cache fetch the rest, and few such stores can be under
 * way at once. The lanes of a run share out its steps. */
INLINE void prefetch_runs(__global const uchar *ptr, const struct box *box, struct walk walk)
{
    if (!(box->stores.flags & (STORES_PREFETCH_START | STORES_PREFETCH_END)))
        return;
    long edge =
        walk.start_nibbles + (box->stores.flags & STORES_PREFETCH_END ? box->run_nibbles - 1 : 0);
    NO_UNROLL
    for (uint i = walk.lane; i < walk.steps; i += box->lanes.value)
        prefetch(ptr + (edge >> 1) + i * box->step_bytes, 1);
}

INLINE void store_body(__global uchar *at, uint4 words, uint nibbles, uint alignment_nibbles)
{
    if (nibbles == 2)
        *at = (uchar)words.x;
    else if (nibbles == 4)
        *(__global ushort *)at = (ushort)words.x;
    else if (nibbles == 8)
        *(__global uint *)at = words.x;
    else if (nibbles == 16)
        *(__global uint2 *)at = words.xy;
    else if (alignment_nibbles == 32)
        *(__global uint4 *)at = words;
    else
        vstore4(words, 0, (__global uint *)at);
}

/* The callers pass constant sizes, so that each gets a loop with no test in it. */
INLINE void walk_bodies(__global uchar *body, long step_bytes, uint steps, uint4 words,
                        uint nibbles)
{
    NO_UNROLL
    do {
        store_body(body, words, nibbles, nibbles);
        body += step_bytes;
    } while (--steps);
}

/* A byte of the edge is stored with its body, while their cache line is still at hand. */
INLINE void walk_with_edges(__global uchar *run, long step_bytes, uint steps, struct piece piece,
                            uint4 words, uint edge_byte, uint nibbles, uint alignment_nibbles)
{
    __global uchar *body = run + piece.body_offset, *edge = run + piece.edge_offset;
    NO_UNROLL
    do {
        if (piece.has_body)
            store_body(body, words, nibbles, alignment_nibbles);
        if (piece.edge_mask)
            *edge = (uchar)edge_byte;
        body += step_bytes;
        edge += step_bytes;
    } while (--steps);
}

#define READS_AT_ONCE 4

/* Sets the bits `mask` of a byte in each run. Several reads are under way before the first write
 * waits for its own. The whole bytes beside a lone nibble come along, in the same instruction. */
INLINE void walk_masked(__global uchar *at, long step_bytes, uint steps, uint byte, uint mask)
{
    NO_UNROLL
    for (; steps >= READS_AT_ONCE; steps -= READS_AT_ONCE, at += READS_AT_ONCE * step_bytes) {
        uint old[READS_AT_ONCE];
        UNROLL
        for (int i = 0; i < READS_AT_ONCE; i++)
            old[i] = at[i * step_bytes];
        UNROLL
        for (int i = 0; i < READS_AT_ONCE; i++)
            at[i * step_bytes] = (uchar)bitselect(old[i], byte, mask);
    }
    NO_UNROLL
    for (; steps; steps--, at += step_bytes)
        *at = (uchar)bitselect((uint)*at, byte, mask);
}

/* A run from `first` to `end` starts or ends at `place`, which is inside 16 bytes. All three count
 * nibbles from `line`. Lanes 0 to 3 store the run's whole words among those bytes, and then its
 * bytes in the word that `place` splits. */
INLINE void store_end(__global uchar *line, const struct box *box, uint lane, uint place,
                      uint first, uint end)
{
    uint2 value = as_uint2(box->value);
    uint word = place / 32 * 32 + lane * 8, edge = place / 8 * 8 + lane * 2;
    if (word >= first && word + 8 <= end)
        *(__global uint *)(line + word / 2) = lane % 2 ? value.y : value.x;
    if (place % 8 == 0 || edge + 1 < first || edge >= end)
        return;
    /* An element that ends inside a word is no wider than one. */
    uint byte = value.x >> lane * 8, mask = mask_of(&box->stores, edge, first, end);
    if (mask && mask != WHOLE_BYTE)
        byte = bitselect((uint)line[edge / 2], byte, mask);
    if (mask)
        line[edge / 2] = (uchar)byte;
}

/* Lane 0 starts at the run's first cache line, so that no turn splits a line with the next. */
INLINE void store_along(__global uchar *ptr, const struct box *box, struct walk walk, uint4 words)
{
    uint first = ((uint)(size_t)ptr * 2 + (uint)walk.start_nibbles) % LINE_NIBBLES;
    uint end = first + box->run_nibbles;
    __global uchar *line = ptr + ((walk.start_nibbles - first) >> 1);
    NO_UNROLL
    for (uint at = walk.lane * 16; at < end / 32 * 16; at += box->lanes.value * 16)
        if (at >= (first + 1) / 2)
            *(__global uint4 *)(line + at) = words;
    /* Each end that lies inside 16 bytes. A loop keeps the code short. */
    NO_UNROLL
    for (uint place = first % 32 ? first : end; place % 32; place = place == end ? 0 : end) {
        NO_UNROLL
        for (uint lane = walk.lane; lane < 4; lane += box->lanes.value)
            store_end(line, box, lane, place, first, end);
    }
}

/* `walk.steps` is at least 1. */
INLINE void store_walk(__global uchar *ptr, const struct box *box, struct walk walk)
{
    prefetch_runs(ptr, box, walk);
    uint4 words = in_lanes(as_uint2(box->value).xyxy, walk.lane);
    if (box->stores.flags & STORES_ALONG) {
        store_along(ptr, box, walk, words);
        return;
    }
    __global uchar *run = ptr + (walk.start_nibbles >> 1);
    struct piece piece =
        find_piece(box, walk.lane, (uint)(size_t)ptr * 2 + (uint)walk.start_nibbles);
    uint nibbles = box->stores.body_nibbles;
    /* A short launch waits for its code to be fetched. So these are tests of bits, which do not
     * become a jump table, and the narrow stores, which move the least, come first. */
    if (!(box->stores.flags & STORES_EDGES) && nibbles == box->stores.alignment_nibbles) {
        __global uchar *body = run + piece.body_offset;
        if (!piece.has_body)
            return;
        if (nibbles & 2)
            walk_bodies(body, box->step_bytes, walk.steps, words, 2);
        else if (nibbles & 4)
            walk_bodies(body, box->step_bytes, walk.steps, words, 4);
        else if (nibbles & 8)
            walk_bodies(body, box->step_bytes, walk.steps, words, 8);
        else if (nibbles & 16)
            walk_bodies(body, box->step_bytes, walk.steps, words, 16);
        else
            walk_bodies(body, box->step_bytes, walk.steps, words, 32);
        return;
    }
    __global uchar *edge = run + piece.edge_offset;
    uint byte = (uint)(box->value >> (uint)(size_t)edge % 8 * 8);
    if (box->stores.lone_nibbles && piece.edge_mask) {
        walk_masked(edge, box->step_bytes, walk.steps, byte, piece.edge_mask);
        piece.edge_mask = 0;
    }
    if (!piece.has_body && !piece.edge_mask)
        return;
    if (nibbles & 8)
        walk_with_edges(run, box->step_bytes, walk.steps, piece, words, byte, 8, 8);
    else if (box->stores.alignment_nibbles & 8)
        walk_with_edges(run, box->step_bytes, walk.steps, piece, words, byte, 32, 8);
    else
        walk_with_edges(run, box->step_bytes, walk.steps, piece, words, byte, 32, 32);
}

INLINE void store_box(__global uchar *ptr, const struct box *box, uint item)
{
    uint lane = take_digit(&item, box->lanes);
    struct walk walk = find_walk(box, lane, item);
    if (!walk.is_spare)
        store_walk(ptr, box, walk);
}

/* Whole words take half as many moves as the box's fields would. */
union box_copy {
    struct box box;
    ulong words[sizeof(struct box) / sizeof(ulong)];
};

/* Returns the box's first team. */
INLINE uint copy_box(union box_copy *out, const struct box *boxes, const uint *first_teams,
                     uint index)
{
    UNROLL
    for (uint i = 0; i < sizeof(struct box) / sizeof(ulong); i++)
        out->words[i] = ((const ulong *)&boxes[index])[i];
    return first_teams[index];
}

/* Copies the one of FEW_BOXES that `team` works on, and returns its first team. An index that is
 * known only at run time would move all the arguments to private memory, and a loop turns into one.
 */
INLINE uint find_box(union box_copy *out, const struct box *boxes, const uint *first_teams,
                     uint team)
{
    _Static_assert(FEW_BOXES == 6, "each box has a branch");
    if (team < first_teams[1])
        return copy_box(out, boxes, first_teams, 0);
    if (team < first_teams[2])
        return copy_box(out, boxes, first_teams, 1);
    if (team < first_teams[3])
        return copy_box(out, boxes, first_teams, 2);
    if (team < first_teams[4])
        return copy_box(out, boxes, first_teams, 3);
    if (team < first_teams[5])
        return copy_box(out, boxes, first_teams, 4);
    return copy_box(out, boxes, first_teams, 5);
}

#endif
