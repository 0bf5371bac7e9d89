/* The appends that synchronise or read the clock. */
#include "appends.h"
#include "event.h"
#include "list.h"

static ze_result_t append_barrier(ze_command_list_handle_t list, ze_event_handle_t signal,
                                  uint32_t wait_count, ze_event_handle_t *waits)
{
    return list_append(list, NULL, NULL, 0, (struct events){signal, wait_count, waits});
}

static ze_result_t append_ranges_barrier(ze_command_list_handle_t list, uint32_t count,
                                         const size_t *sizes, const void **ranges,
                                         ze_event_handle_t signal, uint32_t wait_count,
                                         ze_event_handle_t *waits)
{
    return append_barrier(list, signal, wait_count, waits);
}

static ze_result_t append_signal(ze_command_list_handle_t list, ze_event_handle_t event)
{
    return append_barrier(list, event, 0, NULL);
}

static ze_result_t append_wait(ze_command_list_handle_t list, uint32_t count,
                               ze_event_handle_t *events)
{
    return append_barrier(list, NULL, count, events);
}

static bool reset_event(struct run *run, const void *payload)
{
    run_settle(run);
    event_reset(*(const ze_event_handle_t *)payload);
    return true;
}

static ze_result_t append_event_reset(ze_command_list_handle_t list, ze_event_handle_t event)
{
    return list_append(list, reset_event, &event, sizeof(ze_event_handle_t), (struct events){0});
}

static bool write_clock(struct run *run, const void *payload)
{
    uint64_t now = backend_clock();
    return backend_copy(*(void *const *)payload, &now, sizeof now, NULL) && backend_finish();
}

static ze_result_t append_write_clock(ze_command_list_handle_t list, uint64_t *destination,
                                      ze_event_handle_t signal, uint32_t wait_count,
                                      ze_event_handle_t *waits)
{
    return list_append(list, write_clock, &destination, sizeof destination,
                       (struct events){signal, wait_count, waits});
}

struct timestamp_query {
    ze_event_handle_t event;
    void *destination;
};

static bool write_timestamp(struct run *run, const void *payload)
{
    const struct timestamp_query *query = payload;
    ze_kernel_timestamp_result_t time = {0};
    run_settle(run);
    event_query_timestamp(query->event, &time);
    return backend_copy(query->destination, &time, sizeof time, NULL) && backend_finish();
}

static ze_result_t append_query_timestamps(ze_command_list_handle_t list, uint32_t count,
                                           ze_event_handle_t *events, void *destination,
                                           const size_t *offsets, ze_event_handle_t signal,
                                           uint32_t wait_count, ze_event_handle_t *waits)
{
    ze_result_t result = append_wait(list, wait_count, waits);
    for (uint32_t i = 0; i < count && result == ZE_RESULT_SUCCESS; i++) {
        size_t offset = offsets ? offsets[i] : i * sizeof(ze_kernel_timestamp_result_t);
        struct timestamp_query query = {events[i], (char *)destination + offset};
        result = list_append(list, write_timestamp, &query, sizeof query, (struct events){0});
    }
    return result == ZE_RESULT_SUCCESS ? append_signal(list, signal) : result;
}

void add_order_appends(ze_command_list_dditable_t *table)
{
    table->pfnAppendBarrier = append_barrier;
    table->pfnAppendMemoryRangesBarrier = append_ranges_barrier;
    table->pfnAppendSignalEvent = append_signal;
    table->pfnAppendWaitOnEvents = append_wait;
    table->pfnAppendEventReset = append_event_reset;
    table->pfnAppendWriteGlobalTimestamp = append_write_clock;
    table->pfnAppendQueryKernelTimestamps = append_query_timestamps;
}
