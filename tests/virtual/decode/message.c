/* The operands of a send. iga64 prints it as one of
 *     send.UNIT (LANES) RESULT ADDRESSES DATA:REGISTERS EXTENDED-DESCRIPTOR DESCRIPTOR
 *     sendg.UNIT (LANES) RESULT ADDRESSES:REGISTERS DATA:REGISTERS [BASE] DESCRIPTOR
 * From Xe3 on, r[s0.N] may stand for the addresses and the data: s0 then lists their registers. */
#include "decode.h"
#include "descriptor.h"

#include <stdlib.h>
#include <string.h>

enum { NO_REGISTER = offsetof(struct registers, null) };

struct send {
    bool is_wide; /* a sendg */
    uint64_t descriptor;
    uint32_t extended, lanes;
    const struct dialect *dialect;
};

/* Skips the count of registers, which follows from the descriptor. */
static uint32_t take_registers(const char **text, const struct dialect *dialect)
{
    uint32_t offset =
        take(text, "r") ? (uint32_t)take_number(text) * dialect->register_bytes : NO_REGISTER;
    if (offset == NO_REGISTER)
        take(text, "null");
    if (take(text, ":"))
        take_number(text);
    return offset;
}

static bool take_operands(struct message *out, struct send *send, const char *text)
{
    out->result = take_registers(&text, send->dialect);
    bool gathers = take(&text, "r[s0.");
    if (gathers) {
        out->gather_list = (uint32_t)take_number(&text);
        out->gathered_registers =
            take(&text, "]") && take(&text, ":") ? (uint32_t)take_number(&text) : 0;
        out->data = NO_REGISTER;
    } else {
        out->addresses = take_registers(&text, send->dialect);
        out->data = take_registers(&text, send->dialect);
    }
    out->has_base = take(&text, "s0.");
    if (out->has_base)
        out->base = (uint32_t)take_number(&text);
    if (!send->is_wide && strncmp(text + strspn(text, " "), "a0.", 3) != 0)
        send->extended = (uint32_t)take_number(&text);
    if (take(&text, ":a0.") || take(&text, "a0."))
        out->surface_register = offsetof(struct registers, address) + 4 * take_number(&text);
    if (!take(&text, "0x"))
        return false;
    send->descriptor = strtoull(text, NULL, 16);
    if (gathers && !send->is_wide)
        out->gathered_registers = field(send->descriptor, 28, 25);
    out->ends_thread = strstr(text, "EOT");
    return out->gathered_registers <= MAX_GATHERED_REGISTERS;
}

static uint32_t whole_registers(uint32_t bytes, uint32_t register_bytes)
{
    return (bytes + register_bytes - 1) / register_bytes * register_bytes;
}

/* Each element of a vector has a run of whole registers. Data that the send does not name follows
 * the addresses. */
static void place_data(struct message *out, const struct send *send)
{
    uint32_t register_bytes = send->dialect->register_bytes;
    uint32_t lanes = whole_registers(send->lanes * 4, register_bytes) / 4;
    out->run_bytes = lanes * out->slot_bytes;
    if (out->data == NO_REGISTER) {
        uint32_t start = out->addresses / register_bytes * register_bytes;
        out->data =
            start + whole_registers(out->is_block ? 1 : lanes * out->address_bytes, register_bytes);
    }
    if (out->access == LOAD && out->result == NO_REGISTER)
        out->access = PREFETCH;
    if (out->access == ATOMIC)
        out->alignment = out->element_bytes;
}

static bool decode_unit(struct message *out, const char *unit, const struct send *send)
{
    enum { BARRIER = 4 };
    uint32_t bits = (uint32_t)send->descriptor;
    out->memory = take(&unit, ".slm ") ? LOCAL : GLOBAL;
    if (out->memory == LOCAL || take(&unit, ".ugm "))
        return send->is_wide ? decode_wide_cache(out, send->descriptor)
                             : decode_cache(out, bits, send->extended, send->dialect);
    if (take(&unit, ".dc0 "))
        return decode_port_0(out, bits);
    if (take(&unit, ".dc1 "))
        return decode_port_1(out, bits);
    if (take(&unit, ".gtwy ") && field(bits, 2, 0) == BARRIER)
        out->access = SIGNAL_BARRIER;
    return out->access == SIGNAL_BARRIER || out->ends_thread;
}

bool decode_message(struct instruction *out, const char *unit, const char *text,
                    const struct dialect *dialect)
{
    struct message message = {.address_scale = 1};
    struct send send = {
        .is_wide = out->opcode == OP_SENDG, .lanes = out->lanes, .dialect = dialect};
    if (!take_operands(&message, &send, text) || !decode_unit(&message, unit, &send))
        return false;
    if (message.elements)
        place_data(&message, &send);
    out->opcode = OP_SEND;
    out->message = malloc(sizeof message);
    if (out->message)
        *out->message = message;
    return out->message;
}
