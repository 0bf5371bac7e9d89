/* What the stub tells of drivers, devices and memory. */
#include "extensions.h"
#include "stub.h"

stub_extensions_t stub_extensions;

enum { WITH_ATOMICS = ZE_MEMORY_ACCESS_CAP_FLAG_RW | ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC };

device_t stub_arc(void)
{
    return (device_t){
        .core = {.type = ZE_DEVICE_TYPE_GPU,
                 .vendorId = 0x8086,
                 .deviceId = 0x56a0,
                 .numSlices = 8,
                 .numSubslicesPerSlice = 4,
                 .numEUsPerSubslice = 16,
                 .numThreadsPerEU = 8,
                 .physicalEUSimdWidth = 8},
        .compute = {.maxTotalGroupSize = 1024,
                    .maxGroupSizeX = 1024,
                    .maxGroupCountX = UINT32_MAX,
                    .numSubGroupSizes = 3,
                    .subGroupSizes = {8, 16, 32}},
        .access = {.hostAllocCapabilities = ZE_MEMORY_ACCESS_CAP_FLAG_RW,
                   .deviceAllocCapabilities = WITH_ATOMICS,
                   .sharedSingleDeviceAllocCapabilities = WITH_ATOMICS},
        .ip_version = 12U << 22 | 55U << 14 | 8,
        .dot_product_flags = 3,
    };
}

struct extension {
    ze_structure_type_t stype;
    struct extension *next;
    uint32_t value;
};

/* A driver leaves an extension that it does not know as it is. */
static void answer_extension(struct extension *chain, int stype, uint32_t value)
{
    for (struct extension *at = chain; at; at = at->next)
        if ((int)at->stype == stype && value)
            at->value = value;
}

/* A query that fails may have written anything. */
static ze_result_t result_with(struct extension *chain)
{
    for (struct extension *at = chain; at; at = at->next) {
        if (stub_extensions.failure &&
            (!stub_extensions.failing_stype || stub_extensions.failing_stype == (int)at->stype)) {
            at->value = 1;
            return stub_extensions.failure;
        }
    }
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDriverGetProperties(ze_driver_handle_t driver, ze_driver_properties_t *out)
{
    STEP();
    REQUIRE(out->stype == ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES);
    out->driverVersion = driver->version;
    /* Intel's is not stable either. */
    out->uuid.id[0] = (uint8_t)atomic_load_explicit(&stub.steps, memory_order_relaxed);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetProperties(ze_device_handle_t device, ze_device_properties_t *out)
{
    if (!out->pNext)
        STEP();
    ze_device_properties_t given = *out;
    REQUIRE(given.stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES);
    *out = device->core;
    out->stype = given.stype;
    out->pNext = given.pNext;
    answer_extension(out->pNext, STYPE_IP_VERSION, device->ip_version);
    answer_extension(out->pNext, ZE_STRUCTURE_TYPE_EU_COUNT_EXT, stub_extensions.total_eus);
    return result_with(out->pNext);
}

ze_result_t zeDeviceGetComputeProperties(ze_device_handle_t device,
                                         ze_device_compute_properties_t *out)
{
    STEP();
    REQUIRE(out->stype == ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES);
    *out = device->compute;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetModuleProperties(ze_device_handle_t device,
                                        ze_device_module_properties_t *out)
{
    if (!out->pNext)
        STEP();
    REQUIRE(out->stype == ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES);
    answer_extension(out->pNext, STYPE_DOT_PRODUCT, device->dot_product_flags);
    return result_with(out->pNext);
}

ze_result_t zeDeviceGetMemoryAccessProperties(ze_device_handle_t device,
                                              ze_device_memory_access_properties_t *out)
{
    STEP();
    REQUIRE(out->stype == ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES);
    *out = device->access;
    out->sharedSystemAllocCapabilities |= device->system_memory ? ZE_MEMORY_ACCESS_CAP_FLAG_RW : 0;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeDeviceGetP2PProperties(ze_device_handle_t device, ze_device_handle_t peer,
                                     ze_device_p2p_properties_t *out)
{
    STEP();
    REQUIRE(out->stype == ZE_STRUCTURE_TYPE_DEVICE_P2P_PROPERTIES && peer != device);
    out->flags = ZE_DEVICE_P2P_PROPERTY_FLAG_ACCESS |
                 (device->peer_atomics ? ZE_DEVICE_P2P_PROPERTY_FLAG_ATOMICS : 0);
    return ZE_RESULT_SUCCESS;
}

static bool holds(range_t range, const void *ptr, size_t bytes)
{
    size_t into = (uintptr_t)ptr - range.base;
    return into < range.bytes && bytes <= range.bytes - into;
}

ze_result_t zeMemGetAddressRange(ze_context_handle_t context, const void *ptr, void **base,
                                 size_t *bytes)
{
    STEP();
    for (const range_t *range = context->allocations; range->bytes; range++) {
        if (holds(*range, ptr, 1)) {
            *base = (char *)ptr - ((uintptr_t)ptr - range->base);
            *bytes = range->bytes;
            return ZE_RESULT_SUCCESS;
        }
    }
    return ZE_RESULT_ERROR_INVALID_ARGUMENT;
}

ze_result_t zeMemGetAllocProperties(ze_context_handle_t context, const void *ptr,
                                    ze_memory_allocation_properties_t *out,
                                    ze_device_handle_t *owner)
{
    STEP();
    REQUIRE(out->stype == ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES);
    out->type = ZE_MEMORY_TYPE_UNKNOWN;
    for (const range_t *range = context->allocations; range->bytes; range++) {
        if (holds(*range, ptr, 1)) {
            out->type = context->memory_type ? context->memory_type : ZE_MEMORY_TYPE_DEVICE;
            *owner = context->owner;
        }
    }
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeVirtualMemGetAccessAttribute(ze_context_handle_t context, const void *ptr,
                                           size_t bytes, ze_memory_access_attribute_t *access,
                                           size_t *same_bytes)
{
    STEP();
    if ((uintptr_t)ptr % STUB_PAGE)
        return ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT;
    if (!bytes || bytes % STUB_PAGE)
        return ZE_RESULT_ERROR_UNSUPPORTED_SIZE;
    if (!holds(context->reservation, ptr, bytes))
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    *access = ZE_MEMORY_ACCESS_ATTRIBUTE_READWRITE;
    *same_bytes = bytes;
    return ZE_RESULT_SUCCESS;
}
