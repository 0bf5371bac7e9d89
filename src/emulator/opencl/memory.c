/* Allocations in shared virtual memory (SVM). */
#include "opencl.h"
#include "platform.h"

#include <stdlib.h>

/* What clSVMAlloc gives by default, and the most that it must accept. */
enum { SVM_ALIGNMENT = 128 };

static char *align_up(void *block, size_t alignment)
{
    return (char *)block + (-(uintptr_t)block & (alignment - 1));
}

void backend_free(const struct allocation *allocation)
{
    clSVMFree(opencl.context, allocation->svm_block);
    free(allocation->host_block);
}

bool backend_allocate(struct allocation *allocation, size_t alignment)
{
    /* A staged allocation has two addresses. Programs plan a kernel's stores by the low bits of
     * the one that they see, so the two must agree in those. */
    const bool on_host = allocation->type != ZE_MEMORY_TYPE_DEVICE;
    const bool staged = on_host && opencl.staged;
    const size_t least = staged ? platform_page_bytes() : SVM_ALIGNMENT;
    if (alignment < least)
        alignment = least;
    if (allocation->size > SIZE_MAX - alignment)
        return false;
    const size_t padded_size = allocation->size + alignment;
    cl_svm_mem_flags flags = CL_MEM_READ_WRITE;
    if (on_host && !staged)
        flags |= CL_MEM_SVM_FINE_GRAIN_BUFFER;
    void *host = staged ? malloc(padded_size) : NULL, *svm = NULL;
    if (host || !staged)
        svm = clSVMAlloc(opencl.context, flags, padded_size - SVM_ALIGNMENT, 0);
    if (!svm) {
        free(host);
        return false;
    }
    allocation->svm_block = svm;
    allocation->host_block = host;
    allocation->on_device = align_up(svm, alignment);
    allocation->base = staged ? align_up(host, alignment) : allocation->on_device;
    return true;
}
