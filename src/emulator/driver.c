/* Initialisation and the driver's properties. */
#include "device.h"
#include "extensions.h"
#include "tables.h"

/* zeInitDrivers came with version 1.10. */
enum { INIT_DRIVERS_SLOT = 1, DRIVER_TYPE_GPU = 1 };

struct init_driver_type_desc {
    ze_structure_type_t stype;
    const void *pNext;
    uint32_t flags;
};

static struct _ze_driver_handle_t {
    char unused;
} the_driver;

static ze_result_t init(ze_init_flags_t flags)
{
    if (flags && !(flags & ZE_INIT_FLAG_GPU_ONLY))
        return ZE_RESULT_ERROR_UNINITIALIZED;
    return device_open();
}

static ze_result_t get(uint32_t *count, ze_driver_handle_t *drivers)
{
    ze_result_t result = device_open();
    if (enumerate(count, drivers, result == ZE_RESULT_SUCCESS))
        drivers[0] = &the_driver;
    return result;
}

static ze_result_t init_drivers(uint32_t *count, ze_driver_handle_t *drivers,
                                const struct init_driver_type_desc *desc)
{
    if (!knows_extensions("zeInitDrivers", desc, NULL))
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    if (desc->flags & DRIVER_TYPE_GPU)
        return get(count, drivers);
    *count = 0;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_api_version(ze_driver_handle_t driver, ze_api_version_t *version)
{
    *version = ZE_API_VERSION_1_4;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_properties(ze_driver_handle_t driver, ze_driver_properties_t *out)
{
    if (!knows_extensions(
            "zeDriverGetProperties", out,
            (const uint32_t[]){ZE_STRUCTURE_TYPE_DRIVER_MEMORY_FREE_EXT_PROPERTIES, 0}))
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    set_extension(out, ZE_STRUCTURE_TYPE_DRIVER_MEMORY_FREE_EXT_PROPERTIES,
                  ZE_DRIVER_MEMORY_FREE_POLICY_EXT_FLAG_BLOCKING_FREE);
    out->uuid = (ze_driver_uuid_t){"OpenCL emulator"};
    out->driverVersion = 1;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_ipc_properties(ze_driver_handle_t driver, ze_driver_ipc_properties_t *out)
{
    if (!knows_extensions("zeDriverGetIpcProperties", out, NULL))
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    out->flags = 0;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t get_extensions(ze_driver_handle_t driver, uint32_t *count,
                                  ze_driver_extension_properties_t *out)
{
    const char *names[] = {
        ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME,
        ZE_MEMORY_FREE_POLICIES_EXT_NAME,
        ZE_EU_COUNT_EXT_NAME,
        "ZE_extension_device_ip_version",
        "ZE_experimental_event_pool_counter_based",
        "ZE_experimental_immediate_command_list_append",
        the_device.has_global_offset ? ZE_GLOBAL_OFFSET_EXP_NAME : NULL,
        the_device.links_modules ? ZE_MODULE_PROGRAM_EXP_NAME : NULL,
    };
    uint32_t available = 0;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (names[i])
            names[available++] = names[i];
    }
    for (uint32_t i = enumerate(count, out, available); i--;) {
        snprintf(out[i].name, sizeof out[i].name, "%s", names[i]);
        out[i].version = ZE_MAKE_VERSION(1, 0);
    }
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetGlobalProcAddrTable(ze_api_version_t version, ze_global_dditable_t *table)
{
    OPEN_TABLE(version, table, pfnInit);
    table->pfnInit = init;
    if (version >= ZE_MAKE_VERSION(1, 10))
        table_set_slot(table, INIT_DRIVERS_SLOT, (entry_point_t)init_drivers);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetDriverProcAddrTable(ze_api_version_t version, ze_driver_dditable_t *table)
{
    OPEN_TABLE(version, table, pfnGetExtensionFunctionAddress);
    table->pfnGet = get;
    table->pfnGetApiVersion = get_api_version;
    table->pfnGetProperties = get_properties;
    table->pfnGetIpcProperties = get_ipc_properties;
    table->pfnGetExtensionProperties = get_extensions;
    return ZE_RESULT_SUCCESS;
}
