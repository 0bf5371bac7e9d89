/* The way from a plan to a command list. */
#ifndef ZEFILL_DEVICE_APPEND_H
#define ZEFILL_DEVICE_APPEND_H

#include "device/handle.h"

/* One call of an operation. Its entry point begins it, validates, adds to its plan, and appends it.
 */
struct call {
    zefill_handle_t zefill;
    ze_command_list_handle_t list;
    ze_event_handle_t signal;
    uint32_t wait_count;
    ze_event_handle_t *waits;
    /* The allocation of the last range that was checked. A batch often lies in one. */
    uintptr_t allocation_start, allocation_end;
    struct plan plan;
};

/* Checks the arguments that every operation has, and starts an empty plan. */
ze_result_t zf_begin(struct call *call, zefill_handle_t zefill, ze_command_list_handle_t list,
                     ze_event_handle_t signal, uint32_t wait_count, ze_event_handle_t *waits);

/* Appends the plan, unless it has failed, and frees it. An empty plan signals after the waits. */
ze_result_t zf_append(struct call *call);

/* Refuses a batch for `result`, the failure of entry `index` of the array `name`. */
ze_result_t zf_refuse_entry(struct call *call, const char *name, size_t index, ze_result_t result);

#endif
