/* The library under Intel's driver, on the virtual GPU. The conformance suite checks the bytes. */
#include <stdio.h>
#include <string.h>

#include "calls.h"
#include "driver.h"
#include "prng.h"
#include "spy.h"

static const model_t *model;
static ze_command_list_handle_t list;
static uint8_t *ptr;

/* What the library should report. These do not come from its own table. */
static uint32_t simd_widths, max_registers, engine_width;

/* A handle must outlive what it recorded. */
static void finish(zefill_handle_t zefill)
{
    ASSERT_OK(zeCommandListClose(list));
    list_execute(list);
    ASSERT_OK(zeCommandListReset(list));
    zefill_close(zefill);
}

static void the_query_describes_the_device(void **state)
{
    assert_int_equal(gpu.info.simd_widths, simd_widths);
    assert_int_equal(gpu.info.max_registers, max_registers);
    assert_int_equal(gpu.info.dpas_width, engine_width);
    assert_int_equal(gpu.info.stores, ZEFILL_STORES_VECTOR);
    assert_int_equal(gpu.info.compute_units, model->cores);
}

static void append_mode(zefill_handle_t zefill, zefill_mode_t mode)
{
    uint32_t registers = mode.registers ? mode.registers : 128;
    uint32_t dpas_width = mode.dpas ? engine_width : 0;
    uint32_t width = mode.simd_width ? mode.simd_width : dpas_width ? dpas_width : 16;
    const char *lack = mode.dpas && !dpas_width    ? "no matrix engine"
                       : registers > max_registers ? "128 at most"
                       : !(width & simd_widths)    ? "no sub-groups of"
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

static void each_mode_takes_its_kernel_or_is_refused(void **state)
{
    zefill_handle_t zefill = open_with((zefill_options_t){.never_compile = 1});
    for (uint32_t width = 0; width <= 32; width = width ? width * 2 : 8) {
        for (uint32_t i = 0; i < 6; i++) {
            spy_reset(NULL);
            append_mode(zefill, (zefill_mode_t){width, i / 2 * 128, i % 2});
        }
    }
    finish(zefill);
}

/* The GPUs of one family pass the same checks inside a binary, but need different workarounds. */
static void the_driver_takes_the_binary_of_this_very_gpu(void **state)
{
    zefill_close(open_with((zefill_options_t){.preload = ZEFILL_OP_ZERO_OUT, .never_compile = 1}));
    char member[32];
    snprintf(member, sizeof member, "64.%u.%u.", model->ip / IP(1, 0), model->ip % IP(1, 0));
    ASSERT_CONTAINS(spy.accepted_member, member);
}

static void every_module_loads_natively(void **state)
{
    zefill_handle_t zefill =
        open_with((zefill_options_t){.preload = ZEFILL_OP_ALL, .never_compile = 1});
    zefill_module_info_t module;
    for (uint32_t i = 0; i < gpu.info.module_count; i++) {
        ASSERT_OK(zefill_get_module_info(zefill, i, &module));
        assert_int_equal(module.binary, module.operations ? ZEFILL_BINARY_NATIVE : 0);
    }
    assert_int_equal(spy.compilations, 0);
    zefill_close(zefill);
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
    assert_int_equal(spy.launches, 0);

    ASSERT_OK(zefill_zero_out(zefill, list, allocations[0] + SIZE - 16, 16, NO_EVENTS));
    assert_int_equal(spy.launches, 1);
    finish(zefill);
    for (int i = 0; i < COUNT; i++)
        gpu_free(allocations[i]);
}

static void assert_wild(zefill_handle_t zefill, uint8_t *start, size_t bytes)
{
    assert_int_not_equal(zefill_zero_out(zefill, list, start, bytes, NO_EVENTS), ZE_RESULT_SUCCESS);
    ASSERT_CONTAINS(zefill_last_error(), "allocation");
}

/* Where system memory is shared, the driver's "unknown address" is no reason to refuse by itself.
 */
static void only_system_memory_may_be_unknown_to_the_driver(void **state)
{
    enum { BYTES = 512 };
    zefill_handle_t zefill = open_with((zefill_options_t){0});
    for (gpu.memory = ZE_MEMORY_TYPE_HOST; gpu.memory <= ZE_MEMORY_TYPE_SHARED; gpu.memory++) {
        uint8_t *start = gpu_alloc(BYTES);
        assert_wild(zefill, start - 8, 16);
        assert_wild(zefill, start, (size_t)1 << 32);
        gpu_free(start);
        if (gpu.memory == ZE_MEMORY_TYPE_DEVICE) {
            assert_wild(zefill, start, 1);
            assert_wild(zefill, start - ((size_t)1 << 32), 1);
        }
    }
    gpu.memory = ZE_MEMORY_TYPE_DEVICE;
    assert_int_equal(spy.launches, 0);

    uint8_t own[BYTES], expected[BYTES] = {[0] = 0xff, [BYTES - 1] = 0xff};
    memset(own, 0xff, BYTES);
    if (model->shares_system_memory)
        ASSERT_OK(zefill_zero_out(zefill, list, own + 1, BYTES - 2, NO_EVENTS));
    else
        assert_wild(zefill, own, BYTES);
    finish(zefill);
    assert_true(!model->shares_system_memory || memcmp(own, expected, BYTES) == 0);
}

/* Of four pages, the middle two are mapped, each to memory of its own. */
static void a_range_keeps_to_the_mapped_part_of_a_reservation(void **state)
{
    const size_t page = 2 << 20;
    uint8_t *start, actual[6];
    ze_physical_mem_handle_t memories[2];
    ze_result_t result = zeVirtualMemReserve(gpu.context, NULL, 4 * page, (void **)&start);
    if (result == ZE_RESULT_ERROR_UNSUPPORTED_FEATURE && !model->shares_system_memory) {
        print_message("this driver has no reservations, so no range can leave one\n");
        return;
    }
    ASSERT_OK(result);
    for (size_t i = 0; i < 2; i++) {
        ze_physical_mem_desc_t desc = {ZE_STRUCTURE_TYPE_PHYSICAL_MEM_DESC, .size = page};
        ASSERT_OK(zePhysicalMemCreate(gpu.context, gpu.device, &desc, &memories[i]));
        ASSERT_OK(zeVirtualMemMap(gpu.context, start + (i + 1) * page, page, memories[i], 0,
                                  ZE_MEMORY_ACCESS_ATTRIBUTE_READWRITE));
    }
    zefill_handle_t zefill = open_with((zefill_options_t){0});
    assert_wild(zefill, start + 5, 1);
    assert_wild(zefill, start + page - 1, 2);
    assert_wild(zefill, start + 3 * page - 1, 2);
    assert_wild(zefill, start + 3 * page, page);
    ASSERT_OK(zefill_fill(zefill, list, start + page + 1, 2 * page - 1, "abc", 3, NO_EVENTS));
    finish(zefill);
    gpu_copy(actual, start + 2 * page - 3, 3);
    gpu_copy(actual + 3, start + 2 * page, 3);
    assert_memory_equal(actual, "bcabca", sizeof actual);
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
    spy.truncate_natives = model_has_native(model);
    const char *why = spy.truncate_natives ? "refused the embedded native binary" : "native";

    zefill_handle_t zefill = open_with((zefill_options_t){.never_compile = 1});
    assert_int_equal(zefill_zero_out(zefill, list, ptr, 1000, NO_EVENTS),
                     ZE_RESULT_ERROR_INVALID_NATIVE_BINARY);
    ASSERT_CONTAINS(zefill_last_error(), "never_compile");
    ASSERT_CONTAINS(zefill_last_error(), why);
    assert_int_equal(spy.compilations + spy.launches, 0);
    finish(zefill);

    zefill = open_with((zefill_options_t){0});
    ASSERT_OK(zefill_zero_out(zefill, list, ptr, 1000, NO_EVENTS));
    zefill_module_info_t module = module_named(zefill, "fill");
    assert_int_equal(module.binary, ZEFILL_BINARY_SPIRV);
    ASSERT_CONTAINS(module.reason, why);
    assert_int_equal(spy.compilations, 1);
    assert_int_equal(spy.launches, 1);
    finish(zefill);
}

int main(void)
{
    model = this_model();
    uint32_t narrowest = model->generation->dialect.register_bytes / 4;
    simd_widths = narrowest | 16 | 32;
    max_registers = model->generation->max_registers;
    engine_width = model->has_dpas ? narrowest : 0;
    driver_open(model);
    list = list_new();
    ptr = gpu_alloc(CALL_BYTES);
    const struct CMUnitTest any_build[] = {
        cmocka_unit_test(the_query_describes_the_device),
        cmocka_unit_test_setup(a_range_past_its_allocation_is_refused, spy_reset),
        cmocka_unit_test_setup(only_system_memory_may_be_unknown_to_the_driver, spy_reset),
        cmocka_unit_test_setup(a_range_keeps_to_the_mapped_part_of_a_reservation, spy_reset),
        cmocka_unit_test_setup(a_counter_needs_memory_with_atomics, spy_reset),
        cmocka_unit_test_setup(a_binary_that_does_not_load_gives_way_to_spirv, spy_reset),
    };
    const struct CMUnitTest native[] = {
        cmocka_unit_test_setup(the_driver_takes_the_binary_of_this_very_gpu, spy_reset),
        cmocka_unit_test_setup(each_mode_takes_its_kernel_or_is_refused, spy_reset),
        cmocka_unit_test_setup(every_module_loads_natively, spy_reset),
    };
    int failures = cmocka_run_group_tests(any_build, NULL, NULL);
    if (model_has_native(model))
        failures += cmocka_run_group_tests(native, NULL, NULL);
    else
        print_message("this build has no native binaries to test for %s\n", model->name);
    ASSERT_OK(zeCommandListDestroy(list));
    gpu_free(ptr);
    gpu_close();
    return failures;
}
