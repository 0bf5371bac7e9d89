/* What the tests use of the C runtime, and MinGW 10 lacks or gets wrong. The library uses none. */
#ifdef _WIN32
#include "fnmatch.h"

#include <math.h>
#include <shlwapi.h>

float __wrap_fmaf(float a, float b, float c);
__typeof__(nextafterl) __real_nextafterl, __wrap_nextafterl;

int fnmatch(const char *pattern, const char *name, int flags)
{
    (void)flags;
    return !PathMatchSpecA(name, pattern);
}

/* MinGW's rounds twice. */
__attribute__((target("fma"))) float __wrap_fmaf(float a, float b, float c)
{
    return __builtin_fmaf(a, b, c);
}

/* MinGW's steps the wrong way from -0. */
long double __wrap_nextafterl(long double from, long double to)
{
    return from == 0 && to != 0 ? copysignl(__LDBL_DENORM_MIN__, to) : __real_nextafterl(from, to);
}
#endif
