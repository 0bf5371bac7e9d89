/* Modules, kernels and their arguments. */
#include "client.h"

#include <stdlib.h>
#include <string.h>

static const ze_group_count_t one_group = {1, 1, 1};

static void launch(ze_kernel_handle_t kernel, const ze_group_count_t *groups)
{
    OK(zeCommandListAppendLaunchKernel(client.list, kernel, groups, NO_EVENTS));
}

static void expect_refusal(const ze_module_desc_t *desc, ze_result_t error, const char *cause)
{
    ze_module_handle_t module = NULL;
    assert_int_equal(zeModuleCreate(client.context, client.device, desc, &module, NULL), error);
    assert_null(module);
    /* The lifetime checker of loader 1.33 takes the log of a failed build for a stale handle. */
    if (getenv("ZE_ENABLE_HANDLE_LIFETIME"))
        return;
    ze_module_build_log_handle_t log;
    assert_int_equal(zeModuleCreate(client.context, client.device, desc, &module, &log), error);
    size_t size = 0;
    OK(zeModuleBuildLogGetString(log, &size, NULL));
    char *text = test_malloc(size);
    OK(zeModuleBuildLogGetString(log, &size, text));
    assert_int_equal(strlen(text) + 1, size);
    if (!strstr(text, cause))
        fail_msg("\"%s\" is not in the log: %s", cause, text);
    test_free(text);
    OK(zeModuleBuildLogDestroy(log));
}

static void native_binaries_are_refused(void **state)
{
    ze_module_desc_t desc = read_module("kernels.spv");
    desc.format = ZE_MODULE_FORMAT_NATIVE;
    expect_refusal(&desc, ZE_RESULT_ERROR_INVALID_NATIVE_BINARY, "SPIR-V only");
    size_t size = 0;
    FAILS(zeModuleGetNativeBinary(client.module, &size, NULL), UNSUPPORTED_FEATURE);
}

static void broken_modules_are_refused_with_the_cause(void **state)
{
    ze_module_desc_t desc = read_module("kernels.spv");
    desc.inputSize -= 4;
    expect_refusal(&desc, ZE_RESULT_ERROR_MODULE_BUILD_FAILURE, "whole function");
    desc.inputSize -= 8;
    expect_refusal(&desc, ZE_RESULT_ERROR_MODULE_BUILD_FAILURE, "cut short");
    desc.pInputModule += 4;
    expect_refusal(&desc, ZE_RESULT_ERROR_MODULE_BUILD_FAILURE, "header");
    desc.inputSize -= 1;
    expect_refusal(&desc, ZE_RESULT_ERROR_MODULE_BUILD_FAILURE, "size");
}

