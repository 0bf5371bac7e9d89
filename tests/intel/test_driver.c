/* The library under Intel's driver, as the GPU that the argument names. */
#include <stdio.h>
#include <string.h>

#include "calls.h"
#include "driver.h"
#include "operations.h"
#include "plan/launch.h"
#include "prng.h"
#include "spy.h"

static const model_t *model;
static ze_command_list_handle_t list;
static uint8_t *ptr;

/* A handle must outlive what it recorded. Over the mock, the list is also submitted. */
static void finish(zefill_handle_t zefill)
{
    ASSERT_OK(zeCommandListClose(list));
    if (driver_is_current())
        list_execute(list);
    ASSERT_OK(zeCommandListReset(list));
    zefill_close(zefill);
}

static void the_query_describes_the_device(void **state)
{
    assert_int_equal(gpu.info.simd_widths, model->modes->simd_widths);
    assert_int_equal(gpu.info.max_registers, model->modes->max_registers);
    assert_int_equal(gpu.info.dpas_width, model->modes->dpas_width);
    assert_int_equal(gpu.info.stores, ZEFILL_STORES_BLOCK);
    if (driver_is_current())
        assert_int_equal(gpu.info.compute_units, model->cores_per_tile);
    assert_true(gpu.info.compute_units > 0);
}

static void append_mode(zefill_handle_t zefill, zefill_mode_t mode)
{
    uint32_t registers = mode.registers ? mode.registers : 128;
    uint32_t dpas_width = mode.dpas ? model->modes->dpas_width : 0;
    uint32_t width = mode.simd_width ? mode.simd_width : dpas_width ? dpas_width : 16;
    const char *lack = mode.dpas && !dpas_width                  ? "no matrix engine"
                       : registers > model->modes->max_registers ? "128 at most"
                       : !(width & model->modes->simd_widths)    ? "no sub-groups of"
                                                                 : NULL;
    int launches = spy.launches;
    for (size_t bytes = 0; bytes <= 1000; bytes += 1000) {
        ze_result_t result = zefill_zero_out_mode(zefill, list, ptr, bytes, &mode, NO_EVENTS);
        assert_int_equal(result, lack ? ZE_RESULT_ERROR_UNSUPPORTED_FEATURE : ZE_RESULT_SUCCESS);
        if (lack)
            ASSERT_CONTAINS(zefill_last_error(), lack);
    }
    assert_int_equal(spy.launches - launches, lack ? 0 : 1);
    char kernel[64];
    snprintf(kernel, sizeof kernel, "zero_simd%u_grf%u_dpas%u", width, registers, dpas_width);
    assert_true(lack || was_launched(kernel));
}

static void append_every_mode(zefill_handle_t zefill, bool forget_each)
{
    for (uint32_t width = 0; width <= 32; width = width ? width * 2 : 8) {
        for (uint32_t i = 0; i < 6; i++) {
            if (forget_each)
                spy_reset(NULL);
            append_mode(zefill, (zefill_mode_t){width, i / 2 * 128, i % 2});
        }
    }
}

static void each_mode_takes_its_kernel_or_is_refused(void **state)
{
    zefill_handle_t zefill = open_with((zefill_options_t){.never_compile = 1});
    append_every_mode(zefill, true);
    finish(zefill);
}

/* The GPUs of one family pass the same checks inside a binary, but need different workarounds. */
static void the_driver_takes_the_binary_of_this_very_gpu(void **state)
{
    zefill_close(open_with((zefill_options_t){.preload = ZEFILL_OP_ZERO_OUT, .never_compile = 1}));
    char member[16];
    snprintf(member, sizeof member, "64.%s.", model->release);
    ASSERT_CONTAINS(spy.accepted_member, member);
}

static void every_kernel_loads_natively_and_is_appended(void **state)
{
    static const char *const kernels[][2] = {
#define X(name, module) {#name, #module},
        KERNELS(X)
#undef X
    };
    zefill_handle_t block =
        open_with((zefill_options_t){.preload = ZEFILL_OP_ALL, .never_compile = 1});
    zefill_handle_t vector =
        open_with((zefill_options_t){.never_compile = 1, .stores = ZEFILL_STORES_VECTOR});
    int preloaded = spy.natives_offered, missed = 0;
    append_every_operation(block, list, ptr, ZE_RESULT_SUCCESS);
    append_every_mode(block, false);
    assert_int_equal(spy.natives_offered, preloaded);
    append_every_operation(vector, list, ptr, ZE_RESULT_SUCCESS);
    assert_int_equal(spy.compilations, 0);

    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        zefill_module_info_t module = module_named(block, kernels[i][1]);
        if (!module.operations && !module_named(vector, kernels[i][1]).operations)
            continue;
        assert_int_equal(module.binary, ZEFILL_BINARY_NATIVE);
        if (!was_launched(kernels[i][0])) {
            print_error("no call in operations.c reaches %s\n", kernels[i][0]);
            missed++;
        }
    }
    finish(block);
    finish(vector);
    assert_int_equal(missed, 0);
}

