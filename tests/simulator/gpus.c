/* One product for each target of the native binaries. */
#include "gpus.h"

#include <string.h>

enum { INTEL = 0x8086, HAS_DP4A = 1, HAS_DPAS = 2 };

static const struct generation gen12lp = {
    .iga_platform = "12p1",
    .preloads_arguments = true,
    .dialect = {.register_bytes = 32},
    .eus_per_core = 16,
    .threads_per_eu = 7,
    .max_group_size = 512,
    .local_bytes = 64 << 10,
};
static const struct generation xe_hpg = {
    .iga_platform = "12p71",
    .dialect = {.register_bytes = 32},
    .eus_per_core = 16,
    .threads_per_eu = 8,
    .max_group_size = 1024,
    .local_bytes = 64 << 10,
};
static const struct generation xe_hpc = {
    .iga_platform = "12p72",
    .dialect = {.register_bytes = 64, .has_macl = true},
    .eus_per_core = 8,
    .threads_per_eu = 8,
    .max_group_size = 1024,
    .local_bytes = 128 << 10,
};
static const struct generation xe2 = {
    .iga_platform = "2",
    .dialect = {.register_bytes = 64, .has_macl = true, .has_message_offsets = true},
    .eus_per_core = 8,
    .threads_per_eu = 8,
    .max_group_size = 1024,
    .local_bytes = 128 << 10,
};
static const struct generation xe3 = {
    .iga_platform = "3",
    .dialect = {.register_bytes = 64, .has_macl = true, .has_message_offsets = true},
    .eus_per_core = 8,
    .threads_per_eu = 10,
    .max_group_size = 1024,
    .local_bytes = 128 << 10,
};

static const struct generation xe3p = {
    .iga_platform = "3pxpc",
    .has_global_payload = true,
    .dialect = {.register_bytes = 64, .has_macl = true},
    .eus_per_core = 8,
    .threads_per_eu = 8,
    .max_group_size = 1024,
    .local_bytes = 128 << 10,
};

#define ARC .generation = &xe_hpg, .is_discrete = true, .has_dpas = true, .lacks_host_atomics = true
#define PVC .generation = &xe_hpc, .is_discrete = true, .has_fp64 = true, .lacks_host_atomics = true
#define MTL .generation = &xe_hpg, .has_fp64 = true
#define XE2 .generation = &xe2, .has_dpas = true, .has_fp64 = true
#define XE3 .generation = &xe3, .has_dpas = true, .has_fp64 = true
#define XE3P .generation = &xe3p, .has_dpas = true, .has_fp64 = true

/* Those with a PCI id have the properties that Intel's driver 26.27 reports for that id, and PVC
 * is one of its two tiles. The others are there to run their binaries. */
static const struct gpu gpus[] = {
    {"tgl", "Iris Xe (Tiger Lake)", "12.0.0", &gen12lp, .pci_id = 0x9a49, .cores = 6},
    {"rkl", "Rocket Lake", "12.1.0", &gen12lp, .cores = 2},
    {"adl-s", "Alder Lake-S", "12.2.0", &gen12lp, .cores = 2},
    {"adl-p", "Alder Lake-P", "12.3.0", &gen12lp, .cores = 6},
    {"adl-n", "Alder Lake-N", "12.4.0", &gen12lp, .pci_id = 0x46d0, .cores = 2},
    {"dg1", "DG1", "12.10.0", &gen12lp, .cores = 6, .is_discrete = true},
    {"a770", "Arc A770", "12.55.8", ARC, .pci_id = 0x56a0, .cores = 32},
    {"acm-g11", "Arc G11", "12.56.5", ARC, .cores = 8},
    {"acm-g12", "Arc G12", "12.57.0", ARC, .cores = 16},
    {"pvc", "Max 1550 (PVC)", "12.60.7", PVC, .pci_id = 0x0bd5, .cores = 64, .has_dpas = true},
    {"pvc-vg", "Max 1550VG", "12.61.7", PVC, .pci_id = 0x0bd4, .cores = 64},
    {"mtl-u", "Meteor Lake-U", "12.70.4", MTL, .cores = 4},
    {"mtl", "Meteor Lake-H", "12.71.4", MTL, .pci_id = 0x7d55, .cores = 8},
    {"arl-h", "Arrow Lake-H", "12.74.4", MTL, .pci_id = 0x7d51, .cores = 8, .has_dpas = true},
    {"b580", "Arc B580", "20.1.0", XE2, .pci_id = 0xe20b, .cores = 20, .is_discrete = true},
    {"bmg-g31", "Battlemage G31", "20.2.0", XE2, .cores = 32, .is_discrete = true},
    {"lnl", "Lunar Lake", "20.4.4", XE2, .pci_id = 0x64a0, .cores = 8},
    {"ptl", "Panther Lake-H", "30.0.4", XE3, .pci_id = 0xb080, .cores = 12},
    {"ptl-u", "Panther Lake-U", "30.1.0", XE3, .cores = 4},
    {"wcl", "Wildcat Lake", "30.3.1", XE3, .cores = 2},
    {"nvl-hx", "Nova Lake-HX", "30.4.4", XE3, .cores = 2},
    {"nvl-h", "Nova Lake-H", "30.5.4", XE3, .cores = 4},
    {"nvl-p", "Nova Lake-P", "35.10.4", XE3P, .cores = 8},
    {"cri", "Crescent Island", "35.11.0", XE3P, .cores = 32, .is_discrete = true},
};

