/* Every operation with events, on each kind of list, replayed, and from several threads. */
#include "groups.h"
#include "job.h"

#include <pthread.h>
#include <string.h>

/* Long enough for a launch that wrongly ignored its waits to finish. */
enum { PATIENCE_NS = 5000000, THREADS = 8, MAX_JOBS = 100 };

static void for_each_work(const operation_t *op, void (*check)(job_t *))
{
    for (int work = 0; work < WORK_KINDS; work++) {
        job_t job = job_new(op, work, 1 + (uint64_t)(op - operations));
        check(&job);
        job_free(&job);
    }
}

/* Launch modes have a test of their own, as not every device has them. */
static void for_each_job(void (*check)(job_t *))
{
    for (const operation_t *op = operations; op->name; op++)
        if (op->family != ZEFILL_OP_MODES)
            for_each_work(op, check);
}

static void replay(job_t *job)
{
    ze_command_list_handle_t list = list_new();
    job_append(job, list, NO_EVENTS);
    ASSERT_OK(zeCommandListClose(list));
    for (int i = 0; i < 3; i++) {
        list_execute(list);
        job_check(job);
        job_reset(job);
    }
    ASSERT_OK(zeCommandListDestroy(list));
}

static void a_recorded_list_replays(void **state)
{
    for_each_job(replay);
}

static void run_synchronously(job_t *job)
{
    ze_command_list_handle_t list = list_new_immediate(ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS);
    job_append(job, list, NO_EVENTS);
    job_check(job);
    ASSERT_OK(zeCommandListDestroy(list));
}

static void a_synchronous_list_is_done_on_return(void **state)
{
    for_each_job(run_synchronously);
}

/* The job waits for events 1 and 2, and signals event 0. */
static void release_one_wait_at_a_time(job_t *job, const events_t *events)
{
    int first = 1 + (int)(job->seed % 2);
    ASSERT_OK(zeEventHostSignal(events->at[first]));
    ze_result_t early = zeEventHostSynchronize(events->at[0], PATIENCE_NS);
    /* This undoes a launch that came too soon. Intel's queues may share one engine, where the copy
     * would wait behind the job for ever. */
    if (!gpu.is_hardware)
        job_reset(job);
    ASSERT_OK(zeEventHostSignal(events->at[3 - first]));
    assert_int_equal(early, ZE_RESULT_NOT_READY);
    ASSERT_OK(zeEventHostSynchronize(events->at[0], WAIT_LIMIT_NS));
    job_check(job);
    ASSERT_OK(zeEventQueryStatus(events->at[1]));
    ASSERT_OK(zeEventQueryStatus(events->at[2]));
}

static void gate_regular_list(job_t *job)
{
    events_t events = events_new();
    ze_command_list_handle_t list = list_new();
    job_append(job, list, events.at[0], 2, &events.at[1]);
    ASSERT_OK(zeCommandListClose(list));
    ze_command_queue_handle_t queue = queue_start(list);
    release_one_wait_at_a_time(job, &events);
    queue_finish(queue);
    ASSERT_OK(zeCommandListDestroy(list));
    events_free(&events);
}

static void a_regular_list_signals_only_after_its_waits(void **state)
{
    for_each_job(gate_regular_list);
}

typedef struct {
    job_t *job;
    events_t events;
    ze_command_list_handle_t list;
} gated_t;

static void *append_gated(void *argument)
{
    gated_t *gated = argument;
    job_append(gated->job, gated->list, gated->events.at[0], 2, &gated->events.at[1]);
    return NULL;
}

/* A driver may wait inside an append to any immediate list, as 22.43 does on Gen12LP. So another
 * thread appends. The emulator never waits, and there the test is sharper after the append. */
static void gate_immediate_list(job_t *job)
{
    gated_t gated = {job, events_new(), list_new_immediate(ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS)};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, append_gated, &gated), 0);
    if (!gpu.is_hardware)
        assert_int_equal(pthread_join(thread, NULL), 0);
    release_one_wait_at_a_time(job, &gated.events);
    if (gpu.is_hardware)
        assert_int_equal(pthread_join(thread, NULL), 0);
    ASSERT_OK(zeCommandListDestroy(gated.list));
    events_free(&gated.events);
}

static void an_immediate_list_signals_only_after_its_waits(void **state)
{
    for_each_job(gate_immediate_list);
}

/* A copy of poison, the job and a copy of the result, ordered by events alone. */
static void chain(job_t *job)
{
    events_t events = events_new();
    buffer_t *buffer = &job->buffer, result = buffer_new(buffer->bytes, 0, POISON_FF);
    ze_command_list_handle_t list = list_new();
    ASSERT_OK(zeCommandListAppendMemoryCopy(list, buffer->ptr, job->poison, buffer->bytes,
                                            events.at[0], 0, NULL));
    job_append(job, list, events.at[1], 1, &events.at[0]);
    ASSERT_OK(zeCommandListAppendMemoryCopy(list, result.ptr, buffer->ptr, buffer->bytes, NULL, 1,
                                            &events.at[1]));
    list_run(list);
    buffer_download(&result);
    assert_memory_equal(result.actual, buffer->expected, buffer->bytes);
    buffer_free(&result);
    events_free(&events);
}

