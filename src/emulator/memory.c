#include "memory.h"
#include "device.h"
#include "extensions.h"
#include "platform.h"
#include "schedule.h"
#include "tables.h"

/* On NVIDIA's OpenCL, freeing beside other threads' work makes later allocations fail. */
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

static const uint32_t known_extensions[] = {ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC,
                                            0};

/* 0 if the descriptor has no such extension. */
static uint32_t relaxed_limits(const void *desc)
{
    const ze_relaxed_allocation_limits_exp_desc_t *relaxed =
        find_extension(desc, ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC);
    return relaxed ? relaxed->flags : 0;
}

static bool knows_desc(const void *desc, uint32_t flags, uint32_t hints)
{
    const char *call = "an allocation";
    return knows_flags(call, flags, hints) && knows_extensions(call, desc, known_extensions) &&
           knows_flags(call, relaxed_limits(desc), ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE);
}

static bool knows_device_desc(const ze_device_mem_alloc_desc_t *desc)
{
    return knows_desc(desc, desc->flags,
                      ZE_DEVICE_MEM_ALLOC_FLAG_BIAS_CACHED |
                          ZE_DEVICE_MEM_ALLOC_FLAG_BIAS_UNCACHED |
                          ZE_DEVICE_MEM_ALLOC_FLAG_BIAS_INITIAL_PLACEMENT);
}

static bool knows_host_desc(const ze_host_mem_alloc_desc_t *desc)
{
    return knows_desc(desc, desc->flags,
                      ZE_HOST_MEM_ALLOC_FLAG_BIAS_CACHED | ZE_HOST_MEM_ALLOC_FLAG_BIAS_UNCACHED |
                          ZE_HOST_MEM_ALLOC_FLAG_BIAS_WRITE_COMBINED |
                          ZE_HOST_MEM_ALLOC_FLAG_BIAS_INITIAL_PLACEMENT);
}

static ze_result_t allocate(ze_context_handle_t context, ze_memory_type_t type, const void *desc,
                            size_t size, size_t alignment, ze_device_handle_t device, void **out)
{
    static _Atomic uint64_t last_id;
    if (size == 0 || (size > the_device.core.maxMemAllocSize && !relaxed_limits(desc)))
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
    if (!knows_device_desc(desc))
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    if (desc->ordinal != 0) /* the device has one memory */
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    return allocate(context, ZE_MEMORY_TYPE_DEVICE, desc, size, alignment, device, out);
}

static ze_result_t allocate_host(ze_context_handle_t context, const ze_host_mem_alloc_desc_t *desc,
                                 size_t size, size_t alignment, void **out)
{
    if (!knows_host_desc(desc))
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    return allocate(context, ZE_MEMORY_TYPE_HOST, desc, size, alignment, NULL, out);
}

static ze_result_t allocate_shared(ze_context_handle_t context,
                                   const ze_device_mem_alloc_desc_t *desc,
                                   const ze_host_mem_alloc_desc_t *host_desc, size_t size,
                                   size_t alignment, ze_device_handle_t device, void **out)
{
    if (!knows_device_desc(desc) || !knows_host_desc(host_desc))
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    return allocate(context, ZE_MEMORY_TYPE_SHARED, desc, size, alignment, device, out);
}

static ze_result_t free_memory(ze_context_handle_t context, void *pointer)
{
    schedule_catch_up();
    struct allocation allocation;
    if (!allocation_remove(context, pointer, &allocation))
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    release(&allocation);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t free_by_policy(ze_context_handle_t context,
                                  const ze_memory_free_ext_desc_t *desc, void *pointer)
{
    if (!knows_flags("zeMemFreeExt", desc->freePolicy,
                     ZE_DRIVER_MEMORY_FREE_POLICY_EXT_FLAG_BLOCKING_FREE) ||
        !knows_extensions("zeMemFreeExt", desc, NULL))
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    /* Any command may reach the memory through a pointer that it loads. */
    if (desc->freePolicy)
        schedule_wait_for_context(context);
    return free_memory(context, pointer);
}

static ze_result_t get_properties(ze_context_handle_t context, const void *pointer,
                                  ze_memory_allocation_properties_t *out,
                                  ze_device_handle_t *device)
{
    if (!knows_extensions("zeMemGetAllocProperties", out, NULL))
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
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
    table->pfnFreeExt = free_by_policy;
    table->pfnGetAllocProperties = get_properties;
    table->pfnGetAddressRange = get_address_range;
    return ZE_RESULT_SUCCESS;
}
