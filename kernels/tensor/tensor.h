/* Arguments of the kernels on a tensor's padding or data. Places and lengths are in nibbles, so
 * that one walker serves every type. */
#ifndef ZEFILL_KERNELS_TENSOR_H
#define ZEFILL_KERNELS_TENSOR_H

#include "../common/divide.h"

/* Places count from the pointer rounded down to this many bytes, so that a place is aligned
 * exactly when its address is. */
#define ORIGIN_ALIGNMENT 256U

#define MAX_BOXES 8
#define BOX_AXES 4

/* A box is a grid of equally long runs of contiguous memory. An item is one lane of a run: it takes
 * what the run has of one aligned unit. It then takes the same piece of further runs along one
 * axis, by steps that keep the alignment, so its loop only adds and stores.
 *
 * That axis is cut into stretches of `steps` steps of 2^width_log2 runs. An item stays inside one
 * stretch, and so inside a few pages. */
struct box {
    uint64_t start;
    uint64_t step; /* in bytes */
    uint64_t strides[BOX_AXES];
    struct divisor extents[BOX_AXES]; /* in items, so on the walked axis a step for each stretch */
    struct divisor lanes;
    uint32_t run;
    uint32_t first_team;
    uint32_t stretches; /* the whole ones */
    uint32_t leftover;  /* the runs after them */
    uint16_t steps;
    uint8_t width_log2;
    uint8_t unit; /* 2 to 32 */
    uint8_t axis_count;
    uint8_t walked; /* the axis */
    uint16_t flags;
};

enum {
    BOX_LONG = 1, /* lane 0 is at the start of the run's first BOX_LINE, not of its first unit */
    BOX_PREFETCH_START = 2, /* ask the cache for that end of each run before storing to it */
    BOX_PREFETCH_END = 4
};

#define BOX_LINE 256U

struct boxes_args {
    uint64_t value; /* an element, repeated; for counting, the nibbles in an element */
    struct box boxes[MAX_BOXES];
};
_Static_assert(sizeof(struct boxes_args) == 904, "the host and the device agree");

/* The start of struct boxes_args. Most layouts have one box, and with these arguments a launch
 * starts sooner: the host copies them, and each Intel thread loads them. */
struct box_args {
    uint64_t value;
    struct box box;
};
_Static_assert(sizeof(struct box_args) == 120, "the host and the device agree");

#define SCAN_AXES 24

/* One digit of one dimension's index. Digits come in memory order, so each dimension's come from
 * the least significant up, and comparing an index with a bound takes one bit of state. */
struct scan_axis {
    struct divisor64 extent;
    uint64_t stride;
    uint64_t last_data;   /* this digit of the dimension's last data index */
    uint64_t last_padded; /* and of its last padded index */
    uint64_t dim_bit;
};

/* The scan visits every element of the padded tensor, so it serves any layout. */
struct scan_args {
    uint64_t value; /* an element, repeated */
    uint64_t start;
    uint64_t elements;
    uint32_t nibbles; /* in an element */
    uint32_t padding; /* 1 to select the padding, 0 the data */
    uint64_t axis_count;
    struct scan_axis axes[SCAN_AXES];
};
_Static_assert(sizeof(struct scan_args) == 1192, "the host and the device agree");

/* X(kernel, module) */
#define TENSOR_KERNELS(X)                                                                          \
    X(fill_box, tensor)                                                                            \
    X(fill_boxes, tensor)                                                                          \
    X(count_boxes, tensor)                                                                         \
    X(fill_scan, tensor)                                                                           \
    X(count_scan, tensor)                                                                          \
    X(fill_box_block, tensor_block)                                                                \
    X(fill_boxes_block, tensor_block)

#endif
