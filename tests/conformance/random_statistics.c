/* The device's values against the distributions themselves, from libm and not from the library's
 * definitions. The seeds are fixed, and each bound is five standard deviations. */
#include "check.h"
#include "groups.h"
#include "random_ideal.h"

#include <math.h>
#include <stdlib.h>

enum { COUNT = 1 << 15, BINS = 64, KNOWN = 8191 };

/* Pearson's test of numbers that should be uniform in [0, 1). */
static void assert_fits(const double *counts, const char *text)
{
    double statistic = 0, expected = (double)COUNT / BINS;
    for (int i = 0; i < BINS; i++)
        statistic += (counts[i] - expected) * (counts[i] - expected) / expected;
    assert_near(cbrt(statistic / (BINS - 1)), 1 - 2.0 / (9 * (BINS - 1)),
                sqrt(2.0 / (9 * (BINS - 1))), "cube root of the reduced chi-square", text);
}

static double any_fraction(prng_t *prng)
{
    return (double)(prng_next(prng) >> 11) * 0x1p-53;
}

/* The part of the probability, from 0 to 1, that belongs to a code. */
typedef struct {
    uint64_t code;
    double from, to;
} share_t;

static share_t share_of(zefill_dtype_t dtype, const zefill_random_t *random, uint64_t code)
{
    ends_t ends = ends_of(dtype, random);
    long double x = decode(dtype, code);
    if (!(x >= ends.first && x <= ends.last))
        fail_msg("%Lg is out of range: %s", x, random_text(dtype, random));
    return (share_t){code, below(dtype, random, x), below(dtype, random, after(dtype, random, x))};
}

/* Each value is mapped to a point at random within its own share of the probability. That is
 * uniform for any type, however coarse, exactly if each value has the right probability. */
static void check_fit(zefill_dtype_t dtype, zefill_random_t random)
{
    prng_t prng = {70};
    double counts[BINS] = {0}, sum = 0, lagged = 0, last = 0;
    static share_t known[KNOWN];
    memset(known, 0, sizeof known);
    random.seed = dtype + extra_seed;
    uint8_t *values = device_values(dtype, COUNT, &random);
    for (int64_t i = 0; i < COUNT; i++) {
        uint64_t code = element_read(values, reference_bits(dtype), i);
        share_t *share = &known[code % KNOWN];
        if (share->code != code || share->to == 0)
            *share = share_of(dtype, &random, code);
        double point = share->from + (share->to - share->from) * any_fraction(&prng);
        counts[(int)fmin(point * BINS, BINS - 1)]++;
        sum += point - 0.5;
        lagged += (point - 0.5) * last;
        last = point - 0.5;
    }
    free(values);
    const char *text = random_text(dtype, &random);
    assert_fits(counts, text);
    assert_near(sum / COUNT, 0, sqrt(1.0 / 12 / COUNT), "mean rank", text);
    assert_near(12 * lagged / COUNT, 0, sqrt(1.0 / COUNT), "serial correlation", text);
}

static void each_distribution_fits(void **state)
{
    FOR_EACH_DTYPE(dtype)
    for (zefill_distribution_t d = ZEFILL_UNIFORM; d <= ZEFILL_EXPONENTIAL; d++)
        FOR_EACH_WIDTH(bits, 0, d, dtype)
        {
            if (!bits || !has_signed_twin(dtype))
                check_fit(dtype, plain_draw(d, dtype, bits));
        }
}

