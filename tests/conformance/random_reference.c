#include "random_reference.h"

#include "../../kernels/random/tables.h"
#include "device.h"
#include "groups.h"
#include "reference.h"

#include <math.h>

#if __has_include(<Random123/philox.h>)
#include <Random123/philox.h>

static __uint128_t block_at(const zefill_random_t *random, uint64_t block)
{
    philox4x32_ctr_t counter = {
        {block, block >> 32, random->subsequence, random->subsequence >> 32}};
    philox4x32_key_t key = {{random->seed, random->seed >> 32}};
    philox4x32_ctr_t out = philox4x32(counter, key);
    __uint128_t bits = 0;
    for (int i = 3; i >= 0; i--)
        bits = bits << 32 | out.v[i];
    return bits;
}
#else
static __uint128_t block_at(const zefill_random_t *random, uint64_t block)
{
    print_message("Skipped: Random123 was not installed when this was built.\n");
    has_skipped = true;
    skip();
    return 0;
}
#endif

static long double grid_of(zefill_dtype_t dtype, long double exponent)
{
    int finest = format_of(dtype)->least_exponent - (dtype == ZEFILL_F64 ? 52 : 23);
    return ldexpl(1, (int)fmaxl(exponent, finest));
}

/* floor(u * count / 2^n), one bit of `u` at a time. */
static __int128_t scale(__uint128_t u, int n, __uint128_t count)
{
    __uint128_t sum = 0;
    for (int i = 0; i < n; i++)
        sum = (sum + (u >> i & 1 ? count : 0)) >> 1;
    return (__int128_t)sum;
}

static long double uniform_floor(zefill_dtype_t dtype, __uint128_t u, int n, double low,
                                 double high)
{
    long double from = value_from(dtype, low), largest = fmaxl(fabsl(from), fabsl(high));
    long double exponent = logbl(largest) + (largest > ldexpl(1, ilogbl(largest)));
    long double grid = grid_of(dtype, exponent - (n == 64 ? 62 : n == 32 ? 30 : 22));
    __int128_t first = (__int128_t)ceill(from / grid), end = (__int128_t)ceill(high / grid);
    __int128_t count = end - first;
    long double steps = n == 16
                            ? rintl((long double)(u * (count > 32768 ? count : count - 1)) / 65536)
                            : (long double)scale(u, n, count);
    return -value_from(dtype, -(((long double)first + steps) * grid));
}

/* The last steps of every distribution that rounds to nearest. `x` counts steps of the grid. */
static long double nearest(zefill_dtype_t dtype, long double x, long double grid, long double least,
                           long double greatest)
{
    long double finest = grid_of(dtype, -2000);
    x = x < least ? least + 0 : x > greatest ? greatest + 0 : x;
    x = rintl(x * grid / finest) * finest;
    return roundl(x / ulp_at(dtype, x)) * ulp_at(dtype, x);
}

static long double within_ends(zefill_dtype_t dtype, long double x, long double grid,
                               const zefill_random_t *random)
{
    ends_t ends = ends_of(dtype, random);
    return nearest(dtype, x, grid, ceill(ends.first / grid), floorl(ends.last / grid));
}

static long double uniform(zefill_dtype_t dtype, uint32_t u, int n, const zefill_random_t *r)
{
    long double largest = fmax(fabs(r->low), fabs(r->high));
    long double grid = grid_of(dtype, logbl(largest) + (largest > ldexpl(1, ilogbl(largest))) - 23);
    long double start = truncl(r->low / grid), end = truncl(r->high / grid);
    long double slope = ldexpl(end - start, -n), middle = (start + end) / 2 + 0;
    float x = n == 16 ? fmaf((int16_t)u, (float)slope, (float)(middle + slope / 2))
                      : fmaf((float)(int32_t)(u | 1), (float)slope, (float)middle);
    return within_ends(dtype, x, grid, r);
}

static float polynomial32(const float *row, size_t count, float t)
{
    float z = 0;
    for (size_t i = 0; i < count; i++)
        z = fmaf(z, t, row[i]);
    return z;
}
#define ROW_AT(row, t) polynomial32(row, COUNT_OF(row), t)

static float quantile32(uint32_t u, int extra_bits)
{
    float distance = (float)(u < 0x80000000 ? u | 1 : 0x100000000 - (u | 1));
    distance = ldexpf(distance, -extra_bits);
    float eighths = ldexpf(distance, 3 - ilogbf(distance)) - 8, t = fmodf(eighths, 1) / 8;
    float z = ROW_AT(normal_table32[8 * ilogbf(distance) + (int)eighths], t);
    return u < 0x80000000 ? z : -z;
}

