/* What a zefill_handle_t points to. */
#ifndef ZEFILL_DEVICE_HANDLE_H
#define ZEFILL_DEVICE_HANDLE_H

#include "device/device.h"
#include "plan/plan.h"

/* Only the last member changes after zefill_open(). */
struct zefill_handle {
    struct device *device;
    struct limits limits;
    zefill_launcher_t launcher;
    void *launcher_state;
    bool compile;
    bool cache_used;
    char cache_reason[ZEFILL_REASON_BYTES];
    /* For each module: whether the caller's blob has it, as opened with or as last exported. */
    _Atomic bool is_in_blob[MODULE_COUNT];
};

#endif
