/* Arguments of the random kernels. docs/random.md defines the values.
 *
 * A unit is as many elements as one Philox block has draws for. Their values take at most 16 bytes.
 * Places count elements from the pointer rounded down to ORIGIN_ALIGNMENT. */
#ifndef ZEFILL_KERNELS_RANDOM_H
#define ZEFILL_KERNELS_RANDOM_H

#include "../tensor/tensor.h"

/* How a draw becomes a value. The number is the bits in a draw. */
enum method {
    METHOD_BITS, /* here and in the next, a draw is as wide as its element */
    METHOD_MASK,
    METHOD_UNIFORM16,
    METHOD_UNIFORM32,
    METHOD_NORMAL32,
    METHOD_INTEGERS32,
    METHOD_BERNOULLI32,
    METHOD_UNIFORM64,
    METHOD_NORMAL64,
    METHOD_INTEGERS64,
    METHOD_BERNOULLI64,
    METHOD_INTEGERS128
};

/* Turns x * 2^exponent into a float type. f64 needs the exponent alone. */
struct encoding {
    int32_t exponent;
    uint32_t is_float;
    uint32_t is_direct;  /* the code is the top of the f32 x * scale, which is never subnormal */
    float scale;         /* 2^exponent, where the type allows the direct form; otherwise 0 */
    float least_normal;  /* as an x */
    uint32_t multiplier; /* moves an f32's exponent field to where the type has it */
    uint32_t positive;   /* an addend that corrects the exponent's bias, and rounds */
    uint32_t negative;   /* the same for a negative x, with the sign if that is lost */
};

/* For the methods that work in f32. */
struct line {
    float slope, intercept;
    float limit; /* of a normal's |x| */
    float unused;
};

/* Each field is an element's, repeated over 64 bits. An element is a NaN or an infinity if it has
 * `top` and all of `rest`, which is when adding `carry` to the latter reaches the former. */
struct finite {
    uint64_t top, rest, carry;
};

/* Where the values come from, and what they are. */
struct source {
    uint64_t seed;
    uint64_t subsequence;
    uint64_t offset;
    uint32_t method;
    uint32_t bits;     /* in an element */
    uint32_t log_unit; /* of the elements in a unit */
    uint32_t keep;     /* the bits that each word of values may have */
    uint64_t base;     /* the least k; an f64 normal's mean; the code of a Bernoulli's 1 */
    uint64_t span;     /* the count of k (less 1 for integers); a normal's scale; a threshold */
    uint64_t limit;    /* of its |k| */
    struct line line;
    struct finite finite;
    struct encoding encoding;
};
_Static_assert(sizeof(struct source) == 136, "the host and the device agree");

struct random_flat_args {
    struct source source;
    uint64_t start;
    uint64_t count;
    uint64_t steps; /* a team has this many units for each item, all in one range */
};
_Static_assert(sizeof(struct random_flat_args) == 160, "the host and the device agree");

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
_Static_assert(sizeof(struct random_tensor_args) == 1600, "the host and the device agree");

#endif
