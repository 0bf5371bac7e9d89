/* Kernel launches.
 *
 * On a device that cannot see the host's memory, each host or shared allocation among the arguments
 * is uploaded before the kernel, and the bytes that the kernel changed are merged back after it.
 * Mapping instead would lose what the host writes meanwhile to other parts of the allocation. */
#include "backend.h"
#include "context.h"
#include "list.h"
#include "module.h"

#include <stdlib.h>
#include <string.h>

struct staged {
    struct staged *next;
    struct allocation allocation;
    char bytes[]; /* the contents before the kernel, then the contents after it */
};

static cl_int copy_now(void *to, const void *from, size_t size)
{
    return clEnqueueSVMMemcpy(backend.queue, CL_TRUE, to, from, size, 0, NULL, NULL);
}

/* Changes *pointer to the address that the kernel needs, uploading its allocation if need be. */
static cl_int stage(struct run *run, char **pointer, struct staged **list)
{
    struct allocation allocation;
    if (!allocation_find(run_context(run), *pointer, &allocation) ||
        !allocation_is_staged(&allocation))
        return CL_SUCCESS;
    *pointer = allocation.on_device + (*pointer - allocation.base);
    for (const struct staged *other = *list; other; other = other->next) {
        if (other->allocation.id == allocation.id)
            return CL_SUCCESS;
    }
    struct staged *staged = malloc(sizeof *staged + 2 * allocation.size);
    if (!staged)
        return CL_OUT_OF_HOST_MEMORY;
    *staged = (struct staged){.next = *list, .allocation = allocation};
    *list = staged;
    run_settle(run);
    memcpy(staged->bytes, allocation.base, allocation.size);
    return copy_now(allocation.on_device, staged->bytes, allocation.size);
}

static cl_int merge_back(struct staged *staged)
{
    const size_t size = staged->allocation.size;
    char *before = staged->bytes, *after = before + size, *host = staged->allocation.base;
    cl_int error = copy_now(after, staged->allocation.on_device, size);
    for (size_t i = 0; i < size && !error; i++) {
        if (after[i] != before[i])
            host[i] = after[i];
    }
    return error;
}

static cl_int set_arguments(struct run *run, const struct launch *launch, cl_kernel kernel,
                            struct staged **staged)
{
    const char *value = launch->arguments;
    cl_int error = CL_SUCCESS;
    for (uint32_t i = 0; i < launch->signature->parameter_count && !error; i++) {
        const struct parameter *parameter = &launch->signature->parameters[i];
        if (parameter->kind == PARAMETER_VALUE) {
            error = clSetKernelArg(kernel, i, parameter->size, value);
        } else if (parameter->kind == PARAMETER_LOCAL) {
            size_t size;
            memcpy(&size, value, sizeof size);
            error = clSetKernelArg(kernel, i, size, NULL);
        } else {
            char *pointer;
            memcpy(&pointer, value, sizeof pointer);
            error = stage(run, &pointer, staged);
            if (!error)
                error = pointer ? clSetKernelArgSVMPointer(kernel, i, pointer)
                                : clSetKernelArg(kernel, i, sizeof(cl_mem), &(cl_mem){NULL});
        }
        if (error)
            report("cannot set argument %u of kernel %s", i, launch->signature->name);
        value += parameter->size;
    }
    return error;
}

static bool has_null_pointer(const struct launch *launch)
{
    const char *value = launch->arguments;
    for (uint32_t i = 0; i < launch->signature->parameter_count; i++) {
        const struct parameter *parameter = &launch->signature->parameters[i];
        if (parameter->kind == PARAMETER_POINTER && !memcmp(value, &(void *){NULL}, sizeof(void *)))
            return true;
        value += parameter->size;
    }
    return false;
}

static cl_int run_launch(struct run *run, const void *payload)
{
    const struct launch *launch = payload;
    struct staged *staged = NULL;
    /* OpenCL has no null SVM pointer, only a null buffer. Such a launch gets a new cl_kernel, in
     * which NVIDIA's driver can find no trace of an earlier, perhaps freed, SVM argument. */
    const bool is_new = has_null_pointer(launch);
    cl_int error = CL_SUCCESS;
    cl_kernel kernel =
        is_new ? clCreateKernel(launch->program, launch->signature->name, &error) : launch->kernel;
    if (error)
        return error;
    error = set_arguments(run, launch, kernel, &staged);
    if (!error)
        error = clEnqueueNDRangeKernel(backend.queue, kernel, 3, NULL, launch->global_size,
                                       launch->group_size, 0, NULL, run_event(run));
    if (error)
        report("cannot launch kernel %s", launch->signature->name);
    if (is_new)
        clReleaseKernel(kernel);
    for (struct staged *next; staged; staged = next) {
        next = staged->next;
        if (!error)
            error = merge_back(staged);
        free(staged);
    }
    return error;
}

static ze_result_t append_launch(ze_command_list_handle_t list, ze_kernel_handle_t kernel,
                                 const ze_group_count_t *groups, ze_event_handle_t signal,
                                 uint32_t wait_count, ze_event_handle_t *waits)
{
    struct launch *launch = kernel->launch;
    for (uint32_t i = 0; i < launch->signature->parameter_count; i++) {
        if (!kernel->is_set[i]) {
            report("argument %u of kernel %s is not set", i, launch->signature->name);
            return ZE_RESULT_ERROR_INVALID_ARGUMENT;
        }
    }
    const uint32_t counts[3] = {groups->groupCountX, groups->groupCountY, groups->groupCountZ};
    for (int i = 0; i < 3; i++)
        launch->global_size[i] = counts[i] * launch->group_size[i];
    bool is_empty = !counts[0] || !counts[1] || !counts[2];
    return list_append(list, is_empty ? NULL : run_launch, launch, kernel->launch_bytes,
                       (struct events){signal, wait_count, waits});
}

void add_launch_appends(ze_command_list_dditable_t *table)
{
    table->pfnAppendLaunchKernel = append_launch;
}
