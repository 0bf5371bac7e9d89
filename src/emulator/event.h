/* Events and fences. They live on the host, because an OpenCL event cannot be reset. Thread-safe.
 */
#ifndef EMULATOR_EVENT_H
#define EMULATOR_EVENT_H

#include <level_zero/ze_api.h>
#include <stdbool.h>

struct _ze_event_handle_t {
    ze_context_handle_t context;
    bool timed; /* its pool records kernel timestamps */
    bool signalled;
    ze_kernel_timestamp_data_t time;
};

struct _ze_fence_handle_t {
    struct _ze_event_handle_t event;
};

/* Once a waiter can see the signal, the call no longer touches the event. */
void event_signal(ze_event_handle_t event, ze_kernel_timestamp_data_t time);
ze_result_t event_reset(ze_event_handle_t event);

/* Returns NOT_READY after `timeout` nanoseconds, and otherwise the context's status. */
ze_result_t event_wait(ze_event_handle_t event, uint64_t timeout);
ze_result_t event_query_timestamp(ze_event_handle_t event, ze_kernel_timestamp_result_t *out);

#endif
