/* The start-up cache, on a GPU that is newer than any embedded binary. */
#include "blob.h"
#include "unit.h"

static uint8_t blob[BLOB_CAPACITY];
static size_t blob_bytes;

static void make_blob(void)
{
    rig.device.load_result[CODE_EMBEDDED] = ZE_RESULT_ERROR_INVALID_NATIVE_BINARY;
    assert_ok(OPEN(.preload = ZEFILL_OP_ALL));
    blob_bytes = rig_export(&rig, blob);
    rig_close(&rig);
    rig.device.load_attempts[CODE_SPIRV] = 0;
}

/* From a copy that is misaligned, and gone once the open returns. */
static ze_result_t open_with(size_t bytes)
{
    uint8_t *copy = test_malloc(bytes + 1);
    memcpy(copy + 1, blob, bytes);
    ze_result_t result = OPEN(.cache = copy + 1, .cache_bytes = bytes, .driver = &rig.driver);
    test_free(copy);
    return result;
}

static void expect_never_run(size_t bytes, const char *reason)
{
    assert_ok(open_with(bytes));
    zefill_device_info_t info = rig_info(&rig);
    assert_false(info.cache_used);
    assert_contains(info.cache_reason, reason);
    assert_ok(append(operations));
    assert_int_equal(rig_take_launch(&rig)->code, CODE_SPIRV);
    assert_int_equal(rig.device.load_attempts[CODE_CACHED], 0);
    rig_close(&rig);
}

TEST(a_later_open_compiles_nothing)
{
    make_blob();
    assert_ok(open_with(blob_bytes));
    assert_true(rig_info(&rig).cache_used);
    for (const operation_t *op = operations; op->name; op++) {
        assert_ok(append(op));
        assert_int_equal(rig.list.commands[0].code, CODE_CACHED);
        zefill_module_info_t info = module_of(rig.list.commands);
        assert_int_equal(info.binary, ZEFILL_BINARY_CACHE);
        assert_true(info.operations & op->family);
    }
    assert_int_equal(rig.device.load_attempts[CODE_SPIRV], 0);

    uint8_t again[BLOB_CAPACITY];
    assert_int_equal(rig_export(&rig, again), blob_bytes);
    assert_memory_equal(again, blob, blob_bytes);
    rig_close(&rig);

    assert_ok(OPEN(.cache = blob, .cache_bytes = blob_bytes, .driver = &rig.driver,
                   .never_compile = 1, .preload = ZEFILL_OP_ALL));
}

TEST(a_blob_holds_what_was_compiled_and_the_rest_loads_as_usual)
{
    assert_ok(rig_open(&rig, NULL));
    assert_contains(rig_info(&rig).cache_reason, "no cache");
    size_t empty = rig_export(&rig, blob);
    assert_ok(append(operations));
    blob_bytes = rig_export(&rig, blob);
    assert_int_equal(blob_bytes == empty, embeds_native());
    rig_close(&rig);

    assert_ok(open_with(blob_bytes));
    assert_true(rig_info(&rig).cache_used);
    append_all();
    assert_int_equal(rig.device.load_attempts[CODE_CACHED], !embeds_native());
}

TEST(the_caller_can_tell_when_an_export_would_add_something)
{
    rig.device.load_result[CODE_EMBEDDED] = ZE_RESULT_ERROR_INVALID_NATIVE_BINARY;
    assert_ok(rig_open(&rig, NULL));
    assert_false(rig_info(&rig).cache_outdated);
    blob_bytes = rig_export(&rig, blob);
    rig_close(&rig);

    /* That blob is sound, but it was exported before any module was loaded. */
    assert_ok(open_with(blob_bytes));
    assert_true(rig_info(&rig).cache_used);
    assert_false(rig_info(&rig).cache_outdated);
    assert_ok(append(operations));
    assert_true(rig_info(&rig).cache_outdated);
    assert_ok(zefill_export_cache(rig.zefill, &rig.driver, NULL, &blob_bytes));
    assert_true(rig_info(&rig).cache_outdated);
    blob_bytes = rig_export(&rig, blob);
    assert_false(rig_info(&rig).cache_outdated);
    rig_close(&rig);

    assert_ok(open_with(blob_bytes));
    assert_ok(append(operations));
    assert_false(rig_info(&rig).cache_outdated);
    append_all();
    assert_true(rig_info(&rig).cache_outdated);
    rig_close(&rig);

    rig.device.load_result[CODE_EMBEDDED] = ZE_RESULT_SUCCESS;
    assert_ok(OPEN(.preload = ZEFILL_OP_ALL));
    assert_int_equal(rig_info(&rig).cache_outdated, !embeds_native());
}