static void awkward_ranges_fit(void **state)
{
    const double most = 0x1.fffffep127, least = 0x1p-149;
    check_fit(ZEFILL_F32, (zefill_random_t){ZEFILL_UNIFORM, .low = -most, .high = most});
    check_fit(ZEFILL_F32, (zefill_random_t){ZEFILL_UNIFORM, .low = -5 * least, .high = 9 * least});
    check_fit(ZEFILL_BF16, (zefill_random_t){ZEFILL_UNIFORM, .low = 0.99, .high = 1.02});
    check_fit(ZEFILL_F16, (zefill_random_t){ZEFILL_UNIFORM, .low = -1e-4, .high = 3e-5});
    check_fit(ZEFILL_E8M0, (zefill_random_t){ZEFILL_UNIFORM, .low = 0x1p-127, .high = 0x1p-124});
    check_fit(ZEFILL_F32, (zefill_random_t){ZEFILL_NORMAL, .stddev = 1e-40});
    check_fit(ZEFILL_F16, (zefill_random_t){ZEFILL_EXPONENTIAL, .mean = 2e-7});
    check_fit(ZEFILL_F16, (zefill_random_t){ZEFILL_EXPONENTIAL, .mean = 3e4});
    check_fit(ZEFILL_U64, (zefill_random_t){ZEFILL_INTEGERS, .max = (int64_t)UINT64_MAX});
    check_fit(ZEFILL_U32, (zefill_random_t){ZEFILL_INTEGERS, .max = UINT32_MAX});
    check_fit(ZEFILL_F16, (zefill_random_t){ZEFILL_NORMAL, .mean = 1e4, .stddev = 5e4});
    /* Taking a remainder would make a third of these twice as likely. */
    check_fit(ZEFILL_S32, (zefill_random_t){ZEFILL_INTEGERS, .min = INT32_MIN, .max = 1 << 30});
    check_fit(ZEFILL_S64, (zefill_random_t){ZEFILL_INTEGERS, .min = INT64_MIN, .max = 1LL << 62});
}

static zefill_random_t truncated(double stddev, double low, double high)
{
    return (zefill_random_t){ZEFILL_TRUNCATED_NORMAL, .stddev = stddev, .low = low, .high = high};
}

/* check_fit() would see a heap at a bound, or a value outside. */
static void truncated_normals_fit_up_to_the_limits(void **state)
{
    const zefill_dtype_t dtypes[] = {ZEFILL_F64, ZEFILL_F32, ZEFILL_BF16};
    for (size_t i = 0; i < COUNT_OF(dtypes); i++) {
        check_fit(dtypes[i], truncated(0.02, -0.04, 0.04));
        check_fit(dtypes[i], truncated(0.02, -2, 2));
        check_fit(dtypes[i], truncated(1, 0, INFINITY));
        check_fit(dtypes[i], truncated(1, -INFINITY, -4.9));
        check_fit(dtypes[i], truncated(1, -2e-4, 1e-4));
    }
    check_fit(ZEFILL_F32, truncated(1, 4.98, 4.981));
    check_fit(ZEFILL_F32, truncated(1, 3.49, 3.491));
    /* Beyond three deviations, 0.6% of the normal is out of a narrow draw's reach. */
    const double ends[][2] = {{0, INFINITY}, {-4.3, -2.99}, {2.95, 3.05}, {-2e-3, 1e-3}};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        zefill_random_t narrow = truncated(1, ends[i][0], ends[i][1]);
        narrow.draw_bits = 16;
        check_fit(ZEFILL_F16, narrow);
    }
}

/* Raw bytes are uniform. FINITE moves the codes that it forbids, and no others. */
static void bits_and_finite_fit(void **state)
{
    for (zefill_distribution_t d = ZEFILL_BITS; d <= ZEFILL_FINITE; d++) {
        zefill_random_t random = {d, .seed = 71 + extra_seed};
        uint8_t *values = device_values(ZEFILL_F8_E5M2, COUNT, &random);
        double counts[BINS] = {0};
        for (int i = 0; i < COUNT; i++)
            counts[values[i] / 4]++;
        for (int sign = 0; d == ZEFILL_FINITE && sign <= 32; sign += 32) {
            assert_true(counts[sign + 31] == 0);
            counts[sign + 31] = counts[sign + 15] /= 2;
        }
        assert_fits(counts, random_text(ZEFILL_F8_E5M2, &random));
        free(values);
    }
}

