/* The common instructions on 32 bits or fewer, eight lanes at a time. This file is only for speed:
 * integer.c and real.c give the same results. */
#include "vectors.h"

#include <math.h>

INLINE dwords_t compare(enum condition condition, enum type type, dwords_t a, dwords_t b)
{
    signed_t less, equal = a == b, greater;
    if (type == F) {
        less = (floats_t)a < (floats_t)b;
        equal = (floats_t)a == (floats_t)b;
        greater = (floats_t)a > (floats_t)b;
    } else {
        less = type == UD ? a < b : (signed_t)a < (signed_t)b;
        greater = ~(less | equal);
    }
    switch (condition) {
    case EQ:
        return (dwords_t)equal;
    case NE:
        return (dwords_t)~equal;
    case LT:
        return (dwords_t)less;
    case LE:
        return (dwords_t)(less | equal);
    case GT:
        return (dwords_t)greater;
    default:
        return (dwords_t)(greater | equal);
    }
}

INLINE enum type compared_type(const struct instruction *in)
{
    return in->sources[1].type == UD ? UD : in->sources[0].type;
}

/* The high half of a * b, where each is signed or not as its operand is. */
INLINE dwords_t multiply_high(const struct instruction *in, dwords_t a, dwords_t b)
{
    pairs_t even = ((pairs_t)a & UINT32_MAX) * ((pairs_t)b & UINT32_MAX);
    pairs_t odd = ((pairs_t)a >> 32) * ((pairs_t)b >> 32);
    dwords_t high =
        __builtin_shufflevector((dwords_t)even, (dwords_t)odd, 1, 9, 3, 11, 5, 13, 7, 15);
    if (is_signed(in->sources[0].type))
        high -= (dwords_t)((signed_t)a >> 31) & b;
    if (is_signed(in->sources[1].type))
        high -= (dwords_t)((signed_t)b >> 31) & a;
    return high;
}

INLINE dwords_t apply_table(uint32_t table, dwords_t a, dwords_t b, dwords_t c)
{
    dwords_t rows[4], zero = {0};
    for (int i = 0; i < 4; i++, table >>= 2)
        rows[i] = choose(a, zero - (table >> 1 & 1), zero - (table & 1));
    return choose(c, choose(b, rows[3], rows[2]), choose(b, rows[1], rows[0]));
}

INLINE dwords_t multiply_add(floats_t a, floats_t b, floats_t c)
{
    float sum[WIDTH], left[WIDTH], right[WIDTH];
    memcpy(sum, &a, sizeof a);
    memcpy(left, &b, sizeof b);
    memcpy(right, &c, sizeof c);
    for (int i = 0; i < WIDTH; i++)
        sum[i] = fmaf(left[i], right[i], sum[i]);
    return load(sum);
}

struct result {
    dwords_t value, accumulator, accumulator_high;
};

INLINE struct result compute(struct thread *thread, const struct instruction *in,
                             enum opcode opcode, size_t part)
{
    bool has_three = opcode == OP_ADD3 || opcode == OP_MAD || opcode == OP_BFN;
    dwords_t zero = {0}, a = read_part(thread, &in->sources[0], part);
    dwords_t b =
        opcode != OP_MOV && opcode != OP_NOT ? read_part(thread, &in->sources[1], part) : zero;
    dwords_t c = has_three ? read_part(thread, &in->sources[2], part) : zero;
    bool is_float = in->destination.type == F;
    struct result result = {0};
    switch (opcode) {
    case OP_MOV:
        result.value = a;
        if (is_float && in->sources[0].type != F)
            result.value = in->sources[0].type == UD
                               ? (dwords_t) __builtin_convertvector(a, floats_t)
                               : (dwords_t) __builtin_convertvector((signed_t)a, floats_t);
        break;
    case OP_NOT:
        result.value = ~a;
        break;
    case OP_AND:
        result.value = a & b;
        break;
    case OP_OR:
        result.value = a | b;
        break;
    case OP_XOR:
        result.value = a ^ b;
        break;
    case OP_BFN:
        result.value = apply_table(in->function, a, b, c);
        break;
    case OP_ADD:
        result.value = is_float ? (dwords_t)((floats_t)a + (floats_t)b) : a + b;
        break;
    case OP_ADD3:
        result.value = a + b + c;
        break;
    case OP_ADDC:
        result.value = a + b;
        result.accumulator = (dwords_t)(result.value < a) & 1;
        break;
    case OP_SUBB:
        result.value = a - b;
        result.accumulator = (dwords_t)(a < b) & 1;
        break;
    case OP_MUL:
        result.value = result.accumulator =
            is_float ? (dwords_t)((floats_t)a * (floats_t)b) : a * b;
        result.accumulator_high = multiply_high(in, a, b);
        break;
    case OP_MAD:
        result.value = is_float ? multiply_add((floats_t)a, (floats_t)b, (floats_t)c) : a + b * c;
        break;
    case OP_MACL:
        result.value = load(&thread->registers.accumulator[part * WIDTH]) + a * (b & 0xffff0000);
        break;
    case OP_MACH:
        c = load(&thread->registers.accumulator[part * WIDTH]);
        result.accumulator = c + a * (b & 0xffff0000);
        result.value = result.accumulator_high =
            load(&thread->registers.accumulator_high[part * WIDTH]) +
            multiply_high(in, a, b & 0xffff0000) - (dwords_t)(result.accumulator < c);
        break;
    case OP_SHL:
        result.value = a << (b & 31);
        break;
    case OP_SHR:
        result.value = a >> (b & 31);
        break;
    case OP_ASR:
        result.value = (dwords_t)((signed_t)a >> (signed_t)(b & 31));
        break;
    case OP_ROL:
        result.value = a << (b & 31) | a >> (-b & 31);
        break;
    case OP_CMP:
        result.value = compare(in->condition, compared_type(in), a, b);
        break;
    default:
        c = in->condition ? compare(in->condition, compared_type(in), a, b)
                          : bits_to_lanes(predicate(thread, in), part);
        if (in->condition && is_float)
            c |= compare(NE, F, b, b);
        result.value = choose(c, a, b);
    }
    return result;
}

