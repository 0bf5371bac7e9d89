/* Checks one row, and times it beside a flat fill and the driver's fill of as many bytes. */
#include "bench.h"

#include <stdlib.h>

/* How much of each result the host reads back. */
#define CHECKED_BYTES (256 * KIB)

static void own_work(const device_t *device, const void *row, ze_event_handle_t signal)
{
    (void)device;
    REQUIRE(job_append(&((const row_t *)row)->job, signal));
}

/* A zero-out for constants. For random tensors it is the flat fill with the first one's type and
 * distribution, and for flat random fills it is raw bits. */
static void flat_work(const device_t *device, const void *what, ze_event_handle_t signal)
{
    const row_t *row = what;
    const job_t *job = &row->job;
    void *ptr = job->memory + JOB_GUARD;
    if (job->operation->data != EFFECT_RANDOM) {
        REQUIRE(zefill_zero_out(device->zefill, device->list, ptr, row->bytes, signal, 0, NULL));
        return;
    }
    const zefill_random_t bits = {.distribution = ZEFILL_BITS};
    bool is_flat = job->operation->takes & TAKES_FLAT;
    zefill_dtype_t dtype = is_flat ? ZEFILL_S32 : job->tensors->layout->dtype;
    REQUIRE(zefill_fill_random(device->zefill, device->list, ptr, dtype,
                               row->bytes * 8 / (size_t)zefill_dtype_bits(dtype),
                               is_flat ? &bits : job->tensors->random, signal, 0, NULL));
}

/* With the row's own pattern where Level Zero takes it, and otherwise with one byte. */
static void driver_work(const device_t *device, const void *what, ze_event_handle_t signal)
{
    static const uint8_t zero = 0;
    const row_t *row = what;
    size_t size = row->job.pattern_bytes, count = row->job.arguments.count;
    const void *pattern = size ? job_pattern() : &zero;
    if (size == 0 || (size & (size - 1)) || size > device->max_fill_pattern || row->bytes % size)
        size = 1;
    for (size_t i = 0; i < count; i++)
        REQUIRE(zeCommandListAppendMemoryFill(device->list, row->job.tensors[i].ptr, pattern, size,
                                              row->bytes / count, signal, 0, NULL));
}

static result_t check_and_time(const bench_timer_t *timer, row_t *row)
{
    const device_t *device = timer->device;
    const job_t *job = &row->job;
    unsigned before = launches_so_far;
    ze_result_t appended = job_append(job, NULL);
    bool is_one_launch = launches_so_far - before == 1;
    result_t result = {.status = ROW_FAILED, .reason = text_of("%s", zefill_last_error())};
    device_run(device);
    if (appended == ZE_RESULT_ERROR_UNSUPPORTED_FEATURE &&
        job->operation->family == ZEFILL_OP_MODES)
        result.status = ROW_SKIPPED;
    if (appended != ZE_RESULT_SUCCESS)
        return result;
    result.reason = job_check(device, job, CHECKED_BYTES);
    if (*result.reason.text)
        return result;

    result.status = ROW_OK;
    row->bytes = floor_bytes(job, write_unit(device));
    if (row->bytes == 0) {
        result.reason = text_of("nothing to store");
        return result;
    }
    result.zefill = timer_measure(timer, own_work, row, is_one_launch);
    /* By the same method as the row, since the two methods add different overheads. */
    result.flat = timer_measure(timer, flat_work, row, is_one_launch);
    if (timer->settings->driver_fill && job->operation != operation_named("init_batch"))
        result.driver_fill = timer_measure(timer, driver_work, row, job->arguments.count == 1);
    return result;
}

result_t measure_row(const bench_timer_t *timer, row_t *row)
{
    if (!job_alloc(timer->device, &row->job)) {
        text_t size = row->job.network ? text_of("the model")
                                       : size_text(zefill_layout_bytes(&row->job.layout));
        return (result_t){.status = ROW_SKIPPED, .reason = text_of("no room for %s", size.text)};
    }
    result_t result = check_and_time(timer, row);
    job_free(timer->device, &row->job);
    return result;
}
