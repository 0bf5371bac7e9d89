/* Every one of the 256 or 65,536 narrow draws, against the distributions themselves. A fill is just
 * long enough to hold them all, so these are counts and not estimates. */
#include "check.h"
#include "groups.h"
#include "random_ideal.h"

#include <math.h>
#include <stdlib.h>

/* The stream of this seed has every draw of 16 bits unusually early. */
enum { DRAWS = 1 << 16, SEED = 666, MAX_LENGTH = 610000 };

typedef enum { ON_HOST, ON_BOTH } place_t;

/* The index of the first element that has each draw. Returns the length that holds them all. */
static size_t find_draws(uint32_t bits, const uint32_t **firsts)
{
    static struct {
        uint32_t firsts[DRAWS];
        size_t length;
    } of_width[2], *found;
    found = &of_width[bits == 16];
    *firsts = found->firsts;
    if (found->length)
        return found->length;
    static uint8_t stream[MAX_LENGTH * 2];
    static bool is_seen[DRAWS];
    memset(is_seen, 0, sizeof is_seen);
    ASSERT_OK(zefill_fill_random_host(stream, ZEFILL_U8, sizeof stream,
                                      &(zefill_random_t){ZEFILL_BITS, .seed = SEED}));
    for (uint32_t missing = 1U << bits; missing; found->length++) {
        assert_true(found->length < MAX_LENGTH);
        uint64_t u = element_read(stream, (int)bits, (int64_t)found->length);
        if (!is_seen[u])
            found->firsts[u] = (uint32_t)found->length, missing--;
        is_seen[u] = true;
    }
    return found->length;
}

/* The value of each draw. The array lasts until the next call. */
static const double *values_by_draw(zefill_dtype_t dtype, zefill_random_t random, place_t place)
{
    static double values[DRAWS];
    static uint8_t codes[MAX_LENGTH * sizeof(uint64_t)];
    const uint32_t *firsts;
    size_t length = find_draws(random.draw_bits, &firsts);
    length += length % 2;
    random.seed = SEED;
    ASSERT_OK(zefill_fill_random_host(codes, dtype, length, &random));
    if (place == ON_BOTH) {
        uint8_t *on_device = device_values(dtype, length, &random);
        if (memcmp(on_device, codes, bytes_of(dtype, length)) != 0)
            fail_msg("the device and the host differ: %s", random_text(dtype, &random));
        free(on_device);
    }
    for (uint32_t u = 0; u < 1U << random.draw_bits; u++)
        values[u] = (double)decode(dtype, element_read(codes, reference_bits(dtype), firsts[u]));
    return values;
}

/* The draws below `ones` give 1, and the others 0. */
static void check_coin(zefill_dtype_t dtype, uint32_t bits, double probability, uint32_t ones,
                       place_t place)
{
    zefill_random_t random = {ZEFILL_BERNOULLI, .probability = probability, .draw_bits = bits};
    const double *values = values_by_draw(dtype, random, place);
    for (uint32_t u = 0; u < 1U << bits; u++)
        if (values[u] != (u < ones))
            fail_msg("draw %u gives %g: %s", u, values[u], random_text(dtype, &random));
}

static void coins_have_the_nearest_count_of_ones(void **state)
{
    for (uint32_t ones = 0; ones <= 256; ones++)
        check_coin(ZEFILL_BOOL, 8, ones / 256.0, ones, ON_BOTH);
    FOR_EACH_DTYPE(dtype)
    {
        if (!can_fill(ZEFILL_BERNOULLI, dtype))
            continue;
        check_coin(dtype, 8, 0.9, 230, ON_BOTH);
        check_coin(dtype, 8, 100.5 / 256, 101, ON_HOST);
        check_coin(dtype, 8, nextafter(100.5 / 256, 0), 100, ON_HOST);
    }
    const uint32_t counts[] = {0, 1, 255, 256, 32767, 32768, 32769, 65535, 65536};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        check_coin(ZEFILL_BOOL, 16, counts[i] / 65536.0, counts[i], ON_HOST);
    check_coin(ZEFILL_BOOL, 16, 0.9, 58982, ON_BOTH);
    check_coin(ZEFILL_BF16, 16, 1000.5 / 65536, 1001, ON_HOST);
}

/* Each integer has its share of the draws, rounded up or down. */
static void check_integers(zefill_dtype_t dtype, int64_t min, int count, place_t place)
{
    zefill_random_t random = {ZEFILL_INTEGERS, .min = min, .max = min + count - 1, .draw_bits = 16};
    const double *values = values_by_draw(dtype, random, place);
    int u = 0;
    for (int k = 0; k < count; k++) {
        int first = u;
        while (u < DRAWS && values[u] == (double)(min + k))
            u++;
        if (abs((u - first) * count - DRAWS) >= count)
            fail_msg("integer %d has %d draws: %s", k, u - first, random_text(dtype, &random));
    }
    assert_int_equal(u, DRAWS);
}

static void integers_share_the_draws_evenly(void **state)
{
    const int counts[] = {1, 2, 3, 7, 128, 129, 255, 256};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        check_integers(ZEFILL_U8, 0, counts[i], ON_HOST);
    check_integers(ZEFILL_S8, -128, 251, ON_BOTH);
    check_integers(ZEFILL_S4, -8, 15, ON_HOST);
    check_integers(ZEFILL_BF16, -200, 256, ON_HOST);
    check_integers(ZEFILL_S32, INT32_MAX - 99, 100, ON_HOST);
    check_integers(ZEFILL_F64, -(1LL << 53), 6, ON_HOST);
}

