/* products MODULE KERNEL...: runs kernels of kernels.cl, and compares each result with a plain
 * product of matrices. */
#include "buffer.h"
#include "prng.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each work-group multiplies matrices of its own. The first 16 take one pair of extremes each. */
enum { K = 32, MAX_ROWS = 8, MAX_WIDTH = 16, MAX_STEPS = 3, EXTREME_GROUPS = 16, GROUPS = 32 };

typedef struct {
    bool a_signed, b_signed, zero_accumulator;
    size_t rows, width, steps;
} form_t;

typedef struct {
    uint8_t a[MAX_STEPS][MAX_ROWS][K], b[MAX_STEPS][K][MAX_WIDTH];
    int32_t c[MAX_ROWS][MAX_WIDTH];
} matrices_t;

static ze_module_handle_t module;

/* The name is KIND_A_B_ROWSxWIDTH, where each kind has four letters. */
static form_t form_of(const char *name)
{
    assert_true(strlen(name) >= strlen("once_i8_u8_1x8"));
    return (form_t){.a_signed = name[5] == 'i',
                    .b_signed = name[8] == 'i',
                    .zero_accumulator = !strncmp(name, "zero", 4),
                    .rows = strtoul(name + 11, NULL, 10),
                    .width = strtoul(name + 13, NULL, 10),
                    .steps = strncmp(name, "loop", 4) ? 1 : MAX_STEPS};
}

static matrices_t matrices_of(size_t group)
{
    static const uint8_t extremes[] = {0x80, 0xff, 0x7f, 0x01};
    prng_t prng = {group};
    matrices_t x;
    prng_bytes(&prng, &x, sizeof(x));
    if (group < EXTREME_GROUPS) {
        memset(x.a, extremes[group % 4], sizeof(x.a));
        memset(x.b, extremes[group / 4], sizeof(x.b));
        for (size_t m = 0; m < MAX_ROWS; m++)
            for (size_t n = 0; n < MAX_WIDTH; n++)
                x.c[m][n] = n % 2 ? INT32_MAX : INT32_MIN;
    }
    return x;
}

static int64_t exact_product(form_t form, const matrices_t *x, size_t m, size_t n)
{
    int64_t sum = form.zero_accumulator ? 0 : x->c[m][n];
    for (size_t step = 0; step < form.steps; step++) {
        for (size_t k = 0; k < K; k++) {
            int64_t a = x->a[step][m][k], b = x->b[step][k][n];
            sum +=
                (form.a_signed && a > 127 ? a - 256 : a) * (form.b_signed && b > 127 ? b - 256 : b);
        }
    }
    return sum;
}

/* Lane n holds column n of B, and the n-th share of each row of A. */
static void deal_operands(form_t form, const matrices_t *x, size_t group, uint8_t *a, uint8_t *b)
{
    size_t share = K / form.width;
    for (size_t step = 0; step < form.steps; step++) {
        for (size_t n = 0; n < form.width; n++) {
            size_t lane = (step * GROUPS + group) * form.width + n;
            for (size_t m = 0; m < form.rows; m++)
                memcpy(a + (lane * form.rows + m) * share, &x->a[step][m][n * share], share);
            for (size_t k = 0; k < K; k++)
                b[lane * K + k] = x->b[step][k][n];
        }
    }
}

static void launch(const char *name, form_t form, const buffer_t *buffers[3])
{
    ze_kernel_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC, .pKernelName = name};
    ze_kernel_handle_t kernel;
    ASSERT_OK(zeKernelCreate(module, &desc, &kernel));
    for (uint32_t i = 0; i < 3; i++)
        ASSERT_OK(zeKernelSetArgumentValue(kernel, i, sizeof(void *), &buffers[i]->ptr));
    int32_t steps = (int32_t)form.steps;
    ASSERT_OK(zeKernelSetArgumentValue(kernel, 3, sizeof(steps), &steps));
    ASSERT_OK(zeKernelSetGroupSize(kernel, (uint32_t)form.width, 1, 1));
    ze_group_count_t groups = {GROUPS, 1, 1};
    ze_command_list_handle_t list = list_new();
    ASSERT_OK(zeCommandListAppendLaunchKernel(list, kernel, &groups, NO_EVENTS));
    list_run(list);
    ASSERT_OK(zeKernelDestroy(kernel));
}

static void test_kernel(void **state)
{
    const char *name = *state;
    form_t form = form_of(name);
    size_t lanes = GROUPS * form.width;
    buffer_t a = buffer_new(form.steps * GROUPS * form.rows * K, 0, POISON_FF);
    buffer_t b = buffer_new(form.steps * lanes * K, 0, POISON_FF);
    buffer_t c = buffer_new(lanes * form.rows * sizeof(int32_t), 0, POISON_FF);
    uint32_t products[GROUPS * MAX_WIDTH * MAX_ROWS];
    size_t count = 0, wrapped_up = 0, wrapped_down = 0;
    for (size_t group = 0; group < GROUPS; group++) {
        matrices_t x = matrices_of(group);
        deal_operands(form, &x, group, a.expected, b.expected);
        for (size_t n = 0; n < form.width; n++) {
            for (size_t m = 0; m < form.rows; m++, count++) {
                int64_t exact = exact_product(form, &x, m, n);
                wrapped_up += exact > INT32_MAX;
                wrapped_down += exact < INT32_MIN;
                products[count] = (uint32_t)exact;
                memcpy(c.expected + count * sizeof(int32_t), &x.c[m][n], sizeof(int32_t));
            }
        }
    }
    assert_true(form.zero_accumulator || wrapped_up > 0);
    assert_true(form.zero_accumulator || wrapped_down > 0 || !(form.a_signed || form.b_signed));

    buffer_upload(&a);
    buffer_upload(&b);
    buffer_upload(&c);
    launch(name, form, (const buffer_t *[]){&a, &b, &c});
    memcpy(c.expected, products, c.bytes);
    ASSERT_BUFFER(&c, "%s is not the plain product", name);
    buffer_free(&a);
    buffer_free(&b);
    buffer_free(&c);
}

static void load_module(const char *path)
{
    static uint8_t spirv[4 << 20];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    ze_module_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_MODULE_DESC,
                             .format = ZE_MODULE_FORMAT_IL_SPIRV,
                             .inputSize = fread(spirv, 1, sizeof(spirv), file),
                             .pInputModule = spirv};
    fclose(file);
    ASSERT_OK(zeModuleCreate(gpu.context, gpu.device, &desc, &module, NULL));
}

int main(int argc, char **argv)
{
    struct CMUnitTest tests[32];
    size_t count = (size_t)argc - 2;
    if (argc < 3 || count > COUNT_OF(tests) || !gpu_open(false, NULL)) {
        fputs("products needs a module, 1 to 32 kernel names, and a device\n", stderr);
        return 1;
    }
    load_module(argv[1]);
    for (size_t i = 0; i < count; i++)
        tests[i] = (struct CMUnitTest){
            .name = argv[i + 2], .test_func = test_kernel, .initial_state = argv[i + 2]};
    int failed = _cmocka_run_group_tests("products", tests, count, NULL, NULL);
    ASSERT_OK(zeModuleDestroy(module));
    gpu_close();
    return failed != 0;
}
