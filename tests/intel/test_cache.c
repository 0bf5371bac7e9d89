/* The start-up cache under Intel's driver. This program's library embeds no native binary, and
 * other processes export the blobs that it reads: one as this GPU, and one as the argument's. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "driver.h"
#include "spy.h"

/* Places in the format that docs/hacking.md gives. */
enum {
    VERSION_AT = 8,
    DEVICE_AT = 16,
    DRIVER_AT = 28,
    BUILD_AT = 32,
    HEADER_BYTES = 40,
    MODULE_BYTES = 24,
    CHECKSUM_BYTES = 8
};

typedef struct {
    const model_t *model;
    size_t bytes;
    uint8_t data[8 << 20];
} blob_t;

static blob_t *own, *foreign;

/* Appends from three modules, of which one has every option that the device allows. */
static void use(zefill_handle_t zefill)
{
    zefill_mode_t mode = {.registers = gpu.info.max_registers, .dpas = gpu.info.dpas_width};
    zefill_layout_t scalar = {.dtype = ZEFILL_U8};
    ze_command_list_handle_t list = list_new();
    void *ptr = gpu_alloc(4096);
    ASSERT_OK(zefill_zero_out(zefill, list, ptr, 4096, NO_EVENTS));
    ASSERT_OK(zefill_fill_tensor(zefill, list, ptr, &scalar, "a", NO_EVENTS));
    ASSERT_OK(zefill_zero_out_mode(zefill, list, ptr, 4096, &mode, NO_EVENTS));
    ASSERT_OK(zeCommandListClose(list));
    ASSERT_OK(zeCommandListDestroy(list));
    gpu_free(ptr);
}

static void compile_and_export(const void *argument)
{
    blob_t *blob = *(blob_t *const *)argument;
    driver_open(blob->model);
    zefill_handle_t zefill = open_with((zefill_options_t){0});
    use(zefill);
    assert_int_equal(spy.compilations, 3);
    assert_int_equal(spy.natives_offered, 0);
    blob->bytes = sizeof blob->data;
    ASSERT_OK(zefill_export_cache(zefill, gpu.driver, blob->data, &blob->bytes));
}

