/* What the library needs to know of a device. */
#ifndef ZEFILL_DEVICE_PROPERTIES_H
#define ZEFILL_DEVICE_PROPERTIES_H

#include <zefill/zefill.h>

/* An IP version is an architecture, a release and a revision, such as 12.55.8. The first two name
 * a GPU, and together are called its release here. */
#define RELEASE(architecture, release) ((architecture) << 8 | (release))

struct properties {
    uint32_t vendor_id, device_id;
    uint32_t ip_version; /* 0 from a driver that does not tell */
    uint32_t compute_units;
    uint32_t resident_teams;
    uint32_t max_group_size; /* a power of two, at most TEAM */
    uint32_t simd_widths;    /* those of 8, 16 and 32 that it has, or-ed together */
    uint32_t dpas_width;
    uint32_t max_registers;
    ze_device_memory_access_properties_t access; /* what kernels can do to each kind of memory */
};

/* It fails only with a query that every driver has, and never for want of an extension. */
ze_result_t zf_query_properties(struct properties *out, ze_device_handle_t device);

/* Whether a native binary for `release` could be the device's. Where the driver tells no IP
 * version, that is any of the device's generation. */
bool zf_may_be_release(const struct properties *device, uint32_t release);

#endif
