/* Modules and build logs. */
#include "module.h"
#include "program.h"
#include "tables.h"

#include <stdlib.h>
#include <string.h>

ze_result_t query_string(const char *text, size_t *size, char *out)
{
    if (out && *size)
        snprintf(out, *size, "%s", text);
    if (!out || !*size || *size > strlen(text))
        *size = strlen(text) + 1;
    return ZE_RESULT_SUCCESS;
}

static void release(ze_module_handle_t module)
{
    for (uint32_t i = 0; module->kernels && module->kernels[i]; i++)
        clReleaseKernel(module->kernels[i]);
    if (module->program)
        clReleaseProgram(module->program);
    spirv_free(&module->spirv);
    free(module->kernels);
    free(module);
}

static ze_result_t destroy(ze_module_handle_t module)
{
    if (module->live_kernels)
        return ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE;
    release(module);
    return ZE_RESULT_SUCCESS;
}

/* pBuildFlags is ignored: Level Zero's flags steer Intel's compiler, and change no result. */
static ze_result_t build(ze_module_handle_t module, const ze_module_desc_t *desc, FILE *log)
{
    if (desc->format != ZE_MODULE_FORMAT_IL_SPIRV) {
        fputs("the emulator runs SPIR-V only, not native binaries\n", log);
        return ZE_RESULT_ERROR_INVALID_NATIVE_BINARY;
    }
    const char *problem = spirv_read(&module->spirv, desc);
    if (problem) {
        fprintf(log, "%s\n", problem);
        return ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
    }
    module->program = program_build(&module->spirv, log);
    if (!module->program)
        return ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
    module->kernels = calloc(module->spirv.kernel_count + 1, sizeof(cl_kernel));
    if (!module->kernels)
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i < module->spirv.kernel_count; i++) {
        const char *name = module->spirv.kernels[i].name;
        cl_int error;
        module->kernels[i] = clCreateKernel(module->program, name, &error);
        if (error) {
            fprintf(log, "kernel %s failed with OpenCL error %d\n", name, error);
            return ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
        }
    }
    return ZE_RESULT_SUCCESS;
}

/* A build log's handle is its text. */
static ze_result_t create(ze_context_handle_t context, ze_device_handle_t device,
                          const ze_module_desc_t *desc, ze_module_handle_t *out,
                          ze_module_build_log_handle_t *out_log)
{
    if (out_log)
        *out_log = NULL;
    if (!desc->pInputModule)
        return ZE_RESULT_ERROR_INVALID_NULL_POINTER;
    char *text = NULL;
    size_t length;
    ze_module_handle_t module = calloc(1, sizeof *module);
    FILE *log = module ? open_memstream(&text, &length) : NULL;
    if (!log) {
        free(module);
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    }
    ze_result_t result = build(module, desc, log);
    fclose(log);
    if (out_log)
        *out_log = (ze_module_build_log_handle_t)text;
    else
        free(text);
    if (result == ZE_RESULT_SUCCESS)
        *out = module;
    else
        release(module);
    return result;
}

static ze_result_t get_kernel_names(ze_module_handle_t module, uint32_t *count, const char **names)
{
    for (uint32_t i = enumerate(count, names, module->spirv.kernel_count); i--;)
        names[i] = module->spirv.kernels[i].name;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_properties(ze_module_handle_t module, ze_module_properties_t *out)
{
    out->flags = 0;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_log(ze_module_build_log_handle_t log)
{
    free(log);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_log_string(ze_module_build_log_handle_t log, size_t *size, char *out)
{
    return query_string((const char *)log, size, out);
}

ze_result_t zeGetModuleProcAddrTable(ze_api_version_t version, ze_module_dditable_t *table)
{
    OPEN_TABLE(version, table, pfnInspectLinkageExt);
    table->pfnCreate = create;
    table->pfnDestroy = destroy;
    table->pfnGetKernelNames = get_kernel_names;
    table->pfnGetProperties = get_properties;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetModuleBuildLogProcAddrTable(ze_api_version_t version,
                                             ze_module_build_log_dditable_t *table)
{
    OPEN_TABLE(version, table, pfnGetString);
    table->pfnDestroy = destroy_log;
    table->pfnGetString = get_log_string;
    return ZE_RESULT_SUCCESS;
}