static void a_range_past_its_allocation_is_refused(void **state)
{
    enum { SIZE = 2 << 20, COUNT = 8 };
    uint8_t *allocations[COUNT];
    for (int i = 0; i < COUNT; i++)
        allocations[i] = gpu_alloc(SIZE);
    zefill_handle_t zefill = open_with((zefill_options_t){0});
    int neighbours = 0;
    for (int i = 0; i < COUNT; i++) {
        uint8_t *last = allocations[i] + SIZE - 16;
        assert_int_equal(zefill_zero_out(zefill, list, last, 17, NO_EVENTS),
                         ZE_RESULT_ERROR_INVALID_SIZE);
        ASSERT_CONTAINS(zefill_last_error(), "16 left");
        for (int j = 0; j < COUNT; j++)
            neighbours += allocations[j] == allocations[i] + SIZE;
    }
    /* In a GPU's own memory, some of those ran straight into another allocation. */
    if (!(gpu.properties.flags & ZE_DEVICE_PROPERTY_FLAG_INTEGRATED))
        assert_int_not_equal(neighbours, 0);
    assert_int_not_equal(zefill_zero_out(zefill, list, &neighbours, 1, NO_EVENTS), 0);
    ASSERT_CONTAINS(zefill_last_error(), "in no allocation");
    assert_int_equal(spy.launches, 0);

    ASSERT_OK(zefill_zero_out(zefill, list, allocations[0] + SIZE - 16, 16, NO_EVENTS));
    assert_int_equal(spy.launches, 1);
    finish(zefill);
    for (int i = 0; i < COUNT; i++)
        gpu_free(allocations[i]);
}

static void a_counter_needs_memory_with_atomics(void **state)
{
    zefill_handle_t zefill = open_with((zefill_options_t){0});
    for (gpu.memory = ZE_MEMORY_TYPE_HOST; gpu.memory <= ZE_MEMORY_TYPE_SHARED; gpu.memory++) {
        call_t call = {zefill, list, ptr, .words = gpu_alloc(sizeof *call.words)};
        ze_result_t result = call_append(counting_operation(), &call);
        if (gpu.memory == ZE_MEMORY_TYPE_HOST && model->lacks_host_atomics) {
            assert_int_equal(result, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
            ASSERT_CONTAINS(zefill_last_error(), "zeMemAllocDevice");
        } else {
            ASSERT_OK(result);
        }
        ASSERT_OK(zeCommandListReset(list));
        gpu_free(call.words);
    }
    gpu.memory = ZE_MEMORY_TYPE_DEVICE;
    assert_int_equal(spy.launches, model->lacks_host_atomics ? 2 : 3);
    zefill_close(zefill);
}

static void a_binary_that_does_not_load_gives_way_to_spirv(void **state)
{
    /* The old driver tells no IP version, so it is also offered the binaries of other GPUs. */
    spy.truncate_natives = model_has_native(model);
    bool is_offered = driver_is_current() ? model_has_native(model) : *NATIVE_VERSIONS != '\0';
    const char *why = is_offered ? "refused the embedded native binary" : "embeds no native";

    zefill_handle_t zefill = open_with((zefill_options_t){.never_compile = 1});
    assert_int_equal(zefill_zero_out(zefill, list, ptr, 1000, NO_EVENTS),
                     ZE_RESULT_ERROR_INVALID_NATIVE_BINARY);
    ASSERT_CONTAINS(zefill_last_error(), "never_compile");
    ASSERT_CONTAINS(zefill_last_error(), why);
    assert_int_equal(spy.compilations + spy.launches, 0);
    finish(zefill);

    zefill = open_with((zefill_options_t){0});
    ASSERT_OK(zefill_zero_out(zefill, list, ptr, 1000, NO_EVENTS));
    zefill_module_info_t module = module_named(zefill, "fill_block");
    assert_int_equal(module.binary, ZEFILL_BINARY_SPIRV);
    ASSERT_CONTAINS(module.reason, why);
    assert_int_equal(spy.compilations, 1);
    assert_int_equal(spy.launches, 1);
    finish(zefill);
}

/* Such a driver also allows groups of 0 items at most, and so refuses to create any kernel. Every
 * planner has divided by then. */
static void zero_execution_units_give_the_drivers_error(void **state)
{
    zefill_handle_t zefill = open_with((zefill_options_t){.never_compile = 1});
    append_every_operation(zefill, list, ptr, ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION);
    ASSERT_CONTAINS(zefill_last_error(), "zeKernelCreate");
    assert_int_equal(spy.launches, 0);
    finish(zefill);
}

int main(int argc, char **argv)
{
    model = model_named(argv[1]);
    driver_open(model);
    list = list_new();
    ptr = gpu_alloc(OPERATION_BYTES);
    const struct CMUnitTest query[] = {cmocka_unit_test(the_query_describes_the_device)};
    const struct CMUnitTest any_build[] = {
        cmocka_unit_test_setup(a_range_past_its_allocation_is_refused, spy_reset),
        cmocka_unit_test_setup(a_counter_needs_memory_with_atomics, spy_reset),
        cmocka_unit_test_setup(a_binary_that_does_not_load_gives_way_to_spirv, spy_reset),
    };
    const struct CMUnitTest native[] = {
        cmocka_unit_test_setup(the_driver_takes_the_binary_of_this_very_gpu, spy_reset),
        cmocka_unit_test_setup(each_mode_takes_its_kernel_or_is_refused, spy_reset),
        cmocka_unit_test_setup(every_kernel_loads_natively_and_is_appended, spy_reset),
    };
    const struct CMUnitTest native_without_units[] = {
        cmocka_unit_test_setup(the_driver_takes_the_binary_of_this_very_gpu, spy_reset),
        cmocka_unit_test_setup(zero_execution_units_give_the_drivers_error, spy_reset),
    };
    bool has_units = gpu.properties.numEUsPerSubslice;
    int failures = cmocka_run_group_tests(query, NULL, NULL);
    if (has_units)
        failures += cmocka_run_group_tests(any_build, NULL, NULL);
    if (!model_has_native(model))
        print_message("this build has no native binaries to test for %s\n", model->name);
    else if (has_units)
        failures += cmocka_run_group_tests(native, NULL, NULL);
    else
        failures += cmocka_run_group_tests(native_without_units, NULL, NULL);
    ASSERT_OK(zeCommandListDestroy(list));
    gpu_free(ptr);
    gpu_close();
    return failures;
}
