/* The geometry of a valid layout. Everything that plans for a tensor starts from this. */
#ifndef ZEFILL_LAYOUT_SHAPE_H
#define ZEFILL_LAYOUT_SHAPE_H

#include "layout/digit.h"

/* The positions from `from` to below `to`. */
struct range {
    uint64_t from, to;
};

struct shape {
    int bits; /* in an element */
    int ndims;
    size_t bytes;                       /* as zefill_layout_bytes() */
    size_t bytes_below;                 /* as zefill_layout_bytes_below() */
    uint64_t data_count, padding_count; /* of distinct elements */
    int64_t lowest_el, highest_el;      /* from `ptr`, if there is any element */
    unsigned broadcasts; /* a bit for each such dimension; its ranges hold one position */
    int64_t offset_el;   /* from `ptr` to where every position is 0 */
    struct range data[ZEFILL_MAX_DIMS];
    struct range padded[ZEFILL_MAX_DIMS]; /* the data and the padding on both sides of it */
    int digit_count;
    /* The blocks from the innermost out, then the outer digits by the size of their strides. So a
     * dimension's digits come from the least significant up. */
    struct digit digits[MAX_DIGITS];
};

/* Validates `layout`. */
ze_result_t zf_make_shape(struct shape *out, const zefill_layout_t *layout);

/* The product of the blocks of dimension `dim`, in a valid layout. */
uint64_t zf_block_size(const zefill_layout_t *layout, int dim);

/* The elements by which `position` in dimension `dim` moves an address. */
int64_t zf_position_offset(const struct shape *shape, int dim, uint64_t position);

#endif
