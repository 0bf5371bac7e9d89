/* Turns SPIR-V into an OpenCL program, by the route that the device needs. */
#ifndef EMULATOR_PROGRAM_H
#define EMULATOR_PROGRAM_H

#include "spirv.h"

#include <CL/cl.h>

/* Returns a built program, or NULL. Only the IL route links several parts. Messages go to `log`.
 * Thread-safe. */
cl_program program_build(const struct spirv *parts, uint32_t count, struct text *log);

#endif
