/* Integer instructions, lane by lane. Sources are extended to 64 bits, and the destination keeps
 * as much of the result as it can. */
#include "lanes.h"

struct result {
    uint64_t value;
    uint64_t accumulator; /* if the instruction writes it */
};

static uint64_t extend(const struct operand *like, uint64_t value)
{
    int unused = 64 - 8 * like->bytes;
    return is_signed(like->type) ? (uint64_t)((int64_t)(value << unused) >> unused)
                                 : value << unused >> unused;
}

INLINE bool compare(const struct instruction *in, uint64_t a, uint64_t b)
{
    bool is_less =
        in->sources[0].type == UQ || in->sources[1].type == UQ ? a < b : (int64_t)a < (int64_t)b;
    return condition_holds(in->condition, is_less, a == b, !is_less && a != b);
}

static bool compare_with_zero(const struct instruction *in, const struct operand *like,
                              uint64_t value)
{
    value = extend(like, value);
    bool is_less = is_signed(like->type) && (int64_t)value < 0;
    return condition_holds(in->condition, is_less, !value, value && !is_less);
}

static uint64_t saturate(const struct instruction *in, uint64_t value)
{
    const struct operand *to = &in->destination;
    uint64_t most = is_signed(to->type) ? to->keep >> 1 : to->keep;
    if (in->sources[0].type == UQ || (int64_t)value >= 0)
        return value < most ? value : most;
    int64_t least = is_signed(to->type) ? -(int64_t)most - 1 : 0;
    return (int64_t)value < least ? (uint64_t)least : value;
}

static uint64_t rotate_left(uint64_t value, uint64_t count, const struct operand *like)
{
    uint32_t bits = 8U * like->bytes;
    value &= ~0ULL >> (64 - bits);
    count %= bits;
    return count ? value << count | value >> (bits - count) : value;
}

static uint64_t apply_table(uint8_t table, uint64_t a, uint64_t b, uint64_t c)
{
    uint64_t result = 0;
    for (int row = 0; row < 8; row++)
        if (table >> row & 1)
            result |= (row & 1 ? a : ~a) & (row & 2 ? b : ~b) & (row & 4 ? c : ~c);
    return result;
}

static uint64_t dot_bytes(uint64_t a, enum type a_type, uint64_t b, enum type b_type)
{
    int64_t sum = 0;
    for (int i = 0; i < 4; i++, a >>= 8, b >>= 8)
        sum += (int64_t)(is_signed(a_type) ? (int8_t)a : (uint8_t)a) *
               (is_signed(b_type) ? (int8_t)b : (uint8_t)b);
    return (uint64_t)sum;
}

/* A mul has left a * (b's low word) in the accumulator. */
static uint64_t finish_product(const struct thread *thread, uint32_t lane, uint64_t a, uint64_t b)
{
    const struct registers *registers = &thread->registers;
    return ((uint64_t)registers->accumulator_high[lane] << 32 | registers->accumulator[lane]) +
           a * (b & ~0xffffULL);
}

INLINE struct result compute(struct thread *thread, const struct instruction *in, uint32_t lane)
{
    const struct operand *sources = in->sources;
    uint64_t a = read_lane(thread, in, &sources[0], lane);
    uint64_t b = in->source_count > 1 ? read_lane(thread, in, &sources[1], lane) : 0;
    uint64_t c = in->source_count > 2 ? read_lane(thread, in, &sources[2], lane) : 0;
    bool is_wide = sources[0].bytes == 8;
    uint64_t shift = b & (is_wide || in->destination.bytes == 8 ? 63 : 31);
    struct result result = {0};
    switch (in->opcode) {
    case OP_MOV:
        result.value = a;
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
        result.value = a + b;
        break;
    case OP_ADD3:
        result.value = a + b + c;
        break;
    case OP_ADDC:
        result.value = (uint64_t)(uint32_t)a + (uint32_t)b;
        result.accumulator = result.value >> 32;
        break;
    case OP_SUBB:
        result.value = a - b;
        result.accumulator = (uint32_t)a < (uint32_t)b;
        break;
    case OP_MUL:
        result.value = result.accumulator = a * b;
        break;
    case OP_MAD:
        result.value = a + b * c;
        break;
    case OP_MACL:
        result.value = finish_product(thread, lane, a, b);
        break;
    case OP_MACH:
        result.accumulator = finish_product(thread, lane, a, b);
        result.value = result.accumulator >> 32;
        break;
    case OP_IQOT:
        result.value = b ? (uint64_t)((int64_t)a / (int64_t)b) : ~0ULL;
        break;
    case OP_IREM:
        result.value = b ? (uint64_t)((int64_t)a % (int64_t)b) : ~0ULL;
        break;
    case OP_DP4A:
        result.value = a + dot_bytes(b, sources[1].type, c, sources[2].type);
        break;
    case OP_SHL:
        result.value = a << shift;
        break;
    case OP_SHR:
        result.value = (is_wide ? a : (uint32_t)a) >> shift;
        break;
    case OP_ASR:
        result.value = (uint64_t)((is_wide ? (int64_t)a : (int32_t)a) >> shift);
        break;
    case OP_ROL:
    case OP_ROR:
        result.value = rotate_left(a, in->opcode == OP_ROL ? b : -b, &sources[0]);
        break;
    case OP_CMP:
        result.value = compare(in, a, b) ? ~0ULL : 0;
        break;
    case OP_SEL:
        result.value =
            (in->condition ? compare(in, a, b) : predicate(thread, in) >> lane & 1) ? a : b;
        break;
    case OP_CSEL:
        result.value = compare_with_zero(in, &sources[2], c) ? a : b;
        break;
    case OP_CBIT:
        result.value = (uint64_t)__builtin_popcountll(a & sources[0].keep & UINT32_MAX);
        break;
    case OP_LZD:
        result.value = (uint32_t)a ? (uint64_t)__builtin_clz((uint32_t)a) : 32;
        break;
    case OP_FBH: /* the first bit that differs from a sign */
        a = (int64_t)a < 0 ? ~a : a;
        result.value = (uint32_t)a ? (uint64_t)__builtin_clz((uint32_t)a) : ~0ULL;
        break;
    case OP_FBL:
        result.value = (uint32_t)a ? (uint64_t)__builtin_ctz((uint32_t)a) : ~0ULL;
        break;
    default:
        thread_stop(thread, in, "the virtual GPU lacks this instruction for integers");
    }
    return result;
}

