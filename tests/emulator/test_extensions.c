/* The extensions that the emulator has, and its refusal of those that it lacks. */
#include "client.h"

#include <string.h>

/* From versions of the API that Debian 12's headers predate. */
enum { STYPE_COUNTER_BASED_POOL = 0x20014, ON_IMMEDIATE_LISTS = 1, ON_REGULAR_LISTS = 2 };

struct word_extension {
    uint32_t stype;
    const void *pNext;
    uint32_t value;
};

struct counter_event {
    ze_event_pool_handle_t pool;
    ze_event_handle_t event;
};

static struct counter_event new_counter_event(uint32_t lists)
{
    const struct word_extension counter = {.stype = STYPE_COUNTER_BASED_POOL, .value = lists};
    const ze_event_pool_desc_t pool = {.stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
                                       .pNext = &counter,
                                       .flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE,
                                       .count = 1};
    struct counter_event made;
    OK(zeEventPoolCreate(client.context, &pool, 0, NULL, &made.pool));
    OK(zeEventCreate(made.pool, &(ze_event_desc_t){.stype = ZE_STRUCTURE_TYPE_EVENT_DESC},
                     &made.event));
    return made;
}

static void destroy_counter_event(struct counter_event made)
{
    OK(zeEventDestroy(made.event));
    OK(zeEventPoolDestroy(made.pool));
}

static bool has_extension(const char *name)
{
    ze_driver_extension_properties_t extensions[16];
    uint32_t count = 16;
    OK(zeDriverGetExtensionProperties(client.driver, &count, extensions));
    while (count && strcmp(extensions[count - 1].name, name) != 0)
        count--;
    return count != 0;
}

static void a_counter_based_event_is_used_again_with_no_reset(void **state)
{
    assert_true(has_extension("ZE_experimental_event_pool_counter_based"));
    struct counter_event done = new_counter_event(ON_IMMEDIATE_LISTS);
    ze_event_handle_t gate = client.events[0];
    uint32_t *word = new_memory(ZE_MEMORY_TYPE_SHARED, 4);
    ze_command_list_handle_t list = new_asynchronous_list(0, IN_ORDER_QUEUE);
    OK(zeEventQueryStatus(done.event));
    for (uint32_t round = 1; round <= 20; round++) {
        append_add(list, word, 1, 1, done.event, 1, &gate);
        NOT_READY(zeEventQueryStatus(done.event));
        OK(zeEventHostSignal(gate));
        OK(zeEventHostSynchronize(done.event, FOREVER));
        assert_int_equal(*word, round);
        OK(zeEventHostReset(gate));
    }
    OK(zeCommandListDestroy(list));
    OK(zeMemFree(client.context, word));
    destroy_counter_event(done);
}

/* The second use of the event waits for the reader, which must therefore wait for the first. */
static void a_wait_is_for_the_use_that_was_the_latest_at_its_append(void **state)
{
    struct counter_event counter = new_counter_event(0);
    ze_event_handle_t gate = client.events[0], read = client.events[1];
    uint32_t *words = new_memory(ZE_MEMORY_TYPE_SHARED, 8);
    ze_command_list_handle_t writer = new_asynchronous_list(0, IN_ORDER_QUEUE);
    ze_command_list_handle_t reader = new_asynchronous_list(1, 0);
    append_add(writer, words, 1, 1, counter.event, 1, &gate);
    OK(zeCommandListAppendMemoryCopy(reader, words + 1, words, 4, read, 1, &counter.event));
    append_add(writer, words, 1, 10, counter.event, 1, &read);
    OK(zeEventHostSignal(gate));
    OK(zeEventHostSynchronize(counter.event, FOREVER));
    assert_int_equal(words[0], 11);
    assert_int_equal(words[1], 1);
    OK(zeCommandListDestroy(writer));
    OK(zeCommandListDestroy(reader));
    OK(zeMemFree(client.context, words));
    destroy_counter_event(counter);
}

