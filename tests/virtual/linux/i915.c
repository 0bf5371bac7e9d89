/* The requests of the i915 kernel driver. A batch lists its memory, and may reach nothing else. */
#include "linux.h"

#include <errno.h>
#include <i915_drm.h>
#include <stdlib.h>
#include <string.h>

struct listed_batch {
    struct batch batch;
    struct space space;
    uint32_t count, handles[];
};

static void finish(struct batch *batch)
{
    struct listed_batch *listed = (struct listed_batch *)batch;
    for (uint32_t i = 0; i < listed->count; i++)
        objects[listed->handles[i]].users--;
    free(listed->space.windows);
}

/* The last object has the commands. Each engine of a context is a queue. */
static void submit(const struct drm_i915_gem_execbuffer2 *request)
{
    const struct drm_i915_gem_exec_object2 *list = as_pointer(request->buffers_ptr);
    uint32_t count = request->buffer_count;
    struct listed_batch *listed = resize(NULL, sizeof *listed + count * sizeof *listed->handles);
    *listed = (struct listed_batch){
        .batch = {&listed->space, list[count - 1].offset + request->batch_start_offset, finish},
        .count = count};
    for (uint32_t i = 0; i < count; i++) {
        struct object *object = &objects[listed->handles[i] = list[i].handle];
        object->users++;
        space_bind(&listed->space, (struct window){address_of(list[i].offset), object->bytes,
                                                   object->host, object->has_atomics});
    }
    queue_submit(request->rsvd1 << 6 | (request->flags & I915_EXEC_RING_MASK), &listed->batch);
}

/* One slice, with a mask of its cores and then one of each core's engines, all set. */
static size_t describe_topology(struct drm_i915_query_topology_info *out)
{
    uint16_t eus = settings.model->generation->eus_per_core, core_bytes = (settings.cores + 7) / 8;
    *out = (struct drm_i915_query_topology_info){.max_slices = 1,
                                                 .max_subslices = settings.cores,
                                                 .max_eus_per_subslice = eus,
                                                 .subslice_offset = 1,
                                                 .subslice_stride = core_bytes,
                                                 .eu_offset = 1 + core_bytes,
                                                 .eu_stride = eus / 8};
    size_t mask_bytes = out->eu_offset + settings.cores * out->eu_stride;
    memset(out->data, 0xff, mask_bytes);
    return sizeof *out + mask_bytes;
}

static size_t describe_engines(struct drm_i915_query_engine_info *out)
{
    out->num_engines = settings.model->ip < IP(12, 55) ? 2 : 3;
    out->engines[0].engine.engine_class = I915_ENGINE_CLASS_RENDER;
    out->engines[1].engine.engine_class = I915_ENGINE_CLASS_COPY;
    out->engines[2].engine.engine_class = I915_ENGINE_CLASS_COMPUTE;
    return sizeof *out + out->num_engines * sizeof *out->engines;
}

static size_t describe_memory(struct drm_i915_query_memory_regions *out)
{
    out->num_regions = settings.model->memory_gib ? 2 : 1;
    for (uint32_t i = 0; i < out->num_regions; i++) {
        struct drm_i915_memory_region_info *region = &out->regions[i];
        region->region.memory_class = i ? I915_MEMORY_CLASS_DEVICE : I915_MEMORY_CLASS_SYSTEM;
        region->probed_size = region->unallocated_size = region->probed_cpu_visible_size =
            (uint64_t)(i ? settings.model->memory_gib : SYSTEM_MEMORY_GIB) << 30;
    }
    return sizeof *out + out->num_regions * sizeof *out->regions;
}

/* A length of 0 asks for the length. */
static void answer_query(struct drm_i915_query_item *item)
{
    void *answer = (uint64_t[128]){0};
    size_t bytes = item->query_id == DRM_I915_QUERY_TOPOLOGY_INFO    ? describe_topology(answer)
                   : item->query_id == DRM_I915_QUERY_ENGINE_INFO    ? describe_engines(answer)
                   : item->query_id == DRM_I915_QUERY_MEMORY_REGIONS ? describe_memory(answer)
                   : item->query_id == DRM_I915_QUERY_HWCONFIG_BLOB  ? describe_chip(answer)
                                                                     : 0;
    if (item->length)
        memcpy(as_pointer(item->data_ptr), answer, bytes);
    item->length = bytes ? (int)bytes : -EINVAL;
}

