/* Allocations, the address queries, copies and fills. */
#include "client.h"

#include <stdlib.h>
#include <string.h>

static const ze_memory_type_t types[] = {ZE_MEMORY_TYPE_DEVICE, ZE_MEMORY_TYPE_HOST,
                                         ZE_MEMORY_TYPE_SHARED};
enum { TYPE_COUNT = 3, POISON = 0xa5 };

static const ze_device_mem_alloc_desc_t device_desc = {.stype =
                                                           ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};

static void queries_know_every_byte_of_an_allocation(void **state)
{
    for (int i = 0; i < TYPE_COUNT; i++) {
        char *memory = new_memory(types[i], 1000);
        void *base;
        size_t size;
        OK(zeMemGetAddressRange(client.context, memory + 999, &base, &size));
        assert_ptr_equal(base, memory);
        assert_int_equal(size, 1000);
        FAILS(zeMemGetAddressRange(client.context, memory + 1000, &base, &size), INVALID_ARGUMENT);

        ze_memory_allocation_properties_t properties = {
            .stype = ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES};
        ze_device_handle_t device;
        OK(zeMemGetAllocProperties(client.context, memory + 1, &properties, &device));
        assert_int_equal(properties.type, types[i]);
        assert_ptr_equal(device, types[i] == ZE_MEMORY_TYPE_HOST ? NULL : client.device);

        FAILS(zeMemFree(client.context, memory + 1), INVALID_ARGUMENT);
        OK(zeMemFree(client.context, memory));
        OK(zeMemGetAllocProperties(client.context, memory, &properties, NULL));
        assert_int_equal(properties.type, ZE_MEMORY_TYPE_UNKNOWN);
    }
}

static void sizes_and_alignments_are_honoured_or_refused(void **state)
{
    void *memory;
    OK(zeMemAllocDevice(client.context, &device_desc, 4, 1 << 20, client.device, &memory));
    assert_int_equal((uintptr_t)memory % (1 << 20), 0);
    copy(memory, &(uint32_t){7}, 4);
    append_add(client.list, memory, 1, 1, NO_EVENTS);
    assert_int_equal(read_word(memory), 8);
    OK(zeMemFree(client.context, memory));

    FAILS(zeMemAllocDevice(client.context, &device_desc, 4, 24, client.device, &memory),
          UNSUPPORTED_ALIGNMENT);
    FAILS(zeMemAllocDevice(client.context, &device_desc, 0, 0, client.device, &memory),
          UNSUPPORTED_SIZE);
    const size_t too_large = (size_t)1 << 60;
    FAILS(zeMemAllocDevice(client.context, &device_desc, too_large, 0, client.device, &memory),
          UNSUPPORTED_SIZE);
    ze_device_mem_alloc_desc_t relaxed = device_desc;
    relaxed.pNext = &(ze_relaxed_allocation_limits_exp_desc_t){
        .stype = ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC,
        .flags = ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE,
    };
    FAILS(zeMemAllocDevice(client.context, &relaxed, too_large, 0, client.device, &memory),
          OUT_OF_DEVICE_MEMORY);
}

static void check_fill(uint8_t *memory, size_t start, size_t size, size_t pattern_size)
{
    uint8_t pattern[128], expected[1024], actual[1024];
    for (size_t i = 0; i < sizeof pattern; i++)
        pattern[i] = (uint8_t)(i + 1);
    memset(expected, POISON, sizeof expected);
    copy(memory, expected, sizeof expected);
    for (size_t i = 0; i < size; i++)
        expected[start + i] = pattern[i % pattern_size];
    OK(zeCommandListAppendMemoryFill(client.list, memory + start, pattern, pattern_size, size,
                                     NO_EVENTS));
    copy(actual, memory, sizeof actual);
    assert_memory_equal(actual, expected, sizeof expected);
}

static void fills_take_any_address_and_size(void **state)
{
    for (int i = 0; i < TYPE_COUNT; i++) {
        uint8_t *memory = new_memory(types[i], 1024);
        for (size_t pattern_size = 1; pattern_size <= 128; pattern_size *= 2) {
            check_fill(memory, 128, 512, pattern_size);
            check_fill(memory, 131, 768, pattern_size);
            check_fill(memory, 5, 0, pattern_size);
            /* Current validation layers refuse a fill that ends inside a pattern. */
            if (!getenv("ZE_ENABLE_VALIDATION_LAYER")) {
                check_fill(memory, 131, 770, pattern_size);
                check_fill(memory, 5, 2, pattern_size);
            }
        }
        OK(zeMemFree(client.context, memory));
    }
}

static void bad_transfers_are_refused(void **state)
{
    char *memory = new_memory(ZE_MEMORY_TYPE_DEVICE, 64), host[128] = "";
    ze_command_list_handle_t list = client.list;
    FAILS(zeCommandListAppendMemoryFill(list, memory, host, 3, 6, NO_EVENTS), INVALID_SIZE);
    FAILS(zeCommandListAppendMemoryFill(list, memory + 1, host, 1, 64, NO_EVENTS), INVALID_SIZE);
    FAILS(zeCommandListAppendMemoryCopy(list, memory, host, 65, NO_EVENTS), INVALID_SIZE);
    FAILS(zeCommandListAppendMemoryCopy(list, host, memory + 60, 5, NO_EVENTS), INVALID_SIZE);
    FAILS(zeCommandListAppendMemoryCopy(list, memory, memory + 8, 9, NO_EVENTS),
          OVERLAPPING_REGIONS);
    OK(zeMemFree(client.context, memory));
}

