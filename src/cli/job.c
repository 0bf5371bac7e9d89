#include "job.h"

#include <string.h>

const uint8_t *job_pattern(void)
{
    static uint8_t pattern[ZEFILL_MAX_PATTERN_BYTES];
    for (size_t i = 0; i < sizeof pattern; i++)
        pattern[i] = (uint8_t)(0x31 + 7 * i);
    return pattern;
}

zefill_layout_t job_flat_layout(zefill_dtype_t dtype, size_t bytes)
{
    int64_t count = (int64_t)bytes * 8 / zefill_dtype_bits(dtype);
    return (zefill_layout_t){
        .dtype = dtype, .ndims = 1, .dims = {count}, .padded_dims = {count}, .strides = {1}};
}

zefill_layout_t job_reading_layout(zefill_dtype_t dtype, size_t bytes)
{
    zefill_layout_t layout = job_flat_layout(dtype, bytes);
    layout.dims[0] = 1;
    return layout;
}

size_t job_buffers(const job_t *job)
{
    return job->kind == JOB_ZERO_OUT_BATCH || job->kind == JOB_ZERO_PAD_BATCH ? JOB_BATCH : 1;
}

/* Whole guards, so that every buffer has the job's misalignment and no other. */
static size_t pitch(const job_t *job)
{
    return ((job->misalignment + zefill_layout_bytes(&job->layout)) / JOB_GUARD + 3) * JOB_GUARD;
}

uint8_t *job_buffer(const job_t *job, size_t index)
{
    return job->memory + index * pitch(job) + JOB_GUARD + job->misalignment;
}

bool job_alloc(const device_t *device, job_t *job)
{
    size_t bytes = job_buffers(job) * pitch(job);
    job->memory = device_alloc(device, bytes);
    if (!job->memory)
        return false;
    uint32_t poison = JOB_POISON * 0x01010101U;
    uint64_t zero = 0;
    REQUIRE(zeCommandListAppendMemoryFill(device->list, job->memory, &poison, sizeof poison, bytes,
                                          NO_EVENTS));
    REQUIRE(zeCommandListAppendMemoryCopy(device->list, device->counter, &zero, sizeof zero,
                                          NO_EVENTS));
    device_run(device);
    return true;
}

void job_free(const device_t *device, job_t *job)
{
    REQUIRE(zeMemFree(device->context, job->memory));
    job->memory = NULL;
}

static ze_result_t append_batch(const device_t *device, const job_t *job, ze_event_handle_t signal)
{
    zefill_buffer_t buffers[JOB_BATCH];
    zefill_tensor_t tensors[JOB_BATCH];
    for (size_t i = 0; i < JOB_BATCH; i++) {
        buffers[i] = (zefill_buffer_t){job_buffer(job, i), zefill_layout_bytes(&job->layout)};
        tensors[i] = (zefill_tensor_t){buffers[i].ptr, &job->layout};
    }
    if (job->kind == JOB_ZERO_OUT_BATCH)
        return zefill_zero_out_batch(device->zefill, device->list, buffers, JOB_BATCH, signal, 0,
                                     NULL);
    return zefill_zero_pad_batch(device->zefill, device->list, tensors, JOB_BATCH, signal, 0, NULL);
}

static ze_result_t append_shard(const device_t *device, const job_t *job, ze_event_handle_t signal)
{
    int64_t whole[ZEFILL_MAX_DIMS], origin[ZEFILL_MAX_DIMS] = {0};
    int last = job->layout.ndims - 1;
    memcpy(whole, job->layout.dims, sizeof whole);
    origin[last] = whole[last];
    whole[last] *= 2;
    return zefill_fill_random_shard(device->zefill, device->list, job_buffer(job, 0), &job->layout,
                                    whole, origin, &job->random, signal, 0, NULL);
}

ze_result_t job_append(const device_t *device, const job_t *job, ze_event_handle_t signal)
{
    zefill_handle_t zefill = device->zefill;
    ze_command_list_handle_t list = device->list;
    const zefill_layout_t *layout = &job->layout;
    void *ptr = job_buffer(job, 0);
    size_t bytes = zefill_layout_bytes(layout);

    switch (job->kind) {
    case JOB_ZERO_OUT:
        return zefill_zero_out(zefill, list, ptr, bytes, signal, 0, NULL);
    case JOB_ZERO_OUT_MODE:
        return zefill_zero_out_mode(zefill, list, ptr, bytes, &job->mode, signal, 0, NULL);
    case JOB_ZERO_OUT_BATCH:
    case JOB_ZERO_PAD_BATCH:
        return append_batch(device, job, signal);
    case JOB_FILL:
        return zefill_fill(zefill, list, ptr, bytes, job_pattern(), job->pattern_bytes, signal, 0,
                           NULL);
    case JOB_RANDOM:
        return zefill_fill_random(zefill, list, ptr, layout->dtype,
                                  bytes * 8 / (size_t)zefill_dtype_bits(layout->dtype),
                                  &job->random, signal, 0, NULL);
    case JOB_ADVANCE_COUNTER:
        return zefill_advance_counter(zefill, list, ptr, 1, signal, 0, NULL);
    case JOB_ZERO_PAD:
        return zefill_zero_pad(zefill, list, ptr, layout, signal, 0, NULL);
    case JOB_FILL_PADDING:
        return zefill_fill_padding(zefill, list, ptr, layout, job_pattern(), signal, 0, NULL);
    case JOB_COUNT_DIRTY:
        return zefill_count_dirty_padding(zefill, list, ptr, layout, device->counter, signal, 0,
                                          NULL);
    case JOB_FILL_TENSOR:
        return zefill_fill_tensor(zefill, list, ptr, layout, job_pattern(), signal, 0, NULL);
    case JOB_RANDOM_TENSOR:
        return zefill_fill_random_tensor(zefill, list, ptr, layout, &job->random, signal, 0, NULL);
    case JOB_RANDOM_SHARD:
        return append_shard(device, job, signal);
    }
    return ZE_RESULT_ERROR_INVALID_ENUMERATION;
}