static void a_counter_based_event_keeps_to_its_rules(void **state)
{
    struct counter_event counter = new_counter_event(ON_REGULAR_LISTS);
    ze_command_list_handle_t immediate = new_asynchronous_list(0, IN_ORDER_QUEUE);
    ze_command_list_handle_t unordered = new_list();
    FAILS(zeEventHostReset(counter.event), UNSUPPORTED_FEATURE);
    FAILS(zeEventHostSignal(counter.event), UNSUPPORTED_FEATURE);
    FAILS(zeCommandListAppendEventReset(immediate, counter.event), INVALID_ARGUMENT);
    FAILS(zeCommandListAppendSignalEvent(immediate, counter.event), INVALID_ARGUMENT);
    FAILS(zeCommandListAppendSignalEvent(unordered, counter.event), INVALID_ARGUMENT);
    OK(zeCommandListDestroy(immediate));
    OK(zeCommandListDestroy(unordered));
    destroy_counter_event(counter);
}

static void unknown_extension_structs_are_refused(void **state)
{
    ze_context_handle_t context = client.context;
    ze_device_handle_t device = client.device;
    struct word_extension unknown = {.stype = ZE_STRUCTURE_TYPE_EXTERNAL_MEMORY_EXPORT_DESC};
    void *out = NULL;
    FAILS(zeContextCreate(
              client.driver,
              &(ze_context_desc_t){.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC, .pNext = &unknown},
              (ze_context_handle_t *)&out),
          UNSUPPORTED_FEATURE);
    const ze_device_mem_alloc_desc_t memory = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC,
                                               .pNext = &unknown};
    FAILS(zeMemAllocDevice(context, &memory, 8, 0, device, &out), UNSUPPORTED_FEATURE);
    const ze_command_queue_desc_t queue = {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                           .pNext = &unknown};
    FAILS(zeCommandListCreateImmediate(context, device, &queue, (ze_command_list_handle_t *)&out),
          UNSUPPORTED_FEATURE);
    const struct word_extension known_first = {.stype = STYPE_COUNTER_BASED_POOL,
                                               .pNext = &unknown};
    const ze_event_pool_desc_t pool = {
        .stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, .pNext = &known_first, .count = 1};
    FAILS(zeEventPoolCreate(context, &pool, 0, NULL, (ze_event_pool_handle_t *)&out),
          UNSUPPORTED_FEATURE);
    ze_module_desc_t module = read_module("kernels.spv");
    module.pNext = &unknown;
    FAILS(zeModuleCreate(context, device, &module, (ze_module_handle_t *)&out, NULL),
          UNSUPPORTED_FEATURE);
    ze_device_properties_t properties = {.stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES,
                                         .pNext = &unknown};
    FAILS(zeDeviceGetProperties(device, &properties), UNSUPPORTED_FEATURE);
}

/* A validation layer may be the first to refuse a flag, with a code of its own. */
static void unknown_flags_are_refused(void **state)
{
    enum { CLONEABLE_LIST = 1 << 4, MAPPED_TIMESTAMPS = 1 << 3, READ_ONLY_MEMORY = 1 << 4 };
    ze_context_handle_t context = client.context;
    void *out = NULL;
    const ze_command_list_desc_t list = {.stype = ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC,
                                         .flags = CLONEABLE_LIST};
    assert_true(
        zeCommandListCreate(context, client.device, &list, (ze_command_list_handle_t *)&out));
    const ze_event_pool_desc_t pool = {
        .stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, .flags = MAPPED_TIMESTAMPS, .count = 1};
    assert_true(zeEventPoolCreate(context, &pool, 0, NULL, (ze_event_pool_handle_t *)&out));
    const ze_host_mem_alloc_desc_t memory = {.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC,
                                             .flags = READ_ONLY_MEMORY};
    assert_true(zeMemAllocHost(context, &memory, 8, 0, &out));
    ze_module_desc_t module = read_module("kernels.spv");
    module.pBuildFlags = "-ze-opt-level=2 -cl-denorms-are-zero";
    FAILS(zeModuleCreate(context, client.device, &module, (ze_module_handle_t *)&out, NULL),
          MODULE_BUILD_FAILURE);
}

