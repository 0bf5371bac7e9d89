/* Arguments of the kernels for flat random fills. */
#ifndef ZEFILL_KERNELS_RANDOM_H
#define ZEFILL_KERNELS_RANDOM_H

#include "../common/divide.h"
#include "../common/slots.h"
#include "forms.h"

/* A run of contiguous elements is cut into units from its address rounded down to this many bytes,
 * for groups of `lanes` items. So neighbouring items share whole cache lines. */
INLINE uint32_t run_alignment(uint32_t lanes)
{
    return lanes < 16 ? 16 : lanes;
}

/* A group takes `steps` consecutive units for each item. This bound lets it count elements in 32
 * bits. */
#define MAX_STEPS (1U << 18)

struct random_run {
    struct source source;
    uint64_t count;        /* of elements */
    uint32_t steps;        /* the units that each item takes */
    uint32_t first_nibble; /* 1 if a 4-bit run starts in the high half of its first byte */
};

/* ZEFILL_REPLAY_STEP, for the kernels. */
#define REPLAY_STEP 0x9e3779b97f4a6b00U

/* Rows are equal runs, each with its own seed, offset and step. A plain fill has no seeds. */
struct random_flat_args {
    struct random_run run;
    uint64_t pitch_bytes;
    struct divisor row_items; /* a multiple of the group size */
    uint32_t row_count;
    uint32_t step_bytes; /* of each row's step number: 4 or 8, or 0 with none */
};
_Static_assert(sizeof(struct random_flat_args) == 160, "the host and the device agree");

#define BATCH_RUNS 6

/* Consecutive slots share a run, and move its stream. */
struct random_batch_args {
    uint32_t first_teams[SLOTS + 2];
    uint32_t run_teams[BATCH_RUNS]; /* the first of each run's first slot */
    struct stream streams[SLOTS];
    struct random_run runs[BATCH_RUNS];
};
_Static_assert(sizeof(struct random_batch_args) + (SLOTS + 1) * 8 <= MAX_ARGUMENT_BYTES,
               "they fit");

struct advance_args {
    uint64_t count;
    uint64_t amount;
};

#define IN_RANDOM(name, method, bits, kind, clamp, X) X(random_##name, random)
#define IN_FLOATS(name, method, bits, kind, clamp, X) X(random_##name, random_floats)
#define IN_REST(name, method, bits, kind, clamp, X) X(random_##name, random_rest)

/* X(kernel, module). The flat kernels come first, in the order of enum form. */
#define RANDOM_KERNELS(X)                                                                          \
    COMMON_FORMS(IN_RANDOM, X)                                                                     \
    FLOAT_FORMS(IN_FLOATS, X)                                                                      \
    LAST_FORMS(IN_REST, X)                                                                         \
    X(random_batch, random_batch)                                                                  \
    X(advance_counters, random)

#endif
