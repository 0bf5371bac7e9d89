/* Device, host and shared allocations, and the address queries. */
#include "backend.h"
#include "command.h"
#include "context.h"
#include "tables.h"

#include <search.h>
#include <stdlib.h>
#include <unistd.h>

/* What clSVMAlloc gives by default, and the most that it must accept. */
enum { SVM_ALIGNMENT = 128 };

/* Ranges that overlap are equal, so a one-byte key finds the allocation that holds it. */
static int compare_ranges(const void *left, const void *right)
{
    const struct allocation *a = left, *b = right;
    uintptr_t a_base = (uintptr_t)a->base, b_base = (uintptr_t)b->base;
    return a_base < b_base ? -(b_base - a_base >= a->size) : a_base - b_base >= b->size;
}

bool allocation_find(ze_context_handle_t context, const void *pointer, struct allocation *out)
{
    const struct allocation key = {.base = (char *)pointer, .size = 1};
    pthread_mutex_lock(&context->lock);
    struct allocation **node = tfind(&key, &context->allocations, compare_ranges);
    if (node)
        *out = **node;
    pthread_mutex_unlock(&context->lock);
    return node != NULL;
}

void allocation_free(void *allocation)
{
    struct allocation *record = allocation;
    if (allocation_is_staged(record))
        free(record->base);
    if (record->svm)
        device_free(record->svm);
    free(record);
}

static bool has_relaxed_limits(const void *chain)
{
    for (const ze_base_desc_t *desc = chain; desc; desc = desc->pNext) {
        if (desc->stype == ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC)
            return ((const ze_relaxed_allocation_limits_exp_desc_t *)desc)->flags &
                   ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE;
    }
    return false;
}

/* Gives a record its memory. */
static bool back(struct allocation *record, size_t alignment)
{
    /* A staged allocation has two addresses. Programs plan a kernel's stores by the low bits of
     * the one that they see, so the two must agree in those. */
    const bool staged = record->type != ZE_MEMORY_TYPE_DEVICE && backend.staged;
    if (staged && alignment < (size_t)getpagesize())
        alignment = getpagesize();
    size_t slack = alignment - SVM_ALIGNMENT;
    if (record->size > SIZE_MAX - slack)
        return false;
    cl_svm_mem_flags flags = CL_MEM_READ_WRITE;
    if (record->type != ZE_MEMORY_TYPE_DEVICE && !backend.staged)
        flags |= CL_MEM_SVM_FINE_GRAIN_BUFFER;
    record->svm = clSVMAlloc(backend.context, flags, record->size + slack, 0);
    if (!record->svm)
        return false;
    record->base = record->on_device = (char *)record->svm + (-(uintptr_t)record->svm & slack);
    if (!staged)
        return true;
    void *host = NULL;
    bool allocated = posix_memalign(&host, alignment, record->size) == 0;
    record->base = host;
    return allocated;
}

static ze_result_t allocate(ze_context_handle_t context, ze_memory_type_t type, const void *desc,
                            size_t size, size_t alignment, ze_device_handle_t device, void **out)
{
    static _Atomic uint64_t last_id;
    if (size == 0 || (size > backend.max_allocation && !has_relaxed_limits(desc)))
        return ZE_RESULT_ERROR_UNSUPPORTED_SIZE;
    if (alignment & (alignment - 1))
        return ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT;
    struct allocation *record = malloc(sizeof *record);
    if (!record)
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    *record = (struct allocation){.size = size, .type = type, .device = device, .id = ++last_id};

    bool stored = false;
    if (back(record, alignment > SVM_ALIGNMENT ? alignment : SVM_ALIGNMENT)) {
        pthread_mutex_lock(&context->lock);
        stored = tsearch(record, &context->allocations, compare_ranges) != NULL;
        pthread_mutex_unlock(&context->lock);
    }
    if (!stored) {
        allocation_free(record);
        return type == ZE_MEMORY_TYPE_HOST ? ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY
                                           : ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    *out = record->base;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t allocate_device(ze_context_handle_t context,
                                   const ze_device_mem_alloc_desc_t *desc, size_t size,
                                   size_t alignment, ze_device_handle_t device, void **out)
{
    return allocate(context, ZE_MEMORY_TYPE_DEVICE, desc, size, alignment, device, out);
}

static ze_result_t allocate_host(ze_context_handle_t context, const ze_host_mem_alloc_desc_t *desc,
                                 size_t size, size_t alignment, void **out)
{
    return allocate(context, ZE_MEMORY_TYPE_HOST, desc, size, alignment, NULL, out);
}

static ze_result_t allocate_shared(ze_context_handle_t context,
                                   const ze_device_mem_alloc_desc_t *desc,
                                   const ze_host_mem_alloc_desc_t *host_desc, size_t size,
                                   size_t alignment, ze_device_handle_t device, void **out)
{
    return allocate(context, ZE_MEMORY_TYPE_SHARED, desc, size, alignment, device, out);
}

static ze_result_t free_memory(ze_context_handle_t context, void *pointer)
{
    const struct allocation key = {.base = pointer, .size = 1};
    pthread_mutex_lock(&context->lock);
    struct allocation **node = tfind(&key, &context->allocations, compare_ranges);
    struct allocation *record = node && (*node)->base == pointer ? *node : NULL;
    if (record)
        tdelete(record, &context->allocations, compare_ranges);
    pthread_mutex_unlock(&context->lock);
    if (!record)
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    allocation_free(record);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_properties(ze_context_handle_t context, const void *pointer,
                                  ze_memory_allocation_properties_t *out,
                                  ze_device_handle_t *device)
{
    struct allocation allocation = {.type = ZE_MEMORY_TYPE_UNKNOWN};
    out->pageSize = allocation_find(context, pointer, &allocation) ? getpagesize() : 0;
    out->type = allocation.type;
    out->id = allocation.id;
    if (device)
        *device = allocation.device;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_address_range(ze_context_handle_t context, const void *pointer, void **base,
                                     size_t *size)
{
    struct allocation allocation;
    if (!allocation_find(context, pointer, &allocation))
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    if (base)
        *base = allocation.base;
    if (size)
        *size = allocation.size;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetMemProcAddrTable(ze_api_version_t version, ze_mem_dditable_t *table)
{
    OPEN_TABLE(version, table, pfnFreeExt);
    table->pfnAllocDevice = allocate_device;
    table->pfnAllocHost = allocate_host;
    table->pfnAllocShared = allocate_shared;
    table->pfnFree = free_memory;
    table->pfnGetAllocProperties = get_properties;
    table->pfnGetAddressRange = get_address_range;
    return ZE_RESULT_SUCCESS;
}
