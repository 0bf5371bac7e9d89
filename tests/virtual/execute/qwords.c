/* The common instructions on 64-bit integers, four lanes at a time. This file is only for speed:
 * integer.c gives the same results. */
#include "lanes.h"

enum { WIDTH = 4 };

typedef uint64_t qwords_t __attribute__((vector_size(32)));
typedef uint32_t halves_t __attribute__((vector_size(16)));

INLINE qwords_t read_part(struct thread *thread, const struct operand *operand, size_t part)
{
    const uint8_t *at = register_at(thread, operand->offset) + part * WIDTH * operand->step_bytes;
    qwords_t bits = {0};
    if (operand->step_bytes == 8) {
        memcpy(&bits, at, sizeof bits);
    } else if (operand->step_bytes == 4) {
        halves_t halves;
        memcpy(&halves, at, sizeof halves);
        bits = __builtin_convertvector(halves, qwords_t);
    } else {
        uint64_t one;
        memcpy(&one, at, sizeof one);
        bits += one;
    }
    return ((bits & operand->keep) ^ operand->flip) + operand->add;
}

INLINE void execute(struct thread *thread, const struct instruction *in, enum opcode opcode)
{
    const qwords_t lane_bits = {1, 2, 4, 8};
    qwords_t results[MAX_LANES / WIDTH];
    size_t parts = in->lanes / WIDTH;
    for (size_t part = 0; part < parts; part++) {
        qwords_t a = read_part(thread, &in->sources[0], part);
        qwords_t b = opcode == OP_MOV ? a : read_part(thread, &in->sources[1], part);
        results[part] = opcode == OP_MOV   ? a
                        : opcode == OP_ADD ? a + b
                        : opcode == OP_MUL ? a * b
                        : opcode == OP_SHL ? a << (b & 63)
                                           : a >> (b & 63);
    }
    uint32_t enabled = enabled_lanes(thread, in);
    uint8_t *to = register_at(thread, in->destination.offset);
    for (size_t part = 0; part < parts; part++, enabled >>= WIDTH, to += sizeof(qwords_t)) {
        qwords_t where = (qwords_t)((lane_bits & enabled) != 0), value;
        memcpy(&value, to, sizeof value);
        value = (results[part] & where) | (value & ~where);
        memcpy(to, &value, sizeof value);
    }
}

#define FAST_OPCODES(X) X(MOV) X(ADD) X(MUL) X(SHL) X(SHR)
#define EXECUTOR(name)                                                                             \
    static void execute_##name(struct thread *thread, const struct instruction *in)                \
    {                                                                                              \
        execute(thread, in, OP_##name);                                                            \
    }
FAST_OPCODES(EXECUTOR)

execute_t find_qword_executor(const struct instruction *in)
{
#define ENTRY(name) [OP_##name] = execute_##name,
    static const execute_t executors[OP_NOP + 1] = {FAST_OPCODES(ENTRY)};
    const struct operand *to = &in->destination;
    if (in->lanes < WIDTH || in->saturates || in->condition || is_real(to->type) ||
        to->bytes != 8 || to->step_bytes != 8 ||
        (in->opcode == OP_SHR && in->sources[0].bytes != 8))
        return NULL;
    for (int i = 0; i < in->source_count; i++) {
        uint32_t step_bytes = in->sources[i].step_bytes;
        if (is_real(in->sources[i].type) || (step_bytes != 0 && step_bytes != 4 && step_bytes != 8))
            return NULL;
    }
    return executors[in->opcode];
}
