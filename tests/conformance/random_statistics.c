/* The device's values against the distributions themselves, from libm and not from the library's
 * definitions. The seeds are fixed, and each bound is five standard deviations. */
#include "check.h"
#include "groups.h"
#include "random_reference.h"

#include <math.h>
#include <stdlib.h>

enum { COUNT = 1 << 16, BINS = 64 };
#define SIGMAS 5

static long double normal_cdf(long double z)
{
    return erfcl(-z / sqrtl(2)) / 2;
}

/* The probability of a value below `x`, which is a value of the type or just past the last. */
static double below(zefill_dtype_t dtype, const zefill_random_t *r, long double x)
{
    long double p;
    if (r->distribution == ZEFILL_UNIFORM) {
        long double low = value_from(dtype, r->low);
        p = (x - low) / (r->high - low);
    } else if (r->distribution == ZEFILL_NORMAL) {
        long double before = -value_from(dtype, -nextafterl(x, -INFINITY));
        p = x <= format_of(dtype)->lowest   ? 0
            : x > format_of(dtype)->highest ? 1
                                            : normal_cdf(((x + before) / 2 - r->mean) / r->stddev);
    } else if (r->distribution == ZEFILL_INTEGERS) {
        p = (x - r->min) / ((long double)r->max - r->min + 1);
    } else {
        p = x <= 0 ? 0 : x <= 1 ? 1 - r->probability : 1;
    }
    return (double)fminl(fmaxl(p, 0), 1);
}

static void assert_near(double value, double expected, double deviation, const char *what,
                        const char *text)
{
    if (!(fabs(value - expected) <= SIGMAS * deviation))
        fail_msg("the %s is %g, not %g +- %g: %s", what, value, expected, deviation, text);
}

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

/* Each value is mapped to a point at random within its own share of the probability. That is
 * uniform for any type, however coarse, exactly if each value has the right probability. */
static void check_fit(zefill_dtype_t dtype, zefill_random_t random)
{
    prng_t prng = {70};
    double counts[BINS] = {0}, sum = 0, lagged = 0, last = 0;
    bool is_real = random.distribution <= ZEFILL_NORMAL;
    random.seed = dtype + extra_seed;
    uint8_t *values = device_values(dtype, COUNT, &random);
    for (int64_t i = 0; i < COUNT; i++) {
        long double x = decode(dtype, element_read(values, reference_bits(dtype), i));
        double from = below(dtype, &random, x);
        double to =
            below(dtype, &random, is_real ? value_from(dtype, x + ulp_at(dtype, x) / 4) : x + 1);
        double point = from + (to - from) * any_fraction(&prng);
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
    for (zefill_distribution_t d = ZEFILL_UNIFORM; d <= ZEFILL_BERNOULLI; d++)
        if (can_fill(d, dtype))
            check_fit(dtype, plain_random(d, dtype));
}

static void awkward_ranges_fit(void **state)
{
    const double most = 0x1.fffffep127, least = 0x1p-149;
    check_fit(ZEFILL_F32, (zefill_random_t){ZEFILL_UNIFORM, .low = -most, .high = most});
    check_fit(ZEFILL_F32, (zefill_random_t){ZEFILL_UNIFORM, .low = -5 * least, .high = 9 * least});
    check_fit(ZEFILL_BF16, (zefill_random_t){ZEFILL_UNIFORM, .low = 0.99, .high = 1.02});
    check_fit(ZEFILL_F16, (zefill_random_t){ZEFILL_UNIFORM, .low = -1e-4, .high = 3e-5});
    check_fit(ZEFILL_F32, (zefill_random_t){ZEFILL_NORMAL, .stddev = 1e-40});
    check_fit(ZEFILL_F16, (zefill_random_t){ZEFILL_NORMAL, .mean = 1e4, .stddev = 5e4});
    /* Taking a remainder would make a third of these twice as likely. */
    check_fit(ZEFILL_S32, (zefill_random_t){ZEFILL_INTEGERS, .min = INT32_MIN, .max = 1 << 30});
    check_fit(ZEFILL_S64, (zefill_random_t){ZEFILL_INTEGERS, .min = INT64_MIN, .max = 1LL << 62});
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

/* `moments` are the first eight of (x - centre) / scale. */
static void check_moments(zefill_dtype_t dtype, zefill_random_t random, double centre, double scale,
                          const double *moments)
{
    enum { MANY = 4 * COUNT };
    double sums[4] = {0};
    random.seed = 72 + extra_seed;
    uint8_t *values = device_values(dtype, MANY, &random);
    for (int64_t i = 0; i < MANY; i++) {
        double x = (double)decode(dtype, element_read(values, reference_bits(dtype), i)), power = 1;
        for (int n = 0; n < 4; n++)
            sums[n] += power *= (x - centre) / scale;
    }
    free(values);
    for (int n = 0; n < 4; n++)
        assert_near(sums[n] / MANY, moments[n],
                    sqrt((moments[2 * n + 1] - moments[n] * moments[n]) / MANY),
                    (const char *[]){"mean", "variance", "third moment", "fourth moment"}[n],
                    random_text(dtype, &random));
}

static void four_moments_are_right(void **state)
{
    static const double normal[] = {0, 1, 0, 3, 0, 15, 0, 105};
    static const double uniform[] = {0, 1. / 3, 0, 1. / 5, 0, 1. / 7, 0, 1. / 9};
    static const double three[] = {0, 2. / 3, 0, 2. / 3, 0, 2. / 3, 0, 2. / 3};
    static const double coin[] = {0.3, 0.3, 0.3, 0.3, 0.3, 0.3, 0.3, 0.3};
    for (zefill_dtype_t dtype = ZEFILL_F64; dtype <= ZEFILL_F16; dtype++) {
        check_moments(dtype, (zefill_random_t){ZEFILL_NORMAL, .mean = -3, .stddev = 2}, -3, 2,
                      normal);
        check_moments(dtype, (zefill_random_t){ZEFILL_UNIFORM, .low = -2, .high = 5}, 1.5, 3.5,
                      uniform);
        check_moments(dtype, (zefill_random_t){ZEFILL_DEFAULT}, 0, 1, uniform);
    }
    check_moments(ZEFILL_BF16, (zefill_random_t){ZEFILL_NORMAL, .stddev = 1}, 0, 1, normal);
    check_moments(ZEFILL_S8, (zefill_random_t){ZEFILL_INTEGERS, .min = 4, .max = 6}, 5, 1, three);
    check_moments(ZEFILL_BOOL, (zefill_random_t){ZEFILL_BERNOULLI, .probability = 0.3}, 0, 1, coin);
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
        cmocka_unit_test(bits_and_finite_fit),
        cmocka_unit_test(four_moments_are_right),
        cmocka_unit_test(normal_values_are_accurate_far_into_the_tails),
        cmocka_unit_test(default_dot_products_are_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
