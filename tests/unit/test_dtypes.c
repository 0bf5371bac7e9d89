/* Element types, and zefill_encode() against the meaning of each code. */
#include <fenv.h>
#include <float.h>
#include <math.h>

#include "reference.h"
#include "unit.h"

/* The codes from 0 to `highest` are the finite magnitudes, in rising order. */
typedef struct {
    zefill_dtype_t dtype;
    int mantissa_bits, bias;
    uint32_t highest, sign;
    int shift; /* of the code within the element */
} format_t;

static const format_t formats[] = {
    {ZEFILL_TF32, 10, 127, 0x3fbff, 0x40000, 13}, {ZEFILL_F16, 10, 15, 0x7bff, 0x8000, 0},
    {ZEFILL_BF16, 7, 127, 0x7f7f, 0x8000, 0},     {ZEFILL_F8_E5M2, 2, 15, 0x7b, 0x80, 0},
    {ZEFILL_F8_E4M3, 3, 7, 0x7e, 0x80, 0},        {ZEFILL_E8M0, 0, 127, 0xfe, 0, 0},
    {ZEFILL_F4_E2M1, 1, 1, 0x7, 0x8, 0},
};

static double value_of(const format_t *format, uint32_t code)
{
    int exponent = (int)(code >> format->mantissa_bits);
    double fraction = ldexp(code % (1U << format->mantissa_bits), -format->mantissa_bits);
    return exponent || format->dtype == ZEFILL_E8M0 ? ldexp(1 + fraction, exponent - format->bias)
                                                    : ldexp(fraction, 1 - format->bias);
}

#define REFUSED 0xa5a5a5a5a5a5a5a5U

/* Also checks that only one element is written, and none on a refusal. */
static uint64_t encoded(zefill_dtype_t dtype, double number)
{
    uint64_t words[2] = {REFUSED, REFUSED};
    ze_result_t result = zefill_encode(words, dtype, number);
    int bits = result == ZE_RESULT_SUCCESS ? (reference_bits(dtype) + 7) / 8 * 8 : 0;
    uint64_t untouched = bits == 64 ? 0 : UINT64_MAX << bits;
    assert_int_equal(words[0] & untouched, REFUSED & untouched);
    assert_int_equal(words[1], REFUSED);
    return bits ? words[0] & ~untouched : REFUSED;
}

static void expect(zefill_dtype_t dtype, double number, uint64_t code)
{
    uint64_t got = encoded(dtype, number);
    if (got != code)
        fail_msg("%a as %s is %#lx, not %#lx", number, zefill_dtype_name(dtype), got, code);
}

static void expect_both_signs(const format_t *format, double magnitude, uint64_t code)
{
    bool fits = code <= format->highest;
    expect(format->dtype, magnitude, fits ? code << format->shift : REFUSED);
    expect(format->dtype, -magnitude,
           fits && format->sign ? (code | format->sign) << format->shift : REFUSED);
}

TEST(types_have_names_and_sizes)
{
    static const char *const names[] = {
        "f64", "f32", "tf32", "f16", "bf16", "f8_e5m2", "f8_e4m3", "e8m0", "f4_e2m1", "s64",
        "s32", "s8",  "u8",   "s4",  "u4",   "bool",    "s16",     "u16",  "u32",     "u64"};
    for (zefill_dtype_t dtype = ZEFILL_F64; dtype <= ZEFILL_U64; dtype++) {
        assert_string_equal(zefill_dtype_name(dtype), names[dtype - ZEFILL_F64]);
        assert_int_equal(zefill_dtype_bits(dtype), reference_bits(dtype));
    }
    static const int no_types[] = {0, -1, ZEFILL_U64 + 1, INT32_MAX, INT32_MIN};
    for (size_t i = 0; i < COUNT_OF(no_types); i++) {
        assert_null(zefill_dtype_name(no_types[i]));
        assert_int_equal(zefill_dtype_bits(no_types[i]), 0);
        assert_refused(zefill_encode(&(double){0}, no_types[i], 0), INVALID_ENUMERATION, "dtype");
    }
}

TEST(every_small_float_and_every_tie_rounds_to_nearest_even)
{
    for (const format_t *format = formats; format < formats + COUNT_OF(formats); format++) {
        for (uint32_t code = 0; code <= format->highest; code++) {
            double value = value_of(format, code), tie = (value + value_of(format, code + 1)) / 2;
            expect_both_signs(format, value, code);
            expect_both_signs(format, nextafter(tie, 0), code);
            expect_both_signs(format, tie, code + code % 2);
            expect_both_signs(format, nextafter(tie, INFINITY), code + 1);
        }
        uint64_t underflow = format->dtype == ZEFILL_E8M0 ? REFUSED : 0;
        expect_both_signs(format, 0, underflow);
        for (int exponent = -1074; exponent < -140; exponent++)
            expect_both_signs(format, ldexp(1, exponent), underflow);
        for (int exponent = 128; exponent < 1024; exponent++)
            expect_both_signs(format, ldexp(1, exponent), REFUSED);
    }
}

