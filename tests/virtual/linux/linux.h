/* What the mocks of Linux's two kernel drivers share. The caller holds the lock. */
#ifndef VIRTUAL_LINUX_H
#define VIRTUAL_LINUX_H

#include "commands/queue.h"

enum { MAX_SPACES = 64, SYSTEM_MEMORY_GIB = 16 };

/* A buffer object. */
struct object {
    uint64_t offset, bytes; /* in the device file; the offset is 0 for the program's own memory */
    uint8_t *host;
    uint32_t users; /* unfinished batches of i915 */
    bool has_atomics;
};

extern struct object objects[];         /* by handle */
extern struct space spaces[MAX_SPACES]; /* xe's; i915 has one for each batch */

/* Returns the handle. `own_memory` is NULL unless the program brings the memory. */
uint32_t object_new(uint64_t bytes, void *own_memory, bool is_on_gpu);

/* Writes the firmware's table of the chip, and returns its size in bytes. */
size_t describe_chip(void *out);

/* Each returns 0, or an errno. Requests that only free or tune have nothing to do. */
int serve_i915(uint32_t request, void *argument);
int serve_xe(uint32_t request, void *argument);
int answer_xe_query(void *query);

#endif
