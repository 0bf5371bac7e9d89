/* An int8 matrix product of an awkward size, by one dpas kernel, on any Intel GPU.
 *
 * The kernel multiplies whole blocks. What lies in the padding of K therefore enters every sum, and
 * the product is right only once that padding is zero. */
#include <zefill/zefill.h>

#include <stdio.h>
#include <stdlib.h>

enum { M = 37, N = 45, K = 77, EXIT_SKIP = 77 };

#define NO_EVENTS NULL, 0, NULL
#define CHECK(call) check((call), #call)

static void check(ze_result_t result, const char *call)
{
    if (result != ZE_RESULT_SUCCESS) {
        fprintf(stderr, "%s failed with 0x%x. %s\n", call, result, zefill_last_error());
        exit(1);
    }
}

static ze_context_handle_t context;
static ze_device_handle_t device;
static ze_command_list_handle_t list; /* synchronous: each command ends before the next starts */
static zefill_handle_t zefill;

typedef struct {
    zefill_layout_t layout;
    size_t bytes;
    void *ptr;
} matrix_t;

static void open_device(void)
{
    ze_driver_handle_t driver;
    uint32_t count = 1;
    if (zeInit(0) || zeDriverGet(&count, &driver) || !count ||
        zeDeviceGet(driver, &count, &device) || !count) {
        fputs("No Level Zero device. Set ZE_ENABLE_ALT_DRIVERS to zefill's emulator.\n", stderr);
        exit(1);
    }
    ze_context_desc_t context_desc = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    CHECK(zeContextCreate(driver, &context_desc, &context));
    ze_command_queue_desc_t queue_desc = {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                          .mode = ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS};
    CHECK(zeCommandListCreateImmediate(context, device, &queue_desc, &list));
    CHECK(zefill_open(context, device, NULL, &zefill));
}

static ze_module_handle_t load_module(const char *name)
{
    static uint8_t spirv[1 << 20];
    char path[4096];
    snprintf(path, sizeof(path), "%s/%s", KERNEL_FOLDER, name);
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(1);
    }
    ze_module_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_MODULE_DESC,
                             .format = ZE_MODULE_FORMAT_IL_SPIRV,
                             .inputSize = fread(spirv, 1, sizeof(spirv), file),
                             .pInputModule = spirv};
    fclose(file);
    ze_module_handle_t module;
    CHECK(zeModuleCreate(context, device, &desc, &module, NULL));
    return module;
}

static matrix_t new_matrix(zefill_dtype_t dtype, int64_t rows, int64_t columns, const char *tag)
{
    matrix_t x;
    CHECK(zefill_layout_from_tag(&x.layout, dtype, 2, (int64_t[]){rows, columns}, tag));
    x.bytes = zefill_layout_bytes(&x.layout);
    ze_device_mem_alloc_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
    CHECK(zeMemAllocDevice(context, &desc, x.bytes, 64, device, &x.ptr));
    return x;
}

/* A copy on the host, for free(). */
static void *download(const matrix_t *x)
{
    void *copy = malloc(x->bytes);
    CHECK(zeCommandListAppendMemoryCopy(list, copy, x->ptr, x->bytes, NO_EVENTS));
    return copy;
}

/* Where element (row, column) lies. */
static int64_t at(const matrix_t *x, int64_t row, int64_t column)
{
    const zefill_layout_t *layout = &x->layout;
    int64_t index[] = {row, column}, offset = 0, step = 1;
    for (int i = layout->inner_nblks - 1; i >= 0; i--) {
        offset += index[layout->inner_idxs[i]] % layout->inner_blks[i] * step;
        index[layout->inner_idxs[i]] /= layout->inner_blks[i];
        step *= layout->inner_blks[i];
    }
    return offset + index[0] * layout->strides[0] + index[1] * layout->strides[1];
}

