/* Which binary loads, when, and why. */
#include "unit.h"

TEST(a_module_loads_on_first_use_and_once)
{
    for (const operation_t *op = operations; op->name; op++) {
        assert_ok(rig_open(&rig, NULL));
        for (uint32_t i = 0; i < rig_info(&rig).module_count; i++) {
            zefill_module_info_t info;
            assert_ok(zefill_get_module_info(rig.zefill, i, &info));
            assert_int_equal(info.binary, ZEFILL_BINARY_NONE);
            assert_contains(info.reason, info.operations ? "no call" : "cannot use");
        }
        assert_int_equal(stub.modules, 0);
        assert_ok(append(op));
        assert_ok(append(op));
        assert_in_range(stub.modules, 1, count_launches(&rig.list));
        zefill_module_info_t info = module_of(rig.list.commands);
        assert_true(info.operations & op->family);
        assert_int_equal(info.binary, embeds_native() ? ZEFILL_BINARY_NATIVE : ZEFILL_BINARY_SPIRV);
        assert_int_equal(rig.list.commands[0].code, embeds_native() ? CODE_EMBEDDED : CODE_SPIRV);
        assert_contains(info.reason, embeds_native() ? "accepted" : "embeds no native binary");
        rig_close(&rig);
    }
}

TEST(after_a_preload_nothing_loads)
{
    for (zefill_stores_t stores = ZEFILL_STORES_VECTOR; stores <= ZEFILL_STORES_BLOCK; stores++) {
        for (const operation_t *op = operations; op->name; op++) {
            assert_ok(OPEN(.preload = op->family, .stores = stores));
            long made = stub.modules_made;
            assert_ok(append(op));
            assert_int_equal(stub.modules_made, made);
            for (uint32_t i = 0; i < rig_info(&rig).module_count; i++) {
                zefill_module_info_t info;
                assert_ok(zefill_get_module_info(rig.zefill, i, &info));
                assert_int_equal(info.binary != ZEFILL_BINARY_NONE,
                                 (info.operations & op->family) != 0);
            }
            rig_close(&rig);
        }
    }
}

TEST(spirv_serves_whatever_the_driver_says_of_the_native_binary)
{
    static const struct {
        ze_result_t result;
        const char *name;
    } refusals[] = {{ZE_RESULT_ERROR_INVALID_NATIVE_BINARY, "INVALID_NATIVE_BINARY"},
                    {ZE_RESULT_ERROR_MODULE_BUILD_FAILURE, "MODULE_BUILD_FAILURE"},
                    {ZE_RESULT_ERROR_INVALID_ARGUMENT, "INVALID_ARGUMENT"},
                    {ZE_RESULT_FORCE_UINT32, "refused"}};
    assert_refused(zefill_layout_check(NULL, 0), INVALID_NULL_POINTER, "layout");
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        rig.device.load_result[CODE_EMBEDDED] = refusals[i].result;
        assert_ok(rig_open(&rig, NULL));
        for (const operation_t *op = operations; op->name; op++) {
            assert_ok(append(op));
            const command_t *launch = rig.list.commands;
            assert_int_equal(launch->code, CODE_SPIRV);
            assert_contains(launch->build_flags, "-ze-opt-greater-than-4GB-buffer-required");
            zefill_module_info_t info = module_of(launch);
            assert_int_equal(info.binary, ZEFILL_BINARY_SPIRV);
            assert_contains(info.reason, embeds_native() ? refusals[i].name : "no native binary");
        }
        rig_close(&rig);
    }
    assert_string_equal(zefill_last_error(), "layout is NULL");
}

