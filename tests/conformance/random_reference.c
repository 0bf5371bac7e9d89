#include "random_reference.h"

#include "../../kernels/random/normal_table.h"
#include "device.h"
#include "groups.h"
#include "reference.h"

#include <float.h>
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
    return ldexpl(1, (int)fmaxl(logbl(x), f->least_exponent) - f->mantissa_bits);
}

long double value_from(zefill_dtype_t dtype, long double x)
{
    return ceill(x / ulp_at(dtype, x)) * ulp_at(dtype, x);
}

/* `x` is a value of the type. */
static uint64_t code_of(zefill_dtype_t dtype, long double x)
{
    const format_t *f = format_of(dtype);
    int bits = reference_bits(dtype), m = f->mantissa_bits;
    if (!f->exponent_bits)
        return (uint64_t)(int64_t)x & UINT64_MAX >> (64 - bits);
    if (dtype == ZEFILL_E8M0)
        return ilogbl(x) + 127;
    uint64_t binade = ilogbl(ulp_at(dtype, x)) + m - f->least_exponent;
    uint64_t magnitude = (binade << m) + (uint64_t)(fabsl(x) / ulp_at(dtype, x));
    return (uint64_t)(signbit(x) != 0) << (bits - 1) | magnitude
                                                           << (bits - 1 - f->exponent_bits - m);
}

bool can_fill(zefill_distribution_t distribution, zefill_dtype_t dtype)
{
    if (distribution == ZEFILL_UNIFORM || distribution == ZEFILL_NORMAL)
        if (!format_of(dtype)->exponent_bits)
            return false;
    return dtype != ZEFILL_E8M0 || distribution <= ZEFILL_UNIFORM;
}

int draw_bits(zefill_dtype_t dtype, const zefill_random_t *random)
{
    int bits = reference_bits(dtype);
    switch (random->distribution) {
    case ZEFILL_DEFAULT:
    case ZEFILL_UNIFORM:
        return format_of(dtype)->exponent_bits && bits < 16 ? 16 : bits;
    case ZEFILL_NORMAL:
    case ZEFILL_BERNOULLI:
        return bits < 32 ? 32 : bits;
    case ZEFILL_INTEGERS:
        return bits < 16 ? 32 : 2 * bits;
    default:
        return bits;
    }
}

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

static long double uniform(zefill_dtype_t dtype, __uint128_t u, int n, double low, double high)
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

static float quantile32(uint32_t u)
{
    float distance = (float)(u < 0x80000000 ? u | 1 : 0x100000000 - (u | 1)), z = 0;
    float eighths = ldexpf(distance, 3 - ilogbf(distance)) - 8, t = fmodf(eighths, 1) / 8;
    for (int i = 0; i < 4; i++)
        z = fmaf(z, t, normal_table32[8 * ilogbf(distance) + (int)eighths][i]);
    return u < 0x80000000 ? z : -z;
}

static __int128_t quantile64(uint64_t u)
{
    __int128_t one = (__int128_t)1 << 64, tail = 2 * (u < one / 2 ? u : one - 1 - u) + 1, z = 0;
    int row = 0;
    for (; tail < one / 2; tail *= 2)
        row++;
    for (int i = 0; i < 20; i++)
        z = (z * (2 * tail - one - one / 2) >> 64) + normal_table64[row][i];
    return u < one / 2 ? z : -z - 1;
}

static long double normal(zefill_dtype_t dtype, uint64_t u, int n, double mean, double stddev)
{
    int whole = n == 32 ? 4 : 5;
    long double grid = grid_of(dtype, fmaxl(logbl(mean) + 1, logbl(stddev) + whole) + 2 - n);
    int64_t m = (int64_t)floorl(mean / grid), s = (int64_t)ldexpl(stddev / grid, whole);
    long double x = n == 32 ? fmaf(quantile32(u), (float)s / 16, (float)m)
                            : (long double)(m + (quantile64(u) * s >> 64));
    long double limit = floorl(format_of(dtype)->highest / grid), finest = grid_of(dtype, -2000);
    x = fmaxl(-limit, fminl(x, limit)) * grid;
    x = rintl(x / finest) * finest;
    return roundl(x / ulp_at(dtype, x)) * ulp_at(dtype, x);
}

uint64_t random_reference(zefill_dtype_t dtype, const zefill_random_t *random, uint64_t index)
{
    int n = draw_bits(dtype, random);
    __uint128_t position = (__uint128_t)(random->offset + index) * n;
    __uint128_t u = block_at(random, (uint64_t)(position / 128)) >> position % 128;
    u &= ~(__uint128_t)0 >> (128 - n);
    bool is_e8m0 = dtype == ZEFILL_E8M0;
    switch (random->distribution) {
    case ZEFILL_DEFAULT:
        if (format_of(dtype)->exponent_bits)
            return code_of(dtype, uniform(dtype, u, n, is_e8m0 ? 0.5 : -1, is_e8m0 ? 2 : 1));
        return dtype == ZEFILL_BOOL ? u % 2 : u;
    case ZEFILL_FINITE:
        return isnan(decode(dtype, u)) ? u - (1ULL << (n - 2 + is_e8m0)) : u;
    case ZEFILL_UNIFORM:
        return code_of(dtype, uniform(dtype, u, n, random->low, random->high));
    case ZEFILL_NORMAL:
        return code_of(dtype, normal(dtype, u, n, random->mean, random->stddev));
    case ZEFILL_INTEGERS:
        return code_of(
            dtype,
            (long double)(random->min + scale(u, n, (__int128_t)random->max - random->min + 1)));
    case ZEFILL_BERNOULLI:
        return code_of(dtype, (uint64_t)(u >> (n - 32)) < ldexpl(random->probability, 32));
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
