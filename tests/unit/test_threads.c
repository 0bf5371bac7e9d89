/* Many threads at once. The stub aborts if two of them meet on one kernel handle. */
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <time.h>

#include "unit.h"

enum { THREADS = 16, ROUNDS = 60, PATIENCE_SECONDS = 120 };

/* Each thread has a list and a handle in its own rig. Contexts and devices are shared. */
static rig_t workers[THREADS];
static pthread_t threads[THREADS];
static pthread_barrier_t all_threads;

static void start(int i, device_t *device, void (*during_launch)(void), void *(*work)(void *))
{
    workers[i] =
        (rig_t){.list = {.context = &rig.context, .device = device, .during_launch = during_launch},
                .zefill = rig.zefill};
    assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
}

static void run_threads(device_t *other, void (*during_launch)(void), void *(*work)(void *))
{
    pthread_barrier_init(&all_threads, NULL, THREADS);
    for (int i = 0; i < THREADS; i++)
        start(i, i % 2 ? other : &rig.device, during_launch, work);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&all_threads);
}

/* Appends at an address that is this worker's alone, and finds that address in its launches. */
static void append_own(rig_t *worker, const operation_t *op)
{
    call_t call = call_on(worker);
    call.ptr = address(MEMORY + (worker - workers) * CALL_BYTES);
    worker->list.count = 0;
    REQUIRE(call_append(op, &call) == ZE_RESULT_SUCCESS && worker->list.count > 0);
    for (int i = 0; i < worker->list.count; i++) {
        const command_t *command = &worker->list.commands[i];
        REQUIRE(!command->kernel[0] ||
                (uintptr_t)command->pointers[0] - (uintptr_t)call.ptr < CALL_BYTES);
    }
}

static void *append_everything(void *worker)
{
    for (const operation_t *op = operations; op->name; op++)
        append_own(worker, op);
    return NULL;
}

static void ask_and_export(rig_t *worker)
{
    zefill_module_info_t info;
    for (uint32_t i = 0; i < rig_info(worker).module_count; i++)
        REQUIRE(zefill_get_module_info(worker->zefill, i, &info) == ZE_RESULT_SUCCESS);
    uint8_t blob[BLOB_CAPACITY];
    rig_export(worker, blob);
}

static void *open_append_and_close(void *argument)
{
    rig_t *worker = argument;
    prng_t prng = {worker - workers};
    for (int round = 0; round < ROUNDS; round++) {
        /* After a meeting no handle is open, so first opens and last closes race too. */
        if (round % 4 == 0)
            pthread_barrier_wait(&all_threads);
        zefill_options_t options = {.preload = prng_next(&prng) & ZEFILL_OP_ALL,
                                    .stores = prng_range(&prng, 0, ZEFILL_STORES_BLOCK)};
        REQUIRE(rig_open(worker, &options) == ZE_RESULT_SUCCESS);
        if (prng_one_in(&prng, 2))
            append_everything(worker);
        ask_and_export(worker);
        rig_close(worker);
    }
    return NULL;
}

static void give_way(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 1000}, NULL);
}

TEST(sixteen_threads_open_append_and_close_on_two_devices)
{
    device_t newer = stub_arc();
    newer.load_result[CODE_EMBEDDED] = ZE_RESULT_ERROR_INVALID_NATIVE_BINARY;
    run_threads(&newer, give_way, open_append_and_close);
    assert_int_equal(stub_alive(), 0);
}

static void meet(void)
{
    pthread_barrier_wait(&all_threads);
}

/* No launch returns until all threads are inside one. */
TEST(sixteen_threads_append_through_one_handle_at_the_same_moment)
{
    assert_ok(rig_open(&rig, NULL));
    append_all();
    long modules = stub.modules, kernels = stub.kernels;
    rig_close(&rig);

    assert_ok(rig_open(&rig, NULL));
    for (int round = 0; round < 3; round++) {
        run_threads(&rig.device, meet, append_everything);
        assert_int_equal(stub.modules_made, 2 * modules);
        assert_int_equal(stub.kernels, THREADS * kernels);
    }
}

static sem_t blocked, released;
static const operation_t *blocking_op;

static void wait_for(sem_t *semaphore)
{
    struct timespec deadline = {.tv_sec = time(NULL) + PATIENCE_SECONDS};
    bool no_deadlock = sem_timedwait(semaphore, &deadline) == 0;
    REQUIRE(no_deadlock);
}

/* As a synchronous immediate list does, while a launch waits for an event. */
static void block(void)
{
    sem_post(&blocked);
    wait_for(&released);
}

static void *append_blocking(void *worker)
{
    append_own(worker, blocking_op);
    return NULL;
}

TEST(a_thread_blocked_in_a_list_holds_up_no_other)
{
    sem_init(&blocked, 0, 0);
    sem_init(&released, 0, 0);
    for (blocking_op = operations; blocking_op->name; blocking_op++) {
        assert_ok(rig_open(&rig, NULL));
        assert_ok(append(blocking_op));
        int launches = count_launches(&rig.list);
        start(0, &rig.device, block, append_blocking);
        for (int i = 0; i < launches; i++) {
            wait_for(&blocked);
            append_all();
            ask_and_export(&rig);
            zefill_handle_t other;
            assert_ok(zefill_open(&rig.context, &rig.device, NULL, &other));
            zefill_close(other);
            sem_post(&released);
        }
        pthread_join(threads[0], NULL);
        rig_close(&rig);
    }
    sem_destroy(&blocked);
    sem_destroy(&released);
}

static void *fail_in_own_way(void *worker)
{
    int own = (int)((rig_t *)worker - workers) + 100;
    char cause[32];
    snprintf(cause, sizeof cause, "dtype is %d", own);
    REQUIRE(zefill_last_error()[0] == 0);
    REQUIRE(zefill_encode(&(double){0}, own, 0) != ZE_RESULT_SUCCESS);
    meet();
    REQUIRE(strstr(zefill_last_error(), cause));
    return NULL;
}

TEST(each_thread_has_its_own_last_error)
{
    assert_refused(zefill_layout_check(NULL, 0), INVALID_NULL_POINTER, "layout");
    run_threads(&rig.device, NULL, fail_in_own_way);
    assert_contains(zefill_last_error(), "layout");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(sixteen_threads_open_append_and_close_on_two_devices),
        UNIT(sixteen_threads_append_through_one_handle_at_the_same_moment),
        UNIT(a_thread_blocked_in_a_list_holds_up_no_other),
        UNIT(each_thread_has_its_own_last_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
