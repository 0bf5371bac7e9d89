/* The distributions themselves, from libm and not from the library's definitions. A descriptor is
 * valid, and none of ZEFILL_DEFAULT, ZEFILL_BITS and ZEFILL_FINITE. */
#ifndef TESTS_CONFORMANCE_RANDOM_IDEAL_H
#define TESTS_CONFORMANCE_RANDOM_IDEAL_H

#include "random_reference.h"

long double normal_cdf(long double z);

bool gives_integers(const zefill_random_t *r);

/* The least value that the distribution has above `x`, if it went on for ever. */
long double after(zefill_dtype_t dtype, const zefill_random_t *r, long double x);

/* The probability of a value below `x`, which is a value of the type or just past the last. */
double below(zefill_dtype_t dtype, const zefill_random_t *r, long double x);

/* For a distribution of real numbers: the probability of its likeliest value, if that is more than
 * a half. Otherwise the result is no more than that either. */
double likeliest_share(zefill_dtype_t dtype, const zefill_random_t *r);

/* Fails the test if `value` is more than five deviations from `expected`. */
void assert_near(double value, double expected, double deviation, const char *what,
                 const char *text);

#endif
