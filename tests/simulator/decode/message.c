/* The meaning of a send, from the bits of its descriptor. iga64 prints a send as
 *     send.UNIT (LANES) RESULT ADDRESSES DATA:REGISTERS EXTENDED-DESCRIPTOR DESCRIPTOR */
#include "decode.h"

#include <stdlib.h>
#include <string.h>

enum {
    OWORD_BYTES = 16,
    SURFACE_PAYLOAD_OLD = 253,
    SURFACE_LOCAL = 254,
    SURFACE_PAYLOAD = 255,
    NO_REGISTER = offsetof(struct registers, null),
};

struct send {
    uint32_t descriptor, extended, data_registers, lanes;
    const struct dialect *dialect;
};

static uint32_t field(uint32_t bits, int high, int low)
{
    return bits >> low & ((2U << (high - low)) - 1);
}

static bool choose_atomic(struct message *out, uint32_t code, const uint8_t codes[ATOMIC_XOR + 1])
{
    out->access = ATOMIC;
    for (out->atomic = ATOMIC_ADD; out->atomic <= ATOMIC_XOR; out->atomic++)
        if (codes[out->atomic] == code)
            return out->element_bytes == 4;
    return false;
}

static void make_block(struct message *out, uint32_t bytes, uint32_t alignment)
{
    out->is_block = true;
    out->elements = 1;
    out->element_bytes = out->slot_bytes = bytes;
    out->alignment = alignment;
}

/* Each lane moves `elements` adjacent elements. Only a single one may be misaligned. */
static void make_scattered(struct message *out, uint32_t elements, uint32_t element_bytes)
{
    out->elements = elements;
    out->element_bytes = element_bytes;
    out->slot_bytes = element_bytes < 4 ? 4 : element_bytes;
    out->alignment = elements > 1 ? element_bytes : 1;
}

/* A set of channels is a count of dwords, if it has no gap. */
static bool make_channels(struct message *out, uint32_t channels)
{
    make_scattered(out, (uint32_t)__builtin_popcount(channels), 4);
    out->alignment = 4;
    return channels && (channels & (channels + 1)) == 0;
}

/* The load and store cache's messages, from Arc on. */
static bool decode_cache(struct message *out, const struct send *send)
{
    enum { LOAD_CODE = 0, LOAD_QUAD = 2, STORE_CODE = 4, STORE_QUAD = 6, FENCE = 0x1f };
    enum { FLAT = 0, BY_SURFACE = 3 };
    static const uint8_t element_bytes[8] = {1, 2, 4, 8, 1, 2};
    static const uint8_t elements[8] = {1, 2, 3, 4, 8, 16, 32, 64};
    static const uint8_t atomics[] = {
        [ATOMIC_ADD] = 0x0c, [ATOMIC_SUB] = 0x0d, [ATOMIC_INC] = 0x08,
        [ATOMIC_AND] = 0x18, [ATOMIC_OR] = 0x19,  [ATOMIC_XOR] = 0x1a};
    uint32_t bits = send->descriptor, code = field(bits, 5, 0), model = field(bits, 30, 29);
    if (code == FENCE)
        return true;
    out->address_bytes = 1U << field(bits, 8, 7);
    if (model == BY_SURFACE && field(send->extended, 31, 24) == SURFACE_PAYLOAD)
        out->space = PAYLOAD;
    else if (model != FLAT)
        return false;
    if (send->dialect->has_message_offsets)
        out->address_offset =
            model == FLAT ? (int32_t)send->extended >> 12 : (int32_t)(send->extended << 8) >> 20;

    out->access = code == LOAD_CODE || code == LOAD_QUAD ? LOAD : STORE;
    if (code == LOAD_QUAD || code == STORE_QUAD)
        return make_channels(out, field(bits, 15, 12));
    uint32_t format = field(bits, 11, 9), bytes = element_bytes[format];
    if (format < 2 || !bytes)
        return false;
    if (field(bits, 15, 15))
        make_block(out, bytes * elements[field(bits, 14, 12)], bytes);
    else
        make_scattered(out, elements[field(bits, 14, 12)], bytes);
    return code == LOAD_CODE || code == STORE_CODE || choose_atomic(out, code, atomics);
}

static bool make_owords(struct message *out, uint32_t descriptor, uint32_t alignment)
{
    static const uint8_t owords[8] = {1, 0, 2, 4, 8, 16};
    make_block(out, OWORD_BYTES * owords[field(descriptor, 10, 8)], alignment);
    return out->element_bytes;
}

static bool choose_surface(struct message *out, uint32_t descriptor)
{
    out->address_bytes = 4;
    out->space = field(descriptor, 7, 0) == SURFACE_LOCAL ? LOCAL : PAYLOAD;
    return out->space == LOCAL || field(descriptor, 7, 0) == SURFACE_PAYLOAD_OLD;
}

