#include "bench.h"

#include <string.h>

enum { LINE_BYTES = 64, MAX_SAMPLES = 1 << 15 };

/* The emulator puts the name of the GPU that it runs on in its own. */
write_unit_t write_unit(const device_t *device)
{
    return strstr(device->properties.name, "NVIDIA") ? (write_unit_t){32, "sectors"}
                                                     : (write_unit_t){LINE_BYTES, "cache lines"};
}

static bool stores_to_unit(const job_t *job, size_t unit, size_t unit_bytes)
{
    int64_t located[2 * LINE_BYTES];
    size_t count = unit_bytes * 8 / (size_t)zefill_dtype_bits(job->layout.dtype);
    REQUIRE(zefill_layout_locate(&job->layout, (int64_t)(unit * count), count, located));
    for (size_t i = 0; i < count; i++)
        if (job_effect(job, located[i]) != EFFECT_NONE)
            return true;
    return false;
}

static size_t tensor_floor_bytes(const job_t *job, size_t unit_bytes)
{
    const zefill_layout_t *layout = &job->layout;
    size_t bytes = zefill_layout_bytes(layout), units = (bytes + unit_bytes - 1) / unit_bytes;
    if (bytes == 0 || job->operation->takes & TAKES_FLAT)
        return bytes;
    size_t samples = MIN(MAX_SAMPLES, units);
    size_t hits = 0;
    /* Multiples of the golden ratio spread evenly, and keep in step with no block size. */
    const uint64_t golden = 0x9e3779b97f4a7c15;
    for (size_t i = 0; i < samples; i++) {
        double place = (double)(i * golden >> 11) * 0x1p-53;
        size_t unit = samples == units ? i : (size_t)(place * (double)units);
        hits += stores_to_unit(job, unit, unit_bytes);
    }
    size_t stored = (size_t)((double)hits / (double)samples * (double)units + 0.5) * unit_bytes;
    /* A sample can miss padding that is very sparse. */
    size_t padding = job->operation->padding ? zefill_layout_padding_bytes(layout) : 0;
    return stored < padding ? padding : MIN(stored, bytes);
}

size_t floor_bytes(const job_t *job, write_unit_t unit)
{
    size_t count = job->arguments.count, bytes = 0;
    if (!job->network)
        return count * tensor_floor_bytes(job, unit.bytes);
    for (size_t i = 0; i < count; i++)
        bytes += zefill_layout_bytes(job->tensors[i].layout); /* they are dense */
    return bytes;
}
