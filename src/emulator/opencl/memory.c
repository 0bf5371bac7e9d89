/* Allocations in shared virtual memory (SVM). */
#include "opencl.h"
#include "platform.h"

#include <stdlib.h>

/* What clSVMAlloc gives by default, and the most that it must accept. */
enum { SVM_ALIGNMENT = 128 };

struct blocks {
    void *svm;
    void *host; /* only if the allocation is staged */
};

static char *align_up(void *block, size_t alignment)
{
    return (char *)block + (-(uintptr_t)block & (alignment - 1));
}

void backend_free(const struct allocation *allocation)
{
    struct blocks *blocks = allocation->state;
    clSVMFree(opencl.context, blocks->svm);
    free(blocks->host);
    free(blocks);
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
    struct blocks *blocks =
        allocation->size <= SIZE_MAX - alignment ? calloc(1, sizeof *blocks) : NULL;
    if (!blocks)
        return false;
    const size_t padded_size = allocation->size + alignment;
    cl_svm_mem_flags flags = CL_MEM_READ_WRITE;
    if (on_host && !staged)
        flags |= CL_MEM_SVM_FINE_GRAIN_BUFFER;
    if (staged)
        blocks->host = malloc(padded_size);
    if (blocks->host || !staged)
        blocks->svm = clSVMAlloc(opencl.context, flags, padded_size - SVM_ALIGNMENT, 0);
    if (!blocks->svm) {
        free(blocks->host);
        free(blocks);
        return false;
    }
    allocation->state = blocks;
    allocation->on_device = align_up(blocks->svm, alignment);
    allocation->base = staged ? align_up(blocks->host, alignment) : allocation->on_device;
    return true;
}
