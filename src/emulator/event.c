#include "event.h"
#include "context.h"
#include "tables.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

struct _ze_event_pool_handle_t {
    ze_context_handle_t context;
    ze_event_pool_desc_t desc;
};

/* Shared by all events, so that a woken client can destroy its event while the signaller is still
 * unlocking. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;

void event_signal(ze_event_handle_t event, ze_kernel_timestamp_data_t time)
{
    pthread_mutex_lock(&lock);
    event->signalled = true;
    event->time = time;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

ze_result_t event_reset(ze_event_handle_t event)
{
    pthread_mutex_lock(&lock);
    event->signalled = false;
    pthread_mutex_unlock(&lock);
    return ZE_RESULT_SUCCESS;
}

/* UINT64_MAX, which means for ever, gives 584 years. */
static struct timespec deadline_after(uint64_t nanoseconds)
{
    const uint64_t second = 1000000000;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t fraction = now.tv_nsec + nanoseconds % second;
    return (struct timespec){now.tv_sec + (time_t)(nanoseconds / second + fraction / second),
                             (long)(fraction % second)};
}

ze_result_t event_wait(ze_event_handle_t event, uint64_t timeout)
{
    struct timespec deadline = deadline_after(timeout);
    bool expired = timeout == 0;
    pthread_mutex_lock(&lock);
    while (!event->signalled && !expired)
        expired = pthread_cond_timedwait(&changed, &lock, &deadline) != 0;
    ze_result_t result = event->signalled ? event->context->status : ZE_RESULT_NOT_READY;
    pthread_mutex_unlock(&lock);
    return result;
}

ze_result_t event_query_timestamp(ze_event_handle_t event, ze_kernel_timestamp_result_t *out)
{
    if (!event->timed)
        return ZE_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT;
    pthread_mutex_lock(&lock);
    ze_result_t result = event->signalled ? event->context->status : ZE_RESULT_NOT_READY;
    if (result == ZE_RESULT_SUCCESS)
        out->global = out->context = event->time;
    pthread_mutex_unlock(&lock);
    return result;
}

static ze_result_t create_pool(ze_context_handle_t context, const ze_event_pool_desc_t *desc,
                               uint32_t device_count, ze_device_handle_t *devices,
                               ze_event_pool_handle_t *out)
{
    if (desc->count == 0)
        return ZE_RESULT_ERROR_INVALID_SIZE;
    if (desc->flags & ZE_EVENT_POOL_FLAG_IPC)
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    *out = malloc(sizeof **out);
    if (!*out)
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    **out = (struct _ze_event_pool_handle_t){context, *desc};
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy_pool(ze_event_pool_handle_t pool)
{
    free(pool);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create(ze_event_pool_handle_t pool, const ze_event_desc_t *desc,
                          ze_event_handle_t *out)
{
    if (desc->index >= pool->desc.count)
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    *out = calloc(1, sizeof **out);
    if (!*out)
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    (*out)->context = pool->context;
    (*out)->timed = pool->desc.flags & ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy(ze_event_handle_t event)
{
    free(event);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t host_signal(ze_event_handle_t event)
{
    event_signal(event, (ze_kernel_timestamp_data_t){0});
    return ZE_RESULT_SUCCESS;
}

static ze_result_t query_status(ze_event_handle_t event)
{
    return event_wait(event, 0);
}

ze_result_t zeGetEventPoolProcAddrTable(ze_api_version_t version, ze_event_pool_dditable_t *table)
{
    OPEN_TABLE(version, table, pfnCloseIpcHandle);
    table->pfnCreate = create_pool;
    table->pfnDestroy = destroy_pool;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetEventProcAddrTable(ze_api_version_t version, ze_event_dditable_t *table)
{
    OPEN_TABLE(version, table, pfnQueryKernelTimestamp);
    table->pfnCreate = create;
    table->pfnDestroy = destroy;
    table->pfnHostSignal = host_signal;
    table->pfnHostSynchronize = event_wait;
    table->pfnQueryStatus = query_status;
    table->pfnHostReset = event_reset;
    table->pfnQueryKernelTimestamp = event_query_timestamp;
    return ZE_RESULT_SUCCESS;
}
