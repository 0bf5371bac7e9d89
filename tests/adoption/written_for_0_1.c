/* A program written from the manual of release 0.1, in the forms that it shows. It must compile
 * unchanged, and give the bytes that it gave with that release, from which the digests come. So add
 * nothing newer to it, and never take a digest from a later build. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zefill/zefill.h>

#define CHECK(call) check(call, #call)

enum { BYTES = 1 << 19 };

static ze_command_list_handle_t list;
static zefill_handle_t zefill;
static uint8_t *ptr;
static int failures;

static void check(ze_result_t result, const char *call)
{
    if (result == ZE_RESULT_SUCCESS)
        return;
    fprintf(stderr, "%s failed with 0x%x. %s\n", call, (unsigned)result, zefill_last_error());
    exit(EXIT_FAILURE);
}

/* Compares the FNV-1a digest of the whole buffer, and poisons it for the next step. */
static void expect(const char *step, uint32_t expected)
{
    uint32_t digest = 0x811c9dc5;
    for (size_t i = 0; i < BYTES; i++)
        digest = (digest ^ ptr[i]) * 0x01000193;
    if (digest != expected) {
        printf("%s: the digest is 0x%08x, not 0x%08x\n", step, (unsigned)digest,
               (unsigned)expected);
        failures++;
    }
    memset(ptr, 0xff, BYTES);
}

static void flat_buffers(void)
{
    CHECK(zefill_zero_out(zefill, list, ptr + 3, 1001, NULL, 0, NULL));
    CHECK(zefill_fill(zefill, list, ptr + 2000, 5000, "pattern", 7, NULL, 0, NULL));
    zefill_buffer_t buffers[] = {{ptr + 8000, 17}, {ptr + 9000, 300}};
    CHECK(zefill_zero_out_batch(zefill, list, buffers, 2, NULL, 0, NULL));
    expect("flat", 0x4c2162a8);
}

static void tags_and_views(void)
{
    /* The manual never asks to clear a layout before a call fills it in. */
    zefill_layout_t parent, view;
    memset(&parent, 0xa5, sizeof parent);
    memset(&view, 0xa5, sizeof view);
    CHECK(zefill_layout_from_tag(&parent, ZEFILL_F16, 4, (int64_t[]){2, 40, 4, 4}, "nChw16c"));
    uint16_t value;
    CHECK(zefill_encode(&value, ZEFILL_F16, -INFINITY));
    CHECK(zefill_fill_padding(zefill, list, ptr, &parent, &value, NULL, 0, NULL));
    expect("padding", 0x841bc3c5);

    CHECK(zefill_layout_view(&view, &parent, (int64_t[]){0, 32, 0, 0}, (int64_t[]){2, 8, 4, 4}));
    CHECK(zefill_zero_pad(zefill, list, ptr, &view, NULL, 0, NULL));
    CHECK(zefill_fill_tensor(zefill, list, ptr, &view, &value, NULL, 0, NULL));
    expect("view", 0x2097a1c5);

    CHECK(zefill_layout_from_tag(&parent, ZEFILL_U4, 4, (int64_t[]){17, 3, 3, 3}, "OIhw8i16o2i"));
    zefill_tensor_t tensors[] = {{ptr, &parent}, {ptr + 8192, &view}};
    CHECK(zefill_zero_pad_batch(zefill, list, tensors, 2, NULL, 0, NULL));
    expect("batch", 0x40a12cf5);
}

static void layouts_by_hand(void)
{
    zefill_layout_t rows = {.dtype = ZEFILL_U8,
                            .ndims = 2,
                            .dims = {480, 1000},
                            .padded_dims = {480, 1000},
                            .strides = {1024, 1}};
    CHECK(zefill_layout_check(&rows, BYTES));
    CHECK(zefill_fill_tensor(zefill, list, ptr, &rows, "\x2a", NULL, 0, NULL));
    rows.padded_dims[1] = 1024;
    CHECK(zefill_zero_pad(zefill, list, ptr, &rows, NULL, 0, NULL));
    expect("rows", 0xf7c069c5);

    /* Every field of 0.1, by position. */
    zefill_layout_t blocked = {ZEFILL_S32, 2, {3, 5}, {3, 8}, {9, 4}, 7, 1, {4}, {1}};
    CHECK(zefill_zero_pad(zefill, list, ptr, &blocked, NULL, 0, NULL));
    expect("positions", 0xc1a09489);
}

/* Uniform floats narrower than f32 are absent: their old values are ZEFILL_UNIFORM_FLOOR's. */
static void random_data(void)
{
    zefill_layout_t layout;
    CHECK(zefill_layout_from_tag(&layout, ZEFILL_F32, 4, (int64_t[]){1, 3, 8, 8}, "nChw16c"));
    CHECK(zefill_fill_random(zefill, list, ptr, ZEFILL_F32, 1024, &(zefill_random_t){.seed = 42},
                             NULL, 0, NULL));
    CHECK(zefill_zero_pad(zefill, list, ptr, &layout, NULL, 0, NULL));
    expect("image", 0xb7a88642);

    CHECK(zefill_layout_from_tag(&layout, ZEFILL_BF16, 4, (int64_t[]){20, 7, 3, 3}, "OIhw16i16o"));
    zefill_random_t normal = {.distribution = ZEFILL_NORMAL, .seed = 42, .stddev = 0.02};
    CHECK(zefill_fill_random_tensor(zefill, list, ptr, &layout, &normal, NULL, 0, NULL));
    expect("weights", 0x61a35a3d);

    CHECK(zefill_layout_from_tag(&layout, ZEFILL_S8, 2, (int64_t[]){5, 33}, "ba"));
    zefill_random_t integers = {ZEFILL_INTEGERS, 7, 3, 100, .min = -5, .max = 90};
    CHECK(zefill_fill_random_shard(zefill, list, ptr, &layout, (int64_t[]){20, 50},
                                   (int64_t[]){5, 9}, &integers, NULL, 0, NULL));
    expect("shard", 0xd0a772dc);

    zefill_random_t mask = {.distribution = ZEFILL_BERNOULLI, .seed = 1, .probability = 0.9};
    CHECK(zefill_fill_random_host(ptr, ZEFILL_BOOL, 999, &mask));
    expect("host", 0x3cf77d6f);
}

int main(void)
{
    uint32_t one = 1;
    ze_driver_handle_t driver;
    ze_device_handle_t device;
    ze_context_handle_t context;
    ze_context_desc_t context_desc = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    ze_host_mem_alloc_desc_t memory_desc = {.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    ze_command_queue_desc_t list_desc = {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                         .mode = ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS};
    CHECK(zeInit(0));
    CHECK(zeDriverGet(&one, &driver));
    CHECK(zeDeviceGet(driver, &one, &device));
    CHECK(zeContextCreate(driver, &context_desc, &context));
    CHECK(zeCommandListCreateImmediate(context, device, &list_desc, &list));
    CHECK(zeMemAllocHost(context, &memory_desc, BYTES, 64, (void **)&ptr));
    memset(ptr, 0xff, BYTES);
    zefill_options_t options = {.preload = ZEFILL_OP_ZERO_OUT};
    CHECK(zefill_open(context, device, &options, &zefill));

    flat_buffers();
    tags_and_views();
    layouts_by_hand();
    random_data();

    CHECK(zeCommandListDestroy(list));
    zefill_close(zefill);
    CHECK(zeMemFree(context, ptr));
    CHECK(zeContextDestroy(context));
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
