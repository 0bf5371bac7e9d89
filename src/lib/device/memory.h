/* Whether the device can reach a range of memory. */
#ifndef ZEFILL_DEVICE_MEMORY_H
#define ZEFILL_DEVICE_MEMORY_H

#include "device/append.h"

/* Checks `bytes` at `ptr`, which is the argument `name`. With no bytes, any `ptr` passes. */
ze_result_t zf_check_memory(struct call *call, const char *name, const void *ptr, size_t bytes,
                            size_t alignment);

/* Refuses a kind of memory for which the device reports no atomics. They would give a wrong sum
 * there, and no error. `ptr` has passed zf_check_memory(). */
ze_result_t zf_check_atomics(zefill_handle_t zefill, const char *name, const void *ptr);

#endif
