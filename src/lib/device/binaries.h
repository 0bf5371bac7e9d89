/* The code that the library embeds. scripts/kernels/embed.py defines it. */
#ifndef ZEFILL_DEVICE_BINARIES_H
#define ZEFILL_DEVICE_BINARIES_H

#include "device/properties.h"
#include "kernels/list.h"

enum module_id {
#define X(name, ...) MODULE_##name,
    MODULES(X)
#undef X
        MODULE_COUNT
};

/* What ocloc wrote for one module and one GPU, as a zstd frame. */
struct native {
    uint32_t release;
    size_t bytes; /* once unpacked */
    const uint8_t *frame;
    size_t frame_bytes;
    const struct native *base; /* the binary that the frame has as its dictionary, or NULL */
};

struct binaries {
    const uint8_t *spirv;
    size_t spirv_bytes;
    uint64_t spirv_hash;
    const struct native *natives;
    size_t native_count;
};

extern const struct binaries zf_binaries[MODULE_COUNT];

#endif
