/* Stands in for the embedded binaries, so that any build can test the library both with native
 * binaries (EMBED_NATIVE) and without. */
#include "device/binaries.h"

#include "stub.h"

#ifdef EMBED_NATIVE
/* A zstd frame that holds a short text as it is. */
struct raw_frame {
    uint8_t magic[4], single_segment, content_bytes, block_header[3];
    char text[64];
};

#define NATIVE_BYTES(name) (sizeof(STUB_EMBEDDED #name) - 1)
#define LAST_RAW_BLOCK(bytes)                                                                      \
    {                                                                                              \
        ((bytes) << 3 | 1) & 0xff, (bytes) >> 5                                                    \
    }

static const struct raw_frame frames[MODULE_COUNT] = {
#define X(name, ...)                                                                               \
    {.magic = {0x28, 0xb5, 0x2f, 0xfd},                                                            \
     .single_segment = 0x20,                                                                       \
     .content_bytes = NATIVE_BYTES(name),                                                          \
     .block_header = LAST_RAW_BLOCK(NATIVE_BYTES(name)),                                           \
     .text = STUB_EMBEDDED #name},
    MODULES(X)
#undef X
};

/* They are for the GPU of stub_arc(). */
static const struct native natives[MODULE_COUNT] = {
#define X(name, ...)                                                                               \
    {.release = RELEASE(12, 55),                                                                   \
     .bytes = NATIVE_BYTES(name),                                                                  \
     .frame = (const uint8_t *)&frames[MODULE_##name],                                             \
     .frame_bytes = offsetof(struct raw_frame, text) + NATIVE_BYTES(name)},
    MODULES(X)
#undef X
};
#define NATIVES(id) .natives = &natives[id], .native_count = 1
#else
#define NATIVES(id) .native_count = 0
#endif

const struct binaries zf_binaries[MODULE_COUNT] = {
#define X(name, ...)                                                                               \
    {.spirv = (const uint8_t *)STUB_SPIRV #name,                                                   \
     .spirv_bytes = sizeof(STUB_SPIRV #name) - 1,                                                  \
     .spirv_hash = MODULE_##name,                                                                  \
     NATIVES(MODULE_##name)},
    MODULES(X)
#undef X
};
