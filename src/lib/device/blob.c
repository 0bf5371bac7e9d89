#include "device/blob.h"

#include <string.h>

static const char magic[8] = "zefillc";

_Static_assert(sizeof(struct blob_header) == 40 && sizeof(struct blob_module) == 24,
               "the format has no padding");

/* FNV-1a. Each step can be undone, so any change to one byte changes the result. */
#define HASH_START 0xcbf29ce484222325U

static uint64_t hash(uint64_t state, const void *data, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        state = (state ^ ((const uint8_t *)data)[i]) * 0x100000001b3U;
    return state;
}

uint64_t zf_kernel_build(void)
{
    uint64_t state = hash(HASH_START, VERSION, strlen(VERSION));
    for (int id = 0; id < MODULE_COUNT; id++) {
        const char *flags = zf_build_flags(&zf_modules[id]);
        state = hash(state, &zf_binaries[id].spirv_hash, sizeof(uint64_t));
        state = hash(state, flags, strlen(flags));
    }
    return state;
}

size_t zf_blob_bytes(const size_t bytes[MODULE_COUNT])
{
    size_t total = sizeof(struct blob_header) + sizeof(uint64_t);
    for (int id = 0; id < MODULE_COUNT; id++)
        total += bytes[id] ? sizeof(struct blob_module) + bytes[id] : 0;
    return total;
}

void zf_start_blob(uint8_t *blob, const struct blob_identity *identity,
                   const size_t bytes[MODULE_COUNT], uint8_t *code[MODULE_COUNT])
{
    struct blob_header header = {.version = BLOB_VERSION, .identity = *identity};
    memcpy(header.magic, magic, sizeof magic);
    uint8_t *at = blob + sizeof header;
    for (uint32_t id = 0; id < MODULE_COUNT; id++) {
        if (!bytes[id])
            continue;
        struct blob_module module = {id, zf_modules[id].mode, bytes[id]};
        memcpy(at, &module, sizeof module);
        code[id] = at + sizeof module;
        at = code[id] + bytes[id];
        header.module_count++;
    }
    memcpy(blob, &header, sizeof header);
}

void zf_seal_blob(uint8_t *blob, size_t bytes)
{
    uint64_t checksum = hash(HASH_START, blob, bytes - sizeof checksum);
    memcpy(blob + bytes - sizeof checksum, &checksum, sizeof checksum);
}

static bool read_modules(struct blob_contents *out, uint32_t count, const uint8_t *at, size_t left)
{
    *out = (struct blob_contents){0};
    for (uint32_t i = 0; i < count; i++) {
        struct blob_module module;
        if (left < sizeof module)
            return false;
        memcpy(&module, at, sizeof module);
        at += sizeof module;
        left -= sizeof module;
        if (module.id >= MODULE_COUNT || out->code[module.id] || !module.bytes ||
            module.bytes > left ||
            memcmp(&module.mode, &zf_modules[module.id].mode, sizeof module.mode) != 0)
            return false;
        out->code[module.id] = at;
        out->bytes[module.id] = module.bytes;
        at += module.bytes;
        left -= module.bytes;
    }
    return left == 0;
}

const char *zf_read_blob(struct blob_contents *out, const uint8_t *blob, size_t bytes,
                         const struct blob_identity *identity)
{
    struct blob_header header;
    uint64_t checksum;
    if (bytes < sizeof header + sizeof checksum)
        return "the blob is damaged: it is too short";
    bytes -= sizeof checksum;
    memcpy(&header, blob, sizeof header);
    memcpy(&checksum, blob + bytes, sizeof checksum);
    if (memcmp(header.magic, magic, sizeof magic) != 0)
        return "the blob is not a zefill cache";
    if (header.version != BLOB_VERSION)
        return "the blob has another format version";
    if (checksum != hash(HASH_START, blob, bytes))
        return "the blob is damaged: its checksum is wrong";
    if (header.identity.vendor_id != identity->vendor_id ||
        header.identity.device_id != identity->device_id ||
        header.identity.ip_version != identity->ip_version)
        return "the blob is from another device";
    if (header.identity.driver_version != identity->driver_version)
        return "the blob is from another driver version";
    if (header.identity.kernel_build != identity->kernel_build)
        return "the blob is from another build of the kernels";
    if (!read_modules(out, header.module_count, blob + sizeof header, bytes - sizeof header))
        return "the blob is damaged: its list of modules is wrong";
    return NULL;
}
