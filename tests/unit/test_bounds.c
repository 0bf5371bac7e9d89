/* Ranges against allocations, virtual reservations and system memory. */
#include "unit.h"

#define PAGE(n) (MEMORY + (n) * (uintptr_t)STUB_PAGE)

static ze_result_t zero(uintptr_t from, uintptr_t to)
{
    rig.list.count = 0;
    return zefill_zero_out(TARGET(from), to - from, NO_EVENTS);
}

/* Pages 0 to 7 are reserved, and all but page 4 are mapped. A plain allocation follows. */
static void open_with_reservation(void)
{
    rig.context = (context_t){.allocations = {{PAGE(0), STUB_PAGE},
                                              {PAGE(1), 2 * STUB_PAGE},
                                              {PAGE(3), STUB_PAGE},
                                              {PAGE(5), 3 * STUB_PAGE},
                                              {PAGE(8), STUB_PAGE}},
                              .reservation = {PAGE(0), 8 * STUB_PAGE}};
    assert_ok(rig_open(&rig, NULL));
}

TEST(a_range_stays_in_its_allocation_even_with_another_beside_it)
{
    for (int system_memory = 0; system_memory < 2; system_memory++) {
        rig.device.system_memory = system_memory;
        rig.context = (context_t){.allocations = {{PAGE(0), STUB_PAGE}, {PAGE(1), STUB_PAGE}}};
        assert_ok(rig_open(&rig, NULL));
        assert_ok(zero(PAGE(0), PAGE(1)));
        assert_ok(zero(PAGE(1) - 1, PAGE(1)));
        assert_refused(zero(PAGE(0), PAGE(1) + 1), INVALID_SIZE, "65537 bytes");
        assert_refused(zero(PAGE(1) - 3, PAGE(2)), INVALID_SIZE, "3 left");
        assert_refused(zero(PAGE(0), PAGE(2)), INVALID_SIZE, "past the end");
        rig_close(&rig);
    }
}

TEST(a_tensor_ends_with_its_last_padded_element)
{
    rig.context.allocations[0].bytes = 12;
    assert_ok(rig_open(&rig, NULL));
    zefill_layout_t layout = tagged(ZEFILL_U4, "aB8b", DIMS(3, 3));
    assert_refused(zefill_zero_pad(TARGET(MEMORY + 1), &layout, NO_EVENTS), INVALID_SIZE,
                   "11 left");
    layout.offset0 = 1;
    assert_refused(zefill_zero_pad(TARGET(MEMORY), &layout, NO_EVENTS), INVALID_SIZE, "13 bytes");
    layout.offset0 = 0;
    assert_ok(zefill_zero_pad(TARGET(MEMORY), &layout, NO_EVENTS));
}

TEST(a_range_may_span_the_mappings_of_a_reservation)
{
    open_with_reservation();
    assert_ok(zero(PAGE(0), PAGE(4)));
    /* Level Zero answers for whole pages only, which a range need not be. */
    assert_ok(zero(PAGE(0) + 1, PAGE(4) - 1));
    assert_ok(zero(PAGE(1) - 1, PAGE(1) + 1));
}

TEST(a_range_may_not_cross_a_hole_or_leave_its_reservation)
{
    open_with_reservation();
    assert_refused(zero(PAGE(0), PAGE(4) + 1), INVALID_SIZE, "past the end");
    assert_refused(zero(PAGE(0), PAGE(8)), INVALID_SIZE, "past the end");
    assert_refused(zero(PAGE(4), PAGE(5)), INVALID_ARGUMENT, "no allocation");
    assert_refused(zero(PAGE(5), PAGE(9)), INVALID_SIZE, "past the end");
}

TEST(a_device_lost_during_the_walk_is_not_taken_for_an_overrun)
{
    open_with_reservation();
    assert_ok(zero(PAGE(0), PAGE(4)));
    long before = stub.steps;
    assert_ok(zero(PAGE(0), PAGE(4)));
    for (long step = stub.steps - before; step > 0; step--) {
        stub_fail_step(step, ZE_RESULT_ERROR_DEVICE_LOST);
        assert_refused(zero(PAGE(0), PAGE(4)), DEVICE_LOST, "DEVICE_LOST");
    }
}

TEST(system_memory_needs_a_device_that_can_reach_it)
{
    assert_ok(rig_open(&rig, NULL));
    assert_refused(zero(4096, 8192), INVALID_ARGUMENT, "1000 is in no allocation");
    rig_close(&rig);
    rig.device.system_memory = true;
    assert_ok(rig_open(&rig, NULL));
    assert_ok(zero(4096, 8192));
    assert_refused(zero(4096, 4095), INVALID_SIZE, "overflow");
    assert_refused(zero(UINTPTR_MAX - 7, 8), INVALID_ARGUMENT, "no allocation");
    assert_refused(zero(MEMORY - 1, MEMORY + 1), INVALID_SIZE, "start outside the allocation");
    stub_fail_step(1, ZE_RESULT_ERROR_DEVICE_LOST);
    assert_refused(zero(4096, 8192), DEVICE_LOST, "zeMemGetAddressRange");
}

