/* The embedded modules, and how one gets onto a device. */
#ifndef ZEFILL_DEVICE_MODULE_H
#define ZEFILL_DEVICE_MODULE_H

#include "device/binaries.h"

/* The thread state that a module's kernels are built for. 0 leaves it to the compiler. */
struct mode {
    uint32_t simd_width;
    uint32_t registers;
    uint32_t dpas_width;
};

struct module_desc {
    const char *name;
    uint32_t operations; /* ZEFILL_OP_* */
    bool block_writes;
    bool spills_at_simd32; /* so its native binaries are compiled for SIMD 16 at most */
    struct mode mode;
};

extern const struct module_desc zf_modules[MODULE_COUNT];

/* What the driver's compiler is given with the module's SPIR-V. */
const char *zf_build_flags(const struct module_desc *module);

struct module {
    ze_module_handle_t handle; /* NULL until loaded */
    zefill_binary_t binary;
    char reason[ZEFILL_REASON_BYTES];
};

/* Where a module may come from, besides the embedded native binary. */
struct sources {
    const uint8_t *cached; /* a native binary, or NULL */
    size_t cached_bytes;
    bool compile;
};

/* Tries the embedded native binary, then the cached one, then SPIR-V. */
ze_result_t zf_create_module(struct module *out, ze_context_handle_t context,
                             ze_device_handle_t device, const struct properties *properties,
                             enum module_id id, const struct sources *sources);

/* Whether a failure is the device's or the host's, so that trying another binary is pointless. */
bool zf_is_fatal(ze_result_t result);

#endif
