/* Options, queries, and the life of what handles share. */
#include <stdio.h>
#include <stdlib.h>

#include "unit.h"

TEST(bad_arguments_are_named_and_give_no_handle)
{
    zefill_handle_t out = address(8);
    assert_refused(zefill_open(NULL, &rig.device, NULL, &out), INVALID_NULL_HANDLE, "context");
    assert_null(out);
    assert_refused(zefill_open(&rig.context, NULL, NULL, &out), INVALID_NULL_HANDLE, "device");
    assert_refused(zefill_open(&rig.context, &rig.device, NULL, NULL), INVALID_NULL_POINTER, "out");
    assert_refused(OPEN(.preload = 0x100), INVALID_ARGUMENT, "preload is 0x100");
    assert_refused(OPEN(.stores = 3), INVALID_ENUMERATION, "stores is 3");
    assert_refused(OPEN(.cache_bytes = 9), INVALID_NULL_POINTER, "cache_bytes is 9");
    assert_refused(OPEN(.cache = "", .cache_bytes = 1), INVALID_NULL_HANDLE, "options.driver");
    assert_refused(OPEN(.reserved[5] = 1ULL << 63), INVALID_ARGUMENT, "options.reserved");
    zefill_close(NULL);

    assert_ok(rig_open(&rig, NULL));
    zefill_device_info_t device = rig_info(&rig);
    zefill_module_info_t module;
    assert_refused(zefill_get_device_info(NULL, &device), INVALID_NULL_HANDLE, "zefill");
    assert_refused(zefill_get_device_info(rig.zefill, NULL), INVALID_NULL_POINTER, "out");
    assert_refused(zefill_get_module_info(NULL, 0, &module), INVALID_NULL_HANDLE, "zefill");
    assert_refused(zefill_get_module_info(rig.zefill, 0, NULL), INVALID_NULL_POINTER, "out");
    assert_refused(zefill_get_module_info(rig.zefill, device.module_count, &module),
                   INVALID_ARGUMENT, "index");
}

/* Which stores the handle says that it uses, checked against the modules that it does use. */
static zefill_stores_t stores_of(zefill_stores_t asked)
{
    assert_ok(OPEN(.stores = asked));
    bool any_block = false;
    for (const operation_t *op = operations; op->name; op++) {
        if (op->family != ZEFILL_OP_MODES) {
            assert_ok(append(op));
            any_block |= strstr(rig.list.commands[0].module, "_block") != NULL;
        }
    }
    zefill_stores_t stores = rig_info(&rig).stores;
    assert_int_equal(any_block, stores == ZEFILL_STORES_BLOCK);
    rig_close(&rig);
    return stores;
}

TEST(block_writes_need_sub_groups_of_16)
{
    assert_int_equal(stores_of(ZEFILL_STORES_AUTO), ZEFILL_STORES_VECTOR);
    assert_int_equal(stores_of(ZEFILL_STORES_BLOCK), ZEFILL_STORES_BLOCK);
    assert_int_equal(stores_of(ZEFILL_STORES_VECTOR), ZEFILL_STORES_VECTOR);
    rig.device.compute.numSubGroupSizes = 1;
    assert_int_equal(stores_of(ZEFILL_STORES_AUTO), ZEFILL_STORES_VECTOR);
    assert_refused(OPEN(.stores = ZEFILL_STORES_BLOCK), UNSUPPORTED_FEATURE, "sub-groups of 16");
}

TEST(handles_share_modules_until_the_last_close)
{
    assert_ok(rig_open(&rig, NULL));
    append_all();
    long modules = stub.modules, kernels = stub.kernels;
    zefill_handle_t second;
    assert_ok(zefill_open(&rig.context, &rig.device, NULL, &second));
    rig_close(&rig);
    rig.zefill = second;
    append_all();
    assert_int_equal(stub.modules_made, modules);
    assert_int_equal(stub.kernels_made, kernels);
    assert_int_equal(stub.modules, modules);
    /* The stub aborts if a module goes before its kernels. */
    rig_close(&rig);
    assert_int_equal(stub_alive(), 0);
}

