/* The table of live allocations, by address. Thread-safe. */
#ifndef EMULATOR_ALLOCATION_H
#define EMULATOR_ALLOCATION_H

#include <level_zero/ze_api.h>
#include <stdbool.h>

struct allocation {
    char *base; /* the client's address */
    size_t size;
    ze_memory_type_t type;
    ze_context_handle_t context;
    ze_device_handle_t device;
    uint64_t id;
    char *on_device; /* the kernels' address, which differs from base if it is staged */
    void *svm_block, *host_block; /* as allocated; the second only if it is staged */
};

/* Copies the record of the context's allocation that holds `pointer`. False if there is none. */
bool allocation_find(ze_context_handle_t context, const void *pointer, struct allocation *out);

/* False when out of memory. */
bool allocation_add(const struct allocation *allocation);

/* Removes the context's allocation that starts at `base`. False if there is none. */
bool allocation_remove(ze_context_handle_t context, const void *base, struct allocation *out);

/* Removes any one of the context's allocations. False if none is left. */
bool allocation_remove_any(ze_context_handle_t context, struct allocation *out);

#endif
