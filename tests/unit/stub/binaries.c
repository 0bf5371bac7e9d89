/* Stands in for the embedded binaries, so that any build can test the library both with native
 * binaries (EMBED_NATIVE) and without. */
#include "device/device.h"

#include "stub.h"

#ifdef EMBED_NATIVE
#define NATIVE_COUNT 1
#else
#define NATIVE_COUNT 0
#endif

/* A zstd frame that holds a short text as it is. */
struct raw_frame {
    uint8_t magic[4], single_segment, content_bytes, block_header[3];
    char text[64];
};

#define LENGTH(string) (sizeof(string) - 1)
#define LAST_RAW_BLOCK(bytes)                                                                      \
    {                                                                                              \
        ((bytes) << 3 | 1) & 0xff, (bytes) >> 5                                                    \
    }
#define RAW_FRAME(string)                                                                          \
    {                                                                                              \
        .magic = {0x28, 0xb5, 0x2f, 0xfd}, .single_segment = 0x20,                                 \
        .content_bytes = LENGTH(string), .block_header = LAST_RAW_BLOCK(LENGTH(string)), .text = { \
            string                                                                                 \
        }                                                                                          \
    }

/* A native binary is for the GPU of stub_arc(). */
#define FRAME(string)                                                                              \
    (&(const struct frame){.data = (const uint8_t *)&(const struct raw_frame)RAW_FRAME(string),    \
                           .data_bytes = offsetof(struct raw_frame, text) + LENGTH(string),        \
                           .unpacked_bytes = LENGTH(string),                                       \
                           .release = RELEASE(12, 55)})

const struct binaries zf_binaries[MODULE_COUNT] = {
#define X(name, ...)                                                                               \
    {.spirv = FRAME(STUB_SPIRV #name),                                                             \
     .spirv_hash = MODULE_##name,                                                                  \
     .natives = FRAME(STUB_EMBEDDED #name),                                                        \
     .native_count = NATIVE_COUNT},
    MODULES(X)
#undef X
};
