/* One library call on a buffer of its own: what `demo` and `bench` run and check. */
#ifndef ZEFILL_CLI_JOB_H
#define ZEFILL_CLI_JOB_H

#include "device.h"

typedef enum {
    JOB_ZERO_OUT,
    JOB_ZERO_OUT_MODE,
    JOB_ZERO_OUT_BATCH,
    JOB_FILL,
    JOB_RANDOM,
    JOB_ADVANCE_COUNTER,
    /* These follow the layout; those above take it as a flat run of bytes or elements. */
    JOB_ZERO_PAD,
    JOB_ZERO_PAD_BATCH,
    JOB_FILL_PADDING,
    JOB_COUNT_DIRTY,
    JOB_FILL_TENSOR,
    JOB_RANDOM_TENSOR,
    JOB_RANDOM_SHARD /* the second half of a tensor whose last dimension is twice as long */
} job_kind_t;

enum { JOB_POISON = 0xa5, JOB_GUARD = 4096, JOB_BATCH = 256 };

typedef struct {
    job_kind_t kind;
    zefill_layout_t layout;
    size_t misalignment;
    size_t pattern_bytes;
    zefill_random_t random;
    zefill_mode_t mode;
    uint8_t *memory; /* from job_alloc() */
} job_t;

/* The source of every pattern and constant. No byte of it repeats within 256. */
const uint8_t *job_pattern(void);

/* A flat layout of `bytes` bytes. */
zefill_layout_t job_flat_layout(zefill_dtype_t dtype, size_t bytes);

/* The number of buffers: JOB_BATCH for a batch, otherwise 1. */
size_t job_buffers(const job_t *job);

/* Buffer `index`, which has JOB_GUARD bytes on either side. */
uint8_t *job_buffer(const job_t *job, size_t index);

/* Allocates the buffers and poisons them, guards too. False if they do not fit. */
bool job_alloc(const device_t *device, job_t *job);
void job_free(const device_t *device, job_t *job);

/* Appends the call to the device's list. `signal` may be NULL. */
ze_result_t job_append(const device_t *device, const job_t *job, ze_event_handle_t signal);

/* Checks the buffers and their guards after one run. Of a buffer above `max_bytes` it reads that
 * much, in evenly spread windows from end to end. Returns "" or the first fault. */
text_t job_check(const device_t *device, const job_t *job, size_t max_bytes);

/* A layout of `bytes` bytes that is all padding but its first element. Counting its dirty padding
 * reads a buffer on the device. */
zefill_layout_t job_reading_layout(zefill_dtype_t dtype, size_t bytes);

#endif
