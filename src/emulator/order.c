/* The appends that synchronise or read the clock. */
#include "appends.h"
#include "event.h"
#include "list.h"

static ze_result_t append_instant(ze_command_list_handle_t list, struct events events)
{
    return list_append(list, &(struct command){.kind = COMMAND_INSTANT, .events = events});
}

/* A barrier that is given events waits for those alone. */
static ze_result_t append_barrier(ze_command_list_handle_t list, ze_event_handle_t signal,
                                  uint32_t wait_count, ze_event_handle_t *waits)
{
    const struct command command = {.kind = wait_count ? COMMAND_INSTANT : COMMAND_BARRIER,
                                    .events = {signal, wait_count, waits}};
    return list_append(list, &command);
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
    return append_instant(list, (struct events){.signal = event});
}

static ze_result_t append_wait(ze_command_list_handle_t list, uint32_t count,
                               ze_event_handle_t *events)
{
    return append_instant(list, (struct events){.wait_count = count, .waits = events});
}

static ze_result_t append_event_reset(ze_command_list_handle_t list, ze_event_handle_t event)
{
    if (!event_is_plain("zeCommandListAppendEventReset", event))
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    return list_append(list, &(struct command){.kind = COMMAND_RESET, .subject = event});
}

static bool write_clock(const struct run *run, const void *payload)
{
    uint64_t now = backend_clock();
    return backend_copy(*(void *const *)payload, &now, sizeof now, NULL) && backend_finish();
}

static ze_result_t append_write_clock(ze_command_list_handle_t list, uint64_t *destination,
                                      ze_event_handle_t signal, uint32_t wait_count,
                                      ze_event_handle_t *waits)
{
    const struct command command = {
        .kind = COMMAND_INSTANT,
        .action = write_clock,
        .payload = &destination,
        .payload_bytes = sizeof destination,
        .events = {signal, wait_count, waits},
    };
    return list_append(list, &command);
}

static bool write_timestamp(const struct run *run, const void *payload)
{
    const ze_kernel_timestamp_result_t time = {.global = run->subject_time,
                                               .context = run->subject_time};
    return backend_copy(*(void *const *)payload, &time, sizeof time, NULL) && backend_finish();
}

static ze_result_t append_query_timestamps(ze_command_list_handle_t list, uint32_t count,
                                           ze_event_handle_t *events, void *destination,
                                           const size_t *offsets, ze_event_handle_t signal,
                                           uint32_t wait_count, ze_event_handle_t *waits)
{
    ze_result_t result = append_wait(list, wait_count, waits);
    for (uint32_t i = 0; i < count && result == ZE_RESULT_SUCCESS; i++) {
        size_t offset = offsets ? offsets[i] : i * sizeof(ze_kernel_timestamp_result_t);
        char *at = (char *)destination + offset;
        const struct command command = {
            .kind = COMMAND_INSTANT,
            .action = write_timestamp,
            .payload = &at,
            .payload_bytes = sizeof at,
            .subject = events[i],
        };
        result = list_append(list, &command);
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