/* Data port 0: Gen12LP's local memory, and Arc's arguments. */
static bool decode_port_0(struct message *out, uint32_t bits)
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
static bool decode_port_1(struct message *out, uint32_t bits)
{
    enum {
        READ_LOCAL = 0x01,
        ATOMIC_LOCAL = 0x02,
        WRITE_LOCAL = 0x09,
        READ_SCATTERED = 0x10,
        READ_CHANNELS = 0x11,
        ATOMIC_GLOBAL = 0x12,
        READ_BLOCK = 0x14,
        WRITE_BLOCK = 0x15,
        WRITE_CHANNELS = 0x19,
        WRITE_SCATTERED = 0x1a,
    };
    static const uint8_t atomics[] = {[ATOMIC_ADD] = 7, [ATOMIC_SUB] = 8, [ATOMIC_INC] = 5,
                                      [ATOMIC_AND] = 1, [ATOMIC_OR] = 2,  [ATOMIC_XOR] = 3};
    uint32_t code = field(bits, 18, 14), count = 1U << field(bits, 11, 10);
    out->address_bytes = 8;
    if (code < READ_SCATTERED && !choose_surface(out, bits))
        return false;
    out->access = code == WRITE_LOCAL || code >= WRITE_BLOCK ? STORE : LOAD;
    switch (code) {
    case READ_LOCAL:
    case WRITE_LOCAL:
    case READ_CHANNELS:
    case WRITE_CHANNELS:
        return make_channels(out, field(~bits, 11, 8));
    case ATOMIC_LOCAL:
    case ATOMIC_GLOBAL:
        make_scattered(out, 1, code == ATOMIC_GLOBAL && field(bits, 12, 12) ? 8 : 4);
        return choose_atomic(out, field(bits, 11, 8), atomics);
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

static uint32_t take_register(const char **text, const struct dialect *dialect)
{
    if (take(text, "r"))
        return (uint32_t)take_number(text) * dialect->register_bytes;
    take(text, "null");
    return NO_REGISTER;
}

static bool take_operands(struct message *out, struct send *send, const char *text)
{
    out->result = take_register(&text, send->dialect);
    bool gathers = take(&text, "r[s0."), has_length = false;
    if (gathers) {
        out->gather_list = (uint32_t)take_number(&text);
        take(&text, "]");
    } else {
        out->addresses = take_register(&text, send->dialect);
        out->data = take_register(&text, send->dialect);
        has_length = take(&text, ":");
        send->data_registers = has_length ? (uint32_t)take_number(&text) : 0;
    }
    if (take(&text, "a0"))
        return false;
    send->extended = (uint32_t)take_number(&text);
    send->descriptor = (uint32_t)take_number(&text);
    if (gathers)
        out->gathered_registers = field(send->descriptor, 28, 25);
    else if (!has_length)
        send->data_registers = field(send->extended, 10, 6);
    out->ends_thread = strstr(text, "EOT");
    return send->descriptor;
}

/* Finds the data, which follows the addresses unless the send names it. Each element of a vector
 * has a run of whole registers. */
static bool place_data(struct message *out, struct send *send)
{
    uint32_t register_bytes = send->dialect->register_bytes;
    if (out->access == LOAD && out->result == NO_REGISTER)
        out->access = PREFETCH;
    if (out->access == STORE && !send->data_registers) {
        uint32_t lanes = send->lanes < register_bytes / 4 ? register_bytes / 4 : send->lanes;
        uint32_t address_registers =
            out->is_block ? 1 : lanes * out->address_bytes / register_bytes;
        send->data_registers = field(send->descriptor, 28, 25) - address_registers;
        out->data = (out->addresses / register_bytes + address_registers) * register_bytes;
    } else if (out->access == ATOMIC && out->gathered_registers) {
        out->data =
            (out->gathered_registers - (send->lanes * 4 + register_bytes - 1) / register_bytes) *
            register_bytes;
    }
    uint32_t registers =
        out->access == LOAD ? field(send->descriptor, 24, 20) : send->data_registers;
    out->run_bytes = registers * register_bytes / out->elements;
    if (out->access == ATOMIC)
        out->alignment = out->element_bytes;
    if (out->space == GLOBAL && out->address_bytes != 8)
        return false;
    return (out->access != LOAD && out->access != STORE) ||
           out->run_bytes >= (out->is_block ? 1 : send->lanes) * out->slot_bytes;
}

static bool decode_unit(struct message *out, const char *unit, const struct send *send)
{
    enum { BARRIER = 4 };
    if (take(&unit, ".ugm "))
        return decode_cache(out, send);
    if (take(&unit, ".slm ")) {
        out->space = LOCAL;
        return decode_cache(out, send);
    }
    if (take(&unit, ".dc0 "))
        return decode_port_0(out, send->descriptor);
    if (take(&unit, ".dc1 "))
        return decode_port_1(out, send->descriptor);
    if (take(&unit, ".gtwy ") && field(send->descriptor, 2, 0) == BARRIER)
        out->access = SIGNAL_BARRIER;
    return out->access == SIGNAL_BARRIER || out->ends_thread;
}

bool decode_message(struct instruction *out, const char *unit, const char *text,
                    const struct dialect *dialect)
{
    struct message message = {.address_scale = 1};
    struct send send = {.lanes = out->lanes, .dialect = dialect};
    if (!take_operands(&message, &send, text) || !decode_unit(&message, unit, &send))
        return false;
    if (message.elements && !place_data(&message, &send))
        return false;
    out->message = malloc(sizeof message);
    if (out->message)
        *out->message = message;
    return out->message;
}