const struct gpu *gpu_find(const char *name)
{
    char names[512] = "";
    for (const struct gpu *gpu = gpus; gpu < gpus + sizeof gpus / sizeof *gpus; gpu++) {
        if (name && (strcmp(name, gpu->name) == 0 || strcmp(name, gpu->version) == 0))
            return gpu;
        snprintf(names + strlen(names), sizeof names - strlen(names), " %s", gpu->name);
    }
    report("set ZEFILL_SIMULATOR_GPU to an IP version such as 12.55.8, or to one of:%s", names);
    return NULL;
}

static uint32_t ip_version(const char *version)
{
    uint32_t architecture = 0, release = 0, revision = 0;
    sscanf(version, "%u.%u.%u", &architecture, &release, &revision);
    return architecture << 22 | release << 14 | revision;
}

void gpu_describe(const struct gpu *gpu, uint32_t cores, struct device_description *out)
{
    const struct generation *generation = gpu->generation;
    uint32_t simd_width = generation->dialect.register_bytes / 4;
    out->ip_version = ip_version(gpu->version);
    out->dot_product_flags = HAS_DP4A | (gpu->has_dpas ? HAS_DPAS : 0);
    out->memory.totalSize = 16ULL << 30; /* The host gives only the pages that are touched. */
    out->core = (ze_device_properties_t){
        .type = ZE_DEVICE_TYPE_GPU,
        .vendorId = INTEL,
        .deviceId = gpu->pci_id,
        .flags = gpu->is_discrete ? 0 : ZE_DEVICE_PROPERTY_FLAG_INTEGRATED,
        .maxMemAllocSize = out->memory.totalSize / 2,
        .maxHardwareContexts = 65536,
        .numSlices = 1,
        .numSubslicesPerSlice = cores,
        .numEUsPerSubslice = generation->eus_per_core,
        .numThreadsPerEU = generation->threads_per_eu,
        .physicalEUSimdWidth = simd_width,
    };
    snprintf(out->core.name, sizeof out->core.name, "Simulator of %s", gpu->product);
    out->compute = (ze_device_compute_properties_t){
        .maxTotalGroupSize = generation->max_group_size,
        .maxGroupSizeX = generation->max_group_size,
        .maxGroupSizeY = generation->max_group_size,
        .maxGroupSizeZ = generation->max_group_size,
        .maxGroupCountX = UINT32_MAX,
        .maxGroupCountY = UINT32_MAX,
        .maxGroupCountZ = UINT32_MAX,
        .maxSharedLocalMemory = generation->local_bytes,
    };
    for (uint32_t size = simd_width; size <= MAX_LANES; size *= 2)
        out->compute.subGroupSizes[out->compute.numSubGroupSizes++] = size;
    out->module.flags = ZE_DEVICE_MODULE_FLAG_FP16 | ZE_DEVICE_MODULE_FLAG_DP4A |
                        (gpu->has_fp64 ? ZE_DEVICE_MODULE_FLAG_FP64 : 0);
    out->module.maxArgumentsSize = 2048;

    const ze_memory_access_cap_flags_t all =
        ZE_MEMORY_ACCESS_CAP_FLAG_RW | ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC;
    out->access.deviceAllocCapabilities = out->access.sharedSingleDeviceAllocCapabilities = all;
    out->access.hostAllocCapabilities =
        gpu->lacks_host_atomics ? ZE_MEMORY_ACCESS_CAP_FLAG_RW : all;
}
