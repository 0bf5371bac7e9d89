/* Operands, such as -r12.3<8;8,1>:d, r[a0.0,32]<1,0>:uw and 0x76543210:v. */
#include "decode.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    uint8_t bytes;
} types[] = {
    [UB] = {"ub", 1}, [B] = {"b", 1},   [UW] = {"uw", 2}, [W] = {"w", 2},
    [UD] = {"ud", 4}, [D] = {"d", 4},   [UQ] = {"uq", 8}, [Q] = {"q", 8},
    [HF] = {"hf", 2}, [BF] = {"bf", 2}, [F] = {"f", 4},   [DF] = {"df", 8},
};

bool take(const char **text, const char *word)
{
    *text += strspn(*text, " ");
    if (strncmp(*text, word, strlen(word)) != 0)
        return false;
    *text += strlen(word);
    return true;
}

int64_t take_number(const char **text)
{
    bool is_negative = take(text, "-");
    int base = take(text, "0x") ? 16 : 10;
    char *end;
    uint64_t value = strtoull(*text, &end, base);
    *text = end;
    return (int64_t)(is_negative ? 0 - value : value);
}

void operand_set_type(struct operand *operand, enum type type)
{
    operand->type = type;
    operand->bytes = types[type].bytes;
    if (operand->kind == OPERAND_IMMEDIATE)
        return;
    uint64_t top = 1ULL << (operand->bytes * 8 - 1);
    operand->keep = top | (top - 1);
    if (is_real(type)) {
        operand->keep ^= operand->is_absolute ? top : 0;
        operand->flip = operand->is_negated ? top : 0;
        operand->add = 0;
        return;
    }
    uint64_t sign = is_signed(type) ? top : 0;
    bool negates = operand->is_negated && !operand->is_absolute;
    operand->flip = negates ? ~sign : sign;
    operand->add = negates ? sign + 1 : 0 - sign;
}

static bool take_type(struct operand *out, const char **text)
{
    if (!take(text, ":"))
        return false;
    size_t length = strcspn(*text, " ");
    for (enum type type = UB; type <= DF; type++) {
        if (strlen(types[type].name) == length && take(text, types[type].name)) {
            operand_set_type(out, type);
            return true;
        }
    }
    return false;
}

static bool take_immediate(struct operand *out, const char **text)
{
    uint64_t bits = (uint64_t)take_number(text);
    bool is_unsigned = take(text, ":uv");
    if (is_unsigned || (strncmp(*text, ":vf", 3) != 0 && take(text, ":v"))) {
        *out = (struct operand){.kind = OPERAND_NIBBLES, .step_bytes = IRREGULAR, .stride = 1};
        operand_set_type(out, is_unsigned ? UW : W);
        out->add = bits;
        return true;
    }
    if (!take_type(out, text))
        return false;
    out->add += (bits & out->keep) ^ out->flip;
    out->keep = out->flip = 0;
    out->kind = OPERAND_IMMEDIATE;
    return true;
}

/* The byte offset of a register such as r12 or acc2, or -1. */
static int take_register(const char **text, int register_bytes)
{
    const struct {
        const char *name;
        int offset, bytes, count;
    } files[] = {
        {"null", offsetof(struct registers, null), 0, 1},
        {"acc", offsetof(struct registers, accumulator), register_bytes, ACCUMULATORS},
        {"cr", offsetof(struct registers, control), 0, 1},
        {"ce", offsetof(struct registers, active), 0, 1},
        {"sr", offsetof(struct registers, state), 0, 1},
        {"r", offsetof(struct registers, general), register_bytes, MAX_REGISTERS},
        {"f", offsetof(struct registers, flags), 4, 4},
        {"a", offsetof(struct registers, address), 0, 1},
        {"s", offsetof(struct registers, scalar), 0, 1},
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        if (!take(text, files[i].name))
            continue;
        int number = isdigit(**text) ? (int)take_number(text) : 0;
        return number < files[i].count ? files[i].offset + number * files[i].bytes : -1;
    }
    return -1;
}

/* Regions come as <v;w,h>, as <v;h> and <h> with three sources, and as <w,h> if indirect. */
static void take_region(struct operand *out, const char **text, uint32_t lanes)
{
    out->row_width = MAX_LANES;
    out->stride = 1;
    if (!take(text, "<"))
        return;
    uint8_t first = out->stride = (uint8_t)take_number(text);
    if (take(text, ",")) {
        out->kind = OPERAND_INDIRECT_BY_ROWS;
        out->row_width = first;
        out->stride = (uint8_t)take_number(text);
    } else if (take(text, ";")) {
        uint8_t second = (uint8_t)take_number(text);
        out->stride = second ? second : first;
        if (take(text, ",")) {
            uint8_t stride = (uint8_t)take_number(text);
            out->stride = second == 1 ? first : stride;
            if (second > 1 && second < lanes && first != second * stride) {
                out->row_stride = first;
                out->row_width = second;
            }
        }
    }
    take(text, ">");
}

bool decode_operand(struct operand *out, const char **text, uint32_t lanes,
                    const struct dialect *dialect)
{
    *out = (struct operand){0};
    *text += strspn(*text, " ");
    if (isdigit((*text)[**text == '-']))
        return take_immediate(out, text);
    bool is_inverted = take(text, "~");
    out->is_negated = is_inverted || take(text, "-");
    out->is_absolute = take(text, "(abs)");

    int offset = 0, element = 0;
    if (take(text, "r[a0.")) {
        out->kind = OPERAND_INDIRECT;
        out->address_index = (uint8_t)take_number(text);
        offset = take(text, ",") ? (int)take_number(text) : 0;
        take(text, "]");
    } else {
        offset = take_register(text, (int)dialect->register_bytes);
        if (offset < 0)
            return false;
        if (take(text, ".mme") || take(text, ".nomme")) /* more exponent bits, which go unused */
            take_number(text);
        element = take(text, ".") ? (int)take_number(text) : 0;
    }
    take_region(out, text, lanes);
    if (!take_type(out, text))
        return false;
    out->add -= is_inverted; /* ~x is -x - 1 */
    out->offset = (int16_t)(offset + element * out->bytes);
    bool is_regular = out->kind == OPERAND_REGISTER && out->row_width == MAX_LANES &&
                      (is_real(out->type) || !out->is_absolute) && out->stride * out->bytes <= 32;
    out->step_bytes = is_regular ? out->stride * out->bytes : IRREGULAR;
    return true;
}
