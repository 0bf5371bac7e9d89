/* The runtime loads Level Zero only when it is asked for a GPU, and zefill then finds that loader.
 */
#include "runtime.h"

#include <dlfcn.h>
#include <zefill/dnnl.h>

static void *loader;
static ze_context_handle_t context;
static ze_command_list_handle_t list;
static zefill_handle_t zefill;

/* A real runtime would look each one up once. */
#define ZE(function) ((__typeof__(&(function)))dlsym(loader, #function))

const char *runtime_count_padding(runtime_desc_t desc, size_t *bytes)
{
    zefill_layout_t layout;
    if (zefill_layout_from_dnnl(&layout, desc))
        return zefill_last_error();
    *bytes = zefill_layout_padding_bytes(&layout);
    return NULL;
}

const char *runtime_start(void)
{
    uint32_t one = 1;
    ze_driver_handle_t driver;
    ze_device_handle_t device;
    ze_context_desc_t context_desc = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    ze_command_queue_desc_t list_desc = {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                         .mode = ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS};
    loader = dlopen("libze_loader.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!loader)
        return "Level Zero is not installed";
    if (ZE(zeInit)(0) || ZE(zeDriverGet)(&one, &driver) || !one ||
        ZE(zeDeviceGet)(driver, &one, &device) || !one ||
        ZE(zeContextCreate)(driver, &context_desc, &context) ||
        ZE(zeCommandListCreateImmediate)(context, device, &list_desc, &list))
        return "Level Zero has no device";
    return zefill_open(context, device, NULL, &zefill) ? zefill_last_error() : NULL;
}

void runtime_stop(void)
{
    ZE(zeCommandListDestroy)(list);
    zefill_close(zefill);
    ZE(zeContextDestroy)(context);
}

const char *runtime_allocate(size_t bytes, void **out)
{
    ze_host_mem_alloc_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    return ZE(zeMemAllocHost)(context, &desc, bytes, 64, out) ? "there is no memory" : NULL;
}

void runtime_free(void *ptr)
{
    ZE(zeMemFree)(context, ptr);
}

const char *runtime_zero_pad(void *ptr, runtime_desc_t desc)
{
    zefill_layout_t layout;
    if (zefill_layout_from_dnnl(&layout, desc) ||
        zefill_zero_pad(zefill, list, ptr, &layout, NULL, 0, NULL))
        return zefill_last_error();
    return NULL;
}
