/* Times work with kernel timestamps, from cold caches. */
#include "bench.h"

#include <stdlib.h>

void timer_open(bench_timer_t *timer, const device_t *device, const settings_t *settings)
{
    *timer = (bench_timer_t){.device = device, .settings = settings};
    ze_event_pool_desc_t pool = {.stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
                                 .flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE |
                                          ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP,
                                 .count = 2 * (settings->runs + 1)};
    ze_device_handle_t handle = device->handle;
    REQUIRE(zeEventPoolCreate(device->context, &pool, 1, &handle, &timer->pool));
    for (uint32_t i = 0; i < pool.count; i++) {
        ze_event_desc_t event = {.stype = ZE_STRUCTURE_TYPE_EVENT_DESC, .index = i};
        REQUIRE(zeEventCreate(timer->pool, &event, &timer->events[i / 2][i % 2]));
    }

    /* Random bits, because a GPU that compresses memory would keep a constant in a few lines. */
    timer->flush = (job_t){.kind = JOB_RANDOM,
                           .layout = job_flat_layout(ZEFILL_S32, settings->flush_bytes),
                           .random.distribution = ZEFILL_BITS};
    if (!job_alloc(device, &timer->flush))
        die(EXIT_FAILURE, "the device has no room for %s", size_text(settings->flush_bytes).text);
    if (job_append(device, &timer->flush, NULL) != ZE_RESULT_SUCCESS)
        die(EXIT_FAILURE, "%s", zefill_last_error());
    device_run(device);
}

void timer_close(bench_timer_t *timer)
{
    job_free(timer->device, &timer->flush);
    for (uint32_t i = 0; i < 2 * (timer->settings->runs + 1); i++)
        REQUIRE(zeEventDestroy(timer->events[i / 2][i % 2]));
    REQUIRE(zeEventPoolDestroy(timer->pool));
}

/* Reading leaves the cache full of clean lines, so that the timed work pays for no write but its
 * own. Writing leaves dirty ones, as the kernel before it in a network would. */
static void append_flush(const bench_timer_t *timer)
{
    const device_t *device = timer->device;
    void *buffer = job_buffer(&timer->flush, 0);
    size_t bytes = timer->settings->flush_bytes;
    zefill_layout_t layout = job_reading_layout(ZEFILL_S64, bytes);
    uint64_t *unread_count = (uint64_t *)timer->flush.memory; /* in the guard before the buffer */
    if (timer->settings->flush == FLUSH_READ)
        REQUIRE(zefill_count_dirty_padding(device->zefill, device->list, buffer, &layout,
                                           unread_count, NO_EVENTS));
    else if (timer->settings->flush == FLUSH_WRITE)
        REQUIRE(zefill_zero_out(device->zefill, device->list, buffer, bytes, NO_EVENTS));
    device_barrier(device);
}

/* With the row's own pattern where Level Zero takes it, and otherwise with one byte. */
static void append_driver_fill(const device_t *device, const row_t *row, ze_event_handle_t signal)
{
    static const uint8_t zero = 0;
    size_t size = row->job.pattern_bytes, count = job_buffers(&row->job);
    const void *pattern = size ? job_pattern() : &zero;
    if (size == 0 || (size & (size - 1)) || size > device->max_fill_pattern || row->bytes % size)
        size = 1;
    for (size_t i = 0; i < count; i++)
        REQUIRE(zeCommandListAppendMemoryFill(device->list, job_buffer(&row->job, i), pattern, size,
                                              row->bytes / count, signal, 0, NULL));
}

static void append_marker(const device_t *device, ze_event_handle_t signal)
{
    REQUIRE(zefill_zero_out(device->zefill, device->list, device->counter, 1, signal, 0, NULL));
    device_barrier(device);
}

static ze_kernel_timestamp_data_t take_timestamp(ze_event_handle_t event)
{
    ze_kernel_timestamp_result_t timestamp;
    REQUIRE(zeEventQueryKernelTimestamp(event, &timestamp));
    REQUIRE(zeEventHostReset(event));
    return timestamp.global;
}

static double microseconds(const device_t *device, uint64_t start, uint64_t end)
{
    uint32_t bits = device->properties.kernelTimestampValidBits;
    uint64_t ticks = (end - start) & (bits > 0 && bits < 64 ? (1ULL << bits) - 1 : UINT64_MAX);
    /* A driver from before Level Zero 1.2 gives nanoseconds per tick, not ticks per second. */
    double resolution = (double)device->properties.timerResolution;
    return (double)ticks * (resolution < 1e4 ? resolution / 1e3 : 1e6 / resolution);
}

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* All runs go in one list, so that the device never waits for the host. Run 0 warms up. A batch
 * has many launches and no timestamp of its own, so it is timed between two tiny launches. */
timing_t timer_measure(const bench_timer_t *timer, const row_t *row, bool driver_fill)
{
    const device_t *device = timer->device;
    unsigned runs = timer->settings->runs;
    bool batch = job_buffers(&row->job) > 1;
    for (unsigned run = 0; run <= runs; run++) {
        const ze_event_handle_t *events = timer->events[run];
        append_flush(timer);
        if (batch)
            append_marker(device, events[0]);
        if (driver_fill)
            append_driver_fill(device, row, batch ? NULL : events[0]);
        else if (job_append(device, &row->job, batch ? NULL : events[0]) != ZE_RESULT_SUCCESS)
            die(EXIT_FAILURE, "%s", zefill_last_error());
        device_barrier(device);
        if (batch)
            append_marker(device, events[1]);
    }
    device_run(device);

    double times[MAX_RUNS + 1];
    for (unsigned run = 0; run <= runs; run++) {
        ze_kernel_timestamp_data_t first = take_timestamp(timer->events[run][0]);
        times[run] = batch ? microseconds(device, first.kernelEnd,
                                          take_timestamp(timer->events[run][1]).kernelStart)
                           : microseconds(device, first.kernelStart, first.kernelEnd);
    }
    double *sorted = times + 1;
    qsort(sorted, runs, sizeof *sorted, compare_doubles);
    return (timing_t){(sorted[(runs - 1) / 2] + sorted[runs / 2]) / 2, sorted[0], sorted[runs - 1]};
}
