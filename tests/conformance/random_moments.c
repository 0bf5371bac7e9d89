/* Means, variances and symmetry of the device's values. The seeds are fixed. */
#include "check.h"
#include "groups.h"
#include "random_ideal.h"

#include <math.h>
#include <stdlib.h>

enum { COUNT = 1 << 16 };

/* `moments` are the first eight of (x - centre) / scale. */
static void check_moments(zefill_dtype_t dtype, zefill_random_t random, double centre, double scale,
                          const double *moments)
{
    enum { MANY = 2 * COUNT };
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

/* Sums of the first four powers of a number, times their probabilities. */
typedef struct {
    double at[4];
} powers_t;

static void add_powers(powers_t *sums, double x, double probability)
{
    for (int n = 0; n < 4; n++)
        sums->at[n] += probability *= x;
}

/* Coarse types give a term for each value. Finer ones put many values in a term. */
static powers_t ideal_powers(zefill_dtype_t dtype, const zefill_random_t *r)
{
    ends_t ends = ends_of(dtype, r);
    powers_t sums = {{0}};
    /* The plain descriptors have next to no weight beyond these. */
    long double x = value_from(dtype == ZEFILL_E8M0 ? dtype : ZEFILL_F32, fmaxl(ends.first, -6));
    while (x <= fminl(ends.last, 32)) {
        long double next = after(dtype, r, x + 0x1p-9L);
        long double last = gives_integers(r) ? x : fminl(value_below(dtype, next), ends.last);
        add_powers(&sums, (double)(x + last) / 2, below(dtype, r, next) - below(dtype, r, x));
        x = next;
    }
    return sums;
}

/* Raw bits are judged by the top 12 bits of the code, which decide whether it is finite. */
static double top_of(zefill_dtype_t dtype, uint64_t code)
{
    int bits = reference_bits(dtype);
    return (double)(bits > 12 ? code >> (bits - 12) : code);
}

static powers_t raw_powers(zefill_dtype_t dtype, zefill_distribution_t d)
{
    int bits = reference_bits(dtype), top_bits = bits < 12 ? bits : 12;
    powers_t sums = {{0}};
    for (uint64_t top = 0; top < 1U << top_bits; top++) {
        uint64_t code = top << (bits - top_bits);
        if (d != ZEFILL_BITS && isnan(decode(dtype, code)))
            code -= 1ULL << (bits - 2 + (dtype == ZEFILL_E8M0));
        if (d != ZEFILL_BITS && dtype == ZEFILL_BOOL)
            code %= 2;
        add_powers(&sums, top_of(dtype, code), ldexp(1, -top_bits));
    }
    return sums;
}

static void check_pairing(zefill_dtype_t dtype, zefill_distribution_t d, uint32_t bits)
{
    zefill_random_t random = plain_draw(d, dtype, bits), ideal = spelled_out(dtype, random);
    bool is_raw = ideal.distribution <= ZEFILL_FINITE;
    powers_t expected = is_raw ? raw_powers(dtype, d) : ideal_powers(dtype, &ideal), sums = {{0}};
    random.seed = 76 + extra_seed;
    random.subsequence = dtype;
    uint8_t *values = device_values(dtype, COUNT, &random);
    for (int64_t i = 0; i < COUNT; i++) {
        uint64_t code = element_read(values, reference_bits(dtype), i);
        add_powers(&sums, is_raw ? top_of(dtype, code) : (double)decode(dtype, code), 1.0 / COUNT);
    }
    free(values);
    /* The mean and the mean square settle the variance. */
    for (int n = 0; n < 2; n++)
        assert_near(sums.at[n], expected.at[n],
                    sqrt((expected.at[2 * n + 1] - expected.at[n] * expected.at[n]) / COUNT),
                    n ? "mean square" : "mean", random_text(dtype, &random));
}

static void every_pairing_has_its_mean_and_variance(void **state)
{
    FOR_EACH_DISTRIBUTION(d)
    for (zefill_dtype_t dtype = ZEFILL_F64; dtype <= ZEFILL_U64; dtype++)
        FOR_EACH_WIDTH(bits, 0, d, dtype)
        {
            /* For the other narrow draws, random_draws.c counts exactly. */
            if (!bits || (d != ZEFILL_INTEGERS && d != ZEFILL_BERNOULLI))
                check_pairing(dtype, d, bits);
        }
}

/* Rounded down, these had the means -0.25, -0.042, -0.021 and -0.0012. The real variance is 1/3,
 * of which each type loses what lies beyond its last value below 1. */
static void default_floats_are_centred(void **state)
{
    enum { MANY = 1 << 20 };
    static const struct {
        zefill_dtype_t dtype;
        double variance, deviation;
    } cases[] = {{ZEFILL_F4_E2M1, 0.1875, 0.11},
                 {ZEFILL_F8_E5M2, 0.3202, 0.3},
                 {ZEFILL_F8_E4M3, 0.3299, 0.3},
                 {ZEFILL_BF16, 0.3333, 0.3}};
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        zefill_dtype_t dtype = cases[c].dtype;
        zefill_random_t random = {.seed = 77 + extra_seed};
        uint8_t *values = device_values(dtype, MANY, &random);
        double *counts = calloc(1U << reference_bits(dtype), sizeof *counts);
        assert_non_null(counts);
        powers_t sums = {{0}};
        for (int64_t i = 0; i < MANY; i++)
            counts[element_read(values, reference_bits(dtype), i)]++;
        for (uint64_t code = 0; code < 1U << reference_bits(dtype); code++)
            if (counts[code] > 0)
                add_powers(&sums, (double)decode(dtype, code), counts[code] / MANY);
        free(counts);
        free(values);
        const char *text = random_text(dtype, &random);
        assert_near(sums.at[0], 0, sqrt(cases[c].variance / MANY), "mean", text);
        assert_near(sums.at[1], cases[c].variance, cases[c].deviation / sqrt(MANY), "variance",
                    text);
    }
}