/* For the narrow draws, of a point between -1 and 1. */
static float quantile16(float p)
{
    float y = fmaf(-p, p, 1), m = ldexpf(y, -ilogbf(y));
    float w = (float)(ilogbf(y) + (long double)m + 126) + ROW_AT(logarithm_table16[0], m);
    return p * ROW_AT(normal_table16[0], w);
}

/* Doubles `*d` until it is at least 2^(n - 1), and returns how often. */
static int doublings(__int128_t *d, int n)
{
    int count = 0;
    for (; !(*d >> (n - 1)); *d *= 2)
        count++;
    return count;
}

static __int128_t polynomial64(const int64_t *row, __int128_t d)
{
    __int128_t z = 0;
    for (int i = 0; i < 20; i++)
        z = (z * (2 * d - ((__int128_t)3 << 63)) >> 64) + row[i];
    return z;
}

static __int128_t quantile64(uint64_t u)
{
    __int128_t d = 2 * (__int128_t)(u >> 63 ? UINT64_MAX - u : u) + 1;
    int row = doublings(&d, 64);
    __int128_t z = polynomial64(normal_table64[row], d);
    return u >> 63 ? -z - 1 : z;
}

/* A normal in steps of its grid, in the letters of docs/random.md. */
typedef struct {
    int n, w, extra_bits;
    long double grid;
    int64_t m, s;
} normal_t;

static normal_t normal_of(zefill_dtype_t dtype, int n, const zefill_random_t *r)
{
    int w = n == 64 ? 5 : 4, digits = n == 64 ? 64 : 32;
    long double grid = grid_of(dtype, fmaxl(logbl(r->mean) + 1, logbl(r->stddev) + w) + 2 - digits);
    return (normal_t){.n = n,
                      .w = w,
                      .grid = grid,
                      .m = (int64_t)floorl(r->mean / grid),
                      .s = (int64_t)ldexpl(r->stddev / grid, w)};
}

static long double scaled(const normal_t *p, float z)
{
    return fmaf(z, (float)p->s / 16, (float)p->m);
}

/* An n of 24 is that of a narrow truncated normal's search. */
static long double normal_steps(const normal_t *p, uint64_t u)
{
    if (p->n < 32)
        return scaled(
            p, quantile16((float)((p->n == 16 ? ldexpl(2 * u + 1, -16) : ldexpl(u, -23)) - 1)));
    return p->n == 32 ? scaled(p, quantile32(u, p->extra_bits))
                      : (long double)(p->m + (quantile64(u) * p->s >> 64));
}

static uint64_t search(const normal_t *p, long double bound)
{
    __int128_t low = 0, size = (__int128_t)1 << p->n, margin = 1 << p->extra_bits;
    for (__int128_t half = size / 2; half; half /= 2) {
        __int128_t v = low + half;
        if (v < margin || (v < size - margin && normal_steps(p, v) <= bound))
            low = v;
    }
    return low;
}

static long double truncated_normal(zefill_dtype_t dtype, uint64_t u, int n,
                                    const zefill_random_t *r)
{
    normal_t p = normal_of(dtype, n, r);
    long double low = floorl(fmaxl(r->low, format_of(dtype)->lowest) / p.grid);
    long double high = floorl(fminl(r->high, format_of(dtype)->highest) / p.grid);
    long double distance = fmaxl(low - p.m, p.m - high);
    p.extra_bits = n == 32 && distance > 0 && distance >= 3.5L * (p.s >> p.w) ? 10 : 0;
    if (n == 16)
        p.n = 24, p.extra_bits = 7;
    /* Most of the suite's time would go into repeating these two searches for every element. */
    static _Thread_local struct {
        long double low, high;
        normal_t p;
        uint64_t a, b;
    } last;
    if (last.low != low || last.high != high || last.p.n != p.n || last.p.m != p.m ||
        last.p.s != p.s) {
        last.a = search(&p, low), last.b = search(&p, high);
        last.low = low, last.high = high, last.p = p;
    }
    uint64_t a = last.a, b = last.b;
    if (n != 16)
        return within_ends(dtype, normal_steps(&p, a + 1 + scale(u, n, b - a)), p.grid, r);
    long double s = ldexpl(b - a, -39);
    float point = (float)(u * s + (float)(ldexpl(a + 1, -23) - 1 + s / 2));
    return within_ends(dtype, scaled(&p, quantile16(point)), p.grid, r);
}

