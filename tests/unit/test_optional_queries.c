/* A query with an extension fails, as under the validation layer of loaders 1.11 to 1.20. */
#include "stub/extensions.h"
#include "unit.h"

/* Each extension changes one answer for this GPU. By its id it is an Arc A770 with 32 Xe cores. By
 * its IP version it is of Xe2, with a matrix engine 16 wide, and its count of EUs makes 28 cores.
 */
static zefill_device_info_t open_with(ze_result_t failure, int stype, uint32_t dot_product_flags)
{
    stub_extensions = (stub_extensions_t){28 * 16, failure, stype};
    rig.device.ip_version = 20U << 22 | 1U << 14;
    rig.device.dot_product_flags = dot_product_flags;
    assert_ok(rig_open(&rig, NULL));
    append_all();
    zefill_device_info_t info = rig_info(&rig);
    rig_close(&rig);
    return info;
}

TEST(no_failure_of_any_extension_is_fatal)
{
    static const ze_result_t failures[] = {
        ZE_RESULT_ERROR_INVALID_ARGUMENT, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE,
        ZE_RESULT_ERROR_UNSUPPORTED_ENUMERATION, ZE_RESULT_ERROR_UNKNOWN};
    for (size_t i = 0; i < COUNT_OF(failures); i++) {
        zefill_device_info_t info = open_with(failures[i], 0, 3);
        assert_int_equal(info.compute_units, 32);
        assert_int_equal(info.dpas_width, 8);
        assert_string_equal(zefill_last_error(), "");
    }
}

TEST(a_refused_extension_costs_its_own_answer_alone)
{
    static const struct {
        int stype;
        uint32_t dot_product_flags, compute_units, dpas_width;
    } cases[] = {
        {STYPE_IP_VERSION, 3, 28, 8},
        {STYPE_IP_VERSION, 1, 28, 0},
        {ZE_STRUCTURE_TYPE_EU_COUNT_EXT, 3, 32, 16},
        {STYPE_DOT_PRODUCT, 1, 28, 16},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        zefill_device_info_t info =
            open_with(ZE_RESULT_ERROR_INVALID_ARGUMENT, cases[i].stype, cases[i].dot_product_flags);
        assert_int_equal(info.compute_units, cases[i].compute_units);
        assert_int_equal(info.dpas_width, cases[i].dpas_width);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(no_failure_of_any_extension_is_fatal),
        UNIT(a_refused_extension_costs_its_own_answer_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
