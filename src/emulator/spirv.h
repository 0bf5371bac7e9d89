/* Reads from SPIR-V what OpenCL does not tell about a binary: its kernels' signatures. */
#ifndef EMULATOR_SPIRV_H
#define EMULATOR_SPIRV_H

#include <level_zero/ze_api.h>
#include <stdbool.h>

enum { MAX_PARAMETERS = 256 };

enum parameter_kind { PARAMETER_VALUE, PARAMETER_POINTER, PARAMETER_LOCAL };

struct parameter {
    enum parameter_kind kind;
    uint32_t size; /* 8 for pointers and local memory; 0 for images and samplers */
};

struct signature {
    const char *name; /* points into the module's words */
    uint32_t function_id;
    uint32_t group_size[3]; /* required, or zeros */
    uint32_t sub_group_size;
    uint32_t parameter_count;
    struct parameter parameters[MAX_PARAMETERS];
};

struct spirv {
    uint32_t *words; /* a copy of the module, with specialisation constants applied */
    size_t size;     /* in bytes */
    struct signature *kernels;
    uint32_t kernel_count;
};

/* Returns NULL, or a static text that says what is wrong. Call spirv_free either way. */
const char *spirv_read(struct spirv *out, const ze_module_desc_t *desc);
void spirv_free(struct spirv *spirv);

#endif
