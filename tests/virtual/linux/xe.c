/* The requests of the xe kernel driver. Memory stays bound until Intel's driver unbinds it. */
#include "linux.h"

#include <errno.h>
#include <xe_drm.h>

enum { MAX_QUEUES = 1 << 16 };

struct fenced_batch {
    struct batch batch;
    uint64_t fence, fence_value;
};

static struct space *queue_spaces[MAX_QUEUES];

static void bind_one(struct space *space, const struct drm_xe_vm_bind_op *op)
{
    const struct object *object = &objects[op->obj];
    struct window window = {
        .start = address_of(op->addr),
        .bytes = op->range,
        .host = op->obj ? object->host + op->obj_offset : as_pointer(op->userptr),
        .has_atomics = object->has_atomics || !settings.model->lacks_host_atomics,
    };
    if (op->op == DRM_XE_VM_BIND_OP_PREFETCH)
        return;
    space->mirrors_host |= op->flags & DRM_XE_VM_BIND_FLAG_CPU_ADDR_MIRROR;
    if (op->op == DRM_XE_VM_BIND_OP_UNMAP || !window.host)
        space_unbind(space, window.start, window.bytes);
    else
        space_bind(space, window);
}

/* The fence of a binding has a host address. */
static void bind_memory(const struct drm_xe_vm_bind *request)
{
    const struct drm_xe_vm_bind_op *ops =
        request->num_binds == 1 ? &request->bind : as_pointer(request->vector_of_binds);
    for (uint32_t i = 0; i < request->num_binds; i++)
        bind_one(&spaces[request->vm_id], &ops[i]);
    const struct drm_xe_sync *syncs = as_pointer(request->syncs);
    for (uint32_t i = 0; i < request->num_syncs; i++)
        if (syncs[i].type == DRM_XE_SYNC_TYPE_USER_FENCE && syncs[i].addr)
            *(uint64_t *)as_pointer(syncs[i].addr) = syncs[i].timeline_value;
}

/* The fence of a batch has a GPU address. */
static void finish(struct batch *batch)
{
    const struct fenced_batch *fenced = (struct fenced_batch *)batch;
    if (fenced->fence)
        store_for_host(batch->space, fenced->fence, fenced->fence_value, sizeof(uint64_t));
}

static void submit(const struct drm_xe_exec *request)
{
    if (request->num_batch_buffer != 1 || request->num_syncs > 1)
        fault("%u batches at once, with %u fences", request->num_batch_buffer, request->num_syncs);
    const struct drm_xe_sync *sync =
        request->num_syncs ? as_pointer(request->syncs) : &(struct drm_xe_sync){0};
    struct fenced_batch *fenced = resize(NULL, sizeof *fenced);
    *fenced =
        (struct fenced_batch){{queue_spaces[request->exec_queue_id], request->address, finish},
                              sync->addr,
                              sync->timeline_value};
    queue_submit(request->exec_queue_id, &fenced->batch);
}

static int wait_for_fence(const struct drm_xe_wait_user_fence *wait)
{
    for (uint64_t start = gpu_nanoseconds();; gpu_nap()) {
        uint64_t a = *(volatile uint64_t *)as_pointer(wait->addr) & wait->mask;
        uint64_t b = wait->value & wait->mask;
        if ((bool[]){a == b, a != b, (a > b), a >= b, (a < b), a <= b}[wait->op])
            return 0;
        if (gpu_nanoseconds() - start >= (uint64_t)wait->timeout)
            return ETIME;
    }
}

int serve_xe(uint32_t request, void *argument)
{
    enum { SYSTEM_MEMORY = 1 };
    static uint32_t last_space, last_queue;
    union {
        void *any;
        struct drm_xe_gem_create *create;
        struct drm_xe_gem_mmap_offset *mapping;
        struct drm_xe_vm_create *space;
        struct drm_xe_exec_queue_create *queue;
        struct drm_xe_exec_queue_destroy *old_queue;
        struct drm_xe_exec_queue_get_property *property;
    } as;
    as.any = argument;
    switch (request) {
    case DRM_IOCTL_XE_DEVICE_QUERY:
        return answer_xe_query(argument);
    case DRM_IOCTL_XE_GEM_CREATE:
        as.create->handle =
            object_new(as.create->size, NULL, as.create->placement != SYSTEM_MEMORY);
        return 0;
    case DRM_IOCTL_XE_GEM_MMAP_OFFSET:
        as.mapping->offset = objects[as.mapping->handle].offset;
        return 0;
    case DRM_IOCTL_XE_VM_CREATE:
        as.space->vm_id = ++last_space;
        return last_space < MAX_SPACES ? 0 : ENOMEM;
    case DRM_IOCTL_XE_VM_BIND:
        bind_memory(argument);
        return 0;
    case DRM_IOCTL_XE_EXEC_QUEUE_CREATE:
        if (++last_queue >= MAX_QUEUES)
            return ENOMEM;
        queue_spaces[as.queue->exec_queue_id = last_queue] = &spaces[as.queue->vm_id];
        return 0;
    case DRM_IOCTL_XE_EXEC_QUEUE_DESTROY:
        queue_destroy(as.old_queue->exec_queue_id);
        return 0;
    case DRM_IOCTL_XE_EXEC_QUEUE_GET_PROPERTY: /* the only one is whether the queue is banned */
        as.property->value = 0;
        return 0;
    case DRM_IOCTL_XE_EXEC:
        submit(argument);
        return 0;
    case DRM_IOCTL_XE_WAIT_USER_FENCE:
        return wait_for_fence(argument);
    default:
        return 0;
    }
}
