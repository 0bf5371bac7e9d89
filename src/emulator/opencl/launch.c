/* Kernel launches.
 *
 * On a device that cannot see the host's memory, each host or shared allocation among the arguments
 * is uploaded before the kernel, and the bytes that the kernel changed are merged back after it.
 * Mapping instead would lose what the host writes meanwhile to other parts of the allocation. */
#include "queue.h"

#include <stdlib.h>
#include <string.h>

struct staged {
    struct staged *next;
    struct allocation allocation;
    char bytes[]; /* the contents before the kernel, then the contents after it */
};

static cl_int copy_now(void *to, const void *from, size_t size)
{
    return clEnqueueSVMMemcpy(opencl.queue, CL_TRUE, to, from, size, 0, NULL, NULL);
}

/* Changes *pointer to the address that the kernel needs, uploading its allocation if need be. */
static cl_int stage(ze_context_handle_t context, char **pointer, struct staged **list)
{
    struct allocation allocation;
    if (!allocation_find(context, *pointer, &allocation) || allocation.base == allocation.on_device)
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
    cl_int error = clFinish(opencl.queue);
    if (error)
        return error;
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

static cl_int set_arguments(ze_context_handle_t context, const struct launch *launch,
                            cl_kernel kernel, struct staged **staged)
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
            error = stage(context, &pointer, staged);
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

bool backend_launch(ze_context_handle_t context, const struct launch *launch, struct span *span)
{
    size_t group_size[3], global_size[3], global_offset[3];
    for (int i = 0; i < 3; i++) {
        group_size[i] = launch->group_size[i];
        global_size[i] = group_size[i] * launch->group_count[i];
        global_offset[i] = launch->global_offset[i];
    }
    struct staged *staged = NULL;
    /* OpenCL has no null SVM pointer, only a null buffer. Such a launch gets a new cl_kernel, in
     * which NVIDIA's driver can find no trace of an earlier, perhaps freed, SVM argument. */
    const bool is_new = has_null_pointer(launch);
    cl_int error = CL_SUCCESS;
    cl_kernel kernel = is_new
                           ? clCreateKernel(launch->program->built, launch->signature->name, &error)
                           : launch->signature->kernel;
    if (error)
        return succeeded(error);
    error = set_arguments(context, launch, kernel, &staged);
    if (!error)
        error = clEnqueueNDRangeKernel(opencl.queue, kernel, 3, global_offset, global_size,
                                       group_size, 0, NULL, span_event(span));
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
    return succeeded(error);
}
