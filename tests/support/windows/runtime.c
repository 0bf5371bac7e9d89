/* What the tests use of the C runtime, and MinGW 10 lacks or gets wrong. The library uses none. */
#ifdef _WIN32
#include "fnmatch.h"

#include <fenv.h>
#include <math.h>
#include <shlwapi.h>

__typeof__(fmaf) __wrap_fmaf;
__typeof__(fesetenv) __wrap_fesetenv;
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

/* MinGW's does not restore the SSE unit's state, which its fegetenv() saves in two spare words. */
int __wrap_fesetenv(const fenv_t *saved)
{
    unsigned sse_state = (unsigned)saved->__unused0 << 16 | saved->__unused1;
    __asm__ volatile("fldenv %0; ldmxcsr %1" : : "m"(*saved), "m"(sse_state));
    return 0;
}

/* MinGW's steps the wrong way from -0. */
long double __wrap_nextafterl(long double from, long double to)
{
    return from == 0 && to != 0 ? copysignl(__LDBL_DENORM_MIN__, to) : __real_nextafterl(from, to);
}
#endif
