/* A validated layout, in the form that planners use. */
#ifndef ZEFILL_LAYOUT_SHAPE_H
#define ZEFILL_LAYOUT_SHAPE_H

#include <zefill/zefill.h>

#define MAX_AXES (2 * ZEFILL_MAX_DIMS)

/* No size or offset of a valid layout exceeds this many elements or bytes. That leaves room to
 * count in nibbles, and to add two such numbers, in 64 bits. */
#define MAX_EXTENT (1LL << 60)

/* One digit of a dimension's index: index / weight % extent. It is a block, or the outer part. */
struct axis {
    uint64_t extent; /* at least 2; a block's is cut short if the padded size does not fill it */
    uint64_t stride; /* in elements */
    uint64_t weight;
    int dim;
};

struct shape {
    const zefill_layout_t *layout;
    int bits;          /* in an element */
    size_t bytes;      /* as zefill_layout_bytes(); when 0, nothing below is set */
    uint64_t elements; /* of data */
    uint64_t padding;  /* in elements */
    int axis_count;
    /* By rising stride, each past the span of those before it. So a dimension's digits come from
     * the least significant up, and its offset rises with its index. */
    struct axis axes[MAX_AXES];
};

/* Validates `layout`, which `out` then borrows. */
ze_result_t zf_make_shape(struct shape *out, const zefill_layout_t *layout);

/* The elements by which index `index` of dimension `dim` moves an address. */
uint64_t zf_dim_offset(const struct shape *shape, int dim, uint64_t index);

#endif
