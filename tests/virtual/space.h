/* An address space of the GPU. */
#ifndef VIRTUAL_SPACE_H
#define VIRTUAL_SPACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The host's bytes behind a range of addresses. */
struct window {
    uint64_t start, bytes;
    uint8_t *host;
    bool has_atomics;
};

/* It starts zeroed. Its windows are in rising order, and do not overlap. */
struct space {
    struct window *windows;
    size_t count;
    bool mirrors_host; /* wherever nothing is bound */
};

void space_bind(struct space *space, struct window window);
void space_unbind(struct space *space, uint64_t start, uint64_t bytes);

/* Whether any address of a range is bound. */
bool space_overlaps(const struct space *space, uint64_t start, uint64_t bytes);

/* The window that holds an address, or an empty one. */
struct window space_find(const struct space *space, uint64_t address);

/* Bytes that must lie in one window. Anything else is a fault. */
void *space_at(const struct space *space, uint64_t address, uint64_t bytes);

#endif