static void a_global_offset_moves_the_ids(void **state)
{
    assert_true(has_extension(ZE_GLOBAL_OFFSET_EXP_NAME));
    uint32_t *words = new_memory(ZE_MEMORY_TYPE_SHARED, 16), value = 7;
    ze_kernel_handle_t kernel = new_kernel(client.module, "add");
    set_pointer(kernel, 0, words);
    OK(zeKernelSetArgumentValue(kernel, 1, sizeof value, &value));
    OK(zeKernelSetGlobalOffsetExp(kernel, 2, 0, 0));
    OK(zeCommandListAppendLaunchKernel(client.list, kernel, &(ze_group_count_t){1, 1, 1},
                                       NO_EVENTS));
    assert_memory_equal(words, ((uint32_t[]){0, 0, 7, 0}), 16);
    OK(zeKernelDestroy(kernel));
    OK(zeMemFree(client.context, words));
}

static void modules_link_exactly_where_that_is_listed(void **state)
{
    static uint8_t first[16384];
    ze_module_desc_t desc = read_module("kernels.spv");
    size_t sizes[2] = {desc.inputSize};
    memcpy(first, desc.pInputModule, desc.inputSize);
    desc = read_module("caller.spv");
    sizes[1] = desc.inputSize;
    desc.pNext = &(ze_module_program_exp_desc_t){.stype = ZE_STRUCTURE_TYPE_MODULE_PROGRAM_EXP_DESC,
                                                 .count = 2,
                                                 .inputSizes = sizes,
                                                 .pInputModules =
                                                     (const uint8_t *[]){first, desc.pInputModule}};
    ze_module_handle_t module;
    ze_result_t result = zeModuleCreate(client.context, client.device, &desc, &module, NULL);
    if (!has_extension(ZE_MODULE_PROGRAM_EXP_NAME)) {
        FAILS(result, UNSUPPORTED_FEATURE);
        return;
    }
    OK(result);
    uint32_t *word = new_memory(ZE_MEMORY_TYPE_SHARED, 4);
    ze_kernel_handle_t kernel = new_kernel(module, "store_answer");
    set_pointer(kernel, 0, word);
    OK(zeCommandListAppendLaunchKernel(client.list, kernel, &(ze_group_count_t){1, 1, 1},
                                       NO_EVENTS));
    assert_int_equal(*word, 42);
    OK(zeKernelDestroy(kernel));
    OK(zeModuleDestroy(module));
    OK(zeMemFree(client.context, word));
}

static void a_blocking_free_waits_for_earlier_work(void **state)
{
    uint32_t *word = new_memory(ZE_MEMORY_TYPE_DEVICE, 4), result = 0;
    ze_command_list_handle_t list = new_asynchronous_list(0, IN_ORDER_QUEUE);
    for (int i = 0; i < 50; i++)
        append_add(list, word, 1, 1, NO_EVENTS);
    OK(zeCommandListAppendMemoryCopy(list, &result, word, 4, NO_EVENTS));
    ze_memory_free_ext_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_MEMORY_FREE_EXT_DESC,
                                      .freePolicy =
                                          ZE_DRIVER_MEMORY_FREE_POLICY_EXT_FLAG_DEFER_FREE};
    FAILS(zeMemFreeExt(client.context, &desc, word), UNSUPPORTED_FEATURE);
    desc.freePolicy = ZE_DRIVER_MEMORY_FREE_POLICY_EXT_FLAG_BLOCKING_FREE;
    OK(zeMemFreeExt(client.context, &desc, word));
    assert_int_equal(result, 50);
    OK(zeCommandListDestroy(list));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_counter_based_event_is_used_again_with_no_reset, reset_events),
        cmocka_unit_test_setup(a_wait_is_for_the_use_that_was_the_latest_at_its_append,
                               reset_events),
        cmocka_unit_test(a_counter_based_event_keeps_to_its_rules),
        cmocka_unit_test(unknown_extension_structs_are_refused),
        cmocka_unit_test(unknown_flags_are_refused),
        cmocka_unit_test(a_global_offset_moves_the_ids),
        cmocka_unit_test(modules_link_exactly_where_that_is_listed),
        cmocka_unit_test(a_blocking_free_waits_for_earlier_work),
    };
    return cmocka_run_group_tests(tests, client_open, client_close);
}
