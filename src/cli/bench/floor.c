#include "bench.h"

enum { SECTOR_BYTES = 32, MAX_SAMPLES = 1 << 15 };

static bool stores_to_sector(const job_t *job, size_t sector)
{
    int64_t located[2 * SECTOR_BYTES];
    size_t count = SECTOR_BYTES * 8 / (size_t)zefill_dtype_bits(job->layout.dtype);
    REQUIRE(zefill_layout_locate(&job->layout, (int64_t)(sector * count), count, located));
    for (size_t i = 0; i < count; i++)
        if (job_effect(job, located[i]) != EFFECT_NONE)
            return true;
    return false;
}

static size_t tensor_floor_bytes(const job_t *job)
{
    const zefill_layout_t *layout = &job->layout;
    size_t bytes = zefill_layout_bytes(layout), sectors = (bytes + SECTOR_BYTES - 1) / SECTOR_BYTES;
    if (bytes == 0 || job->operation->takes & TAKES_FLAT)
        return bytes;
    size_t samples = MIN(MAX_SAMPLES, sectors);
    size_t hits = 0;
    /* Multiples of the golden ratio spread evenly, and keep in step with no block size. */
    const uint64_t golden = 0x9e3779b97f4a7c15;
    for (size_t i = 0; i < samples; i++) {
        double place = (double)(i * golden >> 11) * 0x1p-53;
        size_t sector = samples == sectors ? i : (size_t)(place * (double)sectors);
        hits += stores_to_sector(job, sector);
    }
    size_t stored = (size_t)((double)hits / (double)samples * (double)sectors + 0.5) * SECTOR_BYTES;
    /* A sample can miss padding that is very sparse. */
    size_t padding = job->operation->padding ? zefill_layout_padding_bytes(layout) : 0;
    return stored < padding ? padding : MIN(stored, bytes);
}

size_t floor_bytes(const job_t *job)
{
    size_t count = job->arguments.count, bytes = 0;
    if (!job->network)
        return count * tensor_floor_bytes(job);
    for (size_t i = 0; i < count; i++)
        bytes += zefill_layout_bytes(job->tensors[i].layout); /* they are dense */
    return bytes;
}
