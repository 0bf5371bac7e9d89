/* Kernel handles: their arguments, group size and properties. */
#include "device.h"
#include "extensions.h"
#include "module.h"
#include "tables.h"

#include <stdlib.h>
#include <string.h>

static size_t argument_offset(const struct signature *signature, uint32_t index)
{
    size_t offset = 0;
    for (uint32_t i = 0; i < index; i++)
        offset += signature->parameters[i].size;
    return offset;
}

static ze_result_t create(ze_module_handle_t module, const ze_kernel_desc_t *desc,
                          ze_kernel_handle_t *out)
{
    /* All memory is always resident. */
    if (!knows_flags("zeKernelCreate", desc->flags,
                     ZE_KERNEL_FLAG_FORCE_RESIDENCY | ZE_KERNEL_FLAG_EXPLICIT_RESIDENCY) ||
        !knows_extensions("zeKernelCreate", desc, NULL))
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    const struct program *program = &module->program;
    uint32_t index = 0;
    while (index < program->kernel_count &&
           strcmp(program->kernels[index].name, desc->pKernelName) != 0)
        index++;
    if (index == program->kernel_count)
        return ZE_RESULT_ERROR_INVALID_KERNEL_NAME;

    const struct signature *signature = &program->kernels[index];
    size_t bytes = sizeof(struct launch) + argument_offset(signature, signature->parameter_count);
    ze_kernel_handle_t kernel = malloc(sizeof *kernel);
    struct launch *launch = kernel ? calloc(1, bytes) : NULL;
    if (!launch) {
        free(kernel);
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    }
    launch->signature = signature;
    launch->program = program;
    for (int i = 0; i < 3; i++)
        launch->group_size[i] = signature->group_size[i] ? signature->group_size[i] : 1;
    uint32_t limit = signature->group_size[0]
                         ? launch->group_size[0] * launch->group_size[1] * launch->group_size[2]
                         : signature->max_group_size;
    const uint32_t device_limit = the_device.compute.maxTotalGroupSize;
    *kernel = (struct _ze_kernel_handle_t){
        .module = module,
        .launch = launch,
        .launch_bytes = bytes,
        .max_group_size = limit < device_limit ? limit : device_limit,
    };
    module->live_kernels++;
    *out = kernel;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy(ze_kernel_handle_t kernel)
{
    kernel->module->live_kernels--;
    free(kernel->launch);
    free(kernel);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t set_group_size(ze_kernel_handle_t kernel, uint32_t x, uint32_t y, uint32_t z)
{
    const uint32_t size[3] = {x, y, z};
    const uint32_t *required = kernel->launch->signature->group_size;
    if (!x || !y || !z || (uint64_t)x * y > kernel->max_group_size / z ||
        (required[0] && memcmp(size, required, sizeof size) != 0))
        return ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION;
    for (int i = 0; i < 3; i++)
        kernel->launch->group_size[i] = size[i];
    return ZE_RESULT_SUCCESS;
}

/* Gives each dimension in turn its largest divisor that still fits. */
static ze_result_t suggest_group_size(ze_kernel_handle_t kernel, uint32_t global_x,
                                      uint32_t global_y, uint32_t global_z, uint32_t *x,
                                      uint32_t *y, uint32_t *z)
{
    if (!global_x || !global_y || !global_z)
        return ZE_RESULT_ERROR_INVALID_GLOBAL_WIDTH_DIMENSION;
    const uint32_t global[3] = {global_x, global_y, global_z};
    const uint32_t *required = kernel->launch->signature->group_size;
    uint32_t *out[3] = {x, y, z};
    uint32_t room = (uint32_t)kernel->max_group_size;
    for (int i = 0; i < 3; i++) {
        uint32_t size = room;
        while (global[i] % size)
            size--;
        room /= size;
        *out[i] = required[i] ? required[i] : size;
    }
    return ZE_RESULT_SUCCESS;
}

static ze_result_t set_argument(ze_kernel_handle_t kernel, uint32_t index, size_t size,
                                const void *value)
{
    const struct signature *signature = kernel->launch->signature;
    if (index >= signature->parameter_count)
        return ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX;
    const struct parameter *parameter = &signature->parameters[index];
    char *slot = kernel->launch->arguments + argument_offset(signature, index);

    if (parameter->size == 0)
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    if (parameter->kind == PARAMETER_LOCAL) {
        if (size == 0 || size > the_device.compute.maxSharedLocalMemory)
            return ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE;
        memcpy(slot, &size, sizeof size);
    } else if (!value) {
        memset(slot, 0, parameter->size);
    } else if (size == parameter->size) {
        memcpy(slot, value, size);
    } else {
        return ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE;
    }
    kernel->is_set[index] = true;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t set_indirect_access(ze_kernel_handle_t kernel,
                                       ze_kernel_indirect_access_flags_t flags)
{
    if (flags & ~the_device.indirect_access)
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    kernel->indirect_access = flags;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t set_global_offset(ze_kernel_handle_t kernel, uint32_t x, uint32_t y, uint32_t z)
{
    if (!the_device.has_global_offset)
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    memcpy(kernel->launch->global_offset, (const uint32_t[]){x, y, z},
           sizeof kernel->launch->global_offset);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_indirect_access(ze_kernel_handle_t kernel,
                                       ze_kernel_indirect_access_flags_t *flags)
{
    *flags = kernel->indirect_access;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_properties(ze_kernel_handle_t kernel, ze_kernel_properties_t *out)
{
    if (!knows_extensions("zeKernelGetProperties", out,
                          (const uint32_t[]){STYPE_MAX_GROUP_SIZE, 0}))
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    set_extension(out, STYPE_MAX_GROUP_SIZE, (uint32_t)kernel->max_group_size);
    const struct signature *signature = kernel->launch->signature;
    uint32_t sub_group_size = signature->sub_group_size ? signature->sub_group_size : 1;
    *out = (ze_kernel_properties_t){
        .stype = out->stype,
        .pNext = out->pNext,
        .numKernelArgs = signature->parameter_count,
        .requiredGroupSizeX = signature->group_size[0],
        .requiredGroupSizeY = signature->group_size[1],
        .requiredGroupSizeZ = signature->group_size[2],
        .requiredSubgroupSize = signature->sub_group_size,
        /* Clients take the product of these two as the kernel's largest group. */
        .maxSubgroupSize = sub_group_size,
        .maxNumSubgroups = (uint32_t)kernel->max_group_size / sub_group_size,
        .localMemSize = signature->local_bytes,
        .privateMemSize = signature->private_bytes,
    };
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_name(ze_kernel_handle_t kernel, size_t *size, char *out)
{
    return query_string(kernel->launch->signature->name, size, out);
}

ze_result_t zeGetKernelProcAddrTable(ze_api_version_t version, ze_kernel_dditable_t *table)
{
    OPEN_TABLE(version, table, pfnGetName);
    table->pfnCreate = create;
    table->pfnDestroy = destroy;
    table->pfnSetGroupSize = set_group_size;
    table->pfnSuggestGroupSize = suggest_group_size;
    table->pfnSetArgumentValue = set_argument;
    table->pfnSetIndirectAccess = set_indirect_access;
    table->pfnGetIndirectAccess = get_indirect_access;
    table->pfnGetProperties = get_properties;
    table->pfnGetName = get_name;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetKernelExpProcAddrTable(ze_api_version_t version, ze_kernel_exp_dditable_t *table)
{
    OPEN_TABLE(version, table, pfnSchedulingHintExp);
    table->pfnSetGlobalOffsetExp = set_global_offset;
    return ZE_RESULT_SUCCESS;
}
