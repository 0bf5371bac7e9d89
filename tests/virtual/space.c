#include "space.h"

#include "gpu.h"

#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>

enum { PAGE_BYTES = 4096 };

/* The index of the first window that ends after an address. */
static size_t position(const struct space *space, uint64_t address)
{
    size_t low = 0, high = space->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (space->windows[middle].start + space->windows[middle].bytes <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void insert(struct space *space, struct window window)
{
    size_t i = position(space, window.start);
    space->windows = resize(space->windows, (space->count + 1) * sizeof window);
    memmove(space->windows + i + 1, space->windows + i, (space->count++ - i) * sizeof window);
    space->windows[i] = window;
}

bool space_overlaps(const struct space *space, uint64_t start, uint64_t bytes)
{
    size_t i = position(space, start);
    return i < space->count && space->windows[i].start < start + bytes;
}

void space_unbind(struct space *space, uint64_t start, uint64_t bytes)
{
    uint64_t end = start + bytes;
    while (space_overlaps(space, start, bytes)) {
        size_t i = position(space, start);
        struct window old = space->windows[i];
        memmove(space->windows + i, space->windows + i + 1, (--space->count - i) * sizeof old);
        if (old.start < start)
            insert(space, (struct window){old.start, start - old.start, old.host, old.has_atomics});
        if (old.start + old.bytes > end)
            insert(space, (struct window){end, old.start + old.bytes - end,
                                          old.host + (end - old.start), old.has_atomics});
    }
}

void space_bind(struct space *space, struct window window)
{
    space_unbind(space, window.start, window.bytes);
    insert(space, window);
}

struct window space_find(const struct space *space, uint64_t address)
{
    address = address_of(address);
    size_t i = position(space, address);
    if (i < space->count && space->windows[i].start <= address)
        return space->windows[i];
    uint64_t page = address - address % PAGE_BYTES;
    if (space->mirrors_host && mincore(as_pointer(page), PAGE_BYTES, &(uint8_t){0}) == 0)
        return (struct window){page, PAGE_BYTES, as_pointer(page), .has_atomics = true};
    return (struct window){0};
}

void *space_at(const struct space *space, uint64_t address, uint64_t bytes)
{
    struct window window = space_find(space, address);
    uint64_t into = address_of(address) - window.start;
    if (into + bytes > window.bytes)
        fault("a command reaches %" PRIu64 " bytes at 0x%" PRIx64 ", where nothing is bound", bytes,
              address);
    return window.host + into;
}