static int get_parameter(const drm_i915_getparam_t *request)
{
    const int values[] = {[I915_PARAM_CHIPSET_ID] = settings.model->device_id,
                          [I915_PARAM_REVISION] = settings.model->pci_revision,
                          [I915_PARAM_HAS_EXEC_SOFTPIN] = 1,
                          [I915_PARAM_HAS_SCHEDULER] = 7,
                          [I915_PARAM_MMAP_GTT_VERSION] = 4,
                          [I915_PARAM_CS_TIMESTAMP_FREQUENCY] = CLOCK_HZ};
    if ((size_t)request->param >= sizeof values / sizeof *values)
        return EINVAL;
    *request->value = values[request->param];
    return 0;
}

static bool is_for_gpu(const struct drm_i915_gem_create_ext *request)
{
    const struct drm_i915_gem_create_ext_memory_regions *places = as_pointer(request->extensions);
    return places && places->base.name == I915_GEM_CREATE_EXT_MEMORY_REGIONS &&
           *(const uint16_t *)as_pointer(places->regions) == I915_MEMORY_CLASS_DEVICE;
}

static int wait_for_object(const struct drm_i915_gem_wait *wait)
{
    for (uint64_t start = gpu_nanoseconds(); objects[wait->bo_handle].users; gpu_nap())
        if (gpu_nanoseconds() - start >= (uint64_t)wait->timeout_ns)
            return ETIME;
    return 0;
}

int serve_i915(uint32_t request, void *argument)
{
    static uint32_t last_id;
    union {
        void *any;
        struct drm_i915_query *query;
        struct drm_i915_gem_create *create; /* which starts as its extended form does */
        struct drm_i915_gem_userptr *own;
        struct drm_i915_gem_mmap_offset *mapping;
        struct drm_i915_gem_vm_control *space;
        struct drm_i915_gem_context_create_ext *context;
        struct drm_i915_gem_context_param *parameter;
        struct drm_i915_reg_read *clock;
    } as;
    as.any = argument;
    switch (request) {
    case DRM_IOCTL_I915_GETPARAM:
        return get_parameter(argument);
    case DRM_IOCTL_I915_QUERY:
        answer_query(as_pointer(as.query->items_ptr));
        return 0;
    case DRM_IOCTL_I915_GEM_CREATE:
    case DRM_IOCTL_I915_GEM_CREATE_EXT:
        as.create->handle =
            object_new(as.create->size, NULL,
                       request == DRM_IOCTL_I915_GEM_CREATE_EXT && is_for_gpu(argument));
        return 0;
    case DRM_IOCTL_I915_GEM_USERPTR:
        as.own->handle = object_new(as.own->user_size, as_pointer(as.own->user_ptr), false);
        return 0;
    case DRM_IOCTL_I915_GEM_MMAP_OFFSET:
        as.mapping->offset = objects[as.mapping->handle].offset;
        return 0;
    case DRM_IOCTL_I915_GEM_VM_CREATE:
        as.space->vm_id = ++last_id;
        return 0;
    case DRM_IOCTL_I915_GEM_CONTEXT_CREATE_EXT:
        as.context->ctx_id = ++last_id;
        return 0;
    case DRM_IOCTL_I915_GEM_CONTEXT_GETPARAM:
        as.parameter->value =
            as.parameter->param == I915_CONTEXT_PARAM_GTT_SIZE ? 1ULL << settings.address_bits : 1;
        return as.parameter->param == I915_CONTEXT_PARAM_SSEU ? ENODEV : 0;
    case DRM_IOCTL_I915_REG_READ:
        as.clock->val = gpu_ticks();
        return 0;
    case DRM_IOCTL_I915_GEM_EXECBUFFER2:
        submit(argument);
        return 0;
    case DRM_IOCTL_I915_GEM_WAIT:
        return wait_for_object(argument);
    default:
        return 0;
    }
}