static void kernels_and_copies_work_between_all_kinds_of_memory(void **state)
{
    for (int i = 0; i < TYPE_COUNT * TYPE_COUNT; i++) {
        uint32_t *from = new_memory(types[i / TYPE_COUNT], 16);
        uint32_t *to = new_memory(types[i % TYPE_COUNT], 16);
        copy(from, (uint32_t[]){1, 2, 3, 4}, 16);
        append_add(client.list, from + 1, 2, 10, NO_EVENTS);
        copy(to + 1, from, 12);
        append_add(client.list, to + 2, 2, 100, NO_EVENTS);
        uint32_t actual[4];
        const uint32_t expected[4] = {0, 1, 112, 113};
        copy(actual, to, 16);
        assert_memory_equal(actual, expected, 16);
        OK(zeMemFree(client.context, from));
        OK(zeMemFree(client.context, to));
    }
}

static void a_region_copy_follows_both_pitches(void **state)
{
    uint8_t from[3][4][8], expected[2][3][5] = {0}, actual[2][3][5];
    for (size_t i = 0; i < sizeof from; i++)
        from[i / 32][i / 8 % 4][i % 8] = (uint8_t)(i + 1);
    for (int z = 0; z < 2; z++) {
        for (int y = 0; y < 2; y++)
            memcpy(&expected[z][y + 1][1], &from[z + 1][y][4], 3);
    }
    void *to = new_memory(ZE_MEMORY_TYPE_DEVICE, sizeof actual);
    OK(zeCommandListAppendMemoryCopyRegion(client.list, to, &(ze_copy_region_t){1, 1, 0, 3, 2, 2},
                                           5, 15, from, &(ze_copy_region_t){4, 0, 1, 3, 2, 2}, 8,
                                           32, NO_EVENTS));
    copy(actual, to, sizeof actual);
    assert_memory_equal(actual, expected, sizeof actual);
    OK(zeMemFree(client.context, to));
}

/* Staging reads the counter meanwhile, and discards what it read. TSan need not report that. */
__attribute__((no_sanitize("thread"))) static uint32_t count_until(ze_event_handle_t event,
                                                                   volatile uint32_t *counter)
{
    uint32_t increments = 0;
    for (; zeEventQueryStatus(event) == ZE_RESULT_NOT_READY; increments++)
        ++*counter;
    return increments;
}

static void the_host_may_write_beside_a_running_kernel(void **state)
{
    enum { WORDS = 1 << 16, LAUNCHES = 20 };
    uint32_t *words = new_memory(ZE_MEMORY_TYPE_SHARED, (WORDS + 1) * sizeof *words);
    ze_command_list_handle_t list = new_immediate_list(ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS);
    for (int i = 0; i < LAUNCHES; i++)
        append_add(list, words, WORDS, 1, NO_EVENTS);
    OK(zeCommandListAppendBarrier(list, client.events[0], 0, NULL));
    uint32_t increments = count_until(client.events[0], words + WORDS);
    assert_int_equal(words[WORDS], increments);
    assert_int_equal(words[WORDS - 1], LAUNCHES);
    OK(zeCommandListDestroy(list));
    OK(zeMemFree(client.context, words));
}

/* The first rows are apart, so the overlap of the second ones shows only on execution. */
static void a_command_that_fails_loses_the_context_and_still_signals(void **state)
{
    char *memory = new_memory(ZE_MEMORY_TYPE_DEVICE, 64);
    const ze_copy_region_t rows = {.width = 8, .height = 2};
    OK(zeContextGetStatus(client.context));
    FAILS(zeCommandListAppendMemoryCopyRegion(client.list, memory, &rows, 32, 0, memory + 16, &rows,
                                              20, 0, client.events[1], 0, NULL),
          DEVICE_LOST);
    FAILS(zeEventHostSynchronize(client.events[1], FOREVER), DEVICE_LOST);
    FAILS(zeContextGetStatus(client.context), DEVICE_LOST);
    OK(zeMemFree(client.context, memory));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_know_every_byte_of_an_allocation),
        cmocka_unit_test(sizes_and_alignments_are_honoured_or_refused),
        cmocka_unit_test(fills_take_any_address_and_size),
        cmocka_unit_test(bad_transfers_are_refused),
        cmocka_unit_test(kernels_and_copies_work_between_all_kinds_of_memory),
        cmocka_unit_test(a_region_copy_follows_both_pitches),
        cmocka_unit_test(the_host_may_write_beside_a_running_kernel),
        /* Last, because the context is of no use afterwards. */
        cmocka_unit_test(a_command_that_fails_loses_the_context_and_still_signals),
    };
    return cmocka_run_group_tests(tests, client_open, client_close);
}