TEST(f32_and_f64_match_the_processor)
{
    prng_t prng = {1};
    for (int i = 0; i < 200000; i++) {
        /* Few bits make ties. The exponents run from below the subnormals to past the top. */
        int bits = prng_one_in(&prng, 2) ? 25 : 53;
        double number = ldexp((double)((int64_t)prng_next(&prng) >> (63 - bits)),
                              (int)prng_range(&prng, -155, 130) - bits);
        float nearest = (float)number;
        expect(ZEFILL_F32, number, isinf(nearest) ? REFUSED : element_read(&nearest, 32, 0));
        expect(ZEFILL_F64, number, element_read(&number, 64, 0));
    }
    expect(ZEFILL_F64, DBL_MAX, 0x7fefffffffffffff);
    expect(ZEFILL_F64, -DBL_TRUE_MIN, 0x8000000000000001);
    expect(ZEFILL_F64, -0.0, 0x8000000000000000);
    expect(ZEFILL_F32, -0.0, 0x80000000);
}

TEST(nan_and_infinity_need_a_type_that_has_them)
{
    static const uint64_t codes[][3] = {
        [ZEFILL_F64] = {0x7ff8000000000000, 0x7ff0000000000000, 0xfff0000000000000},
        [ZEFILL_F32] = {0x7fc00000, 0x7f800000, 0xff800000},
        [ZEFILL_TF32] = {0x7fc00000, 0x7f800000, 0xff800000},
        [ZEFILL_F16] = {0x7e00, 0x7c00, 0xfc00},
        [ZEFILL_BF16] = {0x7fc0, 0x7f80, 0xff80},
        [ZEFILL_F8_E5M2] = {0x7e, 0x7c, 0xfc},
        [ZEFILL_F8_E4M3] = {0x7f},
        [ZEFILL_E8M0] = {0xff},
        [ZEFILL_U64] = {0},
    };
    static const double numbers[] = {NAN, INFINITY, -INFINITY};
    for (zefill_dtype_t dtype = ZEFILL_F64; dtype <= ZEFILL_U64; dtype++)
        for (int i = 0; i < 3; i++)
            expect(dtype, numbers[i], codes[dtype][i] ? codes[dtype][i] : REFUSED);
    expect(ZEFILL_E8M0, -NAN, 0xff);
}

TEST(integers_are_exact_or_refused)
{
    static const struct {
        zefill_dtype_t dtype;
        int low, high, mask;
    } types[] = {{ZEFILL_S8, -128, 127, 0xff},
                 {ZEFILL_U8, 0, 255, 0xff},
                 {ZEFILL_S4, -8, 7, 0xf},
                 {ZEFILL_U4, 0, 15, 0xf},
                 {ZEFILL_BOOL, 0, 1, 1}};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        for (int n = -300; n <= 300; n++) {
            bool fits = n >= types[i].low && n <= types[i].high;
            expect(types[i].dtype, n, fits ? (uint64_t)(n & types[i].mask) : REFUSED);
            expect(types[i].dtype, nextafter(n, INFINITY), REFUSED);
        }
        expect(types[i].dtype, -0.0, 0);
    }
    expect(ZEFILL_S32, INT32_MIN, 0x80000000);
    expect(ZEFILL_S32, INT32_MAX, 0x7fffffff);
    expect(ZEFILL_S32, INT32_MIN - 1.0, REFUSED);
    expect(ZEFILL_S32, 0x1p31, REFUSED);
    expect(ZEFILL_S16, INT16_MIN, 0x8000);
    expect(ZEFILL_S16, INT16_MAX + 1, REFUSED);
    expect(ZEFILL_U16, UINT16_MAX, 0xffff);
    expect(ZEFILL_U16, UINT16_MAX + 1, REFUSED);
    expect(ZEFILL_U32, UINT32_MAX, 0xffffffff);
    expect(ZEFILL_U32, 0x1p32, REFUSED);
    expect(ZEFILL_U64, -1, REFUSED);
}

