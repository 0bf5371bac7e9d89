#include "extensions.h"
#include "opencl.h"
#include "program.h"

#include <stdlib.h>
#include <string.h>

static uint32_t kernel_number(cl_kernel kernel, cl_kernel_work_group_info name)
{
    uint64_t value = 0;
    clGetKernelWorkGroupInfo(kernel, opencl.device, name, sizeof value, &value, NULL);
    return (uint32_t)value;
}

static bool create_kernel(cl_program program, struct signature *signature, struct text *log)
{
    cl_int error;
    cl_kernel kernel = clCreateKernel(program, signature->name, &error);
    if (error) {
        text_add_line(log, "kernel %s failed with OpenCL error %d", signature->name, error);
        return false;
    }
    signature->kernel = kernel;
    signature->max_group_size = kernel_number(kernel, CL_KERNEL_WORK_GROUP_SIZE);
    signature->local_bytes = kernel_number(kernel, CL_KERNEL_LOCAL_MEM_SIZE);
    signature->private_bytes = kernel_number(kernel, CL_KERNEL_PRIVATE_MEM_SIZE);
    return true;
}

/* These steer the optimiser of Intel's compiler, and change no result. Any other flag might. */
static bool knows_build_flags(const char *flags, struct text *log)
{
    static const char *const prefixes[] = {"-ze-opt-", "-ze-intel-", "-ze-exp-register-file-size",
                                           "-cl-intel-", "-g"};
    while (flags && *(flags += strspn(flags, " \t\n"))) {
        size_t length = strcspn(flags, " \t\n");
        bool is_known = false;
        for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
            is_known |= strncmp(flags, prefixes[i], strlen(prefixes[i])) == 0;
        if (!is_known) {
            text_add_line(log, "the emulator does not support the build flag %.*s", (int)length,
                          flags);
            return false;
        }
        flags += length;
    }
    return true;
}

static bool read_part(struct spirv *out, const ze_module_program_exp_desc_t *parts, uint32_t i,
                      struct text *log)
{
    const ze_module_desc_t desc = {.inputSize = parts->inputSizes[i],
                                   .pInputModule = parts->pInputModules[i],
                                   .pConstants = parts->pConstants ? parts->pConstants[i] : NULL};
    const char *problem = spirv_read(out, &desc);
    if (problem)
        text_add_line(log, "%s", problem);
    return !problem && knows_build_flags(parts->pBuildFlags ? parts->pBuildFlags[i] : NULL, log);
}

static ze_result_t load_parts(struct program *program, const ze_module_program_exp_desc_t *parts,
                              struct text *log)
{
    if (parts->count == 0)
        return ZE_RESULT_ERROR_INVALID_SIZE;
    program->parts = calloc(parts->count, sizeof *program->parts);
    if (!program->parts)
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    program->part_count = parts->count;
    size_t kernel_count = 0;
    for (uint32_t i = 0; i < parts->count; i++) {
        if (!read_part(&program->parts[i], parts, i, log))
            return ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
        kernel_count += program->parts[i].kernel_count;
    }
    program->built = program_build(program->parts, program->part_count, log);
    if (!program->built)
        return ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;

    program->kernels = calloc(kernel_count + 1, sizeof *program->kernels);
    if (!program->kernels)
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    for (const struct spirv *part = program->parts; part < program->parts + parts->count; part++) {
        for (uint32_t i = 0; i < part->kernel_count; i++) {
            if (!create_kernel(program->built, &part->kernels[i], log))
                return ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
            program->kernels[program->kernel_count++] = part->kernels[i];
        }
    }
    return ZE_RESULT_SUCCESS;
}

ze_result_t backend_load(struct program *program, const ze_module_desc_t *desc, struct text *log)
{
    if (desc->format != ZE_MODULE_FORMAT_IL_SPIRV) {
        text_add_line(log, "the emulator runs SPIR-V only, not native binaries");
        return ZE_RESULT_ERROR_INVALID_NATIVE_BINARY;
    }
    ze_module_desc_t copy = *desc;
    const ze_module_program_exp_desc_t single = {
        .count = 1,
        .inputSizes = &copy.inputSize,
        .pInputModules = &copy.pInputModule,
        .pBuildFlags = &copy.pBuildFlags,
        .pConstants = &copy.pConstants,
    };
    const ze_module_program_exp_desc_t *several =
        find_extension(desc, ZE_STRUCTURE_TYPE_MODULE_PROGRAM_EXP_DESC);
    return load_parts(program, several ? several : &single, log);
}

void backend_unload(struct program *program)
{
    for (uint32_t i = 0; i < program->kernel_count; i++)
        clReleaseKernel(program->kernels[i].kernel);
    if (program->built)
        clReleaseProgram(program->built);
    for (uint32_t i = 0; i < program->part_count; i++)
        spirv_free(&program->parts[i]);
    free(program->parts);
    free(program->kernels);
}
