/* Arguments of the kernels for random tensors.
 *
 * Philox makes values in logical order, and a GPU wants stores in memory order. So a tensor is cut
 * into tiles, which are long in both orders.
 *
 *     a unit     the elements whose values come from one block of the stream
 *     a row      elements of a tile that follow each other in the stream
 *     a run      elements of a tile that follow each other in memory
 *     a vector   the aligned piece of a run that one item stores
 *     a cell     the place of an element's value in local memory
 *
 * This is a corner of a tile of f32 nhwc, where the stream goes along w, and memory along c:
 *
 *                    a row ->
 *                    w0 w1 w2 w3   w4 w5 w6 w7
 *       a run  c0  [ a  a  a  a ][ b  b  b  b ]   1. Each item draws a unit (a, b, ...) into cells.
 *         |    c1  [ c  c  c  c ][ d  d  d  d ]   2. After a barrier, each item gathers a vector
 *         v    c2  [ e  e  e  e ][ f  f  f  f ]      (a c e 0), and stores it.
 *              c3    0  0  0  0    0  0  0  0     c3 is padding, whose one cell holds zero.
 *
 * The tiles form a grid. A team walks along one axis of it, by steps that change neither a tile's
 * alignment nor which of its elements are data. So an item finds its cells once. */
#ifndef ZEFILL_KERNELS_TILES_H
#define ZEFILL_KERNELS_TILES_H

#include "../common/axis.h"
#include "../common/slots.h"
#include "source.h"

#define TILE_AXES 6
#define GRID_AXES 4 /* besides the walked one */

/* A team's local memory, the board, holds the few tiles that it draws in one round:
 *
 *     | a word for each unit of cells | zeros, cells | zeros, cells | ...
 *
 * The zeros serve as the cell of all padding. */
#define BOARD_BYTES 16384U
#define ZERO_BYTES 8U
#define MAX_TILE_UNITS 2048U /* this leaves 32 bytes for each item, which its set-up uses */

/* Items that gather side by side often read cells that are a power of two apart. A spare word, the
 * skew, after each 256 bytes puts those in different banks of local memory. */
#define SKEW_BYTES 4U

/* Where a byte of the cells lies, from the zeros on. */
INLINE uint32_t skewed(uint32_t byte, uint32_t skew_bytes)
{
    return ZERO_BYTES + byte + byte / 256 * (uint16_t)skew_bytes;
}

/* The elements that an item stores at once: 16 bytes, or 8 bytes of a 4-bit type. */
INLINE uint32_t vector_length(uint32_t bits)
{
    return bits == 4 ? 16 : 128 / bits;
}

/* Masks of a vector's elements. Those of a 4-bit type are the low and the high nibbles. */
enum { EVEN_ELEMENTS = 0x5555, ODD_ELEMENTS = 0xaaaa };

/* Where an element lies within its tile, or how far a step along an axis moves it. */
struct spot {
    uint32_t index;       /* in the stream, from the tile's lowest */
    uint32_t row_column;  /* its row times 2^16, plus its distance from that row's start */
    uint32_t coordinates; /* a field of bits for each dimension, each below a guard bit */
};

struct tile_axis {
    struct axis axis; /* in elements; the stride is positive */
    struct spot step;
    uint32_t unused;
};

/* Where a dimension's data and padding start and end. */
struct bounds {
    uint32_t padded_from, padded_to;
    uint32_t data_from, data_to;
};

/* The axes of one dimension follow each other, and only the last of them has the bounds. */
struct grid_axis {
    struct axis axis; /* in elements */
    uint64_t index_stride;
    uint32_t weight;      /* the positions by which a step moves a tile */
    uint16_t size;        /* the positions that a tile spans; 0 if the bounds come later */
    uint16_t shift;       /* of the dimension's field in `coordinates` */
    struct bounds bounds; /* in positions from the launch's first tile */
};

/* On the walked axis, `inner` tiles from tile `first` on lie wholly within the data. They are dealt
 * out in turn to `teams` teams. Each other tile has a team of its own. */
struct tile_walk {
    uint32_t first, inner, teams;
    uint32_t steps;        /* inner / teams */
    uint32_t longer_teams; /* inner % teams: these take one step more */
    uint32_t unused;
};

struct tile_args {
    struct source source; /* its offset is the lowest index of the first tile */
    int64_t start_el;     /* from `ptr` to the lowest address of the first tile */
    struct spot start;    /* of the element at a tile's lowest address */
    uint32_t guards;      /* the guard bits of `coordinates` */
    struct bounds fields; /* as `coordinates`, for the dimensions that have no axis in the grid */

    struct divisor run_vectors;
    uint32_t run_count, run_el;
    /* Vectors are aligned to `alignment_el`, wherever a run starts. So that none is split between
     * two tiles, a run that goes on from another tile starts with `overlap_el` elements of that. */
    uint32_t alignment_el, overlap_el;

    uint32_t row_count, row_el;
    uint32_t row_phases; /* the bits of an index within its unit that may differ between rows */

    /* For 4-bit types, as masks of a vector's elements: the lone nibbles that this launch stores,
     * and the others. See zf_late_sides(). */
    uint16_t lone_nibbles, paired_nibbles;

    uint32_t tile_axis_count, grid_axis_count;
    struct tile_walk walk;
    struct grid_axis walked;
    struct grid_axis grid_axes[GRID_AXES];
    struct tile_axis tile_axes[TILE_AXES]; /* in memory order, so a run's come first */
};
_Static_assert(sizeof(struct tile_args) == 664, "the host and the device agree");

/* Every slot has the same tiles. */
struct tiles_args {
    struct tile_args tiles;
    uint32_t first_teams[SLOTS + 2];
    struct stream streams[SLOTS];
};
_Static_assert(sizeof(struct tiles_args) + (SLOTS + 1) * 8 <= MAX_ARGUMENT_BYTES, "they fit");

/* F(form, bits, X) for each kernel. The host takes the first that fits its source. Each list is a
 * module, since a first call takes time by its module's size. The first is for language models. */
#define NARROW_TILE_FORMS(F, X)                                                                    \
    F(uniform_bf16, 16, X)                                                                         \
    F(uniform_f16, 16, X)                                                                          \
    F(normal_bf16, 16, X) F(normal_f16, 16, X) F(normal16_bf16, 16, X) F(bits, 4, X)
#define WIDE_TILE_FORMS(F, X) F(uniform_f32, 32, X) F(normal_f32, 32, X) F(bits, 8, X)
#define GENERAL_TILE_FORMS(F, X) F(any, 64, X) F(any, 32, X) F(any, 16, X) F(any, 8, X) F(any, 4, X)
#define TILE_FORMS(F, X) NARROW_TILE_FORMS(F, X) WIDE_TILE_FORMS(F, X) GENERAL_TILE_FORMS(F, X)

/* X(kernel, module) */
#define NARROW_TILE_KERNEL(form, bits, X) X(tiles##bits##_##form, tiles)
#define WIDE_TILE_KERNEL(form, bits, X) X(tiles##bits##_##form, tiles_wide)
#define GENERAL_TILE_KERNEL(form, bits, X) X(tiles##bits##_##form, tiles_any)
#define TILE_KERNELS(X)                                                                            \
    NARROW_TILE_FORMS(NARROW_TILE_KERNEL, X)                                                       \
    WIDE_TILE_FORMS(WIDE_TILE_KERNEL, X) GENERAL_TILE_FORMS(GENERAL_TILE_KERNEL, X)

#endif
