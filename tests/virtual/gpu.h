/* What all parts of the virtual GPU share: its settings, its lock and its clock. It is a library
 * that is preloaded into a program. docs/virtual-gpu.md describes it. */
#ifndef VIRTUAL_GPU_H
#define VIRTUAL_GPU_H

#include "models.h"

/* For a function that takes the place of another library's. */
#define INTERPOSED __attribute__((visibility("default")))

enum { CLOCK_HZ = 19200000 };

extern struct settings {
    const model_t *model;
    uint32_t cores, tiles, address_bits;
    bool is_i915; /* or else xe */
    bool moves_allocations;
    uint32_t sample;                        /* the most groups to run of a launch, or 0 */
    const char *counts_path, *profile_path; /* or NULL */
} settings;

/* From the environment: as the library is loaded, and for the last time as the device is opened. */
void read_settings(void);

/* Ends the process with the reason and status 70, where a real GPU would hang or be reset. */
__attribute__((format(printf, 1, 2))) _Noreturn void fault(const char *format, ...);

/* realloc(), with a fault in place of NULL. */
void *resize(void *old, size_t bytes);

/* One lock covers all state. The thread that plays the GPU holds it while it runs commands. */
void gpu_lock(void);
void gpu_unlock(void);
bool gpu_lock_is_wanted(void);

/* Gives up the lock until gpu_wake(), or for a moment at most. */
void gpu_nap(void);
void gpu_wake(void);

/* The host's time. So a launch lasts as long as it takes to interpret it. */
uint64_t gpu_nanoseconds(void);
uint64_t gpu_ticks(void);

/* A pointer repeats the highest bit of an address in the bits above it. */
static inline uint64_t address_of(uint64_t pointer)
{
    return pointer & ((UINT64_C(1) << settings.address_bits) - 1);
}

/* The kernel's interface passes pointers as integers. */
static inline void *as_pointer(uint64_t address)
{
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

#endif
