/* Arguments of the kernels for random tensors. */
#ifndef ZEFILL_KERNELS_TILES_H
#define ZEFILL_KERNELS_TILES_H

#include "../tensor/tensor.h"
#include "random.h"

/* Logical indices are consecutive along one axis of a tensor, so its rows are cut into units. If
 * the rows are contiguous in memory, a tile is one unit. Otherwise it is a unit from each of up to
 * TILE_ROWS rows that lie side by side, across the contiguous axis, and it is stored transposed. */
#define TILE_ROWS 4U

/* The bits of scan_axis.dim_bit. The dimensions of the two tiled axes have a pair each: its low bit
 * starts clear and its high bit set, so they differ only if the higher digits tie with the bound.
 */
enum { ALONG_BITS = 3, ACROSS_BITS = 3 << 2, TIES = 2 | 2 << 2, FIRST_DIM_BIT = 1 << 4 };

/* A tiled axis counts tiles, and has no dim_bit of its own. */
struct tile_axis {
    struct scan_axis scan;
    uint64_t logical; /* its stride in the whole tensor's row-major order */
};

/* A tiled axis, in elements. */
struct run {
    uint64_t extent;
    uint64_t data;   /* the extent where the higher digits are those of the last data index */
    uint64_t padded; /* and of the last padded index */
    uint64_t stride;
    uint64_t logical;
};

struct random_tensor_args {
    struct source source; /* its offset includes the logical index of the first element */
    uint64_t start;
    uint64_t tiles; /* those that items start from: the product of the axes' extents */
    uint64_t step;  /* in elements along, from a tile to the next one of the same item */
    uint32_t axis_count;
    uint32_t along_axis; /* SCAN_AXES if there is none; the axis across is axis 0 */
    uint32_t log_group;  /* of the elements along that are also side by side in memory */
    uint32_t width;      /* the elements across a tile: 1, 2 or TILE_ROWS */
    struct run along, across;
    struct tile_axis axes[SCAN_AXES];
};
_Static_assert(sizeof(struct random_tensor_args) == 1584, "the host and the device agree");

/* X(kernel, module) */
#define TILE_KERNELS(X)                                                                            \
    X(random_rows, random_tensor)                                                                  \
    X(random_tiles, random_tensor)                                                                 \
    X(random_tiles_uniform16, random_tensor)                                                       \
    X(random_nibbles, random_tensor)

#endif
