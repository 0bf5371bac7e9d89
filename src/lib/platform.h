/* All that the library needs of the operating system: a lock. */
#ifndef ZEFILL_PLATFORM_H
#define ZEFILL_PLATFORM_H

#ifdef _WIN32
/* An SRWLOCK is one pointer, which starts as NULL and needs no clean-up. Its functions are declared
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

#define lock_init(lock) (*(lock) = (lock_t)LOCK_INITIALIZER)
#define lock_destroy(lock) ((void)(lock))
#define lock_acquire AcquireSRWLockExclusive
#define lock_release ReleaseSRWLockExclusive
#else
#include <pthread.h>

typedef pthread_mutex_t lock_t;
#define LOCK_INITIALIZER PTHREAD_MUTEX_INITIALIZER

#define lock_init(lock) pthread_mutex_init(lock, NULL)
#define lock_destroy pthread_mutex_destroy
#define lock_acquire pthread_mutex_lock
#define lock_release pthread_mutex_unlock
#endif

#endif
