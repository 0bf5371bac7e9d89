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

/* A module's SPIR-V, or its native binary for one GPU, as a zstd frame. */
struct frame {
    const uint8_t *data;
    size_t data_bytes, unpacked_bytes;
    const struct frame *base; /* whose contents this frame has as its dictionary, or NULL */
    uint32_t release;         /* of a native binary's GPU */
};

struct binaries {
    const struct frame *spirv;
    uint64_t spirv_hash;
    const struct frame *natives;
    size_t native_count;
};

extern const struct binaries zf_binaries[MODULE_COUNT];

/* Gives `frame->unpacked_bytes` bytes, which the caller frees. */
ze_result_t zf_unpack(uint8_t **out, const struct frame *frame);

#endif
