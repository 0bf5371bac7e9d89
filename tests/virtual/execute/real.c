/* Floating-point instructions and conversions, lane by lane. They round as the host does, and
 * thread.c keeps the host's mode in step with cr0. Subnormal numbers are kept. */
#include "lanes.h"

#include <fenv.h>
#include <math.h>

/* A float of 16 bits. */
struct format {
    int fraction_bits, bias;
};

static struct format format_of(enum type type)
{
    return type == HF ? (struct format){.fraction_bits = 10, .bias = 15}
                      : (struct format){.fraction_bits = 7, .bias = 127};
}

static double power_of_two(int exponent)
{
    uint64_t bits = (uint64_t)(exponent + 1023) << 52;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static double from_short(uint64_t bits, struct format format)
{
    uint32_t one = 1U << format.fraction_bits, fraction = bits & (one - 1);
    int exponent = (int)(bits & 0x7fff) >> format.fraction_bits;
    double value = fraction ? NAN : INFINITY;
    if (exponent <= 2 * format.bias)
        value = (exponent ? one + fraction : 2 * fraction) *
                power_of_two(exponent - format.bias - format.fraction_bits);
    return bits & 0x8000 ? -value : value;
}

static uint64_t to_short(double value, struct format format)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint64_t sign = bits >> 48 & 0x8000, infinity = (2ULL * format.bias + 1)
                                                    << format.fraction_bits;
    if (!isfinite(value))
        return sign | infinity | (isnan(value) ? 1U << (format.fraction_bits - 1) : 0);
    int exponent = (int)(bits >> 52 & 0x7ff) - 1023;
    if (exponent < 1 - format.bias)
        exponent = 1 - format.bias;
    uint64_t steps = (uint64_t)fabs(rint(value * power_of_two(format.fraction_bits - exponent)));
    uint64_t magnitude = ((uint64_t)(exponent + format.bias - 1) << format.fraction_bits) + steps;
    if (magnitude < infinity)
        return sign | magnitude;
    int mode = fegetround();
    bool overflows = mode == FE_TONEAREST || mode == (sign ? FE_DOWNWARD : FE_UPWARD);
    return sign | (overflows ? infinity : infinity - 1);
}

static double read_real(struct thread *thread, const struct instruction *in, int source,
                        uint32_t lane)
{
    if (source >= in->source_count)
        return 0;
    enum type type = in->sources[source].type;
    uint64_t bits = read_lane(thread, in, &in->sources[source], lane);
    float single;
    double value;
    switch (type) {
    case F:
        memcpy(&single, &bits, sizeof single);
        return single;
    case DF:
        memcpy(&value, &bits, sizeof value);
        return value;
    case HF:
    case BF:
        return from_short(bits, format_of(type));
    /* Straight to float, as two roundings could differ from one. */
    case UQ:
        return in->destination.type == F ? (double)(float)bits : (double)bits;
    default:
        return in->destination.type == F ? (double)(float)(int64_t)bits : (double)(int64_t)bits;
    }
}

/* Rounds toward zero, and saturates. */
static uint64_t to_integer(double value, const struct operand *to)
{
    uint64_t most = is_signed(to->type) ? to->keep >> 1 : to->keep;
    double limit = power_of_two(8 * to->bytes - is_signed(to->type));
    if (isnan(value) || (value < 0 && !is_signed(to->type)))
        return 0;
    if (fabs(value) >= limit)
        return value < 0 ? ~most : most;
    return value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
}

static uint64_t to_bits(double value, const struct operand *to)
{
    uint64_t bits = 0;
    float single = (float)value;
    if (to->type == F)
        memcpy(&bits, &single, sizeof single);
    else if (to->type == DF)
        memcpy(&bits, &value, sizeof value);
    else
        bits = is_real(to->type) ? to_short(value, format_of(to->type)) : to_integer(value, to);
    return bits;
}

static bool compare(const struct instruction *in, double a, double b)
{
    return condition_holds(in->condition, isless(a, b), a == b, isgreater(a, b));
}

/* A double holds enough bits that rounding it again gives the right float, but for mad. The math
 * unit's results are approximate on a GPU, so a kernel must not depend on their last bits. */
static double compute(struct thread *thread, const struct instruction *in, uint32_t lane)
{
    double a = read_real(thread, in, 0, lane), b = read_real(thread, in, 1, lane),
           c = read_real(thread, in, 2, lane);
    switch (in->opcode) {
    case OP_MOV:
        return a;
    case OP_ADD:
        return a + b;
    case OP_MUL:
        return a * b;
    case OP_MAD:
        return in->destination.type == F ? fmaf((float)b, (float)c, (float)a) : fma(b, c, a);
    case OP_CMP:
        return compare(in, a, b);
    case OP_SEL:
        if (in->condition)
            return compare(in, a, b) || isnan(b) ? a : b;
        return predicate(thread, in) >> lane & 1 ? a : b;
    case OP_CSEL:
        return compare(in, c, 0) ? a : b;
    case OP_RNDD:
        return floor(a);
    case OP_RNDU:
        return ceil(a);
    case OP_RNDZ:
        return trunc(a);
    case OP_RNDE:
        return isinf(a) ? a : copysign(a - remainder(a, 1), a);
    case OP_FRC:
        return a - floor(a);
    case OP_LOG:
        return log2(a);
    case OP_EXP:
        return exp2(a);
    case OP_SQT:
        return sqrt(a);
    case OP_RSQT:
        return 1 / sqrt(a);
    case OP_SIN:
        return sin(a);
    case OP_COS:
        return cos(a);
    /* These three are the steps of an exact division or root. A special case is done at once. */
    case OP_INVM:
        return a / b;
    case OP_RSQTM:
        return a > 0 && isfinite(a) ? 1 / sqrt(a) : sqrt(a);
    case OP_MADM:
        return fma(b, c, a);
    case OP_INV:
        return 1 / a;
    default:
        thread_stop(thread, in, "the virtual GPU lacks this instruction for floats");
    }
}

void execute_real(struct thread *thread, const struct instruction *in)
{
    double results[MAX_LANES];
    uint32_t enabled = enabled_lanes(thread, in), bits = 0;
    for (uint32_t left = enabled; left;) {
        uint32_t lane = next_lane(&left);
        results[lane] = compute(thread, in, lane);
    }
    for (uint32_t left = enabled; left;) {
        uint32_t lane = next_lane(&left);
        double value = results[lane];
        if (in->opcode == OP_CMP) {
            bits |= (uint32_t)value << lane;
            write_lane(thread, in, lane, value != 0 ? ~0ULL : 0);
            continue;
        }
        if (in->condition == EARLY_OUT)
            bits |= (uint32_t)!isnormal(value) << lane;
        else if (in->condition)
            bits |= (uint32_t)compare(in, in->destination.type == F ? (float)value : value, 0)
                    << lane;
        if (in->saturates && is_real(in->destination.type))
            value = value > 0 ? fmin(value, 1) : 0;
        write_lane(thread, in, lane, to_bits(value, &in->destination));
    }
    if (writes_flag(in))
        write_flag(thread, in, enabled, bits);
}