TEST(an_embedded_binary_that_loads_goes_before_the_blob)
{
    make_blob();
    rig.device.load_result[CODE_EMBEDDED] = ZE_RESULT_SUCCESS;
    assert_ok(open_with(blob_bytes));
    assert_ok(append(operations));
    assert_int_equal(rig_take_launch(&rig)->code, embeds_native() ? CODE_EMBEDDED : CODE_CACHED);
}

TEST(a_blob_from_elsewhere_is_never_run)
{
    make_blob();
    uint32_t *device_fields[] = {&rig.device.core.vendorId, &rig.device.core.deviceId,
                                 &rig.device.ip_version};
    for (size_t i = 0; i < COUNT_OF(device_fields); i++) {
        ++*device_fields[i];
        expect_never_run(blob_bytes, "another device");
        --*device_fields[i];
    }
    rig.driver.version++;
    expect_never_run(blob_bytes, "another driver");
    rig.driver.version--;

    static const struct {
        size_t at;
        const char *reason;
    } edits[] = {
        {offsetof(struct blob_header, magic), "not a zefill cache"},
        {offsetof(struct blob_header, version), "another format version"},
        {offsetof(struct blob_header, identity.kernel_build), "another build"},
        {offsetof(struct blob_header, module_count), "list of modules"},
        {sizeof(struct blob_header) + offsetof(struct blob_module, id) + 1, "list of modules"},
        {sizeof(struct blob_header) + offsetof(struct blob_module, mode), "list of modules"},
        {sizeof(struct blob_header) + offsetof(struct blob_module, bytes) + 7, "list of modules"},
    };
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        blob[edits[i].at]++;
        seal_blob(blob, blob_bytes);
        expect_never_run(blob_bytes, edits[i].reason);
        blob[edits[i].at]--;
    }
}

TEST(a_damaged_blob_is_never_run)
{
    make_blob();
    for (size_t at = 0; at < blob_bytes; at++) {
        for (int bit = 0; bit <= 8; bit++) {
            uint8_t flip = bit < 8 ? 1 << bit : 0xff;
            blob[at] ^= flip;
            expect_never_run(blob_bytes, "the blob");
            blob[at] ^= flip;
        }
        expect_never_run(at, "damaged");
    }
    expect_never_run(blob_bytes + 1, "damaged");
}

TEST(a_blob_that_the_driver_refuses_falls_back)
{
    make_blob();
    rig.device.load_result[CODE_CACHED] = ZE_RESULT_ERROR_INVALID_NATIVE_BINARY;
    assert_ok(open_with(blob_bytes));
    assert_false(rig_info(&rig).cache_used);
    assert_contains(rig_info(&rig).cache_reason, "the driver refused");
    append_all();
    rig_close(&rig);
    rig.device.load_result[CODE_CACHED] = ZE_RESULT_ERROR_DEVICE_LOST;
    assert_refused(open_with(blob_bytes), DEVICE_LOST, "zeModuleCreate");
}

TEST(an_export_tells_its_size_and_keeps_to_its_capacity)
{
    make_blob();
    assert_ok(open_with(blob_bytes));
    size_t bytes = 0;
    assert_ok(zefill_export_cache(rig.zefill, &rig.driver, NULL, &bytes));
    assert_int_equal(bytes, blob_bytes);

    uint8_t out[BLOB_CAPACITY] = {0}, zeros[BLOB_CAPACITY] = {0};
    bytes--;
    assert_refused(zefill_export_cache(rig.zefill, &rig.driver, out, &bytes), INVALID_SIZE,
                   "the blob needs");
    assert_memory_equal(out, zeros, sizeof out);
    bytes = blob_bytes;
    assert_ok(zefill_export_cache(rig.zefill, &rig.driver, out, &bytes));
    assert_memory_equal(out + bytes, zeros, sizeof out - bytes);

    assert_refused(zefill_export_cache(NULL, &rig.driver, out, &bytes), INVALID_NULL_HANDLE,
                   "zefill");
    assert_refused(zefill_export_cache(rig.zefill, NULL, out, &bytes), INVALID_NULL_HANDLE,
                   "driver");
    assert_refused(zefill_export_cache(rig.zefill, &rig.driver, out, NULL), INVALID_NULL_POINTER,
                   "bytes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_later_open_compiles_nothing),
        UNIT(a_blob_holds_what_was_compiled_and_the_rest_loads_as_usual),
        UNIT(the_caller_can_tell_when_an_export_would_add_something),
        UNIT(an_embedded_binary_that_loads_goes_before_the_blob),
        UNIT(a_blob_from_elsewhere_is_never_run),
        UNIT(a_damaged_blob_is_never_run),
        UNIT(a_blob_that_the_driver_refuses_falls_back),
        UNIT(an_export_tells_its_size_and_keeps_to_its_capacity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
