/* Contexts and the memory that they own. Thread-safe. */
#ifndef EMULATOR_CONTEXT_H
#define EMULATOR_CONTEXT_H

#include <level_zero/ze_api.h>
#include <pthread.h>
#include <stdbool.h>

struct _ze_context_handle_t {
    pthread_mutex_t lock;
    void *allocations;          /* a tsearch tree, under the lock */
    _Atomic ze_result_t status; /* DEVICE_LOST once a command has failed */
};

struct allocation {
    char *base; /* the client's address */
    size_t size;
    char *on_device; /* the kernels' address; it differs from base if the allocation is staged */
    void *svm;       /* on_device before it was aligned */
    ze_memory_type_t type;
    ze_device_handle_t device;
    uint64_t id;
};

/* Copies the record of the allocation that holds `pointer`. False if there is none. */
bool allocation_find(ze_context_handle_t context, const void *pointer, struct allocation *out);

/* Frees a record and its memory. */
void allocation_free(void *allocation);

static inline bool allocation_is_staged(const struct allocation *allocation)
{
    return allocation->base != allocation->on_device;
}

#endif
