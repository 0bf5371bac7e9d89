/* The way from a plan to a command list. */
#ifndef ZEFILL_DEVICE_APPEND_H
#define ZEFILL_DEVICE_APPEND_H

#include "device/device.h"

/* It does not change after zefill_open(). */
struct zefill_handle {
    struct device *device;
    struct limits limits;
    bool compile;
    bool cache_used;
    char cache_reason[ZEFILL_REASON_BYTES];
};

/* The arguments that every operation has. */
struct target {
    zefill_handle_t zefill;
    ze_command_list_handle_t list;
    ze_event_handle_t signal;
    uint32_t wait_count;
    ze_event_handle_t *waits;
};

/* Made from an entry point's parameters of the same names. */
#define TARGET (&(const struct target){zefill, list, signal, wait_count, waits})

ze_result_t zf_check_target(const struct target *target);

/* Checks that the device can reach `bytes` at `ptr`, the argument `name`. Any `ptr` may be empty.
 */
ze_result_t zf_check_memory(zefill_handle_t zefill, const char *name, const void *ptr, size_t bytes,
                            size_t alignment);

ze_result_t zf_append(const struct target *target, const struct launch *launch);

/* For an operation with nothing to do: signals after the waits. */
ze_result_t zf_append_nothing(const struct target *target);

/* An operation on an array of entries. */
struct batch_kind {
    const char *name; /* of the array, for messages */
    ze_result_t (*check)(zefill_handle_t zefill, const void *entries, size_t index);
    /* Plans the next launch, and moves `*next` past its entries. Returns false at the end. */
    bool (*plan_next)(struct launch *out, const struct limits *limits, const void *entries,
                      size_t count, size_t *next);
};

/* Checks the target and every entry, and then appends the launches. */
ze_result_t zf_append_batch(const struct target *target, const struct batch_kind *kind,
                            const void *entries, size_t count);

#endif