/* Returns the lane's flag bit. */
INLINE uint32_t commit(struct thread *thread, const struct instruction *in, uint32_t lane,
                       struct result result)
{
    uint64_t value = in->saturates ? saturate(in, result.value) : result.value;
    write_lane(thread, in, lane, value);
    if (in->writes_accumulator) {
        thread->registers.accumulator[lane] = (uint32_t)result.accumulator;
        thread->registers.accumulator_high[lane] = (uint32_t)(result.accumulator >> 32);
    }
    if (!in->condition)
        return 0;
    return in->opcode == OP_CMP ? result.value & 1 : compare_with_zero(in, &in->destination, value);
}

void execute_one_integer(struct thread *thread, const struct instruction *in)
{
    if (!enabled_lanes(thread, in))
        return;
    uint32_t bit = commit(thread, in, 0, compute(thread, in, 0));
    if (writes_flag(in))
        write_flag(thread, in, 1, bit);
}

void execute_integer(struct thread *thread, const struct instruction *in)
{
    /* Every lane reads before any writes, as the destination may overlap a source. */
    struct result results[MAX_LANES];
    uint32_t enabled = enabled_lanes(thread, in), bits = 0;
    for (uint32_t left = enabled; left;) {
        uint32_t lane = next_lane(&left);
        results[lane] = compute(thread, in, lane);
    }
    for (uint32_t left = enabled; left;) {
        uint32_t lane = next_lane(&left);
        bits |= commit(thread, in, lane, results[lane]) << lane;
    }
    if (writes_flag(in))
        write_flag(thread, in, enabled, bits);
}

/* The products' low words go to the destination, and their high words to the next registers. */
void execute_mullh(struct thread *thread, const struct instruction *in)
{
    uint64_t products[MAX_LANES];
    for (uint32_t lane = 0; lane < in->lanes; lane++)
        products[lane] = read_lane(thread, in, &in->sources[0], lane) *
                         read_lane(thread, in, &in->sources[1], lane);
    uint32_t register_bytes = thread->group->register_bytes;
    uint32_t run_bytes = (in->lanes * in->destination.step_bytes + register_bytes - 1) /
                         register_bytes * register_bytes;
    for (uint32_t left = enabled_lanes(thread, in); left;) {
        uint32_t lane = next_lane(&left), high = (uint32_t)(products[lane] >> 32);
        write_lane(thread, in, lane, products[lane]);
        memcpy(register_at(thread, in->destination.offset +
                                       (ptrdiff_t)(run_bytes + lane * in->destination.step_bytes)),
               &high, sizeof high);
    }
}

/* Adds A[rows x 32] B[32 x lanes] to the first source. B is the second, and A the third. */
void execute_dpas(struct thread *thread, const struct instruction *in)
{
    enum { DEPTH = 8, MAX_ROWS = 8 };
    const struct operand *b = &in->sources[1], *a = &in->sources[2];
    if (a->bytes != 1 || b->bytes != 1 || in->function > MAX_ROWS)
        thread_stop(thread, in, "the virtual GPU has dpas for bytes only");
    uint32_t sums[MAX_ROWS * MAX_LANES] = {0}, a_words[MAX_ROWS * DEPTH],
                             b_words[DEPTH * MAX_LANES];
    size_t rows = in->function, lanes = in->lanes;
    if (!is_null(&in->sources[0]))
        memcpy(sums, register_at(thread, in->sources[0].offset), rows * lanes * 4);
    memcpy(a_words, register_at(thread, a->offset), rows * DEPTH * 4);
    memcpy(b_words, register_at(thread, b->offset), DEPTH * lanes * 4);
    for (size_t i = 0; i < rows * lanes; i++)
        for (size_t k = 0; k < DEPTH; k++)
            sums[i] += (uint32_t)dot_bytes(a_words[i / lanes * DEPTH + k], a->type,
                                           b_words[k * lanes + i % lanes], b->type);
    memcpy(register_at(thread, in->destination.offset), sums, rows * lanes * 4);
}
