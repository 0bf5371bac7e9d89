/* Events. They live on the host, because an OpenCL event cannot be reset. Thread-safe. */
#ifndef EMULATOR_EVENT_H
#define EMULATOR_EVENT_H

#include "task.h"

/* The kinds of list that may signal the events of a counter-based pool. */
enum { COUNTER_ON_IMMEDIATE_LISTS = 1, COUNTER_ON_REGULAR_LISTS = 2 };

struct _ze_event_handle_t {
    ze_context_handle_t context;
    bool is_timed;          /* its pool records kernel timestamps */
    uint32_t counter_lists; /* 0 unless it is counter-based */
    struct occurrence *current;
};

/* Both give an occurrence that the caller holds: the one to wait for, and the one for a new task to
 * signal. The second is NULL when out of memory. */
struct occurrence *event_current(ze_event_handle_t event);
struct occurrence *event_to_signal(ze_event_handle_t event);

/* Returns NOT_READY after `timeout` nanoseconds, and otherwise the context's status. */
ze_result_t event_wait(ze_event_handle_t event, uint64_t timeout);
ze_result_t event_reset(ze_event_handle_t event);

/* Reports a counter-based event, which `call` must not be given, and returns false. */
bool event_is_plain(const char *call, ze_event_handle_t event);

#endif
