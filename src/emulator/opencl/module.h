/* What the back end keeps in a program's state. Each signature's state is its cl_kernel, which all
 * launches share. */
#ifndef EMULATOR_OPENCL_MODULE_H
#define EMULATOR_OPENCL_MODULE_H

#include "opencl.h"
#include "spirv.h"

struct built_module {
    struct spirv *parts; /* several if they are linked */
    uint32_t part_count;
    cl_program program;
};

#endif
