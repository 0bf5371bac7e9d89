/* A line of iga64, which after its address reads
 *     (W&~f0.1) add (16|M0) (eq)f0.1 (sat)r2.0<1>:d r4.0<8;8,1>:d 1:w {options} */
#include "decode.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *mnemonic;
    enum opcode opcode;
    uint8_t sources;
} opcodes[] = {
#define X(name, mnemonic, sources) {mnemonic, OP_##name, sources},
    OPCODES(X)
#undef X
};

static void take_flag(struct instruction *out, const char **text)
{
    out->flag = take_number(text) & 3;
    take(text, ".");
    out->flag_shift = (uint8_t)(16 * take_number(text));
}

static bool take_predicate(struct instruction *out, const char **text)
{
    if (!take(text, "("))
        return true;
    out->ignores_mask = take(text, "W");
    take(text, "&");
    out->inverts_predicate = take(text, "~");
    out->is_predicated = take(text, "f");
    if (out->is_predicated) {
        take_flag(out, text);
        out->needs_all = take(text, ".all");
        if (out->needs_all || take(text, ".any")) {
            out->predicate_group = isdigit(**text) ? (uint8_t)take_number(text) : IRREGULAR;
            take(text, "h");
        }
    }
    return take(text, ")");
}

/* Leaves *text at what follows the mnemonic, such as ".ugm" or ".0xD8". */
static bool take_opcode(struct instruction *out, const char **text)
{
    for (size_t i = 0; i < sizeof opcodes / sizeof *opcodes; i++) {
        const char *after = *text;
        if (take(&after, opcodes[i].mnemonic) && !isalnum(*after)) {
            out->opcode = opcodes[i].opcode;
            out->source_count = opcodes[i].sources;
            *text = after;
            return true;
        }
    }
    return false;
}

static void take_lanes(struct instruction *out, const char **text)
{
    out->lanes = 1;
    if (take(text, "(") && isdigit(**text)) {
        out->lanes = (uint8_t)take_number(text);
        take(text, "|M");
        out->first_lane = (uint8_t)take_number(text);
        take(text, ")");
    }
    out->lane_mask = (uint32_t)((1ULL << out->lanes) - 1);
    if (out->predicate_group == IRREGULAR)
        out->predicate_group = out->lanes;
}

static void take_condition(struct instruction *out, const char **text)
{
    static const char *const names[] = {
        [EQ] = "(eq)f", [NE] = "(ne)f", [LT] = "(lt)f",        [LE] = "(le)f",
        [GT] = "(gt)f", [GE] = "(ge)f", [UNORDERED] = "(un)f", [EARLY_OUT] = "(eo)f",
    };
    for (enum condition condition = EQ; condition <= EARLY_OUT; condition++) {
        if (take(text, names[condition])) {
            out->condition = condition;
            take_flag(out, text);
        }
    }
}

/* The compiler moves integers with float types, so such a move must copy the bits. */
static void make_copies_exact(struct instruction *out)
{
    bool only_copies = out->opcode == OP_MOV || out->opcode == OP_SEL;
    if (!only_copies || out->condition || out->saturates || !is_real(out->destination.type))
        return;
    for (int i = 0; i < out->source_count; i++) {
        const struct operand *source = &out->sources[i];
        if (source->type != out->destination.type || source->is_negated || source->is_absolute)
            return;
    }
    enum type bits = out->destination.bytes == 2 ? UW : out->destination.bytes == 4 ? UD : UQ;
    operand_set_type(&out->destination, bits);
    for (int i = 0; i < out->source_count; i++)
        operand_set_type(&out->sources[i], bits);
}

/* Spells out how an instruction uses the accumulator without naming it. */
static void resolve_accumulator(struct instruction *out, const struct dialect *dialect)
{
    const int accumulator = offsetof(struct registers, accumulator);
    bool is_enabled = strstr(out->text, "AccWrEn");
    if (out->opcode == OP_MACH && !is_enabled && !dialect->has_macl)
        out->opcode = OP_MACL;
    bool starts_product = out->opcode == OP_MUL && out->destination.offset == accumulator &&
                          (out->destination.stride == 1 || out->lanes == 1) &&
                          (out->destination.type == D || out->destination.type == UD);
    out->writes_accumulator = starts_product || out->opcode == OP_MACH || out->opcode == OP_ADDC ||
                              out->opcode == OP_SUBB;
    if (is_enabled && !out->writes_accumulator)
        out->opcode = OP_UNKNOWN;
}