TEST(never_compile_fails_rather_than_compile)
{
    rig.device.load_result[CODE_EMBEDDED] = ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
    assert_refused(OPEN(.never_compile = 1, .preload = ZEFILL_OP_ALL), INVALID_NATIVE_BINARY,
                   "never_compile");
    assert_null(rig.zefill);
    assert_ok(OPEN(.never_compile = 1));
    for (const operation_t *op = operations; op->name; op++) {
        assert_refused(append(op), INVALID_NATIVE_BINARY, "never_compile");
        assert_contains(zefill_last_error(), embeds_native() ? "refused" : "no native binary");
    }
    assert_int_equal(rig.device.load_attempts[CODE_SPIRV], 0);

    /* The option binds its own handle alone. What another has compiled is there to use. */
    zefill_handle_t other;
    assert_ok(zefill_open(&rig.context, &rig.device, &(zefill_options_t){.preload = ZEFILL_OP_ALL},
                          &other));
    zefill_close(other);
    append_all();
}

TEST(a_batch_that_lacks_one_of_its_modules_appends_nothing)
{
    /* A batch may take several modules. `first` loads one, and no other can be had. */
    for (const operation_t *batch = operations; batch->name; batch++) {
        for (const operation_t *first = operations; first->name && batch->takes & TAKES_BATCH;
             first++) {
            rig.device = stub_arc();
            assert_ok(rig_open(&rig, NULL));
            assert_ok(append(first));
            rig.device.load_result[CODE_EMBEDDED] = ZE_RESULT_ERROR_INVALID_NATIVE_BINARY;
            rig.device.load_result[CODE_SPIRV] = ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
            ze_result_t result = append(batch);
            assert_int_equal(rig.list.count > 0, result == ZE_RESULT_SUCCESS);
            rig_close(&rig);
        }
    }
}

TEST(a_fatal_error_is_passed_on_with_no_second_try)
{
    static const ze_result_t fatal[] = {ZE_RESULT_ERROR_DEVICE_LOST,
                                        ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY,
                                        ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY};
    code_t first = embeds_native() ? CODE_EMBEDDED : CODE_SPIRV;
    assert_ok(rig_open(&rig, NULL));
    for (int i = 0; i < 3; i++) {
        rig.device.load_result[first] = fatal[i];
        assert_int_equal(append(operations), fatal[i]);
        assert_contains(zefill_last_error(), "zeModuleCreate");
        assert_int_equal(rig.device.load_attempts[first], i + 1);
        assert_int_equal(stub.modules_made, 0);
    }
}

TEST(a_failed_build_gives_its_log_and_is_not_remembered)
{
    rig.device.load_result[CODE_EMBEDDED] = ZE_RESULT_ERROR_INVALID_NATIVE_BINARY;
    rig.device.load_result[CODE_SPIRV] = ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
    assert_ok(rig_open(&rig, NULL));
    assert_refused(append(operations), MODULE_BUILD_FAILURE, STUB_BUILD_LOG);
    rig.device.load_result[CODE_SPIRV] = ZE_RESULT_SUCCESS;
    append_all();
}

TEST(only_block_writes_that_were_asked_for_are_loaded)
{
    rig.device.block_result = ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
    assert_ok(OPEN(.preload = ZEFILL_OP_ALL));
    assert_ok(zefill_zero_out(TARGET(MEMORY), 1, NO_EVENTS));
    assert_string_equal(rig_take_launch(&rig)->kernel, "fill_chunks");
    rig_close(&rig);

    assert_ok(OPEN(.stores = ZEFILL_STORES_BLOCK));
    assert_refused(zefill_zero_out(TARGET(MEMORY), 1, NO_EVENTS), MODULE_BUILD_FAILURE,
                   "fill_block");
    rig.device.block_result = ZE_RESULT_SUCCESS;
    assert_ok(zefill_zero_out(TARGET(MEMORY), 1, NO_EVENTS));
    assert_string_equal(rig_take_launch(&rig)->kernel, "fill_chunks_block");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_module_loads_on_first_use_and_once),
        UNIT(after_a_preload_nothing_loads),
        UNIT(spirv_serves_whatever_the_driver_says_of_the_native_binary),
        UNIT(never_compile_fails_rather_than_compile),
        UNIT(a_batch_that_lacks_one_of_its_modules_appends_nothing),
        UNIT(a_fatal_error_is_passed_on_with_no_second_try),
        UNIT(a_failed_build_gives_its_log_and_is_not_remembered),
        UNIT(only_block_writes_that_were_asked_for_are_loaded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
