/* Reads from SPIR-V what OpenCL does not tell about a binary: its kernels' signatures. */
#ifndef EMULATOR_SPIRV_H
#define EMULATOR_SPIRV_H

#include "backend.h"

struct spirv {
    uint32_t *words;           /* a copy of the module, with specialisation constants applied */
    size_t size;               /* in bytes */
    struct signature *kernels; /* their names point into the words */
    uint32_t kernel_count;
};

/* Returns NULL, or a static text that says what is wrong. Call spirv_free either way. */
const char *spirv_read(struct spirv *out, const ze_module_desc_t *desc);
void spirv_free(struct spirv *spirv);

#endif
