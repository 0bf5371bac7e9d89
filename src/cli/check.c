/* job_check(): works out on the host what a job must have written, and compares. */
#include "geometry.h"
#include "job.h"

#include <stdlib.h>
#include <string.h>

#define WINDOW (16 * KIB)

static void random_values(const job_t *job, uint8_t *out, int64_t first, size_t count)
{
    zefill_random_t random = job->random;
    random.offset += (uint64_t)first;
    random.counter = NULL; /* job_alloc() has set it to zero */
    REQUIRE(zefill_fill_random_host(out, job->layout.dtype, count, &random));
}

/* Writes the new value of an element, given its geometry_locate(). False if it must not change. */
static bool element_value(const job_t *job, int64_t logical, uint8_t value[8])
{
    bool padding = logical == ELEMENT_PADDING, data = logical >= 0;
    int64_t width = job->layout.dims[job->layout.ndims - 1];
    memset(value, 0, 8);
    switch (job->kind) {
    case JOB_FILL_PADDING:
    case JOB_FILL_TENSOR:
        memcpy(value, job_pattern(), 8);
        return job->kind == JOB_FILL_TENSOR ? data : padding;
    case JOB_RANDOM_SHARD:
    case JOB_RANDOM_TENSOR:
        if (job->kind == JOB_RANDOM_SHARD)
            logical += (logical / width + 1) * width;
        if (data)
            random_values(job, value, logical, 1);
        return data || padding;
    default:
        return padding && job->kind != JOB_COUNT_DIRTY;
    }
}

/* Turns `out`, which is poison, into the right result for `bytes` bytes from byte `start`. */
static void expect(const job_t *job, uint8_t *out, size_t start, size_t bytes)
{
    size_t bits = (size_t)zefill_dtype_bits(job->layout.dtype), count = bytes * 8 / bits;
    int64_t first = (int64_t)(start * 8 / bits);
    if (job->kind == JOB_RANDOM) {
        random_values(job, out, first, count);
    } else if (job->kind == JOB_FILL) {
        const uint8_t *pattern = job_pattern();
        for (size_t i = 0; i < bytes; i++)
            out[i] = pattern[(start + i) % job->pattern_bytes];
    } else if (job->kind == JOB_ADVANCE_COUNTER) {
        out[0]++;
    } else if (job->kind < JOB_ZERO_PAD) {
        memset(out, 0, bytes);
    } else {
        geometry_t geometry = geometry_of(&job->layout);
        for (size_t i = 0; i < count; i++) {
            uint8_t value[8];
            if (!element_value(job, geometry_locate(&geometry, first + (int64_t)i), value))
                continue;
            unsigned shift = i % 2 * 4;
            if (bits == 4)
                out[i / 2] = (uint8_t)((out[i / 2] & 0xf0 >> shift) | (value[0] & 0xf) << shift);
            else
                memcpy(out + i * bits / 8, value, bits / 8);
        }
    }
}

/* Compares `bytes` bytes from byte `start` of a buffer, and the guard beside them at either end. */
static text_t check_window(const device_t *device, const job_t *job, const uint8_t *buffer,
                           size_t start, size_t bytes)
{
    size_t before = start == 0 ? JOB_GUARD : 0;
    size_t after = start + bytes == zefill_layout_bytes(&job->layout) ? JOB_GUARD : 0;
    size_t total = before + bytes + after;
    uint8_t *actual = resize(NULL, 2, total), *expected = actual + total;
    REQUIRE(zeCommandListAppendMemoryCopy(device->list, actual, buffer + start - before, total,
                                          NO_EVENTS));
    device_run(device);
    memset(expected, JOB_POISON, total);
    expect(job, expected + before, start, bytes);

    text_t fault = {""};
    for (size_t i = 0; i < total && !*fault.text; i++)
        if (actual[i] != expected[i])
            fault = text_of("byte %lld is 0x%02x, not 0x%02x",
                            (long long)(start + i) - (long long)before, actual[i], expected[i]);
    free(actual);
    return fault;
}

static text_t check_counter(const device_t *device, const char *what, uint64_t expected)
{
    uint64_t count = 0;
    device_barrier(device);
    REQUIRE(zeCommandListAppendMemoryCopy(device->list, &count, device->counter, sizeof count,
                                          NO_EVENTS));
    device_run(device);
    return count == expected
               ? (text_t){""}
               : text_of("the device counted %llu %s, not %llu", (unsigned long long)count, what,
                         (unsigned long long)expected);
}

/* Windows see a small part of a large buffer, but zeros can all be checked where they lie. */
static text_t check_all_zeros(const device_t *device, const job_t *job)
{
    zefill_layout_t layout = job->layout;
    if (job->kind != JOB_ZERO_PAD)
        layout = job_reading_layout(ZEFILL_U8, zefill_layout_bytes(&layout));
    REQUIRE(zefill_count_dirty_padding(device->zefill, device->list, job_buffer(job, 0), &layout,
                                       device->counter, NO_EVENTS));
    return check_counter(device, "elements left dirty", 0);
}

text_t job_check(const device_t *device, const job_t *job, size_t max_bytes)
{
    size_t bytes = zefill_layout_bytes(&job->layout);
    bool sampled = bytes > max_bytes;
    size_t windows = sampled ? max_bytes / WINDOW : 1;
    text_t fault = {""};
    for (size_t i = 0; i < job_buffers(job) * windows && !*fault.text; i++) {
        size_t window = i % windows, start = 0;
        if (sampled) /* at a multiple of 8, so that no element is cut */
            start = (bytes - WINDOW) * window / (windows - 1) / 8 * 8;
        fault = check_window(device, job, job_buffer(job, i / windows), start,
                             window == windows - 1 ? bytes - start : WINDOW);
    }
    if (*fault.text)
        return fault;
    if (job->kind == JOB_COUNT_DIRTY)
        return check_counter(device, "dirty elements",
                             (uint64_t)geometry_of(&job->layout).padding_elements);
    if (sampled && (job->kind <= JOB_ZERO_OUT_MODE || job->kind == JOB_ZERO_PAD))
        return check_all_zeros(device, job);
    return fault;
}
