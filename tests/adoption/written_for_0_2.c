/* A program written from the manuals of releases 0.1 and 0.2, in the forms that they show. It must
 * compile unchanged, and give the bytes that it gave with those releases, from which the digests
 * come. So add nothing newer to it, and never take a digest from a later build. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zefill/zefill.h>

/* The changelog's steps from 0.2. Without them, this file still builds against that release. */
#ifdef ZEFILL_BATCH_STEP
#define positions offsets
#endif

static void keep_values_of_0_2(zefill_init_t *entries, zefill_random_t *copies, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!entries[i].random)
            continue;
        copies[i] = *entries[i].random;
        entries[i].random = &copies[i];
#ifdef ZEFILL_BATCH_STEP
        copies[i].subsequence += i;
        entries[i].own_stream = 1;
#endif
    }
}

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

/* What follows is from the manual of 0.2. */

static void borders_and_flips(void)
{
    zefill_layout_t layout, view;
    CHECK(zefill_layout_with_border(&layout, ZEFILL_F16, 4, (int64_t[]){1, 19, 2, 3},
                                    "b_fs_yx_fsv16", (int64_t[]){0, 0, 1, 2},
                                    (int64_t[]){0, 0, 0, 1}));
    CHECK(zefill_layout_view(&view, &layout, (int64_t[]){0, 5, 0, 0}, (int64_t[]){1, 14, 2, 3}));
    CHECK(zefill_fill_random_tensor(zefill, list, ptr, &view, &(zefill_random_t){.seed = 3}, NULL,
                                    0, NULL));
    zefill_layout_t flipped = {
        .dtype = ZEFILL_U16, .ndims = 2, .dims = {3, 2}, .padded_dims = {3, 2}, .strides = {2, -3}};
    CHECK(zefill_fill_tensor(zefill, list, ptr + 8192, &flipped, "ab", NULL, 0, NULL));
    expect("borders", 0x6ace4786);
}

static void a_whole_model(void)
{
    zefill_layout_t matrix, blocked, vector;
    CHECK(zefill_layout_from_tag(&matrix, ZEFILL_F32, 2, (int64_t[]){30, 33}, "ab"));
    CHECK(zefill_layout_from_tag(&blocked, ZEFILL_BF16, 4, (int64_t[]){20, 7, 3, 3}, "OIhw16i16o"));
    CHECK(zefill_layout_from_tag(&vector, ZEFILL_F16, 1, (int64_t[]){77}, "a"));
    zefill_random_t normal = {ZEFILL_NORMAL, .seed = 42, .stddev = 0.02};
    zefill_random_t truncated = {
        ZEFILL_TRUNCATED_NORMAL, .seed = 42, .subsequence = 100, .stddev = 1, .low = -2,
        .high = INFINITY};
    zefill_init_t model[] = {
        {ptr, &matrix, &normal},           {ptr + 4096, &matrix, &normal},
        {ptr + 8192, &vector, .value = 1}, {ptr + 9000, &vector, &truncated, 0},
        {ptr + 16384, &blocked, &normal},
    };
    zefill_random_t copies[5];
    keep_values_of_0_2(model, copies, 5);
    CHECK(zefill_init_batch(zefill, list, model, 5, NULL, 0, NULL));
    expect("model", 0x8554d775);
}

static void a_decoding_step(void)
{
    int32_t *ids = memcpy(ptr + 4096, (int32_t[]){2, -1, 0}, 12);
    uint64_t *seeds = memcpy(ptr + 4200, (uint64_t[]){7, 8}, 16);
    uint64_t *positions = memcpy(ptr + 4304, (uint64_t[]){0, 5}, 16);
    const float zero = 0, minus_infinity = -INFINITY;
    zefill_layout_t cache;
    CHECK(zefill_layout_from_tag(&cache, ZEFILL_F32, 3, (int64_t[]){3, 4, 10}, "abc"));
    zefill_slices_t freed = {.dim = 1, .id_type = ZEFILL_S32, .ids = ids, .count = 3};
    CHECK(zefill_fill_slices(zefill, list, ptr, &cache, &freed, &zero, NULL, 0, NULL));
    zefill_slices_t every = {.dim = 0, .count = 3};
    zefill_tails_t tails = {2, ZEFILL_S32, ids};
    CHECK(zefill_fill_tails(zefill, list, ptr + 1024, &cache, &every, &tails, &minus_infinity, NULL,
                            0, NULL));

    zefill_random_t noise = {ZEFILL_EXPONENTIAL, .mean = 1};
    zefill_rows_t rows = {.count = 2, .length = 101, .seeds = seeds, .positions = positions};
    CHECK(zefill_advance_counters(zefill, list, positions, 2, ZEFILL_REPLAY_STEP, NULL, 0, NULL));
    CHECK(zefill_fill_random_rows(zefill, list, ptr + 2048, ZEFILL_F32, &rows, &noise, NULL, 0,
                                  NULL));
    expect("step", 0x983dc195);
}

/* It gets the call's list, which may be any pointer. */
static ze_result_t run_launch(void *pointer, const zefill_launch_t *launch)
{
    ze_kernel_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC,
                             .pKernelName = launch->kernel_name};
    ze_kernel_handle_t kernel;
    CHECK(zeKernelCreate(launch->module, &desc, &kernel));
    CHECK(zeKernelSetGroupSize(kernel, launch->group_size, 1, 1));
    for (uint32_t i = 0; i < launch->pointer_count; i++)
        CHECK(zeKernelSetArgumentValue(kernel, i, sizeof(void *), &launch->pointers[i]));
    CHECK(
        zeKernelSetArgumentValue(kernel, launch->pointer_count, launch->args_bytes, launch->args));
    CHECK(zeCommandListAppendLaunchKernel(*(ze_command_list_handle_t *)pointer, kernel,
                                          &(ze_group_count_t){launch->group_count, 1, 1}, NULL, 0,
                                          NULL));
    return zeKernelDestroy(kernel);
}

static void a_launcher(ze_context_handle_t context, ze_device_handle_t device)
{
    zefill_handle_t own;
    CHECK(zefill_open(context, device, &(zefill_options_t){.launcher = run_launch}, &own));
    CHECK(zefill_fill_random(own, (void *)&list, ptr, ZEFILL_BF16, 999,
                             &(zefill_random_t){.seed = 42}, NULL, 0, NULL));
    zefill_close(own);
    expect("launcher", 0xafef7efd);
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
    borders_and_flips();
    a_whole_model();
    a_decoding_step();
    a_launcher(context, device);

    CHECK(zeCommandListDestroy(list));
    zefill_close(zefill);
    CHECK(zeMemFree(context, ptr));
    CHECK(zeContextDestroy(context));
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
