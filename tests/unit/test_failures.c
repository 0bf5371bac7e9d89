/* Each driver call and each allocation of each entry point fails in turn. The queries of a handle
 * and the functions that need no device make neither. */
#include "unit.h"

/* Errors that are fatal, and one that may be worked around. */
static const ze_result_t errors[] = {ZE_RESULT_ERROR_DEVICE_LOST,
                                     ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY, ZE_RESULT_ERROR_UNKNOWN};

static const operation_t *op;
static uint8_t blob[BLOB_CAPACITY];
static size_t blob_bytes;

static bool failed_in(const char *function)
{
    return strstr(stub.failed, function) != NULL;
}

static void expect_failure(ze_result_t result)
{
    bool can_fall_back = failed_in("zeModuleCreate") && stub.failure == ZE_RESULT_ERROR_UNKNOWN;
    if (failed_in("Destroy") || (can_fall_back && result == ZE_RESULT_SUCCESS)) {
        assert_ok(result);
    } else if (failed_in("malloc")) {
        assert_int_equal(result, ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY);
        assert_contains(zefill_last_error(), "no memory");
    } else {
        assert_int_equal(result, stub.failure);
        assert_contains(zefill_last_error(), stub.failed);
    }
}

/* Runs `prepare`, then `attempt` with one step failing, for each step and each error. After that
 * the same attempt must succeed, every operation must work, and closing must leave nothing. */
static void fail_each_step(void (*prepare)(void), ze_result_t (*attempt)(void))
{
    for (size_t i = 0; i < COUNT_OF(errors); i++) {
        long step = 0;
        for (bool failed = true; failed;) {
            prepare();
            stub_fail_step(++step, errors[i]);
            ze_result_t result = attempt();
            failed = stub.failed;
            if (failed)
                expect_failure(result);
            else
                assert_ok(result);
            stub_fail_step(0, ZE_RESULT_SUCCESS);
            if (result != ZE_RESULT_SUCCESS)
                assert_ok(attempt());
            append_all();
            rig_close(&rig);
            assert_int_equal(stub_alive(), 0);
        }
        assert_true(step > 1);
    }
}

static void stay_closed(void)
{
}

static void open_lazily(void)
{
    assert_ok(rig_open(&rig, NULL));
}

static void open_and_use(void)
{
    open_lazily();
    append_all();
}

static void refuse_embedded_binaries(void)
{
    rig.device.load_result[CODE_EMBEDDED] = ZE_RESULT_ERROR_INVALID_NATIVE_BINARY;
}

static ze_result_t open_and_preload(void)
{
    ze_result_t result = OPEN(.preload = ZEFILL_OP_ALL, .cache = blob_bytes ? blob : NULL,
                              .cache_bytes = blob_bytes, .driver = &rig.driver);
    if (result != ZE_RESULT_SUCCESS) {
        assert_null(rig.zefill);
        assert_int_equal(stub_alive(), 0);
    }
    return result;
}

static ze_result_t append_with_signal(bool empty)
{
    call_t call = call_on(&rig);
    call.signal = address(8);
    call.work = empty ? WORK_EMPTY : WORK_SOME;
    rig.list.count = 0;
    ze_result_t result = call_append(op, &call);
    /* A driver can fail in the middle of a batch. Even then nothing signals. */
    if (result != ZE_RESULT_SUCCESS) {
        assert_true(rig.list.count == 0 || !sample_takes_one_launch(op));
        for (int i = 0; i < rig.list.count; i++)
            assert_null(rig.list.commands[i].signal);
    }
    return result;
}

static ze_result_t append_work(void)
{
    return append_with_signal(false);
}

static ze_result_t append_no_work(void)
{
    return append_with_signal(true);
}

static ze_result_t export_cache(void)
{
    size_t bytes = sizeof blob;
    return zefill_export_cache(rig.zefill, &rig.driver, blob, &bytes);
}

static ze_result_t close_and_reopen(void)
{
    rig_close(&rig);
    return rig_open(&rig, NULL);
}

TEST(opening_and_closing)
{
    blob_bytes = 0;
    fail_each_step(stay_closed, open_and_preload);
    refuse_embedded_binaries();
    fail_each_step(stay_closed, open_and_preload);
    fail_each_step(open_and_use, close_and_reopen);
}

TEST(exporting_and_importing_a_cache)
{
    refuse_embedded_binaries();
    fail_each_step(open_and_use, export_cache);
    open_and_use();
    blob_bytes = rig_export(&rig, blob);
    rig_close(&rig);
    fail_each_step(stay_closed, open_and_preload);
}

TEST(every_operation)
{
    for (op = operations; op->name; op++) {
        fail_each_step(open_lazily, append_work);
        fail_each_step(open_and_use, append_work);
        fail_each_step(open_lazily, append_no_work);
    }
}

/* The build's error counts, whatever becomes of its log. */
TEST(reading_the_log_of_a_failed_build)
{
    refuse_embedded_binaries();
    rig.device.load_result[CODE_SPIRV] = ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
    open_lazily();
    long alive = stub_alive(), step = 0, in_log = 0;
    do {
        bool after_log = stub.failed && failed_in("BuildLog");
        stub_fail_step(++step, ZE_RESULT_ERROR_DEVICE_LOST);
        ze_result_t result = append(operations);
        if (stub.failed && (failed_in("BuildLog") || after_log)) {
            assert_refused(result, MODULE_BUILD_FAILURE, "zeModuleCreate");
            in_log++;
        }
        assert_int_equal(stub_alive(), alive);
    } while (stub.failed);
    assert_true(in_log > 0);
}

TEST(queries_and_layouts_make_no_call_that_could_fail)
{
    open_and_use();
    assert_ok(append(operations));
    long steps = stub.steps;
    rig_info(&rig);
    module_of(rig.list.commands);
    zefill_layout_t layout = tagged(ZEFILL_F32, "nChw16c", DIMS(2, 3, 4, 4));
    assert_ok(zefill_layout_view(&layout, &layout, DIMS(1), DIMS(1, 3, 4, 4)));
    assert_true(zefill_layout_has_padding(&layout));
    assert_ok(zefill_encode(&(float){0}, ZEFILL_F32, 1));
    assert_ok(zefill_fill_random_host(&(float){0}, ZEFILL_F32, 1, &(zefill_random_t){0}));
    assert_int_equal(stub.steps, steps);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(opening_and_closing),
        UNIT(exporting_and_importing_a_cache),
        UNIT(every_operation),
        UNIT(reading_the_log_of_a_failed_build),
        UNIT(queries_and_layouts_make_no_call_that_could_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
