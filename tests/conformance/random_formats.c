/* For the random reference: the types' values, and which of them each distribution gives. */
#include "random_reference.h"
#include "reference.h"

#include <float.h>
#include <math.h>

const format_t *format_of(zefill_dtype_t dtype)
{
    static const format_t formats[] = {
        [ZEFILL_F64] = {11, 52, -1022, -DBL_MAX, DBL_MAX},
        [ZEFILL_F32] = {8, 23, -126, -FLT_MAX, FLT_MAX},
        [ZEFILL_TF32] = {8, 10, -126, -0x7ffp117, 0x7ffp117},
        [ZEFILL_F16] = {5, 10, -14, -65504, 65504},
        [ZEFILL_BF16] = {8, 7, -126, -0xffp120, 0xffp120},
        [ZEFILL_F8_E5M2] = {5, 2, -14, -57344, 57344},
        [ZEFILL_F8_E4M3] = {4, 3, -6, -448, 448},
        [ZEFILL_E8M0] = {8, 0, -127, 0x1p-127, 0x1p127},
        [ZEFILL_F4_E2M1] = {2, 1, 0, -6, 6},
        [ZEFILL_S64] = {.lowest = INT64_MIN, INT64_MAX},
        [ZEFILL_S32] = {.lowest = INT32_MIN, INT32_MAX},
        [ZEFILL_S8] = {.lowest = -128, 127},
        [ZEFILL_U8] = {.lowest = 0, 255},
        [ZEFILL_S4] = {.lowest = -8, 7},
        [ZEFILL_U4] = {.lowest = 0, 15},
        [ZEFILL_BOOL] = {.lowest = 0, 1},
        [ZEFILL_S16] = {.lowest = INT16_MIN, INT16_MAX},
        [ZEFILL_U16] = {.lowest = 0, UINT16_MAX},
        [ZEFILL_U32] = {.lowest = 0, UINT32_MAX},
        [ZEFILL_U64] = {.lowest = 0, UINT64_MAX},
    };
    return &formats[dtype];
}

long double decode(zefill_dtype_t dtype, uint64_t code)
{
    const format_t *f = format_of(dtype);
    int bits = reference_bits(dtype), m = f->mantissa_bits;
    bool top = code >> (bits - 1) & 1;
    if (!f->exponent_bits)
        return f->lowest < 0 && top ? code - ldexpl(1, bits) : code;
    if (dtype == ZEFILL_E8M0)
        return code == 0xff ? NAN : ldexpl(1, (int)code - 127);
    code >>= bits - 1 - f->exponent_bits - m;
    int field = (int)(code >> m) % (1 << f->exponent_bits);
    uint64_t digits = code % (1ULL << m) + (field ? 1ULL << m : 0);
    long double value = ldexpl(digits, f->least_exponent + (field ? field - 1 : 0) - m);
    return value > f->highest ? NAN : top ? -value : value;
}

long double ulp_at(zefill_dtype_t dtype, long double x)
{
    const format_t *f = format_of(dtype);
    long double exponent = isinf(x) ? logbl(f->highest) : logbl(x);
    return ldexpl(1, (int)fmaxl(exponent, f->least_exponent) - f->mantissa_bits);
}

long double value_from(zefill_dtype_t dtype, long double x)
{
    return ceill(x / ulp_at(dtype, x)) * ulp_at(dtype, x);
}

uint64_t code_of(zefill_dtype_t dtype, long double x)
{
    const format_t *f = format_of(dtype);
    int bits = reference_bits(dtype), m = f->mantissa_bits;
    if (!f->exponent_bits)
        return (uint64_t)(__int128_t)x & UINT64_MAX >> (64 - bits);
    if (dtype == ZEFILL_E8M0)
        return ilogbl(x) + 127;
    uint64_t binade = ilogbl(ulp_at(dtype, x)) + m - f->least_exponent;
    uint64_t magnitude = (binade << m) + (uint64_t)(fabsl(x) / ulp_at(dtype, x));
    return (uint64_t)(signbit(x) != 0) << (bits - 1) | magnitude
                                                           << (bits - 1 - f->exponent_bits - m);
}

long double value_below(zefill_dtype_t dtype, long double x)
{
    return -value_from(dtype, -nextafterl(x, -INFINITY));
}

bool is_narrow_float(zefill_dtype_t dtype)
{
    return format_of(dtype)->exponent_bits && dtype != ZEFILL_F64 && dtype != ZEFILL_F32;
}

