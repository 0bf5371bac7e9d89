/* The digits in which a layout writes an element's position. */
#ifndef ZEFILL_LAYOUT_DIGIT_H
#define ZEFILL_LAYOUT_DIGIT_H

#include <zefill/zefill.h>

#define MAX_DIGITS (2 * ZEFILL_MAX_DIMS)

/* No size or offset of a valid layout exceeds this many elements or bytes. That leaves room to
 * count in nibbles, and to add two such numbers, in 64 bits. */
#define MAX_EXTENT (1LL << 60)

/* A position in a dimension is an index plus the layout's block offset. The layout writes it in a
 * mixed radix: a digit for each of the dimension's blocks, and one for the rest. A digit's value is
 * position / weight % extent, and each step of it moves the address by `stride_el`. */
struct digit {
    uint64_t extent; /* at least 2; a block's is cut short if no position needs all of it */
    int64_t stride_el;
    uint64_t weight;
    int dim;
};

#endif
