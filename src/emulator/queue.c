/* A synchronous queue runs commands on the caller's thread, an asynchronous one on its own. */
#include "queue.h"
#include "context.h"
#include "event.h"
#include "list.h"
#include "tables.h"

#include <pthread.h>
#include <stdlib.h>

struct job {
    struct job *next;
    struct command *owned; /* runs last: an immediate command, or a fence's signal */
    uint32_t list_count;
    const struct command *lists[];
};

struct _ze_command_queue_handle_t {
    ze_context_handle_t context;
    bool synchronous;
    pthread_t worker;
    pthread_mutex_t lock; /* guards what follows */
    pthread_cond_t changed;
    struct job *jobs, **tail;
    uint64_t unfinished;
    struct _ze_event_handle_t idle;
    bool closing;
};

static void run_job(ze_command_queue_handle_t queue, struct job *job)
{
    for (uint32_t i = 0; i < job->list_count; i++)
        commands_run(queue->context, job->lists[i]);
    commands_run(queue->context, job->owned);
    commands_free(job->owned);
    free(job);

    pthread_mutex_lock(&queue->lock);
    if (--queue->unfinished == 0)
        event_signal(&queue->idle, (ze_kernel_timestamp_data_t){0});
    pthread_mutex_unlock(&queue->lock);
}

/* Blocks until there is a job. NULL once the queue is closing and empty. */
static struct job *take_job(ze_command_queue_handle_t queue)
{
    pthread_mutex_lock(&queue->lock);
    while (!queue->jobs && !queue->closing)
        pthread_cond_wait(&queue->changed, &queue->lock);
    struct job *job = queue->jobs;
    if (job)
        queue->jobs = job->next;
    if (!queue->jobs)
        queue->tail = &queue->jobs;
    pthread_mutex_unlock(&queue->lock);
    return job;
}

static void *work(void *queue)
{
    for (struct job *job; (job = take_job(queue));)
        run_job(queue, job);
    return NULL;
}

static ze_result_t submit(ze_command_queue_handle_t queue, uint32_t list_count,
                          ze_command_list_handle_t *lists, struct command *owned)
{
    struct job *job = malloc(sizeof *job + list_count * sizeof(struct command *));
    if (!job) {
        commands_free(owned);
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    }
    *job = (struct job){.owned = owned, .list_count = list_count};
    for (uint32_t i = 0; i < list_count; i++)
        job->lists[i] = lists[i]->commands;

    const bool synchronous = queue->synchronous;
    pthread_mutex_lock(&queue->lock);
    queue->unfinished++;
    event_reset(&queue->idle);
    if (!synchronous) {
        *queue->tail = job;
        queue->tail = &job->next;
        pthread_cond_signal(&queue->changed);
    }
    pthread_mutex_unlock(&queue->lock);
    if (synchronous)
        run_job(queue, job);
    return queue->context->status;
}

ze_result_t queue_submit(ze_command_queue_handle_t queue, struct command *command)
{
    return submit(queue, 0, NULL, command);
}

ze_result_t queue_synchronize(ze_command_queue_handle_t queue, uint64_t timeout)
{
    return event_wait(&queue->idle, timeout);
}

ze_result_t queue_create(ze_context_handle_t context, ze_device_handle_t device,
                         const ze_command_queue_desc_t *desc, ze_command_queue_handle_t *out)
{
    if (desc->ordinal != 0 || desc->index != 0)
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    ze_command_queue_handle_t queue = malloc(sizeof *queue);
    if (!queue)
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    *queue = (struct _ze_command_queue_handle_t){
        .context = context,
        .synchronous = desc->mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .tail = &queue->jobs,
        .idle = {.context = context, .signalled = true},
    };
    if (!queue->synchronous && pthread_create(&queue->worker, NULL, work, queue) != 0) {
        free(queue);
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    }
    *out = queue;
    return ZE_RESULT_SUCCESS;
}

ze_result_t queue_destroy(ze_command_queue_handle_t queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->closing = true;
    pthread_cond_signal(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
    if (!queue->synchronous)
        pthread_join(queue->worker, NULL);
    pthread_cond_destroy(&queue->changed);
    pthread_mutex_destroy(&queue->lock);
    free(queue);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t execute(ze_command_queue_handle_t queue, uint32_t count,
                           ze_command_list_handle_t *lists, ze_fence_handle_t fence)
{
    if (count == 0)
        return ZE_RESULT_ERROR_INVALID_SIZE;
    for (uint32_t i = 0; i < count; i++) {
        if (lists[i]->immediate)
            return ZE_RESULT_ERROR_INVALID_COMMAND_LIST_TYPE;
        if (!lists[i]->closed || lists[i]->context != queue->context)
            return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    }
    struct command *signal = NULL;
    if (fence) {
        signal = command_create(NULL, NULL, 0, (struct events){.signal = &fence->event});
        if (!signal)
            return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    }
    return submit(queue, count, lists, signal);
}

static ze_result_t create_fence(ze_command_queue_handle_t queue, const ze_fence_desc_t *desc,
                                ze_fence_handle_t *out)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    (*out)->event.context = queue->context;
    (*out)->event.signalled = desc->flags & ZE_FENCE_FLAG_SIGNALED;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_fence(ze_fence_handle_t fence)
{
    free(fence);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t wait_for_fence(ze_fence_handle_t fence, uint64_t timeout)
{
    return event_wait(&fence->event, timeout);
}

static ze_result_t query_fence(ze_fence_handle_t fence)
{
    return event_wait(&fence->event, 0);
}

static ze_result_t reset_fence(ze_fence_handle_t fence)
{
    return event_reset(&fence->event);
}

ze_result_t zeGetCommandQueueProcAddrTable(ze_api_version_t version,
                                           ze_command_queue_dditable_t *table)
{
    OPEN_TABLE(version, table, pfnSynchronize);
    table->pfnCreate = queue_create;
    table->pfnDestroy = queue_destroy;
    table->pfnExecuteCommandLists = execute;
    table->pfnSynchronize = queue_synchronize;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetFenceProcAddrTable(ze_api_version_t version, ze_fence_dditable_t *table)
{
    OPEN_TABLE(version, table, pfnReset);
    table->pfnCreate = create_fence;
    table->pfnDestroy = destroy_fence;
    table->pfnHostSynchronize = wait_for_fence;
    table->pfnQueryStatus = query_fence;
    table->pfnReset = reset_fence;
    return ZE_RESULT_SUCCESS;
}