zefill_random_t spelled_out(zefill_dtype_t dtype, zefill_random_t random)
{
    if (random.distribution == ZEFILL_DEFAULT && format_of(dtype)->exponent_bits) {
        random.distribution = ZEFILL_UNIFORM;
        random.low = dtype == ZEFILL_E8M0 ? 0.5 : -1;
        random.high = dtype == ZEFILL_E8M0 ? 2 : 1;
    }
    return random;
}

ends_t ends_of(zefill_dtype_t dtype, const zefill_random_t *random)
{
    dtype = computed_type(dtype, random);
    const format_t *f = format_of(dtype);
    zefill_random_t r = spelled_out(dtype, *random);
    switch (r.distribution) {
    case ZEFILL_UNIFORM:
    case ZEFILL_UNIFORM_FLOOR: {
        long double last = value_below(dtype, r.high);
        bool is_symmetric =
            r.distribution == ZEFILL_UNIFORM && is_narrow_float(dtype) && r.low == -r.high;
        return (ends_t){is_symmetric ? -last : value_from(dtype, r.low), last};
    }
    case ZEFILL_TRUNCATED_NORMAL:
        return (ends_t){value_from(dtype, fmaxl(r.low, f->lowest)),
                        -value_from(dtype, -fminl(r.high, f->highest))};
    case ZEFILL_EXPONENTIAL:
        return (ends_t){ulp_at(dtype, 0), f->highest};
    case ZEFILL_INTEGERS:
        return dtype == ZEFILL_U64 ? (ends_t){(uint64_t)r.min, (uint64_t)r.max}
                                   : (ends_t){r.min, r.max};
    case ZEFILL_BERNOULLI:
        return (ends_t){0, 1};
    default:
        return (ends_t){f->lowest, f->highest};
    }
}

bool can_fill(zefill_distribution_t distribution, zefill_dtype_t dtype)
{
    bool is_float = format_of(dtype)->exponent_bits;
    switch (distribution) {
    case ZEFILL_UNIFORM:
    case ZEFILL_UNIFORM_FLOOR:
        return is_float;
    case ZEFILL_NORMAL:
    case ZEFILL_TRUNCATED_NORMAL:
    case ZEFILL_EXPONENTIAL:
        return is_float && dtype != ZEFILL_E8M0;
    case ZEFILL_INTEGERS:
    case ZEFILL_BERNOULLI:
        return dtype != ZEFILL_E8M0;
    default:
        return true;
    }
}

bool can_draw(zefill_distribution_t distribution, zefill_dtype_t dtype, uint32_t bits)
{
    if (!bits || !can_fill(distribution, dtype))
        return can_fill(distribution, dtype);
    switch (distribution) {
    case ZEFILL_NORMAL:
    case ZEFILL_TRUNCATED_NORMAL:
        return dtype == ZEFILL_F64 ? bits == 32 : bits == 16 && reference_bits(dtype) <= 16;
    case ZEFILL_EXPONENTIAL:
        return dtype == ZEFILL_F64 && bits == 32;
    case ZEFILL_INTEGERS:
        return bits == 16;
    case ZEFILL_BERNOULLI:
        return bits == 8 || bits == 16;
    default:
        return false;
    }
}

bool has_signed_twin(zefill_dtype_t dtype)
{
    return !format_of(dtype)->exponent_bits && format_of(dtype)->lowest == 0 &&
           dtype != ZEFILL_BOOL;
}

zefill_dtype_t computed_type(zefill_dtype_t dtype, const zefill_random_t *random)
{
    return dtype == ZEFILL_F64 && random->draw_bits == 32 ? ZEFILL_F32 : dtype;
}

int draw_bits(zefill_dtype_t dtype, const zefill_random_t *random)
{
    if (random->draw_bits)
        return (int)random->draw_bits;
    int bits = reference_bits(dtype);
    switch (random->distribution) {
    case ZEFILL_DEFAULT:
    case ZEFILL_UNIFORM:
    case ZEFILL_UNIFORM_FLOOR:
        return format_of(dtype)->exponent_bits && bits < 16 ? 16 : bits;
    case ZEFILL_NORMAL:
    case ZEFILL_TRUNCATED_NORMAL:
    case ZEFILL_EXPONENTIAL:
    case ZEFILL_BERNOULLI:
        return bits < 32 ? 32 : bits;
    case ZEFILL_INTEGERS:
        return bits < 16 ? 32 : 2 * bits;
    default:
        return bits;
    }
}
