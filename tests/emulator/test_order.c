/* The awkward order shows each kind of missing dependency, and keeps each promise of Level Zero. */
#include "client.h"

#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 40, COPY_ORDINAL = 1 };

/* Shared memory. Each round sets words[0] to 1 and then copies it to words[1]. */
static uint32_t *words;

static void append_first(ze_command_list_handle_t list, ze_event_handle_t signal)
{
    append_add(list, &words[0], 1, 1, signal, 0, NULL);
}

static void append_second(ze_command_list_handle_t list, ze_event_handle_t wait)
{
    OK(zeCommandListAppendMemoryCopy(list, &words[1], &words[0], 4, NULL, wait != NULL,
                                     wait ? &wait : NULL));
}

static void finish(ze_command_list_handle_t list)
{
    ze_event_handle_t done = client.events[EVENT_COUNT - 1];
    OK(zeCommandListAppendBarrier(list, done, 0, NULL));
    OK(zeEventHostSynchronize(done, FOREVER));
    OK(zeEventHostReset(done));
}

/* A bit for each round in which the copy missed the kernel's store. */
static uint64_t stale_rounds(void (*round)(ze_command_list_handle_t list), uint32_t flags)
{
    ze_command_list_handle_t list = new_asynchronous_list(0, flags);
    uint64_t stale = 0;
    for (int i = 0; i < ROUNDS; i++) {
        words[0] = words[1] = 0;
        round(list);
        finish(list);
        assert_int_equal(words[0], 1);
        stale |= (uint64_t)(words[1] != 1) << i;
        reset_events(NULL);
    }
    OK(zeCommandListDestroy(list));
    return stale;
}

static void mostly_stale(void (*round)(ze_command_list_handle_t list))
{
    assert_in_range(__builtin_popcountll(stale_rounds(round, 0)), ROUNDS / 2, ROUNDS);
}

static void nothing_between(ze_command_list_handle_t list)
{
    append_first(list, NULL);
    append_second(list, NULL);
}

static void barrier_between(ze_command_list_handle_t list)
{
    append_first(list, NULL);
    OK(zeCommandListAppendBarrier(list, NO_EVENTS));
    append_second(list, NULL);
}

static void event_between(ze_command_list_handle_t list)
{
    append_first(list, client.events[0]);
    append_second(list, client.events[0]);
}

static void appended_wait_between(ze_command_list_handle_t list)
{
    append_first(list, client.events[0]);
    OK(zeCommandListAppendWaitOnEvents(list, 1, client.events));
    append_second(list, NULL);
}

static void barrier_for_another_event_between(ze_command_list_handle_t list)
{
    OK(zeEventHostSignal(client.events[0]));
    append_first(list, NULL);
    OK(zeCommandListAppendBarrier(list, NULL, 1, client.events));
    append_second(list, NULL);
}

static void appended_signal_between(ze_command_list_handle_t list)
{
    append_first(list, NULL);
    OK(zeCommandListAppendSignalEvent(list, client.events[0]));
    append_second(list, client.events[0]);
}

static void use_the_copy_engine(ze_command_list_handle_t list, ze_event_handle_t link)
{
    ze_command_list_handle_t copies = new_asynchronous_list(COPY_ORDINAL, IN_ORDER_QUEUE);
    append_first(list, link);
    append_second(copies, link);
    finish(copies);
    OK(zeCommandListDestroy(copies));
}

static void unlinked_engines(ze_command_list_handle_t list)
{
    use_the_copy_engine(list, NULL);
}

static void linked_engines(ze_command_list_handle_t list)
{
    use_the_copy_engine(list, client.events[0]);
}

static void a_missing_dependency_shows(void **state)
{
    mostly_stale(nothing_between);
    mostly_stale(barrier_for_another_event_between);
    mostly_stale(appended_signal_between);
    mostly_stale(unlinked_engines);
}

static void every_way_to_order_commands_holds(void **state)
{
    assert_int_equal(stale_rounds(barrier_between, 0), 0);
    assert_int_equal(stale_rounds(event_between, 0), 0);
    assert_int_equal(stale_rounds(appended_wait_between, 0), 0);
    assert_int_equal(stale_rounds(linked_engines, 0), 0);
    assert_int_equal(stale_rounds(nothing_between, IN_ORDER_QUEUE), 0);
}

static void work_is_mostly_late_and_sometimes_early(void **state)
{
    ze_command_list_handle_t list = new_asynchronous_list(0, 0);
    int early = 0;
    for (int i = 0; i < 4 * ROUNDS; i++) {
        words[0] = 0;
        append_first(list, NULL);
        early += (int)words[0];
        finish(list);
    }
    assert_in_range(early, 1, 2 * ROUNDS);
    OK(zeCommandListDestroy(list));
}

static void a_recorded_list_is_reordered_until_its_fence(void **state)
{
    ze_command_queue_handle_t queue = new_queue(ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS);
    ze_fence_handle_t fence;
    OK(zeFenceCreate(queue, &(ze_fence_desc_t){.stype = ZE_STRUCTURE_TYPE_FENCE_DESC}, &fence));
    ze_command_list_handle_t list = new_list();
    nothing_between(list);
    OK(zeCommandListClose(list));
    int stale = 0;
    for (int i = 0; i < ROUNDS; i++) {
        words[0] = words[1] = 0;
        OK(zeCommandQueueExecuteCommandLists(queue, 1, &list, fence));
        while (zeFenceQueryStatus(fence) == ZE_RESULT_NOT_READY)
            continue;
        OK(zeFenceReset(fence));
        assert_int_equal(words[0], 1);
        stale += words[1] != 1;
    }
    assert_in_range(stale, ROUNDS / 2, ROUNDS);
    OK(zeCommandListDestroy(list));
    OK(zeFenceDestroy(fence));
    OK(zeCommandQueueDestroy(queue));
}

/* Reading a word that a kernel is writing is the very race that this test needs. */
__attribute__((no_sanitize("thread"))) static uint32_t peek(const volatile uint32_t *word)
{
    return *word;
}

static void held_work_runs_while_the_host_watches_memory(void **state)
{
    enum { LAUNCHES = 8 };
    ze_command_list_handle_t list = new_asynchronous_list(0, IN_ORDER_QUEUE);
    words[0] = 0;
    for (int i = 0; i < LAUNCHES; i++)
        append_first(list, NULL);
    for (int i = 0; i < 6000 && peek(words) != LAUNCHES; i++)
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    assert_int_equal(peek(words), LAUNCHES);
    OK(zeCommandListDestroy(list));
}

static int open_client(void **state)
{
    client_open(state);
    words = new_memory(ZE_MEMORY_TYPE_SHARED, 8);
    return 0;
}

static int close_client(void **state)
{
    OK(zeMemFree(client.context, words));
    return client_close(state);
}

int main(void)
{
    setenv("ZEFILL_EMULATOR_AWKWARD", "1", 0);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_missing_dependency_shows),
        cmocka_unit_test(every_way_to_order_commands_holds),
        cmocka_unit_test(work_is_mostly_late_and_sometimes_early),
        cmocka_unit_test(a_recorded_list_is_reordered_until_its_fence),
        cmocka_unit_test(held_work_runs_while_the_host_watches_memory),
    };
    return cmocka_run_group_tests(tests, open_client, close_client);
}
