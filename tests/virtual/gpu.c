#include "gpu.h"

#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { EXIT_FAULT = 70, NAP_NS = 200000, SECOND_NS = 1000000000 };

struct settings settings;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t woken = PTHREAD_COND_INITIALIZER;
static _Atomic int waiting_for_lock;

void fault(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fputs("virtual GPU: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    va_end(arguments);
    _exit(EXIT_FAULT);
}

void *resize(void *old, size_t bytes)
{
    void *memory = realloc(old, bytes);
    if (!memory)
        fault("the host has no room for %zu bytes", bytes);
    return memory;
}

static uint32_t read_number(const char *name, uint32_t most, uint32_t otherwise)
{
    char *text = getenv(name), *end;
    if (!text)
        return otherwise;
    unsigned long number = strtoul(text, &end, 10);
    if (*end || number < 1 || number > most)
        fault("%s is \"%s\", not 1 to %u", name, text, most);
    return (uint32_t)number;
}

static bool read_choice(const char *name, const char *yes, const char *no, bool otherwise)
{
    const char *text = getenv(name);
    if (text && strcmp(text, yes) != 0 && strcmp(text, no) != 0)
        fault("%s is \"%s\", not %s or %s", name, text, yes, no);
    return text ? strcmp(text, yes) == 0 : otherwise;
}

__attribute__((constructor)) void read_settings(void)
{
    const model_t *model = model_named(getenv("ZEFILL_VIRTUAL_GPU"));
    bool has_i915 = model->ip < IP(20, 0) && !model->has_two_tiles;
    settings = (struct settings){
        .model = model,
        .cores = read_number("ZEFILL_VIRTUAL_CORES", model->cores, model->cores),
        .tiles = model->has_two_tiles ? 2 : 1,
        .address_bits = model->memory_gib >= 64 ? 57 : 48, /* those for data centres */
        .is_i915 = read_choice("ZEFILL_VIRTUAL_KERNEL", "i915", "xe", has_i915),
        .moves_allocations = read_choice("ZEFILL_VIRTUAL_PLACES", "awkward", "driver", true),
        .sample = read_number("ZEFILL_VIRTUAL_SAMPLE", UINT32_MAX, 0),
        .counts_path = getenv("ZEFILL_VIRTUAL_COUNTS"),
        .profile_path = getenv("ZEFILL_VIRTUAL_PROFILE"),
    };
}

void gpu_lock(void)
{
    waiting_for_lock++;
    pthread_mutex_lock(&lock);
    waiting_for_lock--;
}

void gpu_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

bool gpu_lock_is_wanted(void)
{
    return waiting_for_lock;
}

void gpu_nap(void)
{
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_sec += (until.tv_nsec + NAP_NS) / SECOND_NS;
    until.tv_nsec = (until.tv_nsec + NAP_NS) % SECOND_NS;
    pthread_cond_clockwait(&woken, &lock, CLOCK_MONOTONIC, &until);
}

void gpu_wake(void)
{
    pthread_cond_broadcast(&woken);
}

/* Intel's driver spins on this while it waits, which would take a core from the GPU. */
INTERPOSED int sched_yield(void)
{
    gpu_lock();
    gpu_wake();
    gpu_nap();
    gpu_unlock();
    return 0;
}

uint64_t gpu_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return (uint64_t)now.tv_sec * SECOND_NS + (uint64_t)now.tv_nsec;
}

uint64_t gpu_ticks(void)
{
    return (uint64_t)((__uint128_t)gpu_nanoseconds() * CLOCK_HZ / SECOND_NS);
}
