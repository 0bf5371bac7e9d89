/* Lists, queues, events, fences and timestamps, from one thread and from several. */
#include "client.h"

#include <pthread.h>

enum { MILLISECOND = 1000000 };

static void an_asynchronous_list_waits_for_the_host(void **state)
{
    ze_event_handle_t gate = client.events[0], done = client.events[1];
    uint32_t *word = new_memory(ZE_MEMORY_TYPE_DEVICE, 4);
    ze_command_list_handle_t list = new_immediate_list(ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS);
    append_add(list, word, 1, 5, NULL, 1, &gate);
    append_add(list, word, 1, 6, done, 0, NULL);
    NOT_READY(zeEventHostSynchronize(done, 20 * MILLISECOND));
    NOT_READY(zeEventQueryStatus(done));
    assert_int_equal(read_word(word), 0);

    OK(zeEventHostSignal(gate));
    OK(zeEventHostSynchronize(done, FOREVER));
    assert_int_equal(read_word(word), 11);
    OK(zeEventHostReset(done));
    NOT_READY(zeEventHostSynchronize(done, 0));
    OK(zeCommandListDestroy(list));
    OK(zeMemFree(client.context, word));
}

static void a_recorded_list_replays_with_the_same_events(void **state)
{
    ze_event_handle_t gate = client.events[0], done = client.events[1];
    uint32_t *word = new_memory(ZE_MEMORY_TYPE_SHARED, 4);
    ze_command_queue_handle_t queue = new_queue(ZE_COMMAND_QUEUE_MODE_DEFAULT);
    ze_fence_handle_t fence;
    OK(zeFenceCreate(queue, &(ze_fence_desc_t){.stype = ZE_STRUCTURE_TYPE_FENCE_DESC}, &fence));
    ze_command_list_handle_t list = new_list();
    OK(zeCommandListAppendWaitOnEvents(list, 1, &gate));
    OK(zeCommandListAppendEventReset(list, gate));
    append_add(list, word, 1, 7, NO_EVENTS);
    OK(zeCommandListAppendBarrier(list, NO_EVENTS));
    OK(zeCommandListAppendSignalEvent(list, done));
    OK(zeCommandListClose(list));

    for (uint32_t round = 0; round < 3; round++) {
        OK(zeCommandQueueExecuteCommandLists(queue, 1, &list, fence));
        NOT_READY(zeCommandQueueSynchronize(queue, MILLISECOND));
        NOT_READY(zeFenceQueryStatus(fence));
        assert_int_equal(*word, 7 * round);
        OK(zeEventHostSignal(gate));
        OK(zeFenceHostSynchronize(fence, FOREVER));
        OK(zeEventQueryStatus(done));
        assert_int_equal(*word, 7 * (round + 1));
        OK(zeEventHostReset(done));
        OK(zeFenceReset(fence));
    }
    OK(zeCommandQueueSynchronize(queue, FOREVER));
    OK(zeCommandListDestroy(list));
    OK(zeFenceDestroy(fence));
    OK(zeCommandQueueDestroy(queue));
    OK(zeMemFree(client.context, word));
}

static void early_events_signal_while_a_later_command_waits(void **state)
{
    enum { LAUNCHES = 300 };
    ze_event_handle_t *events = client.events;
    uint32_t *word = new_memory(ZE_MEMORY_TYPE_DEVICE, 4);
    uint32_t *shared = new_memory(ZE_MEMORY_TYPE_SHARED, 4);
    ze_command_queue_handle_t queue = new_queue(ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS);
    ze_command_list_handle_t list = new_list();
    for (int i = 0; i < LAUNCHES; i++)
        append_add(list, word, 1, 1, events[0], 0, NULL);
    OK(zeCommandListAppendEventReset(list, events[0]));
    OK(zeCommandListAppendMemoryCopy(list, shared, word, 4, NO_EVENTS));
    append_add(list, shared, 1, 1000, events[1], 0, NULL);
    append_add(list, shared, 1, 1000, events[3], 2, &events[1]);
    OK(zeCommandListClose(list));
    OK(zeCommandQueueExecuteCommandLists(queue, 1, &list, NULL));

    OK(zeEventHostSynchronize(events[1], FOREVER));
    assert_int_equal(*shared, LAUNCHES + 1000);
    NOT_READY(zeEventQueryStatus(events[0]));
    OK(zeEventHostSignal(events[2]));
    OK(zeEventHostSynchronize(events[3], FOREVER));
    assert_int_equal(*shared, LAUNCHES + 2000);
    OK(zeCommandListDestroy(list));
    OK(zeCommandQueueDestroy(queue));
    OK(zeMemFree(client.context, word));
    OK(zeMemFree(client.context, shared));
}

