#include "event.h"
#include "context.h"
#include "extensions.h"
#include "schedule.h"
#include "tables.h"

#include <pthread.h>
#include <stdlib.h>

struct _ze_event_pool_handle_t {
    uint32_t count;
    struct _ze_event_handle_t model; /* what its events start as */
};

/* Guards every event's `current`. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

struct occurrence *event_current(ze_event_handle_t event)
{
    pthread_mutex_lock(&lock);
    struct occurrence *current = event->current;
    current->holders++;
    pthread_mutex_unlock(&lock);
    return current;
}

struct occurrence *event_to_signal(ze_event_handle_t event)
{
    if (!event->counter_lists)
        return event_current(event);
    struct occurrence *fresh = occurrence_create(false);
    if (!fresh)
        return NULL;
    fresh->holders++;
    pthread_mutex_lock(&lock);
    occurrence_release(event->current);
    event->current = fresh;
    pthread_mutex_unlock(&lock);
    return fresh;
}

static ze_result_t wait_and_time(ze_event_handle_t event, uint64_t timeout,
                                 ze_kernel_timestamp_data_t *time)
{
    ze_context_handle_t context = event->context;
    struct occurrence *occurrence = event_current(event);
    bool is_signalled = schedule_wait_for_signal(occurrence, timeout, time);
    occurrence_release(occurrence);
    return is_signalled ? context->status : ZE_RESULT_NOT_READY;
}

ze_result_t event_wait(ze_event_handle_t event, uint64_t timeout)
{
    return wait_and_time(event, timeout, NULL);
}

static ze_result_t query_timestamp(ze_event_handle_t event, ze_kernel_timestamp_result_t *out)
{
    if (!event->is_timed)
        return ZE_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT;
    ze_kernel_timestamp_data_t time;
    ze_result_t result = wait_and_time(event, 0, &time);
    if (result == ZE_RESULT_SUCCESS)
        out->global = out->context = time;
    return result;
}

bool event_is_plain(const char *call, ze_event_handle_t event)
{
    if (event->counter_lists)
        report("%s cannot take a counter-based event", call);
    return !event->counter_lists;
}

ze_result_t event_reset(ze_event_handle_t event)
{
    if (!event_is_plain("zeEventHostReset", event))
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    schedule_set_signal(event->current, false);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t create_pool(ze_context_handle_t context, const ze_event_pool_desc_t *desc,
                               uint32_t device_count, ze_device_handle_t *devices,
                               ze_event_pool_handle_t *out)
{
    const char *call = "zeEventPoolCreate";
    const struct word_extension *counter = find_extension(desc, STYPE_COUNTER_BASED_POOL);
    uint32_t counter_lists = counter ? counter->value : 0;
    if (counter && !counter_lists)
        counter_lists = COUNTER_ON_IMMEDIATE_LISTS;
    if (!knows_flags(call, desc->flags,
                     ZE_EVENT_POOL_FLAG_HOST_VISIBLE | ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP) ||
        !knows_extensions(call, desc, (const uint32_t[]){STYPE_COUNTER_BASED_POOL, 0}) ||
        !knows_flags(call, counter_lists, COUNTER_ON_IMMEDIATE_LISTS | COUNTER_ON_REGULAR_LISTS))
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    if (desc->count == 0)
        return ZE_RESULT_ERROR_INVALID_SIZE;
    *out = malloc(sizeof **out);
    if (!*out)
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    (*out)->count = desc->count;
    (*out)->model = (struct _ze_event_handle_t){
        .context = context,
        .is_timed = desc->flags & ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP,
        .counter_lists = counter_lists,
    };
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
    /* Every signal makes all memory visible to all, which serves each scope. */
    const uint32_t scopes =
        ZE_EVENT_SCOPE_FLAG_SUBDEVICE | ZE_EVENT_SCOPE_FLAG_DEVICE | ZE_EVENT_SCOPE_FLAG_HOST;
    if (!knows_flags("zeEventCreate", desc->signal | desc->wait, scopes) ||
        !knows_extensions("zeEventCreate", desc, NULL))
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    if (desc->index >= pool->count)
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    /* A new counter-based event has no work to wait for. */
    struct occurrence *occurrence = occurrence_create(pool->model.counter_lists != 0);
    *out = occurrence ? malloc(sizeof **out) : NULL;
    if (!*out) {
        occurrence_release(occurrence);
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    }
    **out = pool->model;
    (*out)->current = occurrence;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t destroy(ze_event_handle_t event)
{
    occurrence_release(event->current);
    free(event);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t host_signal(ze_event_handle_t event)
{
    if (!event_is_plain("zeEventHostSignal", event))
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    schedule_set_signal(event->current, true);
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
    table->pfnQueryKernelTimestamp = query_timestamp;
    return ZE_RESULT_SUCCESS;
}
