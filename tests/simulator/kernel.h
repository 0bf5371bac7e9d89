/* A kernel of a loaded module, as its binary's .ze_info section describes it. */
#ifndef SIMULATOR_KERNEL_H
#define SIMULATOR_KERNEL_H

#include "backend.h"
#include "code.h"
#include "execute/thread.h"

enum { MAX_PAYLOAD_ITEMS = 1024, MAX_ARGUMENT_BYTES = 8192, MAX_NAME_BYTES = 128 };

enum item_kind {
    ITEM_ZERO,
    ITEM_POINTER,
    ITEM_VALUE,
    ITEM_GROUP_SIZE,
    ITEM_GROUP_COUNT,
    ITEM_GLOBAL_SIZE,
    ITEM_CONSTANTS,
    ITEM_PAYLOAD,
    ITEM_LOCAL_IDS
};

/* One thing that the driver writes for a kernel to read. */
struct payload_item {
    enum item_kind kind;
    uint32_t offset, bytes;
    uint32_t argument, argument_offset;
};

struct kernel {
    char name[MAX_NAME_BYTES];
    struct code *code;
    struct window constants; /* the module's; it may be empty */
    uint32_t simd_width, registers;
    uint32_t inline_bytes;      /* of the arguments, which arrive in a register */
    uint32_t entry_without_ids; /* where to start if the hardware has made the local ids */
    uint32_t argument_bytes, local_id_bytes;
    bool has_surface; /* which is its first argument */
    uint32_t item_count;
    struct payload_item items[MAX_PAYLOAD_ITEMS];
};

/* Adds the kernels that `info` lists to a program, without their code. It changes the text. On
 * failure it says why in the log. */
bool read_kernels(struct program *program, char *info, struct text *log);

#endif