/* Standard values at chosen draws, against the true quantile. Returns the largest. */
static double check_quantiles(zefill_dtype_t dtype, long double absolute, long double relative)
{
    prng_t prng = {73 + extra_seed};
    int n = reference_bits(dtype);
    uint64_t all = UINT64_MAX >> (64 - n);
    double most = 0;
    for (int i = 0; i < 20000; i++) {
        uint64_t tail = i < 2 ? 0 : (prng_next(&prng) & all) >> prng_range(&prng, 1, n - 1),
                 code = 0;
        zefill_random_t random = {ZEFILL_NORMAL, .stddev = 1};
        force_draw(&prng, dtype, &random, i % 2 ? all - tail : tail);
        ASSERT_OK(zefill_fill_random_host(&code, dtype, 1, &random));
        long double x = decode(dtype, code), z = i % 2 ? -x : x;
        long double p = ldexpl(n == 32 ? tail | 1 : tail + 0.5L, -n);
        long double error = (normal_cdf(z) - p) * sqrtl(2 * M_PIl) * expl(z * z / 2);
        if (!(fabsl(error) <= absolute + relative * fabsl(z)))
            fail_msg("%.20Lg is off by %Lg: %s", x, error, random_text(dtype, &random));
        most = fmax(most, (double)x);
    }
    return most;
}

static void normal_values_are_accurate_far_into_the_tails(void **state)
{
    assert_true(check_quantiles(ZEFILL_F32, 2e-7, 0x1p-23) > 6.2);
    assert_true(check_quantiles(ZEFILL_F64, 5e-17, 0x1p-53) > 9.1);
}

/* The draws lie in every octave of the distance from either end. */
static void check_logarithms(zefill_dtype_t dtype, long double absolute, long double relative)
{
    prng_t prng = {75 + extra_seed};
    int n = reference_bits(dtype);
    uint64_t all = UINT64_MAX >> (64 - n);
    for (int i = 0; i < 20000; i++) {
        uint64_t tail = i < 2 ? 0 : (prng_next(&prng) & all) >> prng_range(&prng, 1, n - 1);
        uint64_t u = i % 2 ? all - tail : tail, code = 0;
        zefill_random_t random = {ZEFILL_EXPONENTIAL, .mean = 1};
        force_draw(&prng, dtype, &random, u);
        ASSERT_OK(zefill_fill_random_host(&code, dtype, 1, &random));
        long double x = decode(dtype, code), exact = -logl(ldexpl(n == 64 || !u ? u | 1 : u, -n));
        if (!(x > 0 && fabsl(x - exact) <= absolute + relative * exact))
            fail_msg("%.20Lg is off by %Lg: %s", x, x - exact, random_text(dtype, &random));
    }
}

static void exponential_values_are_accurate_at_both_ends(void **state)
{
    check_logarithms(ZEFILL_F32, 0, 5e-7);
    check_logarithms(ZEFILL_F64, 4e-16, 0x1p-53);
}

static void default_dot_products_are_finite(void **state)
{
    enum { PRODUCTS = 10000, LENGTH = 2048, APART = 97 };
    float *values = (float *)device_values(ZEFILL_F32, PRODUCTS * APART + 2 * LENGTH,
                                           &(zefill_random_t){.seed = 74});
    for (int i = 0; i < PRODUCTS; i++) {
        float sum = 0;
        for (int j = 0; j < LENGTH; j++)
            sum += values[i * APART + j] * values[i * APART + LENGTH + j];
        assert_true(isfinite(sum) && sum != 0);
    }
    free(values);
}

int random_statistics_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_distribution_fits),
        cmocka_unit_test(awkward_ranges_fit),
        cmocka_unit_test(truncated_normals_fit_up_to_the_limits),
        cmocka_unit_test(bits_and_finite_fit),
        cmocka_unit_test(normal_values_are_accurate_far_into_the_tails),
        cmocka_unit_test(exponential_values_are_accurate_at_both_ends),
        cmocka_unit_test(default_dot_products_are_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
