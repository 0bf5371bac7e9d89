#include "queue.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

static struct queue *queues;

static struct queue *queue_of(uint64_t id)
{
    struct queue **link = &queues;
    while (*link && (*link)->id != id)
        link = &(*link)->next;
    if (!*link) {
        *link = resize(NULL, sizeof **link);
        **link = (struct queue){.id = id};
    }
    return *link;
}

void queue_submit(uint64_t id, struct batch *batch)
{
    struct batch **link = &queue_of(id)->batch;
    while (*link)
        link = &(*link)->next;
    *link = batch;
    gpu_wake();
}

void queue_destroy(uint64_t id)
{
    queue_of(id)->batch = NULL;
}

void end_batch(struct queue *queue)
{
    struct batch *batch = queue->batch;
    finish_walkers(queue);
    batch->finish(batch);
    queue->batch = batch->next;
    free(batch);
}

void store_for_host(const struct space *space, uint64_t address, uint64_t value, uint32_t bytes)
{
    void *at = space_at(space, address, bytes);
    if (bytes == 8)
        __atomic_store_n((uint64_t *)at, value, __ATOMIC_RELEASE);
    else
        __atomic_store_n((uint32_t *)at, (uint32_t)value, __ATOMIC_RELEASE);
}

/* The host releases a semaphore by a plain store, so a queue that waits must be polled. */
_Noreturn static void *play_gpu(void *unused)
{
    /* A handler, such as cmocka's, would call exit() with the lock held. */
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    gpu_lock();
    for (;;) {
        bool has_moved = false;
        for (struct queue *queue = queues; queue; queue = queue->next)
            has_moved |= queue->batch && run_commands(queue);
        if (has_moved)
            gpu_wake();
        if (!has_moved || gpu_lock_is_wanted())
            gpu_nap();
    }
}

void queues_start(void)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, play_gpu, NULL) != 0)
        fault("cannot start its thread");
}