static blob_t *export_in_child(const char *model)
{
    blob_t *blob =
        mmap(NULL, sizeof *blob, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(blob, MAP_FAILED);
    blob->model = model_named(model);
    int status = run_in_child(compile_and_export, &blob);
    if (status != EXIT_SUCCESS)
        exit(status);
    return blob;
}

static zefill_handle_t open_cached(const blob_t *blob, size_t bytes, zefill_device_info_t *info)
{
    zefill_handle_t zefill = open_with(
        (zefill_options_t){.cache = blob->data, .cache_bytes = bytes, .driver = gpu.driver});
    ASSERT_OK(zefill_get_device_info(zefill, info));
    return zefill;
}

static void assert_never_run(const blob_t *blob, size_t bytes, const char *why)
{
    zefill_device_info_t info;
    zefill_close(open_cached(blob, bytes, &info));
    assert_false(info.cache_used);
    ASSERT_CONTAINS(info.cache_reason, why);
    assert_int_equal(spy.natives_offered, 0);
}

static void a_second_start_compiles_nothing(void **state)
{
    zefill_device_info_t info;
    zefill_handle_t zefill = open_cached(own, own->bytes, &info);
    assert_true(info.cache_used);
    use(zefill);
    assert_int_equal(spy.compilations, 0);
    assert_int_equal(spy.natives_offered, 3);
    assert_int_equal(spy.launches, 3);
    assert_int_equal(module_named(zefill, "fill").binary, ZEFILL_BINARY_CACHE);

    static blob_t again = {.bytes = sizeof again.data};
    ASSERT_OK(zefill_export_cache(zefill, gpu.driver, again.data, &again.bytes));
    assert_int_equal(again.bytes, own->bytes);
    assert_memory_equal(again.data, own->data, own->bytes);
    zefill_close(zefill);
}

static void a_blob_of_another_device_gives_way_to_spirv(void **state)
{
    zefill_device_info_t info;
    zefill_handle_t zefill = open_cached(foreign, foreign->bytes, &info);
    assert_false(info.cache_used);
    ASSERT_CONTAINS(info.cache_reason, "another device");
    use(zefill);
    assert_int_equal(spy.natives_offered, 0);
    assert_int_equal(spy.compilations, 3);
    zefill_close(zefill);
}

static void a_blob_of_another_driver_is_never_run(void **state)
{
    spy.driver_version_change = 1;
    assert_never_run(own, own->bytes, "another driver");
}

/* Flips a bit, and mends the checksum. Doing it twice changes nothing. */
static void forge(size_t at)
{
    own->data[at] ^= 1;
    uint64_t checksum = 0xcbf29ce484222325U;
    for (size_t i = 0; i < own->bytes - CHECKSUM_BYTES; i++)
        checksum = (checksum ^ own->data[i]) * 0x100000001b3U;
    memcpy(own->data + own->bytes - CHECKSUM_BYTES, &checksum, CHECKSUM_BYTES);
}

static void assert_forgery_never_run(size_t at, const char *why)
{
    forge(at);
    assert_never_run(own, own->bytes, why);
    forge(at);
}

static void a_blob_of_another_build_is_never_run(void **state)
{
    assert_forgery_never_run(BUILD_AT, "another build");
    assert_forgery_never_run(VERSION_AT, "another format version");
    assert_forgery_never_run(HEADER_BYTES + 4, "list of modules"); /* a module's SIMD width */
}

static void a_damaged_blob_is_never_run(void **state)
{
    for (size_t at = 0; at < own->bytes; at++) {
        if (at >= HEADER_BYTES + MODULE_BYTES && at < own->bytes - CHECKSUM_BYTES && at % 997)
            continue;
        own->data[at] ^= 0x10;
        assert_never_run(own, own->bytes, "the blob");
        own->data[at] ^= 0x10;
        assert_never_run(own, at, "the blob");
    }
}

/* Release 0.1 exported this file under driver 22.43 as an Arc A770. It holds one launch mode. */
static void a_blob_of_release_0_1_is_ignored(void **state)
{
    static blob_t old;
    FILE *file = fopen(BLOB_OF_0_1, "rb");
    assert_non_null(file);
    old.bytes = fread(old.data, 1, sizeof old.data, file);
    fclose(file);

    /* Where the device and the driver are the blob's, only the release differs. */
    bool is_same_device =
        memcmp(old.data + DEVICE_AT, own->data + DEVICE_AT, DRIVER_AT - DEVICE_AT) == 0;
    uint32_t old_driver, own_driver;
    memcpy(&old_driver, old.data + DRIVER_AT, sizeof old_driver);
    memcpy(&own_driver, own->data + DRIVER_AT, sizeof own_driver);
    spy.driver_version_change = old_driver - own_driver;
    zefill_device_info_t info;
    zefill_handle_t zefill = open_cached(&old, old.bytes, &info);
    assert_false(info.cache_used);
    ASSERT_CONTAINS(info.cache_reason, is_same_device ? "another build" : "another device");
    use(zefill);
    assert_int_equal(spy.natives_offered, 0);
    ASSERT_OK(zefill_get_device_info(zefill, &info));
    assert_true(info.cache_outdated);
    zefill_close(zefill);
}

int main(int argc, char **argv)
{
    own = export_in_child(this_model()->name);
    foreign = export_in_child(argv[1]);
    driver_open(own->model);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_second_start_compiles_nothing, spy_reset),
        cmocka_unit_test_setup(a_blob_of_another_device_gives_way_to_spirv, spy_reset),
        cmocka_unit_test_setup(a_blob_of_another_driver_is_never_run, spy_reset),
        cmocka_unit_test_setup(a_blob_of_another_build_is_never_run, spy_reset),
        cmocka_unit_test_setup(a_damaged_blob_is_never_run, spy_reset),
        cmocka_unit_test_setup(a_blob_of_release_0_1_is_ignored, spy_reset),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    gpu_close();
    return failures;
}
