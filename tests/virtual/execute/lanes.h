/* What the executors share: which lanes an instruction affects, and access to one lane. */
#ifndef VIRTUAL_LANES_H
#define VIRTUAL_LANES_H

#include "thread.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))

/* The plain executors go lane by lane, and define what each instruction does. */
void execute_integer(struct thread *thread, const struct instruction *in);
void execute_one_integer(struct thread *thread, const struct instruction *in);
void execute_real(struct thread *thread, const struct instruction *in);
void execute_mullh(struct thread *thread, const struct instruction *in);
void execute_dpas(struct thread *thread, const struct instruction *in);
void execute_send(struct thread *thread, const struct instruction *in);

/* Faster executors for the common forms, or NULL. */
execute_t find_dword_executor(const struct instruction *in);
execute_t find_qword_executor(const struct instruction *in);

uint32_t grouped_predicate(const struct thread *thread, const struct instruction *in);
uint8_t *irregular_lane(struct thread *thread, const struct instruction *in,
                        const struct operand *operand, uint32_t lane);
uint64_t read_irregular(struct thread *thread, const struct instruction *in,
                        const struct operand *operand, uint32_t lane);

INLINE uint32_t predicate(const struct thread *thread, const struct instruction *in)
{
    if (!in->is_predicated)
        return in->lane_mask;
    uint32_t bits = in->predicate_group ? grouped_predicate(thread, in)
                                        : thread->registers.flags[in->flag] >> in->flag_shift;
    return (in->inverts_predicate ? ~bits : bits) & in->lane_mask;
}

INLINE uint32_t unparked_lanes(const struct thread *thread, const struct instruction *in)
{
    return in->ignores_mask ? in->lane_mask
                            : thread->registers.active >> in->first_lane & in->lane_mask;
}

/* The predicate of a sel chooses a source, and masks no lane. */
INLINE uint32_t enabled_lanes(const struct thread *thread, const struct instruction *in)
{
    uint32_t lanes = unparked_lanes(thread, in);
    return in->is_predicated && in->opcode != OP_SEL ? lanes & predicate(thread, in) : lanes;
}

INLINE bool writes_flag(const struct instruction *in)
{
    return in->condition && in->opcode != OP_SEL && in->opcode != OP_CSEL;
}

INLINE void write_flag(struct thread *thread, const struct instruction *in, uint32_t lanes,
                       uint32_t bits)
{
    uint32_t *flag = &thread->registers.flags[in->flag];
    *flag = (*flag & ~(lanes << in->flag_shift)) | (bits & lanes) << in->flag_shift;
}

INLINE bool condition_holds(enum condition condition, bool is_less, bool is_equal, bool is_greater)
{
    switch (condition) {
    case EQ:
        return is_equal;
    case NE:
        return !is_equal;
    case LT:
        return is_less;
    case LE:
        return is_less || is_equal;
    case GT:
        return is_greater;
    case GE:
        return is_greater || is_equal;
    default:
        return !is_less && !is_equal && !is_greater;
    }
}

INLINE uint8_t *register_at(struct thread *thread, ptrdiff_t offset)
{
    return (uint8_t *)&thread->registers + offset;
}

/* The host is little-endian, as the GPU is. A copy of a constant size is one move. */
INLINE void copy_element(void *to, const void *from, uint32_t bytes)
{
    if (bytes == 4)
        memcpy(to, from, 4);
    else if (bytes == 8)
        memcpy(to, from, 8);
    else if (bytes == 2)
        memcpy(to, from, 2);
    else
        memcpy(to, from, 1);
}

/* An integer comes extended to 64 bits, and a real as its bits. */
INLINE uint64_t read_lane(struct thread *thread, const struct instruction *in,
                          const struct operand *operand, uint32_t lane)
{
    if (operand->step_bytes == IRREGULAR)
        return read_irregular(thread, in, operand, lane);
    const uint8_t *at = register_at(thread, operand->offset + (int)lane * operand->step_bytes);
    uint32_t low, high;
    memcpy(&low, at, 4);
    memcpy(&high, at + 4, 4);
    /* Two reads, as one would wait for a narrower store to reach the host's cache. */
    uint64_t bits = operand->bytes == 8 ? (uint64_t)high << 32 | low : low;
    return ((bits & operand->keep) ^ operand->flip) + operand->add;
}

INLINE void write_lane(struct thread *thread, const struct instruction *in, uint32_t lane,
                       uint64_t bits)
{
    const struct operand *to = &in->destination;
    uint8_t *at = to->step_bytes == IRREGULAR
                      ? irregular_lane(thread, in, to, lane)
                      : register_at(thread, to->offset + (int)lane * to->step_bytes);
    copy_element(at, &bits, to->bytes);
}

/* Removes the lowest lane from a set, and returns it. */
INLINE uint32_t next_lane(uint32_t *lanes)
{
    uint32_t lane = (uint32_t)__builtin_ctz(*lanes);
    *lanes &= *lanes - 1;
    return lane;
}

#endif
