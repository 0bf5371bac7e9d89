#include "random/grid.h"

#include "kernels/random/portable.h"

/* Of the least normal value. E8M0, which has no mantissa, has no subnormals either. */
static int least_exponent(const struct dtype *type)
{
    return 2 - (1 << (type->exponent_bits - 1)) - !type->mantissa_bits;
}

int zf_log_gap(const struct dtype *type, struct real x)
{
    return max_int(log2_down(x), least_exponent(type)) - type->mantissa_bits;
}

struct real zf_value_up(const struct dtype *type, struct real x)
{
    int gap = zf_log_gap(type, x);
    return (struct real){steps_up(x, gap), gap};
}

struct real zf_value_down(const struct dtype *type, struct real x)
{
    return negated(zf_value_up(type, negated(x)));
}

struct real zf_value_after(const struct dtype *type, struct real value)
{
    /* The gap may halve towards zero, so a quarter of it never passes a value. */
    int quarter = zf_log_gap(type, value) - 2;
    return zf_value_up(type, (struct real){steps_down(value, quarter) + 1, quarter});
}

struct real zf_value_before(const struct dtype *type, struct real value)
{
    return negated(zf_value_after(type, negated(value)));
}

int zf_log_quantum(const struct dtype *type, int wanted)
{
    return max_int(wanted, least_exponent(type) - (type->bits == 64 ? 52 : 23));
}

static float power_of_two(int exponent)
{
    return float_from((uint32_t)(exponent + 127) << 23);
}

struct encoding zf_encoding(const struct dtype *type, int log_quantum, enum rounding rounding)
{
    struct encoding e = {.kind = ENCODING_F64, .log_quantum = log_quantum, .clamp = CLAMP_BOTH};
    if (type->bits == 64)
        return e;
    e.dropped = (1U << (32 - type->is_signed - type->exponent_bits - type->mantissa_bits)) - 1;
    e.addend = rounding == ROUND_NEAREST ? (e.dropped + 1) / 2 : 0;
    /* No number lies between 0 and 2^-54 quanta, so with these no value is subnormal. */
    if (type->is_signed && type->exponent_bits == 8 && log_quantum >= -64) {
        e.kind = e.dropped ? ENCODING_TOP : ENCODING_F32;
        e.quantum = power_of_two(log_quantum);
        return e;
    }
    bool has_subnormals = type->mantissa_bits;
    int least = least_exponent(type) - log_quantum;
    e.kind = ENCODING_SHIFTED;
    e.least_normal = has_subnormals ? power_of_two(least) : 0;
    e.multiplier = 1U << (9 - type->is_signed - type->exponent_bits);
    e.addend -= ((uint32_t)(least + 127 + !has_subnormals) << 23) * e.multiplier;
    return e;
}
