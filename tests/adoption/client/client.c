/* A user's program, in C that is also C++. It runs the three operations and checks each byte. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zefill/zefill.h>

#define REQUIRE(condition) require(condition, #condition)

static void require(bool holds, const char *condition)
{
    if (!holds) {
        fprintf(stderr, "failed: %s\n%s\n", condition, zefill_last_error());
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    static ze_context_desc_t context_desc;
    static ze_command_queue_desc_t queue_desc;
    static ze_host_mem_alloc_desc_t host_desc;
    context_desc.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC;
    queue_desc.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC;
    queue_desc.mode = ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS;
    host_desc.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC;

    uint32_t count = 1;
    ze_driver_handle_t driver;
    ze_device_handle_t device;
    ze_context_handle_t context;
    ze_command_list_handle_t list;
    zefill_handle_t zefill;
    unsigned char expected[1024], *memory;
    REQUIRE(!zeInit(0));
    REQUIRE(!zeDriverGet(&count, &driver));
    REQUIRE(!zeDeviceGet(driver, &count, &device));
    REQUIRE(!zeContextCreate(driver, &context_desc, &context));
    REQUIRE(!zeCommandListCreateImmediate(context, device, &queue_desc, &list));
    REQUIRE(!zeMemAllocHost(context, &host_desc, sizeof expected, 64, (void **)&memory));
    REQUIRE(!zefill_open(context, device, NULL, &zefill));
    memset(memory, 0xff, sizeof expected);
    memset(expected, 0xff, sizeof expected);

    REQUIRE(!zefill_zero_out(zefill, list, memory + 3, 201, NULL, 0, NULL));
    memset(expected + 3, 0, 201);
    REQUIRE(!memcmp(memory, expected, sizeof expected));

    const int64_t dims[] = {1, 3, 4, 5};
    zefill_layout_t layout;
    REQUIRE(!zefill_layout_from_tag(&layout, ZEFILL_U8, 4, dims, "nChw16c"));
    REQUIRE(!zefill_zero_pad(zefill, list, memory + 256, &layout, NULL, 0, NULL));
    for (size_t pixel = 0; pixel < 4 * 5; pixel++)
        memset(expected + 256 + pixel * 16 + 3, 0, 13);
    REQUIRE(!memcmp(memory, expected, sizeof expected));

    const uint32_t philox_42[] = {0x9ceaf053, 0x77f5493b, 0x12bf50ad, 0x5742b3d7, 0xfcdb2127};
    static zefill_random_t bits;
    bits.distribution = ZEFILL_BITS;
    bits.seed = 42;
    REQUIRE(!zefill_fill_random(zefill, list, memory + 772, ZEFILL_S32, 5, &bits, NULL, 0, NULL));
    memcpy(expected + 772, philox_42, sizeof philox_42);
    REQUIRE(!memcmp(memory, expected, sizeof expected));

    REQUIRE(!zeCommandListDestroy(list));
    zefill_close(zefill);
    REQUIRE(!zeMemFree(context, memory));
    REQUIRE(!zeContextDestroy(context));
    printf("zefill %s: three operations are right\n", zefill_version());
    return EXIT_SUCCESS;
}
