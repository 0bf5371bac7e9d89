/* An operation on memory of its own: what `demo` and `bench` run and check. */
#ifndef ZEFILL_CLI_JOB_H
#define ZEFILL_CLI_JOB_H

#include "device.h"
#include "networks.h"
#include "operations.h"

enum { JOB_POISON = 0xa5, JOB_GUARD = 4096, JOB_MAX_IDS = 128, JOB_AMOUNT = 1 };

/* What the kernels read beside the tensors. Rows take the ids as seeds and the lengths as
 * offsets.
 */
typedef struct {
    int64_t ids[JOB_MAX_IDS], lengths[JOB_MAX_IDS];
} job_arrays_t;

typedef struct {
    const operation_t *operation;
    /* The tensors are `copies` of `layout` (0 means 1), or else those of `network`. An operation
     * that is not a batch is called once for each. */
    zefill_layout_t layout;
    size_t copies;
    const network_t *network;
    bool is_shard; /* for the copies in a batch; job_alloc() sets it for an operation on one */
    size_t misalignment;
    const void *value; /* job_pattern() if NULL */
    size_t pattern_bytes;
    zefill_random_t random;
    zefill_mode_t mode;
    size_t id_count; /* scattered over dimension 0; tails lie along dimension 1 */
    bool has_ids_on_host;

    /* job_alloc() sets the rest, and then the job must stay where it is. */
    uint8_t *memory;
    zefill_init_t *tensors; /* each has JOB_GUARD bytes on either side */
    job_arrays_t arrays, *device_arrays;
    arguments_t arguments; /* a shard is the second half of a last dimension twice as long */
} job_t;

/* The source of every pattern and constant. No byte of it repeats within 256. */
const uint8_t *job_pattern(void);

/* Allocates the tensors and poisons them, guards too. False if they do not fit. */
bool job_alloc(const device_t *device, job_t *job);
void job_free(const device_t *device, job_t *job);

/* Appends the job to the device's list. `signal` may be NULL, and must be with several calls. */
ze_result_t job_append(const job_t *job, ze_event_handle_t signal);

/* What an allocated job does to the element for which zefill_layout_locate() gave `located`. */
effect_t job_effect(const job_t *job, int64_t located);

/* Checks the tensors and their guards after one run. Of tensors above `max_bytes` together it reads
 * about that much, in evenly spread windows from end to end. Of thousands it reads a sample.
 * Returns "" or the first fault. */
text_t job_check(const device_t *device, const job_t *job, size_t max_bytes);

/* Appends a read of every element of a buffer but the first, which adds to `*total` those that are
 * not zero. */
void append_read(const device_t *device, void *ptr, zefill_dtype_t dtype, size_t bytes,
                 uint64_t *total);

#endif
