/* The descriptors of the data ports, which came before the load and store cache. */
#include "descriptor.h"

enum { OWORD_BYTES = 16, TABLE_ENTRIES = 240, SURFACE_PAYLOAD = 253, SURFACE_LOCAL = 254 };

static bool make_owords(struct message *out, uint32_t descriptor, uint32_t alignment)
{
    static const uint8_t owords[8] = {1, 0, 2, 4, 8, 16};
    make_block(out, OWORD_BYTES * owords[field(descriptor, 10, 8)], alignment);
    return out->element_bytes;
}

static bool choose_surface(struct message *out, uint32_t descriptor)
{
    uint32_t surface = field(descriptor, 7, 0);
    out->address_bytes = 4;
    out->memory = surface == SURFACE_LOCAL ? LOCAL : surface == SURFACE_PAYLOAD ? PAYLOAD : GLOBAL;
    out->surface = surface;
    out->surface_kind = surface < TABLE_ENTRIES ? SURFACE_IN_TABLE : NO_SURFACE;
    return out->memory != GLOBAL || out->surface_kind;
}

/* The descriptor has the whole address of a spill. */
static bool make_spill(struct message *out, uint32_t descriptor)
{
    enum { HWORD_BYTES = 32 };
    out->access = field(descriptor, 17, 17) ? STORE : LOAD;
    out->surface_kind = SURFACE_SCRATCH;
    out->address_bytes = 4;
    out->address_scale = 0;
    out->address_offset = (int32_t)field(descriptor, 11, 0) * HWORD_BYTES;
    make_block(out, HWORD_BYTES << field(descriptor, 13, 12), HWORD_BYTES);
    return true;
}

/* Data port 0: Gen12LP's local memory, Arc's arguments, and the spills of Arc and PVC. */
bool decode_port_0(struct message *out, uint32_t bits)
{
    enum {
        READ_OWORDS = 0,
        READ_AT_BYTE = 1,
        READ_BYTES = 4,
        FENCE = 7,
        WRITE_OWORDS = 8,
        WRITE_BYTES = 12
    };
    uint32_t code = field(bits, 18, 14);
    if (code == FENCE)
        return true;
    if (field(bits, 18, 18))
        return make_spill(out, bits);
    out->access = code < WRITE_OWORDS ? LOAD : STORE;
    if (!choose_surface(out, bits))
        return false;
    if (code == READ_BYTES || code == WRITE_BYTES) {
        make_scattered(out, 1, 1U << field(bits, 11, 10));
        return true;
    }
    out->addresses += 8; /* the header's third dword */
    out->address_scale = code == READ_AT_BYTE ? 1 : OWORD_BYTES;
    return (code == READ_OWORDS || code == READ_AT_BYTE || code == WRITE_OWORDS) &&
           make_owords(out, bits, 4);
}

/* Data port 1: Gen12LP's global memory, and its local memory by dwords. */
bool decode_port_1(struct message *out, uint32_t bits)
{
    enum {
        READ_SURFACE = 0x01,
        ATOMIC_SURFACE = 0x02,
        WRITE_SURFACE = 0x09,
        READ_SCATTERED = 0x10,
        READ_CHANNELS = 0x11,
        ATOMIC_GLOBAL = 0x12,
        READ_BLOCK = 0x14,
        WRITE_BLOCK = 0x15,
        WRITE_CHANNELS = 0x19,
        WRITE_SCATTERED = 0x1a,
    };
    static const uint8_t atomics[16] = {NO_ATOMIC,   ATOMIC_AND,  ATOMIC_OR,    ATOMIC_XOR,
                                        ATOMIC_SET,  ATOMIC_INC,  ATOMIC_DEC,   ATOMIC_ADD,
                                        ATOMIC_SUB,  NO_ATOMIC,   ATOMIC_MAX,   ATOMIC_MIN,
                                        ATOMIC_UMAX, ATOMIC_UMIN, ATOMIC_SET_IF};
    uint32_t code = field(bits, 18, 14), count = 1U << field(bits, 11, 10);
    out->address_bytes = 8;
    if (code < READ_SCATTERED && !choose_surface(out, bits))
        return false;
    out->access = code == WRITE_SURFACE || code >= WRITE_BLOCK ? STORE : LOAD;
    switch (code) {
    case READ_SURFACE:
    case WRITE_SURFACE:
    case READ_CHANNELS:
    case WRITE_CHANNELS:
        return make_channels(out, field(~bits, 11, 8));
    case ATOMIC_SURFACE:
    case ATOMIC_GLOBAL:
        make_scattered(out, 1, code == ATOMIC_GLOBAL && field(bits, 12, 12) ? 8 : 4);
        return make_atomic(out, atomics[field(bits, 11, 8)]);
    case READ_SCATTERED:
    case WRITE_SCATTERED:
        if (field(bits, 9, 8) == 0) {
            make_scattered(out, 1, count);
            return true;
        }
        make_scattered(out, count, 2U << field(bits, 9, 8));
        out->alignment = out->element_bytes;
        return field(bits, 9, 8) != 3;
    case READ_BLOCK:
    case WRITE_BLOCK:
        return field(bits, 12, 11) < 2 &&
               make_owords(out, bits, code == WRITE_BLOCK ? OWORD_BYTES : 4);
    default:
        return false;
    }
}
