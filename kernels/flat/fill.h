/* Arguments of the kernels on flat buffers. */
#ifndef ZEFILL_KERNELS_FILL_H
#define ZEFILL_KERNELS_FILL_H

#include "../common/divide.h"
#include "../common/slots.h"

/* A buffer is a head up to the first multiple of BLOCK_BYTES, a body of whole blocks, and a tail.
 * The body is stored in chunks, so a sub-group of 16 covers one block and never shares a cache line
 * with another. The first team stores the head and the tail, a byte for each item. */
#define CHUNK_BYTES 16U
#define BLOCK_BYTES 256U

struct fill_chunks_args {
    uint64_t bytes;
    uint32_t value[4]; /* of every chunk that is aligned to 16 bytes */
};
_Static_assert(sizeof(struct fill_chunks_args) == 24, "the host and the device agree");

#define PATTERN_WORDS 68

/* The item count is a multiple of the pattern's period in chunks, so an item stores one value. */
struct fill_pattern_args {
    uint64_t bytes;
    uint64_t tail_phase; /* where in the pattern the tail starts */
    struct divisor period_bytes;
    uint32_t words[PATTERN_WORDS]; /* the pattern, repeated for a chunk past its longest size */
};
_Static_assert(sizeof(struct fill_pattern_args) == 296, "the host and the device agree");

struct zero_batch_args {
    uint64_t bytes[MANY_SLOTS];
    uint32_t first_teams[MANY_SLOTS + 2];
};
_Static_assert(sizeof(struct zero_batch_args) == 776, "the host and the device agree");

struct sections {
    uint32_t head_bytes;
    uint32_t tail_bytes;
    uint64_t body_bytes;
};

INLINE struct sections sections_of(uint64_t address, uint64_t bytes)
{
    uint32_t to_block = -(uint32_t)address % BLOCK_BYTES;
    uint32_t head = bytes < to_block ? (uint32_t)bytes : to_block;
    uint32_t tail = (uint32_t)(bytes - head) % BLOCK_BYTES;
    return (struct sections){head, tail, bytes - head - tail};
}

/* X(kernel, module) */
#define FLAT_KERNELS(X)                                                                            \
    X(fill_chunks, fill)                                                                           \
    X(fill_pattern, fill)                                                                          \
    X(zero_batch, fill)                                                                            \
    X(fill_chunks_block, fill_block)

#endif
