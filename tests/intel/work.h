/* A problem of scripts/intel-counts, whose help lists the words. A mistake is fatal. */
#ifndef TESTS_INTEL_WORK_H
#define TESTS_INTEL_WORK_H

#include "cli/cli.h"
#include "cli/operations.h"

enum lengths { LENGTHS_WHOLE, LENGTHS_EMPTY, LENGTHS_SEEDED, LENGTHS_CAUSAL };

typedef struct {
    const operation_t *operation;
    zefill_layout_t layout;
    zefill_random_t random;
    zefill_stores_t stores;
    int64_t copies, misalignment_bytes, pattern_bytes;
    int shard_dim; /* the tensor is the second half of one twice as long in this */
    int slice_dim, tail_dim;
    int64_t id_count; /* of slices, or of rows */
    enum lengths lengths;
    text_t saved_path; /* empty, or a file for the first tensor, as saved.h describes it */
} work_t;

work_t work_parse(const char *problem);

/* The k-th slice, and the length that its tail keeps. */
int64_t work_id(const work_t *work, int64_t k);
int64_t work_length(const work_t *work, int64_t id);

/* What the operation must write, or for a count must read. A kernel may store some bytes twice. */
uint64_t work_needed_bytes(const work_t *work);

/* The bytes of the cache lines that hold those, estimated from a sample of the lines, and of the
 * ids, lengths or seeds that it reads. */
uint64_t work_line_bytes(const work_t *work);

#endif