static void multiply(ze_kernel_handle_t kernel, uint32_t width, const matrix_t *a,
                     const matrix_t *b, const matrix_t *c)
{
    CHECK(zefill_zero_out(zefill, list, c->ptr, c->bytes, NO_EVENTS));
    uint32_t k_blocks = (uint32_t)a->layout.padded_dims[1] / 32;
    CHECK(zeKernelSetArgumentValue(kernel, 0, sizeof(void *), &a->ptr));
    CHECK(zeKernelSetArgumentValue(kernel, 1, sizeof(void *), &b->ptr));
    CHECK(zeKernelSetArgumentValue(kernel, 2, sizeof(void *), &c->ptr));
    CHECK(zeKernelSetArgumentValue(kernel, 3, sizeof(k_blocks), &k_blocks));
    CHECK(zeKernelSetGroupSize(kernel, width, 1, 1));
    ze_group_count_t groups = {(uint32_t)c->layout.padded_dims[1] / width,
                               (uint32_t)c->layout.padded_dims[0] / 8, 1};
    CHECK(zeCommandListAppendLaunchKernel(list, kernel, &groups, NO_EVENTS));
}

static int count_wrong(const matrix_t *a, const matrix_t *b, const matrix_t *c)
{
    uint8_t *a_data = download(a);
    int8_t *b_data = download(b);
    int32_t *c_data = download(c);
    int wrong = 0;
    for (int m = 0; m < M; m++) {
        for (int n = 0; n < N; n++) {
            int32_t sum = 0;
            for (int k = 0; k < K; k++)
                sum += a_data[at(a, m, k)] * b_data[at(b, k, n)];
            wrong += c_data[at(c, m, n)] != sum;
        }
    }
    free(a_data);
    free(b_data);
    free(c_data);
    return wrong;
}

static bool show_both_products(ze_kernel_handle_t kernel, uint32_t width)
{
    matrix_t a = new_matrix(ZEFILL_U8, M, K, "AB8a32b");
    matrix_t b = new_matrix(ZEFILL_S8, K, N, "BA8a16b4a");
    matrix_t c = new_matrix(ZEFILL_S32, M, N, "AB16b8a");

    /* A flat fill covers the padding too. zefill_fill_random_tensor() would leave it zero. */
    zefill_random_t for_a = {.seed = 1}, for_b = {.seed = 2};
    CHECK(zefill_fill_random(zefill, list, a.ptr, ZEFILL_U8, a.bytes, &for_a, NO_EVENTS));
    CHECK(zefill_fill_random(zefill, list, b.ptr, ZEFILL_S8, b.bytes, &for_b, NO_EVENTS));
    multiply(kernel, width, &a, &b, &c);
    int wrong_when_dirty = count_wrong(&a, &b, &c);
    printf("Padding left dirty:    %4d of %d elements are wrong\n", wrong_when_dirty, M * N);

    CHECK(zefill_zero_pad(zefill, list, a.ptr, &a.layout, NO_EVENTS));
    CHECK(zefill_zero_pad(zefill, list, b.ptr, &b.layout, NO_EVENTS));
    multiply(kernel, width, &a, &b, &c);
    int wrong = count_wrong(&a, &b, &c);
    printf("After zefill_zero_pad: %4d of %d elements are wrong\n", wrong, M * N);

    CHECK(zeMemFree(context, a.ptr));
    CHECK(zeMemFree(context, b.ptr));
    CHECK(zeMemFree(context, c.ptr));
    return wrong_when_dirty > 0 && wrong == 0;
}

static int run(const zefill_device_info_t *info)
{
    /* The lowered module has width 16, which every Intel GPU offers. */
    uint32_t width = info->dpas_width == 8 ? 8 : 16;
    const char *name = info->dpas_width == 8    ? "matmul-8.spv"
                       : info->dpas_width == 16 ? "matmul-16.spv"
                                                : "matmul-dp4a.spv";
    if (!(info->simd_widths & width)) {
        printf("Skipped: the device has no sub-groups of %u\n", width);
        return EXIT_SKIP;
    }
    printf("u8 %dx%d by s8 %dx%d with %s, as the dpas width is %u\n", M, K, K, N, name,
           info->dpas_width);

    ze_module_handle_t module = load_module(name);
    ze_kernel_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC, .pKernelName = "matmul"};
    ze_kernel_handle_t kernel;
    CHECK(zeKernelCreate(module, &desc, &kernel));
    bool as_expected = show_both_products(kernel, width);
    CHECK(zeKernelDestroy(kernel));
    CHECK(zeModuleDestroy(module));
    return as_expected ? 0 : 1;
}

int main(void)
{
    open_device();
    zefill_device_info_t info;
    CHECK(zefill_get_device_info(zefill, &info));
    int status = run(&info);
    CHECK(zeCommandListDestroy(list));
    zefill_close(zefill);
    CHECK(zeContextDestroy(context));
    return status;
}