/* The standard normal quantile of the middle of each draw's share, by Newton's method. */
static const double *quantiles(void)
{
    static double z[DRAWS];
    for (int u = DRAWS / 2; u < DRAWS && z[0] == 0; u++) {
        double x = z[u - 1];
        for (int step = 0; step < (u < DRAWS - 999 ? 2 : 8); step++)
            x += (erfc(x / M_SQRT2) / 2 - (DRAWS - u - 0.5) / DRAWS) * sqrt(2 * M_PI) *
                 exp(x * x / 2);
        z[DRAWS - 1 - u] = -x;
        z[u] = x;
    }
    return z;
}

/* The values never fall, are symmetric, and are the quantiles but for 2^-12 and the rounding. */
static const double *check_normal(zefill_dtype_t dtype, double stddev, place_t place)
{
    zefill_random_t random = {ZEFILL_NORMAL, .stddev = stddev, .draw_bits = 16};
    const double *values = values_by_draw(dtype, random, place), *z = quantiles();
    for (int u = DRAWS / 2; u < DRAWS; u++) {
        double exact = fmin(z[u] * stddev, (double)format_of(dtype)->highest);
        if (values[u] < values[u - 1] || values[u] != -values[DRAWS - 1 - u] ||
            !(fabs(values[u] - exact) <= 0x1p-12 * exact + ulp_at(dtype, exact) / 2))
            fail_msg("draw %d gives %g, for %g: %s", u, values[u], exact,
                     random_text(dtype, &random));
    }
    return values;
}

static void normals_are_the_quantiles(void **state)
{
    FOR_EACH_DTYPE(dtype)
    {
        if (can_draw(ZEFILL_NORMAL, dtype, 16))
            check_normal(dtype, 1, dtype == ZEFILL_BF16 ? ON_BOTH : ON_HOST);
    }
    /* Each deviation moves the quantiles against the type's grid. The last one saturates. */
    const double stddevs[] = {0.02, 1.23, 1.77, 3e4};
    for (size_t i = 0; i < COUNT_OF(stddevs); i++)
        check_normal(ZEFILL_F16, stddevs[i], ON_HOST);
}

static void normals_have_their_reach_and_moments(void **state)
{
    const double *values = check_normal(ZEFILL_F16, 1, ON_BOTH);
    double sum = 0, squares = 0, fourths = 0;
    for (int u = 0; u < DRAWS; u++) {
        sum += values[u];
        squares += pow(values[u], 2);
        fourths += pow(values[u], 4);
    }
    assert_true(values[DRAWS - 1] >= 4.32 && values[DRAWS - 1] < 4.33);
    assert_true(sum == 0);
    assert_true(fabs(squares / DRAWS - 1) < 2e-4);
    assert_true(fabs(fourths / DRAWS - 3) < 3e-3);
}

/* The share of the draws below each value is the ideal one, and so no value is out of range. */
static void check_truncated(zefill_dtype_t dtype, double low, double high, place_t place)
{
    zefill_random_t random = {ZEFILL_TRUNCATED_NORMAL, .stddev = 1, .low = low, .high = high,
                              .draw_bits = 16};
    const double *values = values_by_draw(dtype, random, place);
    ends_t ends = ends_of(dtype, &random);
    assert_true(values[0] >= ends.first && values[DRAWS - 1] <= ends.last);
    for (int u = 1; u < DRAWS; u++)
        if (values[u] != values[u - 1] &&
            !(values[u] > values[u - 1] &&
              fabs(below(dtype, &random, values[u]) - (double)u / DRAWS) < 2e-3))
            fail_msg("draw %d gives %g after %g: %s", u, values[u], values[u - 1],
                     random_text(dtype, &random));
}

static void truncated_normals_rise_through_their_range(void **state)
{
    check_truncated(ZEFILL_BF16, -2, 2, ON_BOTH);
    check_truncated(ZEFILL_F16, -INFINITY, INFINITY, ON_HOST);
    check_truncated(ZEFILL_F16, 0, INFINITY, ON_HOST);
    check_truncated(ZEFILL_F16, -4.3, -2.99, ON_HOST);
    check_truncated(ZEFILL_F8_E4M3, -0.7, 1.6, ON_HOST);
}

/* Chance would leave the rarest roundings of the polynomials to the pinned hashes. */
static void every_normal_draw_matches_the_reference(void **state)
{
    zefill_random_t random = {ZEFILL_NORMAL, .seed = SEED, .stddev = 1, .draw_bits = 16};
    const double *values = values_by_draw(ZEFILL_F16, random, ON_HOST);
    const uint32_t *firsts;
    find_draws(16, &firsts);
    for (int u = 0; u < DRAWS; u++)
        if (values[u] != decode(ZEFILL_F16, random_reference(ZEFILL_F16, &random, firsts[u])))
            fail_msg("draw %d gives %g", u, values[u]);
}

int random_draws_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(coins_have_the_nearest_count_of_ones),
        cmocka_unit_test(integers_share_the_draws_evenly),
        cmocka_unit_test(normals_are_the_quantiles),
        cmocka_unit_test(normals_have_their_reach_and_moments),
        cmocka_unit_test(truncated_normals_rise_through_their_range),
        cmocka_unit_test(every_normal_draw_matches_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
