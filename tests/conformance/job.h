/* One call of any operation in the table, with its own buffer and its expected bytes. */
#ifndef TESTS_CONFORMANCE_JOB_H
#define TESTS_CONFORMANCE_JOB_H

#include "calls.h"
#include "check.h"

typedef struct {
    const operation_t *op;
    work_t work;
    uint64_t seed;
    buffer_t buffer; /* `expected` holds the result from the start */
    uint8_t *poison;
} job_t;

job_t job_new(const operation_t *op, work_t work, uint64_t seed);

void job_append(const job_t *job, ze_command_list_handle_t list, ze_event_handle_t signal,
                uint32_t wait_count, ze_event_handle_t *waits);

/* Puts the poison back on the device. */
void job_reset(const job_t *job);

void job_check(const job_t *job);
void job_free(job_t *job);

/* All of the above, on a regular list. */
void job_run(const char *name, uint64_t seed);

#endif
