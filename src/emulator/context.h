/* Contexts. Thread-safe. */
#ifndef EMULATOR_CONTEXT_H
#define EMULATOR_CONTEXT_H

#include <level_zero/ze_api.h>

struct _ze_context_handle_t {
    _Atomic ze_result_t status; /* DEVICE_LOST once a command has failed */
};

#endif
