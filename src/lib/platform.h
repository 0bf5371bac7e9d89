/* All that the library needs beyond C11: of the compiler, and of the operating system. */
#ifndef ZEFILL_PLATFORM_H
#define ZEFILL_PLATFORM_H

#include <stddef.h>
#include <stdint.h>

/* ---- The compiler. With ZEFILL_PORTABLE, any compiler takes the forms that MSVC does. ---- */

#if !defined(_MSC_VER) && defined(__SIZEOF_INT128__) && !defined(ZEFILL_PORTABLE)
#define REPORTS_ERROR __attribute__((format(__printf__, 1, 2), cold))

/* The high half of a product of 64 bits, where the processor has it. */
#define HIGH_PRODUCT(a, b) ((uint64_t)((__uint128_t)(a) * (b) >> 64))

/* The places of the highest and of the lowest bit that is set. `n` is not 0. */
static inline int top_place(uint64_t n)
{
    return 63 - __builtin_clzll(n);
}

static inline int bottom_place(uint64_t n)
{
    return __builtin_ctzll(n);
}
#else
#define REPORTS_ERROR

static inline int top_place(uint64_t n)
{
    int place = 0;
    for (int step = 32; step; step /= 2)
        place += n >> (place + step) ? step : 0;
    return place;
}

static inline int bottom_place(uint64_t n)
{
    return top_place(n & -n);
}
#endif

/* An ATOMIC word is only ever loaded or stored whole, and orders nothing else. */
#ifdef _MSC_VER
#define ATOMIC volatile
#define THREAD_LOCAL __declspec(thread)
#else
#define ATOMIC _Atomic
#define THREAD_LOCAL _Thread_local
#endif

/* ---- The system: a lock, and the functions that the process already has ---- */

typedef void (*function_t)(void);

#ifdef _WIN32
/* An SRWLOCK is one pointer, which starts as NULL and needs no clean-up. The functions are declared
 * here because <windows.h> would bring macros such as `near` and `min` into every file. */
typedef struct {
    void *state;
} lock_t;
#define LOCK_INITIALIZER                                                                           \
    {                                                                                              \
        0                                                                                          \
    }

__declspec(dllimport) void __stdcall AcquireSRWLockExclusive(lock_t *lock);
__declspec(dllimport) void __stdcall ReleaseSRWLockExclusive(lock_t *lock);
__declspec(dllimport) int __stdcall GetModuleHandleExA(unsigned long flags, const char *name,
                                                       void **module);
__declspec(dllimport) function_t __stdcall GetProcAddress(void *module, const char *name);

#define lock_init(lock) (*(lock) = (lock_t)LOCK_INITIALIZER)
#define lock_destroy(lock) ((void)(lock))
#define lock_acquire AcquireSRWLockExclusive
#define lock_release ReleaseSRWLockExclusive

#define LOADER_NAME "ze_loader.dll"

/* From a library that is loaded, and then stays so, or with NULL from the program itself. */
static inline function_t find_function(const char *library, const char *name)
{
    void *module;
    return GetModuleHandleExA(0, library, &module) ? GetProcAddress(module, name) : NULL;
}
#else
#include <dlfcn.h>
#include <pthread.h>

typedef pthread_mutex_t lock_t;
#define LOCK_INITIALIZER PTHREAD_MUTEX_INITIALIZER

#define lock_init(lock) pthread_mutex_init(lock, NULL)
#define lock_destroy pthread_mutex_destroy
#define lock_acquire pthread_mutex_lock
#define lock_release pthread_mutex_unlock

#define LOADER_NAME "libze_loader.so.1"

/* From a library that is loaded, and then stays so, or with NULL as a link would find it. */
static inline function_t find_function(const char *library, const char *name)
{
    void *module = library ? dlopen(library, RTLD_LAZY | RTLD_NOLOAD) : RTLD_DEFAULT;
    return module || !library ? (function_t)(uintptr_t)dlsym(module, name) : NULL; /* NOLINT */
}
#endif

#endif
