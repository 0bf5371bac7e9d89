#include "module.h"
#include "program.h"

#include <stdlib.h>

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
    signature->state = kernel;
    signature->max_group_size = kernel_number(kernel, CL_KERNEL_WORK_GROUP_SIZE);
    signature->local_bytes = kernel_number(kernel, CL_KERNEL_LOCAL_MEM_SIZE);
    signature->private_bytes = kernel_number(kernel, CL_KERNEL_PRIVATE_MEM_SIZE);
    return true;
}

/* pBuildFlags is ignored: Level Zero's flags steer Intel's compiler, and change no result. */
ze_result_t backend_load(struct program *program, const ze_module_desc_t *desc, struct text *log)
{
    if (desc->format != ZE_MODULE_FORMAT_IL_SPIRV) {
        text_add_line(log, "the emulator runs SPIR-V only, not native binaries");
        return ZE_RESULT_ERROR_INVALID_NATIVE_BINARY;
    }
    struct built_module *module = program->state = calloc(1, sizeof *module);
    if (!module)
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    const char *problem = spirv_read(&module->spirv, desc);
    if (problem) {
        text_add_line(log, "%s", problem);
        return ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
    }
    module->program = program_build(&module->spirv, log);
    if (!module->program)
        return ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
    program->kernels = module->spirv.kernels;
    for (; program->kernel_count < module->spirv.kernel_count; program->kernel_count++) {
        if (!create_kernel(module->program, &program->kernels[program->kernel_count], log))
            return ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
    }
    return ZE_RESULT_SUCCESS;
}

void backend_unload(struct program *program)
{
    struct built_module *module = program->state;
    if (!module)
        return;
    for (uint32_t i = 0; i < program->kernel_count; i++)
        clReleaseKernel(program->kernels[i].state);
    if (module->program)
        clReleaseProgram(module->program);
    spirv_free(&module->spirv);
    free(module);
}
