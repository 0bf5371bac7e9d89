/* The format of the start-up cache. It makes no driver calls. */
#ifndef ZEFILL_DEVICE_BLOB_H
#define ZEFILL_DEVICE_BLOB_H

#include "device/module.h"

#define BLOB_VERSION 1

/* What a blob's code was made for, and from. */
struct blob_identity {
    uint32_t vendor_id, device_id, ip_version, driver_version;
    uint64_t kernel_build;
};

/* A blob is this header, then its modules, then a checksum of all that comes before. It is
 * little-endian and has no alignment. Every version starts with the magic and the version. */
struct blob_header {
    char magic[8];
    uint32_t version;
    uint32_t module_count;
    struct blob_identity identity;
};

/* Each module is this, then its native binary. */
struct blob_module {
    uint32_t id;
    struct mode mode;
    uint64_t bytes;
};

struct blob_contents {
    const uint8_t *code[MODULE_COUNT]; /* NULL for a module that the blob lacks */
    size_t bytes[MODULE_COUNT];
};

/* A hash of the library's version and every module's SPIR-V and build flags. */
uint64_t zf_kernel_build(void);

/* The size of a blob with modules of these sizes; 0 leaves a module out. */
size_t zf_blob_bytes(const size_t bytes[MODULE_COUNT]);

/* Writes all but the code and the checksum, and points `code` at where each module's goes. */
void zf_start_blob(uint8_t *blob, const struct blob_identity *identity,
                   const size_t bytes[MODULE_COUNT], uint8_t *code[MODULE_COUNT]);

/* Writes the checksum into the last bytes. */
void zf_seal_blob(uint8_t *blob, size_t bytes);

/* Reads any bytes. Returns NULL for a whole blob of `identity`, or else why it may not be run. */
const char *zf_read_blob(struct blob_contents *out, const uint8_t *blob, size_t bytes,
                         const struct blob_identity *identity);

#endif
