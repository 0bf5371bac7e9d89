#include "memory.h"
#include "device.h"
#include "platform.h"
#include "tables.h"

/* A back end may keep a record while a command runs. And on NVIDIA's OpenCL, freeing beside other
 * threads' work makes later allocations fail. */
static void release(const struct allocation *allocation)
{
    device_lock();
    backend_free(allocation);
    device_unlock();
}

void memory_free_all(ze_context_handle_t context)
{
    for (struct allocation allocation; allocation_remove_any(context, &allocation);)
        release(&allocation);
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

static ze_result_t allocate(ze_context_handle_t context, ze_memory_type_t type, const void *desc,
                            size_t size, size_t alignment, ze_device_handle_t device, void **out)
{
    static _Atomic uint64_t last_id;
    if (size == 0 || (size > the_device.core.maxMemAllocSize && !has_relaxed_limits(desc)))
        return ZE_RESULT_ERROR_UNSUPPORTED_SIZE;
    if (alignment & (alignment - 1))
        return ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT;
    struct allocation allocation = {
        .size = size, .type = type, .context = context, .device = device, .id = ++last_id};
    if (!backend_allocate(&allocation, alignment))
        return type == ZE_MEMORY_TYPE_HOST ? ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY
                                           : ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
    if (!allocation_add(&allocation)) {
        release(&allocation);
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    }
    *out = allocation.base;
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
    struct allocation allocation;
    if (!allocation_remove(context, pointer, &allocation))
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    release(&allocation);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_properties(ze_context_handle_t context, const void *pointer,
                                  ze_memory_allocation_properties_t *out,
                                  ze_device_handle_t *device)
{
    struct allocation allocation = {.type = ZE_MEMORY_TYPE_UNKNOWN};
    out->pageSize = allocation_find(context, pointer, &allocation) ? platform_page_bytes() : 0;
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
