/* The machine code of kernels. It lasts as long as the process, so that a module that is loaded
 * again is not decoded again, and its counts add up. */
#ifndef VIRTUAL_CODE_H
#define VIRTUAL_CODE_H

#include "decode/instruction.h"
#include "space.h"

struct code {
    struct code *next;
    char *name; /* "" for the driver's own kernels */
    uint8_t *bytes;
    size_t byte_count;
    uint64_t address; /* where it was last found */
    struct instruction *instructions;
    size_t count;
    uint32_t registers; /* that it writes */
    bool has_dpas;
};

/* The kernel that a launch enters at an address. */
struct code *code_find(const struct space *space, uint64_t entry);

/* The first of all the kernels that were ever launched. */
const struct code *code_list(void);

/* The instruction at a byte offset, or NULL. */
struct instruction *code_at(const struct code *code, int64_t offset);

#endif
