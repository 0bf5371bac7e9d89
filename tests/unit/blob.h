/* Version 1 of the start-up cache's format. The tests keep their own copy, so that a change to the
 * library's shows. */
#ifndef TESTS_UNIT_BLOB_H
#define TESTS_UNIT_BLOB_H

#include <stdint.h>
#include <string.h>

struct blob_identity {
    uint32_t vendor_id, device_id, ip_version, driver_version;
    uint64_t kernel_build;
};

struct blob_header {
    char magic[8];
    uint32_t version, module_count;
    struct blob_identity identity;
};

struct blob_module {
    uint32_t id, mode[3];
    uint64_t bytes;
};

/* Writes the checksum, FNV-1a, into the last bytes. */
static inline void seal_blob(uint8_t *blob, size_t bytes)
{
    uint64_t checksum = 0xcbf29ce484222325U;
    for (size_t i = 0; i < bytes - sizeof checksum; i++)
        checksum = (checksum ^ blob[i]) * 0x100000001b3U;
    memcpy(blob + bytes - sizeof checksum, &checksum, sizeof checksum);
}

#endif
