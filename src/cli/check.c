/* job_check(): works out on the host what a job must have written, and compares. */
#include "job.h"

#include <stdlib.h>
#include <string.h>

#define WINDOW_BYTES (4 * KIB)

/* Writes the random values of `count` elements of a tensor, from row-major index `first`. */
static void random_values(const job_t *job, size_t tensor, uint8_t *out, int64_t first,
                          size_t count)
{
    const zefill_layout_t *layout = job->tensors[tensor].layout;
    zefill_random_t random = *job->tensors[tensor].random;
    int64_t row_length = layout->dims[layout->ndims - 1], row = first / row_length;
    if (job->operation->takes & TAKES_BATCH)
        random.subsequence += tensor * ZEFILL_BATCH_STEP;
    if (job->is_shard)
        first += (row + 1) * row_length;
    if (job->operation->takes & TAKES_ROWS) {
        random.seed += (uint64_t)job->arrays.ids[row];
        first = first % row_length + job->arrays.lengths[row];
    }
    random.offset += (uint64_t)first;
    random.counter = NULL; /* job_alloc() has set it to zero */
    REQUIRE(zefill_fill_random_host(out, layout->dtype, count, &random));
}

/* Writes the new value of an element, as for job_effect(). False if it must not change. */
static bool element_value(const job_t *job, size_t tensor, int64_t located, uint8_t value[8])
{
    const zefill_init_t *entry = &job->tensors[tensor];
    memset(value, 0, 8);
    switch (job_effect(job, located)) {
    case EFFECT_ZERO:
        return true;
    case EFFECT_VALUE:
        memcpy(value, job->arguments.value,
               (size_t)(zefill_dtype_bits(entry->layout->dtype) + 7) / 8);
        return true;
    case EFFECT_PATTERN:
        *value = job_pattern()[(size_t)located % job->pattern_bytes];
        return true;
    case EFFECT_RANDOM:
        if (entry->random)
            random_values(job, tensor, value, located, 1);
        else
            REQUIRE(zefill_encode(value, entry->layout->dtype, entry->value));
        return true;
    case EFFECT_ADD:
        memset(value, JOB_POISON, 8);
        *value += JOB_AMOUNT;
        return true;
    case EFFECT_NONE:
    case EFFECT_COUNT:
        break;
    }
    return false;
}

/* Turns `out`, which is poison, into the right result for `bytes` bytes from byte `start`. */
static void expect(const job_t *job, size_t tensor, uint8_t *out, size_t start, size_t bytes)
{
    const zefill_layout_t *layout = job->tensors[tensor].layout;
    size_t bits = (size_t)zefill_dtype_bits(layout->dtype), count = bytes * 8 / bits;
    int64_t first = (int64_t)(start * 8 / bits);
    if (job->operation->takes == TAKES_FLAT && job->operation->data == EFFECT_RANDOM) {
        random_values(job, tensor, out, first, count); /* far quicker than one at a time */
        return;
    }
    int64_t *located = resize(NULL, count, sizeof *located);
    REQUIRE(zefill_layout_locate(layout, first, count, located));
    for (size_t i = 0; i < count; i++) {
        uint8_t value[8];
        if (!element_value(job, tensor, located[i], value))
            continue;
        unsigned shift = i % 2 * 4;
        if (bits == 4)
            out[i / 2] = (uint8_t)((out[i / 2] & 0xf0 >> shift) | (value[0] & 0xf) << shift);
        else
            memcpy(out + i * bits / 8, value, bits / 8);
    }
    free(located);
}

/* Compares `bytes` bytes from byte `start` of a tensor, and the guard beside them at either end. */
static text_t check_window(const device_t *device, const job_t *job, size_t tensor, size_t start,
                           size_t bytes)
{
    const zefill_init_t *entry = &job->tensors[tensor];
    size_t before = start == 0 ? JOB_GUARD : 0;
    size_t after = start + bytes == zefill_layout_bytes(entry->layout) ? JOB_GUARD : 0;
    size_t total = before + bytes + after;
    uint8_t *actual = resize(NULL, 2, total), *expected = actual + total;
    REQUIRE(zeCommandListAppendMemoryCopy(
        device->list, actual, (const uint8_t *)entry->ptr + start - before, total, NO_EVENTS));
    device_run(device);
    memset(expected, JOB_POISON, total);
    if (bytes > 0)
        expect(job, tensor, expected + before, start, bytes);

    text_t fault = {""};
    for (size_t i = 0; i < total && !*fault.text; i++)
        if (actual[i] != expected[i])
            fault = text_of("byte %lld is 0x%02x, not 0x%02x",
                            (long long)(start + i) - (long long)before, actual[i], expected[i]);
    free(actual);
    if (*fault.text && job->arguments.count > 1)
        text_append(&fault, ", in tensor %zu", tensor);
    return fault;
}

static text_t check_tensor(const device_t *device, const job_t *job, size_t tensor,
                           size_t max_bytes)
{
    size_t bytes = zefill_layout_bytes(job->tensors[tensor].layout);
    size_t windows = max_bytes < 2 * WINDOW_BYTES ? 2 : max_bytes / WINDOW_BYTES;
    if (bytes <= max_bytes || bytes <= 2 * WINDOW_BYTES)
        return check_window(device, job, tensor, 0, bytes);
    text_t fault = {""};
    for (size_t i = 0; i < windows && !*fault.text; i++) {
        /* At a multiple of 8, so that no element is cut. */
        size_t start = (bytes - WINDOW_BYTES) * i / (windows - 1) / 8 * 8;
        fault = check_window(device, job, tensor, start,
                             i == windows - 1 ? bytes - start : WINDOW_BYTES);
    }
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

static void append_count(const device_t *device, void *ptr, const zefill_layout_t *layout,
                         uint64_t *total)
{
    REQUIRE(
        zefill_count_dirty_padding(device->zefill, device->list, ptr, layout, total, NO_EVENTS));
}

void append_read(const device_t *device, void *ptr, zefill_dtype_t dtype, size_t bytes,
                 uint64_t *total)
{
    zefill_layout_t all_padding = flat_layout(dtype, bytes);
    all_padding.dims[0] = 1;
    append_count(device, ptr, &all_padding, total);
}

static uint64_t padding_elements(const zefill_layout_t *layout)
{
    uint64_t data = 1, all = 1;
    for (int d = 0; d < layout->ndims; d++) {
        data *= (uint64_t)layout->dims[d];
        all *= (uint64_t)layout->padded_dims[d];
    }
    return data ? all - data : 0;
}

text_t job_check(const device_t *device, const job_t *job, size_t max_bytes)
{
    size_t count = job->arguments.count;
    /* An odd step meets every slot of a launch. */
    for (size_t i = 0; i < count; i += count / MAX_BATCH | 1) {
        text_t fault = check_tensor(device, job, i, max_bytes / count);
        if (*fault.text)
            return fault;
    }

    const operation_t *operation = job->operation;
    const zefill_init_t *first = job->tensors;
    size_t bytes = zefill_layout_bytes(first->layout);
    if (operation->padding == EFFECT_COUNT)
        return check_counter(device, "dirty elements", padding_elements(first->layout));
    /* Windows see a small part of a large tensor, but zeros can all be checked where they lie. */
    if (bytes > max_bytes && operation->data == EFFECT_ZERO)
        append_read(device, first->ptr, ZEFILL_U8, bytes, device->counter);
    else if (bytes > max_bytes && operation->padding == EFFECT_ZERO)
        append_count(device, first->ptr, first->layout, device->counter);
    return check_counter(device, "elements left dirty", 0);
}
