/* One call of any operation, with its own buffer, for the rules that all operations share. */
#ifndef TESTS_CONFORMANCE_JOB_H
#define TESTS_CONFORMANCE_JOB_H

#include "check.h"

typedef enum {
    JOB_ZERO_OUT,
    JOB_FILL,
    JOB_ZERO_OUT_BATCH,
    JOB_ZERO_OUT_MODE, /* a plain zero-out on a device without the default mode */
    JOB_FILL_TENSOR,
    JOB_ZERO_PAD,
    JOB_ZERO_PAD_BATCH,
    JOB_FILL_PADDING,
    JOB_COUNT_DIRTY,
    JOB_KINDS
} job_kind_t;

typedef enum {
    WORK_SOME,
    WORK_EMPTY,    /* a size or a dimension of 0, and a NULL pointer */
    WORK_NEEDLESS, /* a tensor without padding, or a batch without entries */
    WORK_KINDS
} work_t;

typedef struct {
    job_kind_t kind;
    work_t work;
    uint64_t seed;
    buffer_t buffer; /* `expected` holds the result from the start */
    uint8_t *poison;
} job_t;

job_t job_new(job_kind_t kind, work_t work, uint64_t seed);

/* The arguments live on the stack, and are overwritten before this returns. */
void job_append(const job_t *job, ze_command_list_handle_t list, ze_event_handle_t signal,
                uint32_t wait_count, ze_event_handle_t *waits);

/* Puts the poison back on the device. */
void job_reset(const job_t *job);

void job_check(const job_t *job);
void job_free(job_t *job);

/* All of the above, on a regular list. */
void job_run(job_kind_t kind, uint64_t seed);

#endif
