/* What the xe kernel driver tells of a GPU. Each describe_ function fills zeroed memory, and
 * returns the bytes that it used. */
#include "linux.h"

#include <errno.h>
#include <string.h>
#include <xe_drm.h>

static uint32_t page_bytes(bool is_on_gpu)
{
    return is_on_gpu ? 65536 : 4096;
}

static size_t describe_config(struct drm_xe_query_config *out, const model_t *model)
{
    out->num_params = DRM_XE_QUERY_CONFIG_MAX_EXEC_QUEUE_PRIORITY + 1;
    out->info[DRM_XE_QUERY_CONFIG_REV_AND_DEVICE_ID] = model->pci_revision << 16 | model->device_id;
    out->info[DRM_XE_QUERY_CONFIG_FLAGS] =
        (model->memory_gib ? DRM_XE_QUERY_CONFIG_FLAG_HAS_VRAM : 0) |
        (model->shares_system_memory ? DRM_XE_QUERY_CONFIG_FLAG_HAS_CPU_ADDR_MIRROR : 0);
    out->info[DRM_XE_QUERY_CONFIG_MIN_ALIGNMENT] = page_bytes(model->memory_gib);
    out->info[DRM_XE_QUERY_CONFIG_VA_BITS] = settings.address_bits;
    out->info[DRM_XE_QUERY_CONFIG_MAX_EXEC_QUEUE_PRIORITY] = 2;
    return sizeof *out + out->num_params * sizeof *out->info;
}

/* Region 0 is the system's memory, and region 1 + t is that of tile t. */
static size_t describe_memory(struct drm_xe_query_mem_regions *out, const model_t *model)
{
    out->num_mem_regions = 1 + (model->memory_gib ? settings.tiles : 0);
    for (uint32_t i = 0; i < out->num_mem_regions; i++) {
        bool is_on_gpu = i > 0;
        uint64_t bytes = (uint64_t)(is_on_gpu ? model->memory_gib : SYSTEM_MEMORY_GIB) << 30;
        out->mem_regions[i] = (struct drm_xe_mem_region){
            .mem_class = is_on_gpu ? DRM_XE_MEM_REGION_CLASS_VRAM : DRM_XE_MEM_REGION_CLASS_SYSMEM,
            .instance = i,
            .min_page_size = page_bytes(is_on_gpu),
            .total_size = bytes,
            .cpu_visible_size = is_on_gpu ? bytes : 0,
        };
    }
    return sizeof *out + out->num_mem_regions * sizeof *out->mem_regions;
}

static size_t describe_tiles(struct drm_xe_query_gt_list *out, const model_t *model)
{
    uint32_t ip = model->ip >= IP(12, 70) ? model->ip : 0; /* Earlier GPUs do not know theirs. */
    out->num_gt = settings.tiles;
    for (uint32_t tile = 0; tile < settings.tiles; tile++)
        out->gt_list[tile] = (struct drm_xe_gt){
            .tile_id = tile,
            .gt_id = tile,
            .reference_clock = CLOCK_HZ,
            .near_mem_regions = model->memory_gib ? 2U << tile : 1,
            .far_mem_regions = model->memory_gib ? 1 : 0,
            .ip_ver_major = ip / IP(1, 0),
            .ip_ver_minor = ip % IP(1, 0),
            .ip_ver_rev = ip ? model->ip_revision : 0,
        };
    return sizeof *out + out->num_gt * sizeof *out->gt_list;
}

static size_t describe_engines(struct drm_xe_query_engines *out, const model_t *model)
{
    static const uint16_t classes[] = {DRM_XE_ENGINE_CLASS_RENDER, DRM_XE_ENGINE_CLASS_COPY,
                                       DRM_XE_ENGINE_CLASS_COMPUTE};
    for (uint32_t tile = 0; tile < settings.tiles; tile++)
        for (int i = 0; i < (model->ip < IP(12, 55) ? 2 : 3); i++)
            out->engines[out->num_engines++].instance =
                (struct drm_xe_engine_class_instance){.engine_class = classes[i], .gt_id = tile};
    return sizeof *out + out->num_engines * sizeof *out->engines;
}

/* A mask of the `count` lowest bits. */
static size_t describe_mask(void *at, uint32_t tile, uint16_t type, uint32_t count)
{
    struct drm_xe_query_topology_mask *out = at;
    uint64_t mask = UINT64_MAX >> (64 - count);
    out->gt_id = tile;
    out->type = type;
    out->num_bytes = sizeof mask;
    memcpy(out->mask, &mask, sizeof mask);
    return sizeof *out + sizeof mask;
}

static size_t describe_topology(uint8_t *out, const model_t *model)
{
    size_t bytes = 0;
    for (uint32_t tile = 0; tile < settings.tiles; tile++) {
        bytes += describe_mask(out + bytes, tile, DRM_XE_TOPO_DSS_GEOMETRY, settings.cores);
        bytes += describe_mask(out + bytes, tile, DRM_XE_TOPO_DSS_COMPUTE, settings.cores);
        bytes += describe_mask(out + bytes, tile, DRM_XE_TOPO_EU_PER_DSS,
                               model->generation->eus_per_core);
    }
    return bytes;
}

static size_t describe_clock(struct drm_xe_query_engine_cycles *out)
{
    out->width = 36;
    out->engine_cycles = gpu_ticks() % (UINT64_C(1) << out->width);
    out->cpu_timestamp = gpu_nanoseconds();
    return sizeof *out;
}

static size_t describe(void *out, uint32_t query, const model_t *model)
{
    switch (query) {
    case DRM_XE_DEVICE_QUERY_CONFIG:
        return describe_config(out, model);
    case DRM_XE_DEVICE_QUERY_MEM_REGIONS:
        return describe_memory(out, model);
    case DRM_XE_DEVICE_QUERY_GT_LIST:
        return describe_tiles(out, model);
    case DRM_XE_DEVICE_QUERY_ENGINES:
        return describe_engines(out, model);
    case DRM_XE_DEVICE_QUERY_GT_TOPOLOGY:
        return describe_topology(out, model);
    case DRM_XE_DEVICE_QUERY_HWCONFIG:
        return describe_chip(out);
    case DRM_XE_DEVICE_QUERY_ENGINE_CYCLES:
        return describe_clock(out);
    default:
        return 0;
    }
}

/* A size of 0 asks for the size. */
int answer_xe_query(void *query)
{
    struct drm_xe_device_query *request = query;
    uint64_t answer[128] = {0};
    size_t bytes = describe(answer, request->query, settings.model);
    if (!bytes || (request->size && request->size < bytes))
        return EINVAL;
    if (request->size)
        memcpy(as_pointer(request->data), answer, bytes);
    request->size = bytes;
    return 0;
}
