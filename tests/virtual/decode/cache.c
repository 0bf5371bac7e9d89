/* The descriptors of the load and store cache, from Arc on. */
#include "descriptor.h"

enum { LOAD_CODE = 0, LOAD_CHANNELS = 2, STORE_CODE = 4, STORE_CHANNELS = 6, FENCE = 0x1f };

/* The fields that both kinds of descriptor have, in different places. */
struct fields {
    uint32_t code, format, vector, channels;
    bool is_block;
};

static uint32_t element_bytes(uint32_t format)
{
    /* The first two formats pack bytes and words, which the compiler never asks for. */
    static const uint8_t bytes[8] = {[2] = 4, [3] = 8, [4] = 1, [5] = 2};
    return bytes[format];
}

static bool decode_fields(struct message *out, struct fields fields)
{
    static const uint8_t elements[8] = {1, 2, 3, 4, 8, 16, 32, 64};
    static const uint8_t atomics[64] = {
        [0x08] = ATOMIC_INC, ATOMIC_DEC,  ATOMIC_READ,         ATOMIC_SET,  ATOMIC_ADD,
        ATOMIC_SUB,          ATOMIC_MIN,  ATOMIC_MAX,          ATOMIC_UMIN, ATOMIC_UMAX,
        ATOMIC_SET_IF,       ATOMIC_FADD, [0x18] = ATOMIC_AND, ATOMIC_OR,   ATOMIC_XOR};
    uint32_t code = fields.code, bytes = element_bytes(fields.format);
    out->access = code == LOAD_CODE || code == LOAD_CHANNELS ? LOAD : STORE;
    if (code == LOAD_CHANNELS || code == STORE_CHANNELS)
        return make_channels(out, fields.channels);
    if (fields.is_block)
        make_block(out, bytes * elements[fields.vector], bytes);
    else
        make_scattered(out, elements[fields.vector], bytes);
    return bytes && (code == LOAD_CODE || code == STORE_CODE || make_atomic(out, atomics[code]));
}

/* It is signed, and takes the bits of the extended descriptor that the surface leaves. */
static int32_t address_offset(enum surface_kind kind, uint32_t extended)
{
    if (kind == NO_SURFACE)
        return (int32_t)extended >> 12;
    if (kind == SURFACE_IN_TABLE)
        return (int32_t)(extended << 8) >> 20;
    return ((int32_t)extended >> 19) * 16 + (int32_t)field(extended, 15, 12);
}

bool decode_cache(struct message *out, uint32_t bits, uint32_t extended,
                  const struct dialect *dialect)
{
    enum { SURFACE_PAYLOAD = 255 };
    if (field(bits, 5, 0) == FENCE)
        return true;
    enum surface_kind kind = field(bits, 30, 29);
    out->address_bytes = 1U << field(bits, 8, 7);
    out->surface = field(extended, 31, 24);
    if (kind == SURFACE_IN_TABLE && out->surface == SURFACE_PAYLOAD)
        out->memory = PAYLOAD;
    else if (kind != NO_SURFACE)
        out->surface_kind = kind;
    else if (out->memory == GLOBAL && out->address_bytes != 8)
        return false;
    if (dialect->has_message_offsets)
        out->address_offset = address_offset(kind, extended);
    const struct fields fields = {
        .code = field(bits, 5, 0),
        .format = field(bits, 11, 9),
        .vector = field(bits, 14, 12),
        .channels = field(bits, 15, 12),
        .is_block = field(bits, 15, 15),
    };
    return decode_fields(out, fields);
}

/* The 64-bit descriptor of Xe3P's sendg. */
bool decode_wide_cache(struct message *out, uint64_t bits)
{
    enum { UNSIGNED_INDICES, SIGNED_INDICES, ADDRESSES, BY_SURFACE };
    const struct fields fields = {
        .code = field(bits, 5, 0),
        .format = field(bits, 13, 11),
        .vector = field(bits, 9, 7),
        .channels = field(bits, 10, 7),
        .is_block = field(bits, 10, 10),
    };
    if (fields.code == FENCE)
        return true;
    uint32_t model = field(bits, 15, 14), scale = field(bits, 45, 44);
    if (model == BY_SURFACE || scale > 1 || !decode_fields(out, fields))
        return false;
    out->address_bytes = model == ADDRESSES ? 8 : 4;
    out->has_signed_indices = model == SIGNED_INDICES;
    out->address_offset =
        ((int32_t)(field(bits, 43, 22) << 10) >> 10) * (int32_t)element_bytes(fields.format);
    out->address_scale = scale ? out->elements * out->element_bytes : 1;
    return true;
}