/* 2^53 + 1 has become 2^53 before the call sees it. */
TEST(a_double_that_may_have_lost_digits_is_refused)
{
    uint64_t value;
    expect(ZEFILL_S64, 0x1p53 - 1, 0x1fffffffffffff);
    expect(ZEFILL_S64, 1 - 0x1p53, 0xffe0000000000001);
    expect(ZEFILL_U64, 0x1p53 - 1, 0x1fffffffffffff);
    const double lossy[] = {0x1p53, -0x1p53, (double)INT64_MAX, (double)INT64_MIN};
    for (size_t i = 0; i < COUNT_OF(lossy); i++)
        assert_refused(zefill_encode(&value, ZEFILL_S64, lossy[i]), INVALID_ARGUMENT,
                       "zefill_encode_int");
    assert_refused(zefill_encode(&value, ZEFILL_U64, (double)UINT64_MAX), INVALID_ARGUMENT,
                   "zefill_encode_uint");
    assert_refused(zefill_encode(&value, ZEFILL_S64, 0x1p64), INVALID_ARGUMENT, "holds integers");
    assert_refused(zefill_encode(&value, ZEFILL_S32, 0x1p53), INVALID_ARGUMENT, "holds integers");
}

static uint64_t encoded_exactly(zefill_dtype_t dtype, __int128_t number)
{
    uint64_t code = 0, other = 0;
    ze_result_t result = number < 0 ? zefill_encode_int(&code, dtype, (int64_t)number)
                                    : zefill_encode_uint(&code, dtype, (uint64_t)number);
    if (number <= INT64_MAX) {
        assert_int_equal(zefill_encode_int(&other, dtype, (int64_t)number), result);
        assert_int_equal(other, code);
    }
    return result == ZE_RESULT_SUCCESS ? code : REFUSED;
}

TEST(every_64_bit_integer_is_exact)
{
    assert_int_equal(encoded_exactly(ZEFILL_S64, (1LL << 53) + 1), 0x20000000000001);
    assert_int_equal(encoded_exactly(ZEFILL_S64, INT64_MAX), INT64_MAX);
    assert_int_equal(encoded_exactly(ZEFILL_S64, INT64_MIN), 1ULL << 63);
    assert_int_equal(encoded_exactly(ZEFILL_S64, 1ULL << 63), REFUSED);
    assert_int_equal(encoded_exactly(ZEFILL_U64, UINT64_MAX), UINT64_MAX);
    assert_int_equal(encoded_exactly(ZEFILL_U64, -1), REFUSED);
    assert_contains(zefill_last_error(), "number is -1");
    for (zefill_dtype_t dtype = ZEFILL_F64; dtype <= ZEFILL_U64; dtype++)
        for (int shift = 0; shift < 52; shift++)
            for (int64_t n = (1LL << shift) - 1; n <= (1LL << shift) + 1; n++) {
                assert_int_equal(encoded_exactly(dtype, n), encoded(dtype, (double)n));
                assert_int_equal(encoded_exactly(dtype, -n), encoded(dtype, (double)-n));
            }
}

/* Rounding to a double first would put some of these on a tie. */
TEST(a_float_type_rounds_an_integer_once)
{
    prng_t prng = {2};
    for (int i = 0; i < 20000; i++) {
        int shift = i % 2 ? 39 : 10;
        uint64_t n = (prng_next(&prng) >> shift << shift) + prng_range(&prng, -1, 1);
        assert_int_equal(encoded_exactly(ZEFILL_F32, n), element_read(&(float){(float)n}, 32, 0));
        assert_int_equal(encoded_exactly(ZEFILL_F64, n), element_read(&(double){(double)n}, 64, 0));
    }
}

TEST(the_callers_rounding_mode_has_no_say)
{
    fesetround(FE_UPWARD);
    uint64_t code = encoded(ZEFILL_F32, 0x1.000001p0);
    fesetround(FE_TONEAREST);
    assert_int_equal(code, 0x3f800000);
}

TEST(a_refusal_names_the_number_and_the_range)
{
    assert_refused(zefill_encode(&(uint16_t){0}, ZEFILL_F16, 70000), INVALID_ARGUMENT, "70000");
    assert_contains(zefill_last_error(), "f16");
    assert_contains(zefill_last_error(), "65504");
    assert_refused(zefill_encode(&(int8_t){0}, ZEFILL_S8, 1.5), INVALID_ARGUMENT, "integers");
    assert_refused(zefill_encode(NULL, ZEFILL_S8, 1), INVALID_NULL_POINTER, "value");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(types_have_names_and_sizes),
        UNIT(every_small_float_and_every_tie_rounds_to_nearest_even),
        UNIT(f32_and_f64_match_the_processor),
        UNIT(nan_and_infinity_need_a_type_that_has_them),
        UNIT(integers_are_exact_or_refused),
        UNIT(a_double_that_may_have_lost_digits_is_refused),
        UNIT(every_64_bit_integer_is_exact),
        UNIT(a_float_type_rounds_an_integer_once),
        UNIT(the_callers_rounding_mode_has_no_say),
        UNIT(a_refusal_names_the_number_and_the_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
