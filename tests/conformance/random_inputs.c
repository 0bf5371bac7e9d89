/* Descriptors for the random groups, and the plumbing that they share. */
#include "device.h"
#include "random_ideal.h"
#include "reference.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A double within the type's range: an end, a value of the type, or one between values. */
static double any_number(prng_t *prng, zefill_dtype_t dtype, int exponent)
{
    const format_t *f = format_of(dtype);
    long double x = ldexpl(prng_range(prng, -(1LL << 53), 1LL << 53), exponent - 53);
    if (prng_one_in(prng, 8))
        x = prng_one_in(prng, 2) ? 0 : ldexpl(x < 0 ? -1 : 1, exponent);
    else if (prng_one_in(prng, 2))
        x = value_from(dtype, x);
    return (double)fmaxl(f->lowest, fminl(x, f->highest));
}

static int any_exponent(prng_t *prng, zefill_dtype_t dtype)
{
    const format_t *f = format_of(dtype);
    int least = f->least_exponent - f->mantissa_bits, most = ilogbl(f->highest) + 2;
    const int ranges[][2] = {{-3, 3}, {least, most}, {least - 2, least + 60}, {most - 6, most}};
    const int *range = PRNG_PICK(prng, ranges);
    return (int)prng_range(prng, range[0], range[1]);
}

static void any_range(prng_t *prng, zefill_dtype_t dtype, zefill_random_t *random)
{
    ends_t ends;
    do {
        int exponent = any_exponent(prng, dtype);
        random->low = any_number(prng, dtype, exponent);
        random->high =
            prng_one_in(prng, 4)
                ? (double)(random->low + ulp_at(dtype, random->low) * prng_range(prng, 1, 9) / 2)
                : any_number(prng, dtype,
                             prng_one_in(prng, 3) ? any_exponent(prng, dtype) : exponent);
        if (prng_one_in(prng, 6) && dtype != ZEFILL_E8M0)
            random->low = -random->high;
        ends = ends_of(dtype, random);
    } while (ends.first >= ends.last || random->low >= random->high ||
             random->high > format_of(dtype)->highest);
}

static void any_normal(prng_t *prng, zefill_dtype_t dtype, zefill_random_t *random)
{
    /* In f32 and f64 the mean may move down by the least value, which must not decide all. */
    long double least_stddev = is_narrow_float(dtype) ? 0 : ulp_at(dtype, 0) / 2;
    do {
        int exponent = any_exponent(prng, dtype);
        random->mean = prng_one_in(prng, 3) ? 0 : any_number(prng, dtype, exponent);
        random->stddev = any_number(prng, dtype, exponent - (int)prng_range(prng, -8, 12));
    } while (random->stddev <= least_stddev);
}

/* The range lies across the mean or in a tail, and an end may be far off or infinite. */
static void any_truncated_normal(prng_t *prng, zefill_dtype_t dtype, zefill_random_t *random)
{
    const format_t *f = format_of(dtype);
    const double widths[] = {0.01, 0.5, 4, 100, INFINITY};
    int64_t reach = random->draw_bits == 16 ? 280 : 480; /* in hundredths of a deviation */
    /* Below this, the grid is too coarse to place a bound to a hundredth of a deviation. */
    long double least_stddev = ulp_at(dtype, 0) * (is_narrow_float(dtype) ? 1 : 1024);
    ends_t ends;
    do {
        any_normal(prng, dtype, random);
        double near = (double)prng_range(prng, -reach, reach) / 100,
               width = PRNG_PICK(prng, widths);
        bool is_rising = prng_one_in(prng, 2);
        random->low = random->mean + (is_rising ? near : near - width) * random->stddev;
        random->high = random->mean + (is_rising ? near + width : near) * random->stddev;
        ends = ends_of(dtype, random);
    } while (!(ends.last - ends.first >= random->stddev / 200.0L) ||
             random->stddev < fmaxl(ldexp(fabs(random->mean), -12), least_stddev) ||
             (isfinite(random->low) && fabs(random->low) > f->highest) ||
             (isfinite(random->high) && fabs(random->high) > f->highest) ||
             random->low == INFINITY || random->high == -INFINITY);
}

static void any_bounds(prng_t *prng, zefill_dtype_t dtype, zefill_random_t *random)
{
    /* The bounds of u64 are those of s64, moved up by 2^63. */
    const format_t *f = format_of(dtype == ZEFILL_U64 ? ZEFILL_S64 : dtype);
    int64_t most = f->exponent_bits ? 2LL << f->mantissa_bits : (int64_t)f->highest;
    int64_t least = f->exponent_bits ? -most : (int64_t)f->lowest;
    int64_t a = prng_range(prng, least / 2, most / 2) * 2,
            b = prng_range(prng, least / 2, most / 2);
    if (prng_one_in(prng, 3))
        a = b + (b < most && prng_one_in(prng, 2));
    random->min = prng_one_in(prng, 3) ? least : a < b ? a : b;
    random->max = prng_one_in(prng, 3) ? most : a < b ? b : a;
    if (random->draw_bits && (uint64_t)random->max - (uint64_t)random->min > 255) {
        int64_t width = prng_one_in(prng, 4) ? 255 : prng_range(prng, 0, 255);
        random->min = prng_one_in(prng, 2) ? random->min : random->max - width;
        random->max = random->min + width;
    }
    if (dtype == ZEFILL_U64) {
        random->min ^= INT64_MIN;
        random->max ^= INT64_MIN;
    }
}