static void appends_copy_their_arguments_and_a_reset_forgets_them(void **state)
{
    uint32_t *words = new_memory(ZE_MEMORY_TYPE_HOST, 8), value = 20;
    ze_command_queue_handle_t queue = new_queue(ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS);
    ze_command_list_handle_t lists[2] = {new_list(), new_list()};
    append_add(lists[1], words, 1, 1000, NO_EVENTS);
    OK(zeCommandListReset(lists[1]));

    OK(zeCommandListAppendMemoryFill(lists[0], words, &value, 4, 8, NO_EVENTS));
    ze_kernel_handle_t kernel = new_kernel(client.module, "add");
    for (value = 1; value <= 2; value++) {
        set_pointer(kernel, 0, words + value - 1);
        OK(zeKernelSetArgumentValue(kernel, 1, 4, &value));
        OK(zeCommandListAppendLaunchKernel(lists[1], kernel, &(ze_group_count_t){1, 1, 1},
                                           NO_EVENTS));
    }
    OK(zeCommandListClose(lists[0]));
    FAILS(zeCommandQueueExecuteCommandLists(queue, 2, lists, NULL), INVALID_ARGUMENT);
    OK(zeCommandListClose(lists[1]));
    FAILS(zeCommandListAppendBarrier(lists[1], NO_EVENTS), INVALID_ARGUMENT);
    assert_int_equal(words[0], 0);

    OK(zeCommandQueueExecuteCommandLists(queue, 2, lists, NULL));
    assert_int_equal(words[0], 21);
    assert_int_equal(words[1], 22);
    OK(zeKernelDestroy(kernel));
    OK(zeCommandListDestroy(lists[0]));
    OK(zeCommandListDestroy(lists[1]));
    OK(zeCommandQueueDestroy(queue));
    OK(zeMemFree(client.context, words));
}

static void timestamps_follow_the_order_of_execution(void **state)
{
    enum { WORDS = 1 << 18, TIMED = 3 };
    ze_event_handle_t *events = client.events;
    uint32_t *words = new_memory(ZE_MEMORY_TYPE_DEVICE, WORDS * sizeof *words);
    uint32_t *host = new_memory(ZE_MEMORY_TYPE_HOST, WORDS * sizeof *words);
    ze_kernel_timestamp_result_t time, *written = new_memory(ZE_MEMORY_TYPE_HOST, 128);
    NOT_READY(zeEventQueryKernelTimestamp(events[0], &time));

    OK(zeCommandListAppendMemoryFill(client.list, words, "", 1, WORDS * sizeof *words, events[0], 0,
                                     NULL));
    append_add(client.list, words, WORDS, 1, events[1], 0, NULL);
    OK(zeCommandListAppendMemoryCopy(client.list, host, words, WORDS * sizeof *words, events[2], 0,
                                     NULL));
    OK(zeCommandListAppendQueryKernelTimestamps(client.list, TIMED, events, written, NULL,
                                                NO_EVENTS));
    uint64_t previous_end = 1;
    for (int i = 0; i < TIMED; i++) {
        OK(zeEventQueryKernelTimestamp(events[i], &time));
        assert_true(time.global.kernelStart >= previous_end);
        assert_true(time.global.kernelEnd > time.global.kernelStart);
        assert_memory_equal(&written[i], &time, sizeof time);
        previous_end = time.global.kernelEnd;
    }
    OK(zeCommandListAppendWriteGlobalTimestamp(client.list, (uint64_t *)host, NO_EVENTS));
    uint64_t host_time, device_time;
    OK(zeDeviceGetGlobalTimestamps(client.device, &host_time, &device_time));
    assert_in_range(*(uint64_t *)host, previous_end, device_time);
    OK(zeMemFree(client.context, words));
    OK(zeMemFree(client.context, host));
    OK(zeMemFree(client.context, written));
}

/* Appends a launch that waits for `gate`, and destroys its module. */
static void append_orphan(ze_command_list_handle_t list, ze_event_handle_t signal,
                          ze_event_handle_t gate)
{
    const ze_module_desc_t desc = read_module("kernels.spv");
    ze_module_handle_t module;
    OK(zeModuleCreate(client.context, client.device, &desc, &module, NULL));
    ze_kernel_handle_t kernel = new_kernel(module, "count");
    set_pointer(kernel, 0, NULL);
    OK(zeCommandListAppendLaunchKernel(list, kernel, &(ze_group_count_t){1, 1, 1}, signal, 1,
                                       &gate));
    OK(zeKernelDestroy(kernel));
    OK(zeModuleDestroy(module));
}

