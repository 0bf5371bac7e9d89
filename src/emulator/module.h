/* Modules and their kernels. */
#ifndef EMULATOR_MODULE_H
#define EMULATOR_MODULE_H

#include "backend.h"

struct _ze_module_handle_t {
    struct program program;
    _Atomic uint32_t live_kernels;
    /* The client and the recorded launches, so that a launch that comes too late is reported. */
    _Atomic uint32_t holders;
    _Atomic bool is_destroyed;
};

struct _ze_kernel_handle_t {
    ze_module_handle_t module;
    /* An append copies this, so the handle may be changed or destroyed before the launch runs. */
    struct launch *launch;
    size_t launch_bytes;
    size_t max_group_size;
    ze_kernel_indirect_access_flags_t indirect_access;
    bool is_set[MAX_PARAMETERS];
};

void module_release(ze_module_handle_t module);

/* Level Zero's two-call query of a string, whose size counts the NUL. */
ze_result_t query_string(const char *text, size_t *size, char *out);

#endif