static long double value_of_draw(prng_t *prng, zefill_dtype_t dtype, zefill_random_t random,
                                 uint64_t draw)
{
    force_draw(prng, dtype, &random, draw);
    uint8_t *values = device_values(dtype, 1, &random);
    long double x = decode(dtype, element_read(values, reference_bits(dtype), 0));
    free(values);
    return x;
}

/* The complement of a draw gives the opposite value. So the symmetry is exact, and has no bias that
 * a sample would be too small to show. */
static void symmetric_ranges_are_exactly_symmetric(void **state)
{
    const double highs[] = {1, 0.7, 5.9};
    prng_t prng = {78 + extra_seed};
    FOR_EACH_DTYPE(dtype)
    for (int i = 0; i < 60 && is_narrow_float(dtype) && dtype != ZEFILL_E8M0; i++) {
        zefill_random_t random = {ZEFILL_UNIFORM, .low = -highs[i % 3], .high = highs[i % 3]};
        int n = draw_bits(dtype, &random);
        uint64_t all = UINT64_MAX >> (64 - n);
        uint64_t draw = i < 3 ? all / 2 : (prng_next(&prng) & all) >> prng_range(&prng, 1, n) % 12;
        long double x = value_of_draw(&prng, dtype, random, draw);
        assert_true(x == -value_of_draw(&prng, dtype, random, all - draw));
        assert_true(fabsl(x) < random.high);
    }
}

/* With a mean of -0.25 they were all positive. */
static void half_the_dot_products_of_default_f4_are_negative(void **state)
{
    enum { PRODUCTS = 128, LENGTH = 4096 };
    uint8_t *a = device_values(ZEFILL_F4_E2M1, (size_t)PRODUCTS * LENGTH,
                               &(zefill_random_t){.seed = 79 + extra_seed});
    uint8_t *b = device_values(ZEFILL_F4_E2M1, LENGTH,
                               &(zefill_random_t){.seed = 79 + extra_seed, .subsequence = 1});
    int negative = 0;
    for (int64_t i = 0; i < PRODUCTS; i++) {
        long double sum = 0;
        for (int64_t j = 0; j < LENGTH; j++)
            sum += decode(ZEFILL_F4_E2M1, element_read(a, 4, i * LENGTH + j)) *
                   decode(ZEFILL_F4_E2M1, element_read(b, 4, j));
        negative += sum < 0;
    }
    free(a);
    free(b);
    assert_near(negative, PRODUCTS / 2.0, sqrt(PRODUCTS / 4.0), "count of negative products", "f4");
}