/* The stub aborts if a kernel goes on a list of another context or device. */
TEST(each_context_and_device_has_its_own_modules)
{
    context_t contexts[2] = {rig.context, rig.context};
    device_t devices[2] = {stub_arc(), stub_arc()};
    zefill_handle_t handles[4];
    for (int i = 0; i < 4; i++)
        assert_ok(zefill_open(&contexts[i / 2], &devices[i % 2], NULL, &handles[i]));
    static const int closing_order[] = {1, 3, 0, 2};
    long each = 0;
    for (int closed = 0; closed < 4; closed++) {
        for (int at = closed; at < 4; at++) {
            int i = closing_order[at];
            rig.zefill = handles[i];
            rig.list.context = &contexts[i / 2];
            rig.list.device = &devices[i % 2];
            append_all();
            each = each ? each : stub.modules;
        }
        assert_int_equal(stub.modules, (4 - closed) * each);
        rig.zefill = handles[closing_order[closed]];
        rig_close(&rig);
    }
    assert_int_equal(stub.modules_made, 4 * each);
}

TEST(the_same_handle_values_again_find_nothing_stale)
{
    for (uint32_t i = 1; i <= 1000; i++) {
        rig.device.core.numSlices = i;
        assert_ok(rig_open(&rig, NULL));
        assert_int_equal(rig_info(&rig).compute_units, i * rig.device.core.numSubslicesPerSlice);
        assert_ok(append(operations));
        rig_close(&rig);
        assert_int_equal(stub.modules_made, i);
        assert_int_equal(stub_alive(), 0);
    }
}

TEST(no_memory_is_kept_per_call)
{
    assert_ok(rig_open(&rig, NULL));
    append_all();
    long alive = stub_alive(), kernels = stub.kernels_made;
    for (int i = 0; i < 1000; i++)
        append_all();
    assert_int_equal(stub_alive(), alive);
    assert_int_equal(stub.kernels_made, kernels);
}

/* By then the driver may have been unloaded. This test runs last and leaves its handle open, so a
 * call at exit aborts the program. */
TEST(nothing_calls_the_driver_at_exit)
{
    assert_ok(rig_open(&rig, NULL));
    append_all();
    stub.gone = true;
}

static int launches_taken;
static ze_result_t launcher_result;

static ze_result_t take_launch(void *list, const zefill_launch_t *launch)
{
    assert_ptr_equal(list, &rig.list);
    assert_true(launch->module && launch->kernel_name && launch->group_count && launch->args_bytes);
    launches_taken++;
    return launcher_result;
}

TEST(a_launcher_gets_every_launch_and_the_list_nothing)
{
    for (const operation_t *op = operations; op->name; op++) {
        assert_ok(rig_open(&rig, NULL));
        assert_ok(append(op));
        const int launches = count_launches(&rig.list);
        rig_close(&rig);
        assert_ok(OPEN(.launcher = take_launch));
        launches_taken = 0;
        assert_ok(append(op));
        assert_int_equal(launches_taken, launches);
        assert_int_equal(rig.list.count, 0);
        rig_close(&rig);
    }
    assert_ok(OPEN(.launcher = take_launch));
    assert_refused(zefill_zero_out(TARGET(MEMORY), 8, address(8), 0, NULL), INVALID_ARGUMENT,
                   "takes no events");
    launcher_result = ZE_RESULT_ERROR_DEVICE_LOST;
    assert_refused(zefill_zero_out(TARGET(MEMORY), 8, NO_EVENTS), DEVICE_LOST, "options.launcher");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(bad_arguments_are_named_and_give_no_handle),
        UNIT(block_writes_need_sub_groups_of_16),
        UNIT(handles_share_modules_until_the_last_close),
        UNIT(each_context_and_device_has_its_own_modules),
        UNIT(the_same_handle_values_again_find_nothing_stale),
        UNIT(a_launcher_gets_every_launch_and_the_list_nothing),
        UNIT(no_memory_is_kept_per_call),
        cmocka_unit_test_setup(nothing_calls_the_driver_at_exit, unit_setup),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
