/* The host's stand-in for a device's fma, at the ties that random draws almost never meet. */
#include <fenv.h>
#include <math.h>

#include "kernels/random/portable.h"
#include "prng.h"
#include "unit.h"

static void fused_rounds_once_in_every_mode(void **state)
{
    /* Their products are 1, just below 1 and just above 1. */
    static const float factors[][2] = {
        {1, 1}, {1 + 0x1p-23F, 1 - 0x1p-23F}, {1 + 0x1p-12F, 1 - 0x1p-12F + 0x1p-24F}};
    static const int roundings[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    (void)state;
    prng_t prng = {90};
    for (int i = 0; i < 20000; i++) {
        const float *pair = PRNG_PICK(&prng, factors);
        /* Volatile, so that the compiler computes with them in the chosen mode. */
        volatile float a = pair[0] * (float)prng_range(&prng, -2, 2) / 2, b = pair[1];
        volatile float c = (float)prng_range(&prng, -(1 << 24), 1 << 24), actual;
        if (prng_one_in(&prng, 4)) {
            /* Here the product is the tie, and the addend breaks it. */
            a = (float)prng_range(&prng, -8191, 8191), b = 4097;
            c = 0x1p-40F * (float)prng_range(&prng, -1, 1);
        }
        float expected = fmaf(a, b, c);
        fesetround(PRNG_PICK(&prng, roundings));
        actual = fused(a, b, c);
        fesetround(FE_TONEAREST);
        assert_int_equal(float_bits(actual), float_bits(expected));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(fused_rounds_once_in_every_mode)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
