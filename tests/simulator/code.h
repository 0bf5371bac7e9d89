/* The machine code of kernels. It lasts as long as the process, so that a module that is loaded
 * again is not decoded again, and its counts add up. */
#ifndef SIMULATOR_CODE_H
#define SIMULATOR_CODE_H

#include "decode/instruction.h"

struct code {
    struct code *next;
    char *name;
    uint8_t *bytes;
    size_t byte_count;
    char *listing;
    struct instruction *instructions; /* NULL until the kernel is first launched */
    size_t count;
};

/* Finds or adds a kernel's code. NULL when out of memory. Thread-safe. */
struct code *code_get(const char *name, const uint8_t *bytes, size_t byte_count);

/* The first of all the kernels that were ever loaded. */
const struct code *code_list(void);

/* Does nothing the second time. On failure it says why and returns false. */
bool code_decode(struct code *code);

/* The instruction at a byte address, or NULL. */
struct instruction *code_at(const struct code *code, int64_t address);

#endif
