/* A mock of the xe kernel driver, to be preloaded. It shows Intel's Level Zero driver the GPU that
 * ZEFILL_MOCK_GPU names, and hides any real one. Memory is real, and nothing executes: work is
 * reported as finished once it is submitted. */

/* These would rename or wrap the functions that this file defines. */
#undef _FILE_OFFSET_BITS
#undef _FORTIFY_SOURCE
#undef _TIME_BITS

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "query.h"

enum { MAX_OBJECTS = 1 << 16, OBJECT_ALIGNMENT = 1 << 16 };
#define DEVICE_FILE_BYTES ((off_t)1 << 42)
#define ADDRESS_MASK ((UINT64_C(1) << 48) - 1)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const model_t *model;

/* The device is a sparse file. Each buffer object has a range of it, which the driver can map. */
static int device = -1;
static uint64_t object_offsets[MAX_OBJECTS];
static uint32_t object_count, last_id;
static uint64_t next_offset = OBJECT_ALIGNMENT;

/* The GPU's address space. A later binding hides an earlier one. */
static struct drm_xe_vm_bind_op bindings[MAX_OBJECTS];
static uint32_t binding_count;

static int open_path(const char *path, int flags, mode_t mode)
{
    if (strncmp(path, "/dev/dri/", strlen("/dev/dri/")) != 0)
        return (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
    if (strcmp(path, "/dev/dri/renderD128") != 0) {
        errno = ENOENT;
        return -1;
    }
    model = model_named(getenv("ZEFILL_MOCK_GPU"));
    device = memfd_create("xe", MFD_CLOEXEC);
    return ftruncate(device, DEVICE_FILE_BYTES) == 0 ? device : -1;
}

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name):
 * these are the C library's. */
int open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    bool has_mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE;
    mode_t mode = has_mode ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return open_path(path, flags, mode);
}

/* A fortified program calls this where it gives no mode. */
int __open_2(const char *path, int flags);
int __open_2(const char *path, int flags)
{
    return open_path(path, flags, 0);
}

int open64(const char *path, int flags, ...) __attribute__((alias("open")));
int __open64_2(const char *path, int flags) __attribute__((alias("__open_2")));
/* NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */

static int create_object(struct drm_xe_gem_create *request)
{
    if (object_count + 1 == MAX_OBJECTS)
        return ENOMEM;
    request->handle = ++object_count;
    object_offsets[request->handle] = next_offset;
    next_offset += (request->size + OBJECT_ALIGNMENT - 1) / OBJECT_ALIGNMENT * OBJECT_ALIGNMENT;
    return 0;
}

static int bind_memory(const struct drm_xe_vm_bind *request)
{
    const struct drm_xe_vm_bind_op *binding = &request->bind;
    if (request->num_binds != 1 || binding_count == MAX_OBJECTS)
        return EINVAL;
    if (binding->op == DRM_XE_VM_BIND_OP_MAP_USERPTR ||
        (binding->op == DRM_XE_VM_BIND_OP_MAP && binding->obj))
        bindings[binding_count++] = *binding;
    /* The fence of a binding has a host address. */
    const struct drm_xe_sync *syncs = as_pointer(request->syncs);
    for (uint32_t i = 0; i < request->num_syncs; i++)
        if (syncs[i].type == DRM_XE_SYNC_TYPE_USER_FENCE && syncs[i].addr)
            *(uint64_t *)as_pointer(syncs[i].addr) = syncs[i].timeline_value;
    return 0;
}

static void write_as_gpu(uint64_t address, uint64_t value)
{
    for (uint32_t i = binding_count; i-- > 0;) {
        const struct drm_xe_vm_bind_op *binding = &bindings[i];
        uint64_t into = (address - binding->addr) & ADDRESS_MASK;
        if (into >= binding->range)
            continue;
        off_t offset = (off_t)(object_offsets[binding->obj] + binding->obj_offset + into);
        if (!binding->obj)
            *(uint64_t *)as_pointer(binding->userptr + into) = value;
        else if (pwrite(device, &value, sizeof value, offset) != sizeof value)
            abort();
        return;
    }
}

/* The commands would also write a tag for each tile, on which Intel's driver waits. It keeps the
 * tags 2 KiB before its fences, 8 or 16 bytes apart. */
static void finish_work(const struct drm_xe_exec *request)
{
    const struct drm_xe_sync *syncs = as_pointer(request->syncs);
    for (uint32_t i = 0; i < request->num_syncs; i++) {
        if (!syncs[i].addr)
            continue;
        write_as_gpu(syncs[i].addr, syncs[i].timeline_value);
        uint64_t tags = syncs[i].addr / 1024 * 1024 - 2048;
        for (uint64_t offset = 0; offset <= (model->tiles - 1) * UINT64_C(16); offset += 8)
            write_as_gpu(tags + offset, syncs[i].timeline_value);
    }
}

static void tell_name(struct drm_version *version)
{
    if (version->name)
        memcpy(version->name, "xe", version->name_len < 3 ? version->name_len : 3);
    version->name_len = 2;
}

/* Returns 0, or an errno. Requests that free or wait have nothing to do. */
static int serve(uint32_t request, void *argument)
{
    switch (request) {
    case DRM_IOCTL_VERSION:
        tell_name(argument);
        return 0;
    case DRM_IOCTL_XE_DEVICE_QUERY:
        return answer_query(argument, model);
    case DRM_IOCTL_XE_GEM_CREATE:
        return create_object(argument);
    case DRM_IOCTL_XE_GEM_MMAP_OFFSET: {
        struct drm_xe_gem_mmap_offset *mapping = argument;
        mapping->offset = object_offsets[mapping->handle];
        return 0;
    }
    case DRM_IOCTL_XE_VM_CREATE:
        ((struct drm_xe_vm_create *)argument)->vm_id = ++last_id;
        return 0;
    case DRM_IOCTL_XE_VM_BIND:
        return bind_memory(argument);
    case DRM_IOCTL_XE_EXEC_QUEUE_CREATE:
        ((struct drm_xe_exec_queue_create *)argument)->exec_queue_id = ++last_id;
        return 0;
    case DRM_IOCTL_XE_EXEC_QUEUE_GET_PROPERTY: /* the only one is whether the queue is banned */
        ((struct drm_xe_exec_queue_get_property *)argument)->value = 0;
        return 0;
    case DRM_IOCTL_XE_EXEC:
        finish_work(argument);
        return 0;
    default:
        return 0;
    }
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int ioctl(int file, unsigned long request, ...)
{
    va_list rest;
    va_start(rest, request);
    void *argument = va_arg(rest, void *);
    va_end(rest);
    if (file != device || device < 0)
        return (int)syscall(SYS_ioctl, file, request, argument);
    pthread_mutex_lock(&lock);
    int error = serve((uint32_t)request, argument);
    pthread_mutex_unlock(&lock);
    if (error)
        errno = error;
    return error ? -1 : 0;
}
