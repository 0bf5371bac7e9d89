#include "context.h"
#include "allocation.h"
#include "extensions.h"
#include "memory.h"
#include "tables.h"

#include <stdlib.h>

static ze_result_t create(ze_driver_handle_t driver, const ze_context_desc_t *desc,
                          ze_context_handle_t *out)
{
    if (!knows_flags("zeContextCreate", desc->flags, 0) ||
        !knows_extensions("zeContextCreate", desc, NULL))
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    *out = calloc(1, sizeof **out);
    if (!*out)
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create_for_devices(ze_driver_handle_t driver, const ze_context_desc_t *desc,
                                      uint32_t count, ze_device_handle_t *devices,
                                      ze_context_handle_t *out)
{
    return create(driver, desc, out);
}

static ze_result_t destroy(ze_context_handle_t context)
{
    memory_free_all(context);
    free(context);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_status(ze_context_handle_t context)
{
    return context->status;
}

/* All memory is always resident. */
static ze_result_t set_residency(ze_context_handle_t context, ze_device_handle_t device,
                                 void *pointer, size_t size)
{
    struct allocation allocation;
    return allocation_find(context, pointer, &allocation) ? ZE_RESULT_SUCCESS
                                                          : ZE_RESULT_ERROR_INVALID_ARGUMENT;
}

ze_result_t zeGetContextProcAddrTable(ze_api_version_t version, ze_context_dditable_t *table)
{
    OPEN_TABLE(version, table, pfnCreateEx);
    table->pfnCreate = create;
    table->pfnCreateEx = create_for_devices;
    table->pfnDestroy = destroy;
    table->pfnGetStatus = get_status;
    table->pfnMakeMemoryResident = set_residency;
    table->pfnEvictMemory = set_residency;
    return ZE_RESULT_SUCCESS;
}
