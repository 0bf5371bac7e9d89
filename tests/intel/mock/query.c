/* Each describe_ function fills zeroed memory, and returns the bytes that it used. */
#include "query.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ANSWER_BYTES = 4096, SYSTEM_MEMORY_GIB = 16, CLOCK_HZ = 19200000 };

static uint32_t page_bytes(bool is_on_gpu)
{
    return is_on_gpu ? 65536 : 4096;
}

static size_t describe_config(struct drm_xe_query_config *out, const model_t *model)
{
    out->num_params = DRM_XE_QUERY_CONFIG_MAX_EXEC_QUEUE_PRIORITY + 1;
    out->info[DRM_XE_QUERY_CONFIG_REV_AND_DEVICE_ID] = model->revision << 16 | model->device_id;
    out->info[DRM_XE_QUERY_CONFIG_FLAGS] =
        model->memory_gib ? DRM_XE_QUERY_CONFIG_FLAG_HAS_VRAM : 0;
    out->info[DRM_XE_QUERY_CONFIG_MIN_ALIGNMENT] = page_bytes(model->memory_gib);
    out->info[DRM_XE_QUERY_CONFIG_VA_BITS] = 48;
    out->info[DRM_XE_QUERY_CONFIG_MAX_EXEC_QUEUE_PRIORITY] = 2;
    return sizeof *out + out->num_params * sizeof *out->info;
}

/* Region 0 is the system's memory, and region 1 + t is that of tile t. */
static size_t describe_memory(struct drm_xe_query_mem_regions *out, const model_t *model)
{
    out->num_mem_regions = 1 + (model->memory_gib ? model->tiles : 0);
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
    out->num_gt = model->tiles;
    for (uint32_t tile = 0; tile < model->tiles; tile++)
        out->gt_list[tile] = (struct drm_xe_gt){
            .tile_id = tile,
            .gt_id = tile,
            .reference_clock = CLOCK_HZ,
            .near_mem_regions = model->memory_gib ? 2U << tile : 1,
            .far_mem_regions = model->memory_gib ? 1 : 0,
            .ip_ver_major = model->ip_register.architecture,
            .ip_ver_minor = model->ip_register.release,
            .ip_ver_rev = model->ip_register.revision,
        };
    return sizeof *out + out->num_gt * sizeof *out->gt_list;
}

static size_t describe_engines(struct drm_xe_query_engines *out, const model_t *model)
{
    static const uint16_t classes[] = {DRM_XE_ENGINE_CLASS_RENDER, DRM_XE_ENGINE_CLASS_COPY,
                                       DRM_XE_ENGINE_CLASS_COMPUTE};
    for (uint32_t tile = 0; tile < model->tiles; tile++)
        for (int i = 0; i < (model->lacks_compute_engine ? 2 : 3); i++)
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
    for (uint32_t tile = 0; tile < model->tiles; tile++) {
        bytes += describe_mask(out + bytes, tile, DRM_XE_TOPO_DSS_GEOMETRY, model->cores_per_tile);
        bytes += describe_mask(out + bytes, tile, DRM_XE_TOPO_DSS_COMPUTE, model->cores_per_tile);
        bytes += describe_mask(out + bytes, tile, DRM_XE_TOPO_EU_PER_DSS, model->eus_per_core);
    }
    return bytes;
}

/* The firmware's table describes the whole chip, with any cores that are fused off. */
static size_t describe_chip(void *out, const model_t *model)
{
    enum { MAX_SLICES = 1, MAX_CORES = 2, MAX_EUS_PER_CORE = 3, THREADS_PER_EU = 15 };
    uint32_t slices = (model->cores_per_tile + model->cores_per_slice - 1) / model->cores_per_slice;
    const struct {
        uint32_t key, words, value;
    } table[] = {
        {MAX_SLICES, .words = 1, .value = slices},
        {MAX_CORES, .words = 1, .value = slices * model->cores_per_slice},
        {MAX_EUS_PER_CORE, .words = 1, .value = model->eus_per_core},
        {THREADS_PER_EU, .words = 1, .value = model->threads_per_eu},
    };
    memcpy(out, table, sizeof table);
    return sizeof table;
}

static size_t describe_clock(struct drm_xe_query_engine_cycles *out)
{
    out->width = 36;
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
        return describe_chip(out, model);
    case DRM_XE_DEVICE_QUERY_ENGINE_CYCLES:
        return describe_clock(out);
    default:
        return 0;
    }
}

int answer_query(struct drm_xe_device_query *query, const model_t *model)
{
    void *answer = calloc(1, MAX_ANSWER_BYTES);
    if (!answer)
        return ENOMEM;
    size_t bytes = describe(answer, query->query, model);
    /* A size of 0 asks for the size. */
    bool is_valid = bytes && (query->size == 0 || query->size >= bytes);
    if (is_valid && query->size)
        memcpy(as_pointer(query->data), answer, bytes);
    free(answer);
    query->size = bytes;
    return is_valid ? 0 : EINVAL;
}