INLINE void execute(struct thread *thread, const struct instruction *in, enum opcode opcode,
                    size_t parts)
{
    uint32_t enabled = enabled_lanes(thread, in), bits = 0;
    struct result results[MAX_PARTS];
    for (size_t part = 0; part < parts; part++)
        results[part] = compute(thread, in, opcode, part);
    bool has_accumulator = opcode == OP_ADDC || opcode == OP_SUBB || opcode == OP_MACH ||
                           (opcode == OP_MUL && in->writes_accumulator);
    bool has_flag = opcode != OP_SEL && in->condition;
    for (size_t part = 0; part < parts; part++) {
        dwords_t value = results[part].value, where = bits_to_lanes(enabled, part), zero = {0};
        if (!is_null(&in->destination))
            write_part(thread, &in->destination, part, value, enabled);
        if (has_accumulator) {
            blend(&thread->registers.accumulator[part * WIDTH], results[part].accumulator, where);
            blend(&thread->registers.accumulator_high[part * WIDTH], results[part].accumulator_high,
                  where);
        }
        if (has_flag && opcode != OP_CMP)
            value = compare(in->condition, in->destination.type,
                            value & (uint32_t)in->destination.keep, zero);
        if (has_flag)
            bits |= lanes_to_bits(value) << part * WIDTH;
    }
    if (has_flag)
        write_flag(thread, in, enabled, bits);
}

/* clang-format off */
#define FAST_OPCODES(X)                                                                            \
    X(MOV) X(NOT) X(AND) X(OR) X(XOR) X(BFN) X(SHL) X(SHR) X(ASR) X(ROL) X(CMP) X(SEL)             \
    X(ADD) X(ADD3) X(ADDC) X(SUBB) X(MUL) X(MAD) X(MACL) X(MACH)
/* clang-format on */

#define EXECUTOR(name, parts)                                                                      \
    static void execute_##name##_##parts(struct thread *thread, const struct instruction *in)      \
    {                                                                                              \
        execute(thread, in, OP_##name, parts);                                                     \
    }
#define EXECUTORS(name) EXECUTOR(name, 1) EXECUTOR(name, 2) EXECUTOR(name, 4)
FAST_OPCODES(EXECUTORS)

/* Whether 32 bits hold the source's value, as `type` reads them. */
static bool fits(const struct operand *source, enum type type)
{
    if (source->kind == OPERAND_IMMEDIATE && !is_real(source->type))
        return type == UD ? source->add <= UINT32_MAX
                          : (int64_t)source->add == (int32_t)source->add;
    if (is_real(source->type))
        return true;
    return !source->is_negated && (type == UD ? !is_signed(source->type) : source->type != UD);
}

static bool has_fast_types(const struct instruction *in)
{
    const struct operand *to = &in->destination, *first = &in->sources[0];
    for (int i = 0; i < in->source_count; i++) {
        const struct operand *source = &in->sources[i];
        if (source->step_bytes == IRREGULAR ||
            (is_real(source->type) ? source->type != F : first->type == F))
            return false;
        bool needs_value = in->opcode == OP_CMP || (in->opcode == OP_SEL && in->condition);
        if ((source->bytes > 4 && in->opcode != OP_MOV) ||
            (needs_value && !fits(source, compared_type(in))))
            return false;
        if (source->is_negated && in->writes_accumulator)
            return false;
    }
    if (to->step_bytes == IRREGULAR || to->bytes > 4)
        return false;
    if (in->opcode == OP_CMP)
        return true;
    if (in->opcode == OP_MOV && to->type == F)
        return first->bytes <= 4 && (first->type == F || !first->is_negated);
    return is_real(to->type) ? to->type == F && first->type == F : first->type != F;
}

execute_t find_dword_executor(const struct instruction *in)
{
#define ENTRY(name) [OP_##name] = {execute_##name##_1, execute_##name##_2, execute_##name##_4},
    static const execute_t executors[OP_NOP + 1][3] = {FAST_OPCODES(ENTRY)};
    bool tests_sign = writes_flag(in) && in->opcode != OP_CMP && in->condition > NE;
    if (in->saturates || in->condition == UNORDERED || (tests_sign && in->destination.bytes < 4) ||
        (in->opcode == OP_ROL && in->sources[0].bytes != 4) || !has_fast_types(in))
        return NULL;
    return executors[in->opcode][in->lanes / (2 * WIDTH)];
}
