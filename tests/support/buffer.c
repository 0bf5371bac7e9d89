#include "buffer.h"

#include "prng.h"
#include "reference.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SHOWN = 8 };

static size_t total_bytes(const buffer_t *buffer)
{
    return buffer->lead + buffer->bytes + GUARD_BYTES;
}

static void fill_with_poison(uint8_t *bytes, size_t count, uint64_t poison)
{
    if (poison == POISON_FF) {
        memset(bytes, 0xff, count);
        return;
    }
    prng_bytes(&(prng_t){poison}, bytes, count);
    for (size_t i = 0; i < count; i++)
        bytes[i] |= (bytes[i] & 0x0f ? 0 : 0x05) | (bytes[i] & 0xf0 ? 0 : 0xa0);
}

static buffer_t allocate(size_t bytes_below, size_t bytes, size_t misalignment, uint64_t poison)
{
    /* Whole guards keep the alignment of `ptr`. */
    size_t guards = 1 + (bytes_below + GUARD_BYTES - 1) / GUARD_BYTES;
    buffer_t buffer = {.bytes = bytes, .lead = guards * GUARD_BYTES + misalignment};
    size_t total = total_bytes(&buffer);
    uint8_t *expected = malloc(total), *actual = malloc(total);
    if (!expected || !actual) {
        fprintf(stderr, "no host memory for two copies of %zu bytes\n", total);
        exit(EXIT_FAILURE);
    }
    fill_with_poison(expected, total, poison);
    buffer.ptr = (uint8_t *)gpu_alloc(total) + buffer.lead;
    buffer.expected = expected + buffer.lead;
    buffer.actual = actual + buffer.lead;
    buffer_upload(&buffer);
    return buffer;
}

buffer_t buffer_new(size_t bytes, size_t misalignment, uint64_t poison)
{
    return allocate(0, bytes, misalignment, poison);
}

buffer_t buffer_for(const zefill_layout_t *layout, size_t misalignment, uint64_t poison)
{
    return allocate(reference_bytes_below(layout), reference_bytes(layout), misalignment, poison);
}

void buffer_free(buffer_t *buffer)
{
    gpu_free(buffer->ptr - buffer->lead);
    free(buffer->expected - buffer->lead);
    free(buffer->actual - buffer->lead);
}

void buffer_upload(const buffer_t *buffer)
{
    gpu_copy(buffer->ptr - buffer->lead, buffer->expected - buffer->lead, total_bytes(buffer));
}

void buffer_download(const buffer_t *buffer)
{
    gpu_copy(buffer->actual - buffer->lead, buffer->ptr - buffer->lead, total_bytes(buffer));
}

bool buffer_matches(const buffer_t *buffer)
{
    buffer_download(buffer);
    ptrdiff_t first = -(ptrdiff_t)buffer->lead, end = first + (ptrdiff_t)total_bytes(buffer);
    if (memcmp(buffer->actual + first, buffer->expected + first, total_bytes(buffer)) == 0)
        return true;
    size_t wrong = 0;
    for (ptrdiff_t i = first; i < end; i++)
        if (buffer->actual[i] != buffer->expected[i] && wrong++ < MAX_SHOWN)
            fprintf(stderr, "byte %td is %02x, not %02x\n", i, buffer->actual[i],
                    buffer->expected[i]);
    fprintf(stderr, "%zu wrong bytes in or around %zu bytes at misalignment %zu\n", wrong,
            buffer->bytes, buffer->lead % GUARD_BYTES);
    return false;
}