static void events_order_an_operation_between_copies(void **state)
{
    for_each_job(chain);
}

static void signal_alone(job_t *job)
{
    events_t events = events_new();
    ze_command_list_handle_t list = list_new_immediate(ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS);
    job_append(job, list, events.at[0], 0, NULL);
    ASSERT_OK(zeEventHostSynchronize(events.at[0], WAIT_LIMIT_NS));
    job_check(job);
    ASSERT_OK(zeCommandListDestroy(list));
    events_free(&events);
}

static void a_signal_needs_no_waits(void **state)
{
    for_each_job(signal_alone);
}

/* A call of several launches signals from a barrier. Some drivers flush the GPU's caches for the
 * host only at a launch that itself signals, and nothing else here would show that. */
static void the_host_reads_a_batch_after_its_signal_alone(void **state)
{
    enum { COUNT = 200, BYTES = 1000 };
    gpu.memory = ZE_MEMORY_TYPE_HOST;
    buffer_t buffer = buffer_new((size_t)COUNT * BYTES, 0, POISON_FF);
    gpu.memory = ZE_MEMORY_TYPE_DEVICE;
    zefill_buffer_t batch[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        batch[i] = (zefill_buffer_t){buffer.ptr + i * BYTES, BYTES - 1};
        memset(buffer.expected + i * BYTES, 0, BYTES - 1);
    }
    events_t events = events_new();
    ze_command_list_handle_t list = list_new_immediate(ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS);
    ASSERT_OK(zefill_zero_out_batch(gpu.zefill, list, batch, COUNT, events.at[0], 0, NULL));
    ASSERT_OK(zeEventHostSynchronize(events.at[0], WAIT_LIMIT_NS));
    assert_memory_equal(buffer.ptr - GUARD_BYTES, buffer.expected - GUARD_BYTES,
                        buffer.bytes + 2 * (size_t)GUARD_BYTES);
    ASSERT_OK(zeCommandListDestroy(list));
    events_free(&events);
    buffer_free(&buffer);
}

static void launch_modes_keep_the_same_rules(void **state)
{
    need_sub_groups_of_16();
    void (*const checks[])(job_t *) = {
        replay, run_synchronously, gate_regular_list, gate_immediate_list, chain, signal_alone};
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        for_each_work(operation_named("zero_out_mode"), checks[i]);
}

typedef struct {
    pthread_t thread;
    pthread_barrier_t *start;
    ze_command_list_handle_t list;
    size_t job_count;
    job_t jobs[MAX_JOBS];
} worker_t;

static void *append_jobs(void *argument)
{
    worker_t *worker = argument;
    for (size_t i = 0; i < worker->job_count; i++) {
        /* All threads want the same kernel at the same moment. */
        pthread_barrier_wait(worker->start);
        job_append(&worker->jobs[i], worker->list, NO_EVENTS);
    }
    return NULL;
}

static void eight_threads_share_a_handle(void **state)
{
    static worker_t workers[THREADS];
    pthread_barrier_t start;
    assert_int_equal(pthread_barrier_init(&start, NULL, THREADS), 0);
    for (size_t t = 0; t < THREADS; t++) {
        workers[t].start = &start;
        workers[t].list =
            t % 2 ? list_new_immediate(ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS) : list_new();
        size_t count = 0;
        for (int round = 0; round < 2; round++) {
            for (const operation_t *op = operations; op->name; op++) {
                if (op->family == ZEFILL_OP_MODES && !(gpu.info.simd_widths & 16))
                    continue;
                assert_true(count < MAX_JOBS);
                workers[t].jobs[count] = job_new(op, WORK_SOME, 1000 * t + count + 1);
                count++;
            }
        }
        workers[t].job_count = count;
    }
    for (size_t t = 0; t < THREADS; t++)
        assert_int_equal(pthread_create(&workers[t].thread, NULL, append_jobs, &workers[t]), 0);
    for (size_t t = 0; t < THREADS; t++)
        assert_int_equal(pthread_join(workers[t].thread, NULL), 0);
    pthread_barrier_destroy(&start);
    for (size_t t = 0; t < THREADS; t++) {
        if (t % 2)
            ASSERT_OK(zeCommandListDestroy(workers[t].list));
        else
            list_run(workers[t].list);
        for (size_t i = 0; i < workers[t].job_count; i++) {
            job_check(&workers[t].jobs[i]);
            job_free(&workers[t].jobs[i]);
        }
    }
}

int lists_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recorded_list_replays),
        cmocka_unit_test(a_synchronous_list_is_done_on_return),
        cmocka_unit_test(a_regular_list_signals_only_after_its_waits),
        cmocka_unit_test(an_immediate_list_signals_only_after_its_waits),
        cmocka_unit_test(events_order_an_operation_between_copies),
        cmocka_unit_test(a_signal_needs_no_waits),
        cmocka_unit_test(the_host_reads_a_batch_after_its_signal_alone),
        cmocka_unit_test(launch_modes_keep_the_same_rules),
        cmocka_unit_test(eight_threads_share_a_handle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
