#include <stdio.h>
#include <zefill/zefill.h>

int main(void)
{
    /* What a Level Zero runtime has already: a context, a device, a command list and memory. */
    uint32_t one = 1;
    ze_driver_handle_t driver;
    ze_device_handle_t device;
    ze_context_handle_t context;
    ze_command_list_handle_t list;
    float *data;
    ze_context_desc_t context_desc = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    ze_host_mem_alloc_desc_t memory_desc = {.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    ze_command_queue_desc_t list_desc = {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                         .mode = ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS};
    if (zeInit(0) || zeDriverGet(&one, &driver) || zeDeviceGet(driver, &one, &device) ||
        zeContextCreate(driver, &context_desc, &context) ||
        zeCommandListCreateImmediate(context, device, &list_desc, &list) ||
        zeMemAllocHost(context, &memory_desc, 1024 * sizeof *data, 64, (void **)&data)) {
        fputs("no Level Zero device\n", stderr);
        return 1;
    }

    /* An 8x8 image whose 3 channels lie in blocks of 16: random data, then zeros as padding. */
    zefill_handle_t zefill;
    zefill_layout_t image;
    if (zefill_open(context, device, NULL, &zefill) ||
        zefill_layout_from_tag(&image, ZEFILL_F32, 4, (int64_t[]){1, 3, 8, 8}, "nChw16c") ||
        zefill_fill_random(zefill, list, data, ZEFILL_F32, 1024, &(zefill_random_t){.seed = 42},
                           NULL, 0, NULL) ||
        zefill_zero_pad(zefill, list, data, &image, NULL, 0, NULL)) {
        fprintf(stderr, "%s\n", zefill_last_error());
        return 1;
    }
    printf("%.3f %.3f %.3f %g %g\n", data[0], data[1], data[2], data[3], data[15]);

    zeCommandListDestroy(list);
    zefill_close(zefill);
    zeMemFree(context, data);
    zeContextDestroy(context);
}