/* A descriptor whose width is `gaps` of the type's gaps at `middle`. */
static zefill_random_t narrow_random(zefill_distribution_t d, zefill_dtype_t dtype, double middle,
                                     double gaps)
{
    double gap = (double)ulp_at(dtype, middle);
    if (d == ZEFILL_NORMAL)
        return (zefill_random_t){d, .mean = middle, .stddev = gaps * gap};
    if (d == ZEFILL_TRUNCATED_NORMAL)
        return (zefill_random_t){d, .mean = middle, .stddev = gaps * gap,
                                 .low = is_narrow_float(dtype) ? middle : -INFINITY,
                                 .high = INFINITY};
    /* The grid of f32 has only 32 steps in a gap. */
    double beyond = is_narrow_float(dtype) ? gaps / 16 : floor(gaps * 8) / 32;
    return (zefill_random_t){d, .low = middle, .high = middle + (1 + beyond) * gap};
}

/* The ideal distribution decides. Where the grid is as coarse as the type, in the subnormals of f32
 * and f64, the true one is too far from it. */
static void a_distribution_is_refused_when_99_percent_are_one_value(void **state)
{
    static const zefill_distribution_t reals[] = {ZEFILL_UNIFORM, ZEFILL_UNIFORM_FLOOR,
                                                  ZEFILL_NORMAL, ZEFILL_TRUNCATED_NORMAL};
    const double middles[] = {0, 1.5, -3};
    int verdicts[2] = {0};
    FOR_EACH_DTYPE(dtype)
    for (size_t k = 0; k < COUNT_OF(reals) * COUNT_OF(middles); k++) {
        zefill_distribution_t d = reals[k % COUNT_OF(reals)];
        double middle = dtype == ZEFILL_E8M0 ? 2 : middles[k / COUNT_OF(reals)];
        for (int i = 1; i < 100 && can_fill(d, dtype) && (middle != 0 || is_narrow_float(dtype));
             i++) {
            zefill_random_t random = narrow_random(d, dtype, middle, i * 0.004);
            double share = likeliest_share(dtype, &random);
            uint64_t value;
            bool is_refused = zefill_fill_random_host(&value, dtype, 1, &random);
            if (fabs(share - 0.99) > 0.004 && is_refused != (share > 0.99))
                fail_msg("%g are one value, and it is %s: %s", share,
                         is_refused ? zefill_last_error() : "accepted",
                         random_text(dtype, &random));
            verdicts[is_refused]++;
        }
    }
    assert_true(verdicts[false] > 2000 && verdicts[true] > 2000);
}

static void bounds_beyond_the_type_are_no_bounds(void **state)
{
    FOR_EACH_DTYPE(dtype)
    {
        if (!can_fill(ZEFILL_TRUNCATED_NORMAL, dtype) || dtype == ZEFILL_F64)
            continue;
        zefill_random_t random = {ZEFILL_TRUNCATED_NORMAL, .stddev = 1, .low = -INFINITY,
                                  .high = INFINITY};
        uint8_t *unbounded = device_values(dtype, 1000, &random);
        random.high = dtype == ZEFILL_F16 ? 1e9 : 1e39;
        random.low = -random.high;
        uint8_t *bounded = device_values(dtype, 1000, &random);
        assert_memory_equal(bounded, unbounded, bytes_of(dtype, 1000));
        free(bounded);
        free(unbounded);
    }
}

static void finite_booleans_are_0_or_1(void **state)
{
    uint8_t *values = device_values(ZEFILL_BOOL, 1000, &(zefill_random_t){ZEFILL_FINITE}), seen = 0;
    for (int i = 0; i < 1000; i++)
        seen |= values[i];
    free(values);
    assert_int_equal(seen, 1);
}

int random_moments_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(four_moments_are_right),
        cmocka_unit_test(every_pairing_has_its_mean_and_variance),
        cmocka_unit_test(default_floats_are_centred),
        cmocka_unit_test(symmetric_ranges_are_exactly_symmetric),
        cmocka_unit_test(half_the_dot_products_of_default_f4_are_negative),
        cmocka_unit_test(finite_booleans_are_0_or_1),
        cmocka_unit_test(a_distribution_is_refused_when_99_percent_are_one_value),
        cmocka_unit_test(bounds_beyond_the_type_are_no_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
