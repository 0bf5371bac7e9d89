/* The device file. It shows Intel's driver one GPU, and hides any real one. */

/* These would rename or wrap the functions that this file defines. */
#undef _FILE_OFFSET_BITS
#undef _FORTIFY_SOURCE
#undef _TIME_BITS

#include "linux.h"

#include <drm.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MAX_OBJECTS = 1 << 22, OBJECT_ALIGNMENT = 1 << 16 };

struct object objects[MAX_OBJECTS];
struct space spaces[MAX_SPACES];

/* The device is a sparse file. Each buffer object has a range of it, which the driver can map. */
static int device = -1;

uint32_t object_new(uint64_t bytes, void *own_memory, bool is_on_gpu)
{
    static uint64_t next_offset = OBJECT_ALIGNMENT;
    static uint32_t handle;
    struct object object = {.bytes = bytes,
                            .host = own_memory,
                            .has_atomics = is_on_gpu || !settings.model->lacks_host_atomics};
    if (!own_memory) {
        object.offset = next_offset;
        object.host = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, device,
                           (off_t)object.offset);
        next_offset += (bytes + OBJECT_ALIGNMENT - 1) / OBJECT_ALIGNMENT * OBJECT_ALIGNMENT;
    }
    if (++handle == MAX_OBJECTS || object.host == MAP_FAILED)
        fault("there is no room for another buffer object");
    objects[handle] = object;
    return handle;
}

/* Linux keeps a closed object for as long as it is bound. Here a later use of it is a fault. */
static void close_object(const struct object *object)
{
    while (object->users)
        gpu_nap();
    if (!object->offset)
        return;
    for (struct space *space = spaces; space < spaces + MAX_SPACES; space++)
        for (size_t i = space->count; i-- > 0;)
            if ((uintptr_t)space->windows[i].host - (uintptr_t)object->host < object->bytes)
                space_unbind(space, space->windows[i].start, space->windows[i].bytes);
    madvise(object->host, object->bytes, MADV_REMOVE);
    munmap(object->host, object->bytes);
}

/* The table describes the whole chip, with any cores that are fused off. */
size_t describe_chip(void *out)
{
    enum { MAX_SLICES = 1, MAX_CORES = 2, MAX_EUS_PER_CORE = 3, THREADS_PER_EU = 15 };
    const struct generation *chip = settings.model->generation;
    uint32_t slices = (settings.model->cores + chip->cores_per_slice - 1) / chip->cores_per_slice;
    const struct {
        uint32_t key, words, value;
    } table[] = {
        {MAX_SLICES, .words = 1, .value = slices},
        {MAX_CORES, .words = 1, .value = slices * chip->cores_per_slice},
        {MAX_EUS_PER_CORE, .words = 1, .value = chip->eus_per_core},
        {THREADS_PER_EU, .words = 1, .value = chip->threads_per_eu},
    };
    memcpy(out, table, sizeof table);
    return sizeof table;
}

static void tell(char *to, size_t *length, const char *text)
{
    if (to)
        strncpy(to, text, *length);
    *length = strlen(text);
}

static int serve(uint32_t request, void *argument)
{
    if (request == DRM_IOCTL_VERSION) {
        struct drm_version *version = argument;
        tell(version->name, &version->name_len, settings.is_i915 ? "i915" : "xe");
        tell(version->desc, &version->desc_len, "zefill's virtual GPU");
        return 0;
    }
    if (request == DRM_IOCTL_GEM_CLOSE) {
        close_object(&objects[((struct drm_gem_close *)argument)->handle]);
        return 0;
    }
    if (settings.is_i915)
        return serve_i915(request, argument);
#ifdef HAS_XE
    return serve_xe(request, argument);
#else
    fault("this build lacks the xe kernel driver; use scripts/virtual");
#endif
}

static void start(void)
{
    read_settings();
    device = memfd_create("virtual GPU", MFD_CLOEXEC);
    if (ftruncate(device, (off_t)1 << 62) != 0)
        fault("cannot make the device file: %s", strerror(errno));
    queues_start();
}

static int open_path(const char *path, int flags, mode_t mode)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (strncmp(path, "/dev/dri/", strlen("/dev/dri/")) != 0)
        return (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
    if (strcmp(path, "/dev/dri/renderD128") != 0) {
        errno = ENOENT;
        return -1;
    }
    pthread_once(&once, start);
    return fcntl(device, F_DUPFD_CLOEXEC, 0);
}

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name):
 * these are the C library's. */
INTERPOSED int open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    bool has_mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE;
    mode_t mode = has_mode ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return open_path(path, flags, mode);
}

/* A fortified program calls this where it gives no mode. */
INTERPOSED int __open_2(const char *path, int flags);
int __open_2(const char *path, int flags)
{
    return open_path(path, flags, 0);
}

INTERPOSED int open64(const char *path, int flags, ...) __attribute__((alias("open")));
INTERPOSED int __open64_2(const char *path, int flags) __attribute__((alias("__open_2")));

INTERPOSED int ioctl(int file, unsigned long request, ...)
{
    va_list rest;
    va_start(rest, request);
    void *argument = va_arg(rest, void *);
    va_end(rest);
    if (device < 0 || _IOC_TYPE(request) != DRM_IOCTL_BASE)
        return (int)syscall(SYS_ioctl, file, request, argument);
    gpu_lock();
    int error = serve((uint32_t)request, argument);
    gpu_unlock();
    if (error)
        errno = error;
    return error ? -1 : 0;
}
/* NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
