/* Times work with kernel timestamps, from cold caches. */
#include "bench.h"

#include <stdlib.h>
#include <time.h>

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
    timer->flush = (job_t){operation_named("fill_random"),
                           .layout = flat_layout(ZEFILL_S32, settings->flush_bytes),
                           .random.distribution = ZEFILL_BITS};
    if (!job_alloc(device, &timer->flush))
        device_fail(
            text_of("the device has no room for %s", size_text(settings->flush_bytes).text));
    REQUIRE(job_append(&timer->flush, NULL));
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
    void *buffer = timer->flush.tensors->ptr;
    size_t bytes = timer->settings->flush_bytes;
    uint64_t *unread_count = (uint64_t *)timer->flush.memory; /* in the guard before the buffer */
    if (timer->settings->flush == FLUSH_READ)
        append_read(device, buffer, ZEFILL_S64, bytes, unread_count);
    else if (timer->settings->flush == FLUSH_WRITE)
        REQUIRE(zefill_zero_out(device->zefill, device->list, buffer, bytes, NO_EVENTS));
    device_barrier(device);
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

/* Sorts the values. */
static double median(double *values, unsigned count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static double host_clock_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

/* All runs go in one list, so that the device does not wait for this thread. Run 0 warms up.
 * Several commands have no timestamp that spans them, so they are timed between two tiny launches.
 */
timing_t timer_measure(const bench_timer_t *timer, work_t *work, const void *what,
                       bool is_one_command)
{
    const device_t *device = timer->device;
    unsigned runs = timer->settings->runs;
    double device_us[MAX_RUNS + 1], host_us[MAX_RUNS + 1];
    timing_t timing = {0};
    for (unsigned run = 0; run <= runs; run++) {
        const ze_event_handle_t *events = timer->events[run];
        append_flush(timer);
        if (!is_one_command)
            append_marker(device, events[0]);
        unsigned launches = launches_so_far;
        double start_us = host_clock_us();
        work(device, what, is_one_command ? events[0] : NULL);
        host_us[run] = host_clock_us() - start_us;
        timing.launches = launches_so_far - launches;
        device_barrier(device);
        if (!is_one_command)
            append_marker(device, events[1]);
    }
    device_run(device);

    for (unsigned run = 0; run <= runs; run++) {
        ze_kernel_timestamp_data_t first = take_timestamp(timer->events[run][0]);
        device_us[run] = is_one_command
                             ? microseconds(device, first.kernelStart, first.kernelEnd)
                             : microseconds(device, first.kernelEnd,
                                            take_timestamp(timer->events[run][1]).kernelStart);
    }
    timing.host_us = median(host_us + 1, runs);
    timing.median_us = median(device_us + 1, runs);
    timing.min_us = device_us[1];
    timing.max_us = device_us[runs];
    return timing;
}
