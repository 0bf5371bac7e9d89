/* The form of stores that the default handle does not use: it gives the same bytes, or is refused.
 */
#include "check.h"
#include "groups.h"

static const zefill_options_t block_stores = {.stores = ZEFILL_STORES_BLOCK};

static void block_stores_need_sub_groups_of_16(void **state)
{
    zefill_handle_t zefill = gpu.zefill;
    ze_result_t result = zefill_open(gpu.context, gpu.device, &block_stores, &zefill);
    if (gpu.info.simd_widths & 16) {
        ASSERT_OK(result);
        zefill_close(zefill);
        return;
    }
    assert_int_equal(result, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
    assert_null(zefill);
    assert_int_equal(gpu.info.stores, ZEFILL_STORES_VECTOR);
}

/* Where this skips, stores_tests() has only one form to run. */
static void block_writes_run_on_this_device(void **state)
{
    need_sub_groups_of_16();
    assert_int_equal(gpu.info.stores, ZEFILL_STORES_BLOCK);
}

int stores_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(block_stores_need_sub_groups_of_16),
        cmocka_unit_test(block_writes_run_on_this_device),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    if (failed || !(gpu.info.simd_widths & 16))
        return failed;

    test_device_t usual = gpu;
    bool was_block = usual.info.stores == ZEFILL_STORES_BLOCK;
    zefill_options_t options = {.stores = was_block ? ZEFILL_STORES_VECTOR : ZEFILL_STORES_BLOCK};
    ASSERT_OK(zefill_open(gpu.context, gpu.device, &options, &gpu.zefill));
    ASSERT_OK(zefill_get_device_info(gpu.zefill, &gpu.info));
    assert_int_equal(gpu.info.stores, options.stores);
    print_message("Again, with %s stores\n", was_block ? "vector" : "block");
    failed = flat_tests() + batches_tests();
    zefill_close(gpu.zefill);
    gpu = usual;
    return failed;
}
