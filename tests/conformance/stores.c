/* Block writes, which a handle uses only if asked: they give the same bytes, or are refused. */
#include "check.h"
#include "groups.h"

static const zefill_options_t block_stores = {.stores = ZEFILL_STORES_BLOCK};

static void block_stores_need_sub_groups_of_16(void **state)
{
    assert_int_equal(gpu.info.stores, ZEFILL_STORES_VECTOR);
    zefill_handle_t zefill = gpu.zefill;
    ze_result_t result = zefill_open(gpu.context, gpu.device, &block_stores, &zefill);
    if (gpu.info.simd_widths & 16) {
        ASSERT_OK(result);
        zefill_close(zefill);
        return;
    }
    assert_int_equal(result, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
    assert_null(zefill);
}

/* Where this skips, stores_tests() has nothing to run again. */
static void block_writes_run_on_this_device(void **state)
{
    need_sub_groups_of_16();
    ASSERT_OK(zefill_open(gpu.context, gpu.device, &block_stores, &gpu.zefill));
    ASSERT_OK(zefill_get_device_info(gpu.zefill, &gpu.info));
    assert_int_equal(gpu.info.stores, ZEFILL_STORES_BLOCK);
}

int stores_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(block_stores_need_sub_groups_of_16),
        cmocka_unit_test(block_writes_run_on_this_device),
    };
    test_device_t usual = gpu;
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    if (gpu.zefill != usual.zefill) {
        print_message("Again, with block stores\n");
        failed += flat_tests() + batches_tests();
        zefill_close(gpu.zefill);
    }
    gpu = usual;
    return failed;
}