static double any_probability(prng_t *prng, uint32_t bits)
{
    double p = fmin(fmax((double)prng_range(prng, -100, 1100) / 1000, 0), 1);
    /* Near 0 and 1, a draw of 8 bits takes little but its own multiples. */
    return bits == 8 && fabs(p - 0.5) > 0.4 ? round(p * 256) / 256 : p;
}

static zefill_random_t any_descriptor(prng_t *prng, zefill_dtype_t dtype)
{
    /* The last four make the block's low word, or the index, wrap within a short fill. */
    const uint64_t offsets[] = {0, prng_next(prng), 64, 1ULL << 34, 1ULL << 35, 1ULL << 36, 0};
    zefill_random_t random = {.seed = prng_next(prng)};
    random.subsequence = prng_one_in(prng, 2) ? prng_next(prng) : 0;
    random.offset = PRNG_PICK(prng, offsets);
    random.offset -= prng_one_in(prng, 3) ? 0 : prng_range(prng, 0, 64);
    do
        random.distribution = prng_range(prng, ZEFILL_DEFAULT, ZEFILL_EXPONENTIAL);
    while (!can_fill(random.distribution, dtype));
    FOR_EACH_WIDTH(bits, 8, random.distribution, dtype)
    random.draw_bits = prng_one_in(prng, 3) ? bits : random.draw_bits;
    dtype = computed_type(dtype, &random);

    if (random.distribution == ZEFILL_UNIFORM || random.distribution == ZEFILL_UNIFORM_FLOOR)
        any_range(prng, dtype, &random);
    if (random.distribution == ZEFILL_INTEGERS)
        any_bounds(prng, dtype, &random);
    if (random.distribution == ZEFILL_BERNOULLI)
        random.probability = any_probability(prng, random.draw_bits);
    if (random.distribution == ZEFILL_NORMAL)
        any_normal(prng, dtype, &random);
    if (random.distribution == ZEFILL_TRUNCATED_NORMAL)
        any_truncated_normal(prng, dtype, &random);
    while (random.distribution == ZEFILL_EXPONENTIAL && random.mean < ulp_at(dtype, 0))
        random.mean = any_number(prng, dtype, any_exponent(prng, dtype));
    return random;
}

zefill_random_t any_random(prng_t *prng, zefill_dtype_t dtype)
{
    for (;;) {
        zefill_random_t random = any_descriptor(prng, dtype);
        if (random.distribution <= ZEFILL_FINITE || gives_integers(&random) ||
            likeliest_share(computed_type(dtype, &random), &random) < 0.9)
            return random;
    }
}

zefill_random_t plain_random(zefill_distribution_t distribution, zefill_dtype_t dtype)
{
    zefill_random_t random = {.distribution = distribution, .seed = 42};
    if (distribution == ZEFILL_UNIFORM || distribution == ZEFILL_UNIFORM_FLOOR) {
        random.low = dtype == ZEFILL_E8M0 ? 0.25 : -1.5;
        random.high = 4;
    } else if (distribution == ZEFILL_NORMAL) {
        random.mean = 0.25;
        random.stddev = 0.75;
    } else if (distribution == ZEFILL_TRUNCATED_NORMAL) {
        random.mean = 0.25;
        random.stddev = 0.75;
        random.low = -0.7;
        random.high = 1.6;
    } else if (distribution == ZEFILL_EXPONENTIAL) {
        random.mean = 1.25;
    } else if (distribution == ZEFILL_INTEGERS) {
        random.min = format_of(dtype)->lowest < 0 ? -2 : 0;
        random.max = dtype == ZEFILL_BOOL ? 1 : 4;
    } else if (distribution == ZEFILL_BERNOULLI) {
        random.probability = 0.3;
    }
    return random;
}

zefill_random_t plain_draw(zefill_distribution_t distribution, zefill_dtype_t dtype, uint32_t bits)
{
    zefill_random_t random = plain_random(distribution, dtype);
    random.draw_bits = bits;
    return random;
}

const char *random_text(zefill_dtype_t dtype, const zefill_random_t *r)
{
    static char text[400];
    snprintf(text, sizeof text,
             "%s, distribution %d, seed %#" PRIx64 ", subsequence %#" PRIx64 ", offset %#" PRIx64
             ", [%a, %a), mean %a, stddev %a, %" PRId64 " to %" PRId64
             ", probability %g, draw_bits %u",
             zefill_dtype_name(dtype), r->distribution, r->seed, r->subsequence, r->offset, r->low,
             r->high, r->mean, r->stddev, r->min, r->max, r->probability, r->draw_bits);
    return text;
}

size_t bytes_of(zefill_dtype_t dtype, size_t count)
{
    return (count * reference_bits(dtype) + 7) / 8;
}

uint8_t *device_values(zefill_dtype_t dtype, size_t count, const zefill_random_t *random)
{
    size_t bytes = bytes_of(dtype, count);
    uint8_t *values = malloc(bytes), *ptr = gpu_alloc(bytes);
    assert_non_null(values);
    ze_command_list_handle_t list = list_new();
    ASSERT_OK(zeCommandListAppendMemoryFill(list, ptr, "\xff", 1, bytes, NO_EVENTS));
    list_barrier(list);
    ASSERT_OK(zefill_fill_random(gpu.zefill, list, ptr, dtype, count, random, NO_EVENTS));
    list_run(list);
    gpu_copy(values, ptr, bytes);
    gpu_free(ptr);
    return values;
}
