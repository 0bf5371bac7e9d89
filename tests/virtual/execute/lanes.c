/* The rare ways to name lanes and their operands. */
#include "lanes.h"

uint32_t grouped_predicate(const struct thread *thread, const struct instruction *in)
{
    uint32_t width = in->predicate_group, bits = 0;
    uint32_t ones = (uint32_t)((1ULL << width) - 1);
    /* A group is whole even if the instruction has fewer lanes. */
    uint32_t flag = thread->registers.flags[in->flag] >> (in->flag_shift & ~(width - 1));
    for (uint32_t lane = 0; lane < in->lanes; lane += width) {
        uint32_t group = flag >> lane & ones;
        if (in->needs_all ? group == ones : group != 0)
            bits |= ones << lane;
    }
    return bits;
}

uint8_t *irregular_lane(struct thread *thread, const struct instruction *in,
                        const struct operand *operand, uint32_t lane)
{
    uint32_t row = lane / operand->row_width, column = lane % operand->row_width;
    int offset = operand->offset +
                 (int)((row * operand->row_stride + column * operand->stride) * operand->bytes);
    if (operand->kind == OPERAND_REGISTER)
        return register_at(thread, offset);
    uint32_t index = operand->address_index + (operand->kind == OPERAND_INDIRECT_BY_ROWS ? row : 0);
    offset = (uint16_t)(offset + thread->registers.address[index % 16]);
    if ((size_t)offset + operand->bytes > sizeof thread->registers.general)
        thread_stop(thread, in, "lane %u points outside the registers", lane);
    return register_at(thread, offset);
}

uint64_t read_irregular(struct thread *thread, const struct instruction *in,
                        const struct operand *operand, uint32_t lane)
{
    if (operand->kind == OPERAND_NIBBLES) {
        uint64_t nibble = operand->add >> (lane * operand->stride % 8 * 4) & 0xf;
        return is_signed(operand->type) ? (nibble ^ 8) - 8 : nibble;
    }
    uint64_t bits = 0;
    copy_element(&bits, irregular_lane(thread, in, operand, lane), operand->bytes);
    bits = ((bits & operand->keep) ^ operand->flip) + operand->add;
    if (!operand->is_absolute || is_real(operand->type))
        return bits;
    bool is_negative = is_signed(operand->type) && (int64_t)bits < 0;
    return is_negative != operand->is_negated ? 0 - bits : bits;
}
