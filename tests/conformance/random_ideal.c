#include "random_ideal.h"

#include "device.h"

#include <math.h>

#define SIGMAS 5

long double normal_cdf(long double z)
{
    return erfcl(-z / sqrtl(2)) / 2;
}

static long double clamped(long double p)
{
    return fminl(fmaxl(p, 0), 1);
}

/* The probability that the real number which is drawn, before any rounding, is below `x`. */
static long double real_cdf(const zefill_random_t *r, long double x)
{
    long double z = (x - r->mean) / r->stddev;
    if (r->distribution == ZEFILL_NORMAL)
        return normal_cdf(z);
    if (r->distribution == ZEFILL_EXPONENTIAL)
        return clamped(-expm1l(-x / r->mean));
    if (r->distribution == ZEFILL_UNIFORM)
        return clamped((x - r->low) / ((long double)r->high - r->low));
    long double from = normal_cdf((r->low - r->mean) / r->stddev);
    return clamped((normal_cdf(z) - from) / (normal_cdf((r->high - r->mean) / r->stddev) - from));
}

bool gives_integers(const zefill_random_t *r)
{
    return r->distribution == ZEFILL_INTEGERS || r->distribution == ZEFILL_BERNOULLI;
}

long double after(zefill_dtype_t dtype, const zefill_random_t *r, long double x)
{
    return gives_integers(r) ? floorl(x) + 1 : value_from(dtype, nextafterl(x, INFINITY));
}

double below(zefill_dtype_t dtype, const zefill_random_t *r, long double x)
{
    ends_t ends = ends_of(dtype, r);
    if (x <= ends.first || x > ends.last)
        return x > ends.last;
    if (r->distribution == ZEFILL_BERNOULLI)
        return 1 - r->probability;
    if (r->distribution == ZEFILL_INTEGERS)
        return (double)((x - ends.first) / (ends.last - ends.first + 1));
    if (r->distribution == ZEFILL_UNIFORM_FLOOR ||
        (r->distribution == ZEFILL_UNIFORM && !is_narrow_float(dtype)))
        return (double)((x - ends.first) / (r->high - ends.first));
    return (double)real_cdf(r, (x + value_below(dtype, x)) / 2);
}

double likeliest_share(zefill_dtype_t dtype, const zefill_random_t *r)
{
    ends_t ends = ends_of(dtype, r);
    long double x = value_below(dtype, fminl(fmaxl(r->mean, ends.first), ends.last));
    double most = 0;
    for (int i = 0; i < 3; i++, x = after(dtype, r, x))
        most = fmax(most, below(dtype, r, after(dtype, r, x)) - below(dtype, r, x));
    return most;
}

void assert_near(double value, double expected, double deviation, const char *what,
                 const char *text)
{
    if (!(fabs(value - expected) <= SIGMAS * deviation))
        fail_msg("the %s is %g, not %g +- %g: %s", what, value, expected, deviation, text);
}