static long double exponential(zefill_dtype_t dtype, uint64_t u, int n, double mean)
{
    int w = n == 32 ? 5 : 7;
    long double grid = grid_of(dtype, logbl(mean) + w + 2 - n), least = ulp_at(dtype, 0) / grid;
    long double greatest = floorl(format_of(dtype)->highest / grid);
    int64_t s = (int64_t)ldexpl(mean / grid, w);
    __int128_t d = n == 64 || !u ? u | 1 : u;
    int a = doublings(&d, n);
    if (n == 64) {
        __int128_t z = polynomial64(logarithm_table64[0], d) + a * (int64_t)ldexpl(M_LN2l, 57);
        return nearest(dtype, (long double)(z * s >> 64), grid, ceill(least), greatest);
    }
    float t = (float)(ldexpl((long double)d, -32) - 1);
    float z = u ? fmaf(ROW_AT(logarithm_table32[0], t), t, (float)a) : 32;
    return nearest(dtype, fmaf(z, fmaf((float)s / 32, (float)M_LN2, 0), 0), grid, least, greatest);
}

uint64_t random_reference(zefill_dtype_t dtype, const zefill_random_t *random, uint64_t index)
{
    zefill_random_t r = spelled_out(dtype, *random);
    if (computed_type(dtype, &r) != dtype) {
        r.draw_bits = 0;
        return code_of(dtype, decode(ZEFILL_F32, random_reference(ZEFILL_F32, &r, index)));
    }
    int n = draw_bits(dtype, &r);
    __uint128_t position = (__uint128_t)(r.offset + index) * n;
    __uint128_t u = block_at(&r, (uint64_t)(position / 128)) >> position % 128;
    u &= ~(__uint128_t)0 >> (128 - n);
    switch (r.distribution) {
    case ZEFILL_DEFAULT:
    case ZEFILL_FINITE:
        if (dtype == ZEFILL_BOOL)
            return u % 2;
        return isnan(decode(dtype, u)) ? u - (1ULL << (n - 2 + (dtype == ZEFILL_E8M0))) : u;
    case ZEFILL_UNIFORM:
    case ZEFILL_UNIFORM_FLOOR:
        return code_of(dtype, r.distribution == ZEFILL_UNIFORM && is_narrow_float(dtype)
                                  ? uniform(dtype, u, n, &r)
                                  : uniform_floor(dtype, u, n, r.low, r.high));
    case ZEFILL_NORMAL: {
        normal_t p = normal_of(dtype, n, &r);
        return code_of(dtype, within_ends(dtype, normal_steps(&p, u), p.grid, &r));
    }
    case ZEFILL_TRUNCATED_NORMAL:
        return code_of(dtype, truncated_normal(dtype, u, n, &r));
    case ZEFILL_EXPONENTIAL:
        return code_of(dtype, exponential(dtype, u, n, r.mean));
    case ZEFILL_INTEGERS: {
        ends_t ends = ends_of(dtype, &r);
        __int128_t first = (__int128_t)ends.first, count = (__int128_t)ends.last - first + 1;
        return code_of(dtype, (long double)(first + scale(u, n, count)));
    }
    case ZEFILL_BERNOULLI:
        if (r.draw_bits)
            return code_of(dtype, (uint64_t)u < roundl(ldexpl(r.probability, n)));
        return code_of(dtype, (uint64_t)(u >> (n - 32)) < ldexpl(r.probability, 32));
    default:
        return u;
    }
}

void force_draw(prng_t *prng, zefill_dtype_t dtype, zefill_random_t *random, __uint128_t draw)
{
    /* The inverses of Philox's two multipliers, modulo 2^32. */
    const uint32_t inverse0 = 0x991A7CDB, inverse1 = 0x6D7CAE67;
    int n = draw_bits(dtype, random);
    uint64_t block;
    __uint128_t bits;
    do {
        bits = (__uint128_t)prng_next(prng) << 64;
        bits = (bits | prng_next(prng)) << (n - 1) << 1 | draw;
        uint32_t w[4] = {bits, bits >> 32, bits >> 64, bits >> 96};
        for (uint32_t round = 10; round--;) {
            uint32_t x = w[3] * inverse0, z = w[1] * inverse1;
            w[1] = w[0] ^ (z * 0xCD9E8D57ULL >> 32) ^ (random->seed + round * 0x9E3779B9ULL);
            w[3] =
                w[2] ^ (x * 0xD2511F53ULL >> 32) ^ ((random->seed >> 32) + round * 0xBB67AE85ULL);
            w[0] = x;
            w[2] = z;
        }
        block = (uint64_t)w[1] << 32 | w[0];
        random->subsequence = (uint64_t)w[3] << 32 | w[2];
    } while (__builtin_mul_overflow(block, 128 / n, &random->offset));
    assert_true(block_at(random, block) == bits);
}