static void names_and_properties_come_from_the_module(void **state)
{
    const char *names[8];
    uint32_t count = 8;
    OK(zeModuleGetKernelNames(client.module, &count, names));
    assert_int_equal(count, 5);
    assert_string_equal(names[2], "reverse");

    ze_kernel_handle_t kernel = new_kernel(client.module, "reverse");
    char name[16];
    size_t size = sizeof name;
    OK(zeKernelGetName(kernel, &size, name));
    assert_string_equal(name, "reverse");
    ze_kernel_properties_t properties = {.stype = ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
    OK(zeKernelGetProperties(kernel, &properties));
    assert_int_equal(properties.numKernelArgs, 2);
    assert_int_equal(properties.requiredGroupSizeX, 8);
    FAILS(zeModuleDestroy(client.module), HANDLE_OBJECT_IN_USE);
    OK(zeKernelDestroy(kernel));

    const ze_kernel_desc_t desc = {ZE_STRUCTURE_TYPE_KERNEL_DESC, .pKernelName = "absent"};
    FAILS(zeKernelCreate(client.module, &desc, &kernel), INVALID_KERNEL_NAME);
}

static void group_sizes_keep_to_the_limit(void **state)
{
    ze_kernel_handle_t kernel = new_kernel(client.module, "count");
    ze_kernel_properties_t properties = {.stype = ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
    OK(zeKernelGetProperties(kernel, &properties));
    uint32_t limit = properties.maxSubgroupSize * properties.maxNumSubgroups, x, y, z;
    OK(zeKernelSetGroupSize(kernel, limit, 1, 1));
    FAILS(zeKernelSetGroupSize(kernel, limit + 1, 1, 1), INVALID_GROUP_SIZE_DIMENSION);
    FAILS(zeKernelSetGroupSize(kernel, limit, 1, 2), INVALID_GROUP_SIZE_DIMENSION);
    FAILS(zeKernelSetGroupSize(kernel, 1, 0, 1), INVALID_GROUP_SIZE_DIMENSION);

    OK(zeKernelSuggestGroupSize(kernel, 14, 1000, 3, &x, &y, &z));
    assert_int_equal(x, 14);
    OK(zeKernelSetGroupSize(kernel, x, y, z));
    uint32_t *total = new_memory(ZE_MEMORY_TYPE_DEVICE, 4);
    set_pointer(kernel, 0, total);
    launch(kernel, &(ze_group_count_t){14 / x, 1000 / y, 3 / z});
    launch(kernel, &(ze_group_count_t){0, 1, 1});
    assert_int_equal(read_word(total), 14 * 1000 * 3);
    OK(zeMemFree(client.context, total));
    OK(zeKernelDestroy(kernel));
}

static void a_large_struct_is_passed_by_value(void **state)
{
    struct {
        uint8_t tag;
        uint64_t words[160];
    } packet = {.tag = 5, .words[159] = 0x123456789000};
    uint64_t *out = new_memory(ZE_MEMORY_TYPE_SHARED, 8);
    ze_kernel_handle_t kernel = new_kernel(client.module, "unpack");
    set_pointer(kernel, 0, out);
    FAILS(zeKernelSetArgumentValue(kernel, 1, sizeof packet - 8, &packet),
          INVALID_KERNEL_ARGUMENT_SIZE);
    FAILS(zeKernelSetArgumentValue(kernel, 2, 4, &packet), INVALID_KERNEL_ARGUMENT_INDEX);
    FAILS(zeCommandListAppendLaunchKernel(client.list, kernel, &one_group, NO_EVENTS),
          INVALID_ARGUMENT);
    OK(zeKernelSetArgumentValue(kernel, 1, sizeof packet, &packet));
    packet.tag = 0;
    launch(kernel, &one_group);
    assert_int_equal(*out, 0x123456789005);
    OK(zeKernelDestroy(kernel));
    OK(zeMemFree(client.context, out));
}

static void local_memory_is_an_argument_without_a_value(void **state)
{
    uint32_t *words = new_memory(ZE_MEMORY_TYPE_HOST, 32);
    for (uint32_t i = 0; i < 8; i++)
        words[i] = 10 + i;
    ze_kernel_handle_t kernel = new_kernel(client.module, "reverse");
    FAILS(zeKernelSetGroupSize(kernel, 4, 1, 1), INVALID_GROUP_SIZE_DIMENSION);
    OK(zeKernelSetGroupSize(kernel, 8, 1, 1));
    set_pointer(kernel, 0, words);
    OK(zeKernelSetArgumentValue(kernel, 1, 32, NULL));
    launch(kernel, &one_group);
    for (uint32_t i = 0; i < 8; i++)
        assert_int_equal(words[i], 17 - i);
    OK(zeKernelDestroy(kernel));
    OK(zeMemFree(client.context, words));
}

static void pointers_may_be_null_or_share_an_allocation(void **state)
{
    uint64_t *out = new_memory(ZE_MEMORY_TYPE_SHARED, 64);
    char *on_device = new_memory(ZE_MEMORY_TYPE_DEVICE, 64);
    ze_kernel_handle_t kernel = new_kernel(client.module, "subtract");
    set_pointer(kernel, 0, out);
    set_pointer(kernel, 1, out + 7);
    set_pointer(kernel, 2, out + 2);
    launch(kernel, &one_group);
    assert_int_equal(*out, 40);

    set_pointer(kernel, 1, on_device + 12);
    OK(zeKernelSetArgumentValue(kernel, 2, sizeof(void *), NULL));
    launch(kernel, &one_group);
    assert_int_equal(*out, (uintptr_t)on_device + 12);

    set_pointer(kernel, 1, NULL);
    launch(kernel, &one_group);
    assert_int_equal(*out, 0);
    OK(zeKernelDestroy(kernel));
    OK(zeMemFree(client.context, on_device));
    OK(zeMemFree(client.context, out));
}

static void a_kernel_sees_the_alignment_that_the_host_sees(void **state)
{
    ze_kernel_handle_t kernel = new_kernel(client.module, "subtract");
    uint64_t *outs[16];
    for (int i = 0; i < 16; i++) {
        outs[i] = new_memory(i % 2 ? ZE_MEMORY_TYPE_HOST : ZE_MEMORY_TYPE_SHARED, 8 + 100 * i);
        set_pointer(kernel, 0, outs[i]);
        set_pointer(kernel, 1, outs[i]);
        set_pointer(kernel, 2, NULL);
        launch(kernel, &one_group);
        assert_int_equal(*outs[i] % 4096, (uintptr_t)outs[i] % 4096);
    }
    OK(zeKernelDestroy(kernel));
    for (int i = 0; i < 16; i++)
        OK(zeMemFree(client.context, outs[i]));
}

/* Runs a kernel that takes one pointer, in a group of 16, and returns the 16 words there. */
static void run_module(const ze_module_desc_t *desc, const char *name, uint32_t out[16])
{
    ze_module_handle_t module;
    OK(zeModuleCreate(client.context, client.device, desc, &module, NULL));
    uint32_t *words = new_memory(ZE_MEMORY_TYPE_DEVICE, 256); /* a whole block write */
    ze_kernel_handle_t kernel = new_kernel(module, name);
    set_pointer(kernel, 0, words);
    OK(zeKernelSetGroupSize(kernel, 16, 1, 1));
    launch(kernel, &one_group);
    copy(out, words, 64);
    OK(zeKernelDestroy(kernel));
    OK(zeMemFree(client.context, words));
    OK(zeModuleDestroy(module));
}

static void specialisation_constants_apply(void **state)
{
    if (getenv("ZEFILL_EMULATOR_PTX_DIR")) {
        print_message("PTX is made ahead of time, with the constants' default values\n");
        skip();
    }
    const uint32_t id = 5, step = 1000;
    const void *value = &step;
    ze_module_desc_t desc = read_module("kernels.spv");
    desc.pConstants = &(ze_module_constants_t){1, &id, &value};
    uint32_t words[16];
    run_module(&desc, "count", words);
    assert_int_equal(words[0], 16 * step);
}

static void block_writes_work_exactly_where_size_16_is_listed(void **state)
{
    ze_device_compute_properties_t compute = {.stype = ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES};
    OK(zeDeviceGetComputeProperties(client.device, &compute));
    bool listed = false;
    for (uint32_t i = 0; i < compute.numSubGroupSizes; i++)
        listed |= compute.subGroupSizes[i] == 16;
    const ze_module_desc_t desc = read_module("block_write.spv");
    if (!listed) {
        expect_refusal(&desc, ZE_RESULT_ERROR_MODULE_BUILD_FAILURE, "");
        return;
    }
    uint32_t words[16];
    run_module(&desc, "block_write", words);
    for (uint32_t i = 0; i < 16; i++)
        assert_int_equal(words[i], i);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(native_binaries_are_refused),
        cmocka_unit_test(broken_modules_are_refused_with_the_cause),
        cmocka_unit_test(names_and_properties_come_from_the_module),
        cmocka_unit_test(group_sizes_keep_to_the_limit),
        cmocka_unit_test(a_large_struct_is_passed_by_value),
        cmocka_unit_test(local_memory_is_an_argument_without_a_value),
        cmocka_unit_test(pointers_may_be_null_or_share_an_allocation),
        cmocka_unit_test(a_kernel_sees_the_alignment_that_the_host_sees),
        cmocka_unit_test(specialisation_constants_apply),
        cmocka_unit_test(block_writes_work_exactly_where_size_16_is_listed),
    };
    return cmocka_run_group_tests(tests, client_open, client_close);
}
