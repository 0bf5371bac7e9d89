/* Modules and their kernels. */
#ifndef EMULATOR_MODULE_H
#define EMULATOR_MODULE_H

#include "spirv.h"

#include <CL/cl.h>

struct _ze_module_handle_t {
    struct spirv spirv;
    cl_program program;
    cl_kernel *kernels; /* one for each of spirv.kernels */
    _Atomic uint32_t live_kernels;
};

/* A kernel's state, which an append copies. It points into the module, and not at the kernel
 * handle, which may be changed or destroyed before the launch runs. */
struct launch {
    const struct signature *signature;
    cl_program program;
    cl_kernel kernel;
    size_t group_size[3];
    size_t global_size[3];
    char arguments[]; /* back to back and unaligned; for local memory, its size */
};

struct _ze_kernel_handle_t {
    ze_module_handle_t module;
    struct launch *launch;
    size_t launch_bytes;
    size_t max_group_size;
    ze_kernel_indirect_access_flags_t indirect_access;
    bool is_set[MAX_PARAMETERS];
};

/* Level Zero's two-call query of a string, whose size counts the NUL. */
ze_result_t query_string(const char *text, size_t *size, char *out);

#endif