/* As in Intel's compiler, the destination's type decides, for moves, conversions, comparisons and
 * selections too. From PVC on, integers of 64 bits take the integer pipe. */
static enum pipe find_pipe(const struct instruction *in)
{
    if (in->opcode == OP_DPAS)
        return NO_PIPE;
    if (strstr(in->text, "math."))
        return MATHS_PIPE;
    if (in->destination.type == DF)
        return F64_PIPE;
    return is_real(in->destination.type) ? FLOAT_PIPE : INTEGER_PIPE;
}

/* What each lane of an operand takes of the registers, with the gap that a stride leaves. */
static uint32_t lane_bytes(const struct operand *operand)
{
    if (is_null(operand))
        return 1;
    bool has_gaps = operand->kind == OPERAND_REGISTER && operand->stride > 1;
    return has_gaps ? operand->bytes * operand->stride : operand->bytes;
}

static bool take_operands(struct instruction *out, const char *text, const struct dialect *dialect)
{
    out->saturates = take(&text, "(sat)");
    if (!decode_operand(&out->destination, &text, out->lanes, dialect))
        return false;
    uint32_t widest_bytes = lane_bytes(&out->destination);
    for (int i = 0; i < out->source_count; i++) {
        struct operand *source = &out->sources[i];
        if (!decode_operand(source, &text, out->lanes, dialect))
            return false;
        if (source->kind == OPERAND_NIBBLES && out->destination.bytes > 1)
            source->stride = out->destination.stride * out->destination.bytes / 2;
        if (lane_bytes(source) > widest_bytes)
            widest_bytes = lane_bytes(source);
    }
    out->span = (out->lanes * widest_bytes + dialect->register_bytes - 1) / dialect->register_bytes;
    out->pipe = find_pipe(out);
    make_copies_exact(out);
    resolve_accumulator(out, dialect);
    return true;
}

static bool take_instruction(struct instruction *out, const char *text,
                             const struct dialect *dialect)
{
    if (!take_predicate(out, &text) || !take_opcode(out, &text))
        return false;
    const char *suffix = text;
    text += strcspn(text, " ");
    take_lanes(out, &text);
    take_condition(out, &text);
    out->flag_shift += out->first_lane;

    if (out->opcode == OP_SEND || out->opcode == OP_SENDG)
        return decode_message(out, suffix, text, dialect);
    if (is_flow(out->opcode))
        out->pipe = INTEGER_PIPE;
    if (out->opcode == OP_RET)
        return true;
    if (out->opcode == OP_CALL && take(&text, "r")) /* the register for the way back */
        text += strcspn(text, " ");
    if (is_flow(out->opcode)) {
        out->jump_bytes[0] = (int32_t)take_number(&text);
        int32_t second = (int32_t)take_number(&text);
        out->jump_bytes[1] = second ? second : out->jump_bytes[0];
        return out->jump_bytes[0] != 0;
    }
    if (out->opcode == OP_BFN || out->opcode == OP_DPAS) {
        if (!take(&suffix, out->opcode == OP_BFN ? "." : ".8x") || !isdigit(*suffix))
            return false;
        out->function = (uint8_t)take_number(&suffix);
    }
    return !out->source_count || take_operands(out, text, dialect);
}

void decode_instruction(struct instruction *out, const char *line, const struct dialect *dialect)
{
    *out = (struct instruction){.span = 1};
    if (take(&line, "/* [")) {
        char *end;
        out->address = (uint32_t)strtoul(line, &end, 16);
        line = end;
        take(&line, "]");
        take(&line, "*/");
    }
    out->text = line + strspn(line, " ");
    if (!take_instruction(out, line, dialect))
        out->opcode = OP_UNKNOWN;
}
