/* Arguments of the kernels that store constants in a tensor.
 *
 *     a run      elements that follow each other in memory
 *     a box      equally long runs at regular distances, along a few axes
 *     a lane     one of the items that share a run
 *     a piece    what one lane stores in one run
 *
 * The padding of f16 nChw16c with 3 channels is one box, with a run of 26 bytes in each pixel:
 *
 *     byte      0     6 8               16              24              32
 *     pixel 0   |d d d|. . . . . . . . . . . . . . . . . . . . . . . . .|   <- a run
 *     pixel 1   |d d d|. . . . . . . . . . . . . . . . . . . . . . . . .|      | the axis,
 *     pixel 2   |d d d|. . . . . . . . . . . . . . . . . . . . . . . . .|      v of stride 32
 *     lane 0          e [-----------16 bytes------------]
 *     lane 1           e                [-----------16 bytes------------]   e: a byte of the edge
 *
 * Places and lengths count nibbles, so that one walker serves every type. */
#ifndef ZEFILL_KERNELS_BOX_H
#define ZEFILL_KERNELS_BOX_H

#include "../common/axis.h"
#include "../common/slots.h"

#define BOX_AXES 5
#define LINE_NIBBLES (2 * LINE_BYTES)

/* How the lanes of a run share it out. A run is a head, a body that is aligned at both ends, and a
 * tail. Each lane makes at most one store to the body, and stores at most one byte of the head or
 * tail. Or else the lanes take turns along the run, and the first four store its ends:
 *
 *     line      |               |               |               |               |
 *     run             . . . . . . . . . . . . . . . . . . . . . . . . . . . .
 *     lane            e [2] [3] [0] [1] [2] [3] [0] [1] [2] [3] [0] [1] [2] e         */
struct stores {
    uint8_t body_nibbles; /* of one store: 2, 4, 8, 16 or 32 */
    /* Of the body. It is `body_nibbles`, or else 8, and then the last store overlaps the one before
     * it. */
    uint8_t alignment_nibbles;
    uint8_t flags;
    uint8_t lone_nibbles; /* those that this box may store: LOW_NIBBLE or HIGH_NIBBLE */
};

enum {
    STORES_EDGES = 1,          /* some run has a head or a tail */
    STORES_ALONG = 2,          /* the lanes take turns along the run, and walk no axis */
    STORES_PREFETCH_START = 4, /* ask the cache for that end of each run before storing to it */
    STORES_PREFETCH_END = 8
};

/* An item is one lane of a run. It then makes the same stores in further runs along one axis, by
 * steps that keep the alignment, so its loop only adds and stores.
 *
 * That axis is cut into legs of `steps` steps of 2^step_runs_log2 runs. An item stays inside
 * one leg, and so inside a few pages. The axis's extent counts the runs of first steps only. */
struct box {
    uint64_t value;        /* an element, repeated; to count, each one's top bit in a word */
    int64_t start_nibbles; /* from the pointer */
    int64_t step_bytes;
    struct axis axes[BOX_AXES];
    struct divisor lanes;
    uint32_t run_nibbles;
    uint32_t walked_runs;
    struct stores stores;
    uint8_t axis_count;
    uint8_t walked_axis; /* BOX_AXES for none */
    uint8_t steps;
    uint8_t step_runs_log2;
};
_Static_assert(sizeof(struct box) == 128, "the host and the device agree");

#define FEW_BOXES 6

/* Some boxes of one tensor. A box that is not used starts after the last team. */
struct boxes_args {
    uint32_t first_teams[FEW_BOXES];
    struct box boxes[FEW_BOXES];
};

#define MAX_BOXES 11

/* A tensor has some consecutive boxes, which other tensors of the same layout share. */
struct tensors_args {
    uint32_t slot_teams[SLOTS + 1]; /* the first of each */
    uint32_t box_teams[SLOTS];      /* what that team is among the boxes */
    uint32_t first_teams[MAX_BOXES];
    struct box boxes[MAX_BOXES];
};
_Static_assert(sizeof(struct tensors_args) + SLOTS * 8 <= MAX_ARGUMENT_BYTES, "they fit");

#define MAX_ID_BLOCKS 12

struct slices_args {
    struct box box; /* of one slice, at position 0 of the ids' dimension */
    /* The index in the tails' dimension is that of the box's corner, plus these for each axis. */
    uint64_t tail_corner;
    uint64_t tail_weights[BOX_AXES];
    struct divisor tail_step; /* from one step of a walk to the next, or 0 */
    /* A run spans this many indices there. If that is above 1, a tail may start inside it, and
     * `tail_step` is 0. */
    uint32_t tail_run_el;
    uint32_t slice_count;
    int64_t tail_end; /* a length from here on sets nothing */
    /* An item's number has these digits, from the lowest up: its lane, its slice in a row of
     * `neighbours`, which of the slice's `walks` it has, and its row. */
    struct divisor neighbours, walks;
    uint64_t first_slice;        /* where in the arrays this launch starts */
    uint16_t tail_index_nibbles; /* of a run, for each of the indices that it spans */
    uint16_t id_block_count;
    uint16_t id_bytes, length_bytes; /* of one: 4 or 8 */
    uint64_t id_end;                 /* ids from here on are skipped */
    uint64_t id_position;            /* of id 0 */
    int64_t id_stride_nibbles;       /* of what is left of a position after its blocks */
    struct axis id_blocks[MAX_ID_BLOCKS];
};
_Static_assert(sizeof(struct slices_args) == 448, "the host and the device agree");

struct slices_batch_args {
    struct slices_args slices;
    uint32_t first_teams[MANY_SLOTS + 2];
};

/* X(kernel, module) */
#define TENSOR_KERNELS(X)                                                                          \
    X(fill_box, tensor)                                                                            \
    X(fill_boxes, tensor)                                                                          \
    X(fill_tensors, tensor)                                                                        \
    X(fill_slices, tensor)                                                                         \
    X(fill_slices_batch, tensor)                                                                   \
    X(count_boxes, tensor)

#endif
