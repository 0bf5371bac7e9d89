/* Modules and build logs. */
#include "module.h"
#include "device.h"
#include "extensions.h"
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

void module_release(ze_module_handle_t module)
{
    if (--module->holders)
        return;
    backend_unload(&module->program);
    free(module);
}

static ze_result_t destroy(ze_module_handle_t module)
{
    if (module->live_kernels)
        return ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE;
    module->is_destroyed = true;
    module_release(module);
    return ZE_RESULT_SUCCESS;
}

/* A build log's handle is its text. */
static ze_result_t create(ze_context_handle_t context, ze_device_handle_t device,
                          const ze_module_desc_t *desc, ze_module_handle_t *out,
                          ze_module_build_log_handle_t *out_log)
{
    if (out_log)
        *out_log = NULL;
    const uint32_t linking[] = {ZE_STRUCTURE_TYPE_MODULE_PROGRAM_EXP_DESC, 0};
    if (!knows_extensions("zeModuleCreate", desc, the_device.links_modules ? linking : NULL))
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    if (!desc->pInputModule && !desc->pNext)
        return ZE_RESULT_ERROR_INVALID_NULL_POINTER;
    struct text log = {0};
    ze_module_handle_t module = calloc(1, sizeof *module);
    if (!module || !text_add(&log, "", 0)) {
        free(module);
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    }
    module->holders = 1;
    ze_result_t result = backend_load(&module->program, desc, &log);
    if (out_log)
        *out_log = (ze_module_build_log_handle_t)log.bytes;
    else
        free(log.bytes);
    if (result == ZE_RESULT_SUCCESS)
        *out = module;
    else
        module_release(module);
    return result;
}

static ze_result_t get_kernel_names(ze_module_handle_t module, uint32_t *count, const char **names)
{
    for (uint32_t i = enumerate(count, names, module->program.kernel_count); i--;)
        names[i] = module->program.kernels[i].name;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_properties(ze_module_handle_t module, ze_module_properties_t *out)
{
    if (!knows_extensions("zeModuleGetProperties", out, NULL))
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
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