TEST(an_allocation_may_end_with_the_address_space)
{
    const uintptr_t start = -(uintptr_t)STUB_PAGE;
    rig.context = (context_t){.allocations = {{start, STUB_PAGE}}};
    assert_ok(rig_open(&rig, NULL));
    assert_ok(zero(start, 0));
    assert_refused(zero(start, 1), INVALID_SIZE, "past the end of its allocation");
    assert_refused(zero(start + 1, start), INVALID_SIZE, "past the end of its allocation");
}

static ze_result_t count_into(uintptr_t counter, ze_memory_type_t type, device_t *owner)
{
    rig.list.count = 0;
    rig.context.memory_type = type;
    rig.context.owner = owner;
    call_t call = call_on(&rig);
    call.words = address(counter);
    return call_append(counting_operation(), &call);
}

TEST(atomics_go_only_to_memory_for_which_the_device_reports_them)
{
    static device_t peer;
    ze_device_memory_access_properties_t *access = &rig.device.access;
    const struct {
        uintptr_t counter;
        ze_memory_type_t type;
        device_t *owner;
        ze_memory_access_cap_flags_t *capabilities;
        const char *cause;
    } kinds[] = {
        {MEMORY, ZE_MEMORY_TYPE_DEVICE, &rig.device, &access->deviceAllocCapabilities,
         "in device memory"},
        {MEMORY, ZE_MEMORY_TYPE_HOST, NULL, &access->hostAllocCapabilities, "in host memory"},
        {MEMORY, ZE_MEMORY_TYPE_SHARED, &rig.device, &access->sharedSingleDeviceAllocCapabilities,
         "in shared memory"},
        {MEMORY, ZE_MEMORY_TYPE_SHARED, &peer, &access->sharedCrossDeviceAllocCapabilities,
         "another device's shared"},
        {MEMORY, ZE_MEMORY_TYPE_SHARED, NULL, &access->sharedCrossDeviceAllocCapabilities,
         "of no device"},
        {4096, ZE_MEMORY_TYPE_UNKNOWN, NULL, &access->sharedSystemAllocCapabilities,
         "in system memory"},
    };
    rig.device.system_memory = true;
    for (size_t granted = 0; granted < COUNT_OF(kinds); granted++) {
        *access = (ze_device_memory_access_properties_t){0};
        *kinds[granted].capabilities = ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC;
        assert_ok(rig_open(&rig, NULL));
        for (size_t i = 0; i < COUNT_OF(kinds); i++) {
            ze_result_t result = count_into(kinds[i].counter, kinds[i].type, kinds[i].owner);
            if (kinds[i].capabilities == kinds[granted].capabilities) {
                assert_ok(result);
            } else {
                assert_refused(result, UNSUPPORTED_FEATURE, kinds[i].cause);
                assert_contains(zefill_last_error(), "zeMemAllocDevice");
            }
        }
        rig_close(&rig);
    }
}

TEST(atomics_reach_another_device_only_over_a_link_that_has_them)
{
    static device_t peer;
    assert_ok(rig_open(&rig, NULL));
    assert_refused(count_into(MEMORY, ZE_MEMORY_TYPE_DEVICE, &peer), UNSUPPORTED_FEATURE,
                   "another device's memory");
    rig.device.peer_atomics = true;
    assert_ok(count_into(MEMORY, ZE_MEMORY_TYPE_DEVICE, &peer));
}

TEST(a_drivers_error_shows_its_number)
{
    static const struct {
        uint32_t result;
        const char *text;
    } errors[] = {{0x78000021, "ZE_RESULT_ERROR_ADDRESS_NOT_FOUND (0x78000021)"},
                  {0x78000004, "ZE_RESULT_ERROR_INVALID_ARGUMENT (0x78000004)"},
                  {0x7abcdef0, "(0x7abcdef0)"}};
    assert_ok(rig_open(&rig, NULL));
    for (size_t i = 0; i < COUNT_OF(errors); i++) {
        stub_fail_step(1, errors[i].result);
        assert_int_equal(zero(PAGE(0), PAGE(1)), errors[i].result);
        assert_contains(zefill_last_error(), errors[i].text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_range_stays_in_its_allocation_even_with_another_beside_it),
        UNIT(a_tensor_ends_with_its_last_padded_element),
        UNIT(a_range_may_span_the_mappings_of_a_reservation),
        UNIT(a_range_may_not_cross_a_hole_or_leave_its_reservation),
        UNIT(a_device_lost_during_the_walk_is_not_taken_for_an_overrun),
        UNIT(system_memory_needs_a_device_that_can_reach_it),
        UNIT(an_allocation_may_end_with_the_address_space),
        UNIT(atomics_go_only_to_memory_for_which_the_device_reports_them),
        UNIT(atomics_reach_another_device_only_over_a_link_that_has_them),
        UNIT(a_drivers_error_shows_its_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