static void a_list_that_outlived_its_module_is_refused(void **state)
{
    ze_command_queue_handle_t queue = new_queue(ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS);
    ze_command_list_handle_t list = new_list();
    append_orphan(list, NULL, client.events[0]);
    OK(zeCommandListClose(list));
    FAILS(zeCommandQueueExecuteCommandLists(queue, 1, &list, NULL), INVALID_ARGUMENT);
    OK(zeContextGetStatus(client.context));
    OK(zeCommandListDestroy(list));
    OK(zeCommandQueueDestroy(queue));
}

static void a_pending_launch_that_outlived_its_module_loses_the_context(void **state)
{
    const struct client shared = client;
    client_open(state);
    ze_command_list_handle_t list = new_asynchronous_list(0, 0);
    append_orphan(list, client.events[1], client.events[0]);
    OK(zeEventHostSignal(client.events[0]));
    FAILS(zeEventHostSynchronize(client.events[1], FOREVER), DEVICE_LOST);
    OK(zeCommandListDestroy(list));
    client_close(state);
    client = shared;
}

static void *add_when_released(void *word)
{
    ze_command_list_handle_t list = new_immediate_list(ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS);
    OK(zeCommandListAppendSignalEvent(list, client.events[0]));
    append_add(list, word, 1, 1, NULL, 1, &client.events[1]);
    OK(zeEventHostSignal(client.events[2]));
    OK(zeCommandListDestroy(list));
    return NULL;
}

static void a_blocked_synchronous_list_lets_another_thread_release_it(void **state)
{
    uint32_t *word = new_memory(ZE_MEMORY_TYPE_DEVICE, 4);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, add_when_released, word), 0);
    OK(zeEventHostSynchronize(client.events[0], FOREVER));
    NOT_READY(zeEventHostSynchronize(client.events[2], 20 * MILLISECOND));
    append_add(client.list, word, 1, 10, client.events[1], 0, NULL);
    pthread_join(thread, NULL);
    assert_int_equal(read_word(word), 11);
    OK(zeMemFree(client.context, word));
}

enum { THREADS = 8, ROUNDS = 25 };

static void *allocate_and_add(void *total)
{
    for (uint32_t round = 1; round <= ROUNDS; round++) {
        const ze_device_mem_alloc_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
        void *own;
        uint32_t result = 0;
        OK(zeMemAllocDevice(client.context, &desc, 4, 0, client.device, &own));
        ze_command_list_handle_t list = new_immediate_list(
            round % 2 ? ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS : ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS);
        OK(zeCommandListAppendMemoryFill(list, own, &round, 4, 4, NO_EVENTS));
        append_add(list, own, 1, round, NO_EVENTS);
        append_add(list, total, 1, 1, NO_EVENTS);
        OK(zeCommandListAppendMemoryCopy(list, &result, own, 4, NO_EVENTS));
        OK(zeCommandListDestroy(list));
        assert_int_equal(result, 2 * round);
        OK(zeMemFree(client.context, own));
    }
    return NULL;
}

static void threads_share_a_context_and_a_module(void **state)
{
    uint32_t *total = new_memory(ZE_MEMORY_TYPE_SHARED, 4);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, allocate_and_add, total), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(*total, THREADS * ROUNDS);
    OK(zeMemFree(client.context, total));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(an_asynchronous_list_waits_for_the_host, reset_events),
        cmocka_unit_test_setup(a_recorded_list_replays_with_the_same_events, reset_events),
        cmocka_unit_test_setup(early_events_signal_while_a_later_command_waits, reset_events),
        cmocka_unit_test(appends_copy_their_arguments_and_a_reset_forgets_them),
        cmocka_unit_test_setup(timestamps_follow_the_order_of_execution, reset_events),
        cmocka_unit_test_setup(a_blocked_synchronous_list_lets_another_thread_release_it,
                               reset_events),
        cmocka_unit_test(a_list_that_outlived_its_module_is_refused),
        cmocka_unit_test(a_pending_launch_that_outlived_its_module_loses_the_context),
        cmocka_unit_test(threads_share_a_context_and_a_module),
    };
    return cmocka_run_group_tests(tests, client_open, client_close);
}
