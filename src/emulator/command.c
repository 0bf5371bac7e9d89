#include "command.h"
#include "backend.h"
#include "context.h"
#include "event.h"

#include <stdlib.h>
#include <string.h>

/* Running one command at a time keeps timestamps free of other queues' work, makes staging safe,
 * and lets all launches of a kernel share one cl_kernel. */
static pthread_mutex_t device_lock = PTHREAD_MUTEX_INITIALIZER;

struct command *command_create(action_t action, const void *payload, size_t payload_bytes,
                               struct events events)
{
    const size_t handle_bytes = sizeof(ze_event_handle_t);
    size_t waits_offset = (payload_bytes + handle_bytes - 1) / handle_bytes * handle_bytes;
    struct command *command =
        malloc(sizeof *command + waits_offset + events.wait_count * handle_bytes);
    if (!command)
        return NULL;
    *command = (struct command){.action = action, .events = events};
    command->events.waits = (ze_event_handle_t *)(command->payload + waits_offset);
    for (uint32_t i = 0; i < events.wait_count; i++)
        command->events.waits[i] = events.waits[i];
    if (payload_bytes)
        memcpy(command->payload, payload, payload_bytes);
    return command;
}

void commands_free(struct command *first)
{
    for (struct command *next; first; first = next) {
        next = first->next;
        free(first);
    }
}

cl_event *run_event(struct run *run)
{
    if (!run->timed)
        return NULL;
    if (!run->first)
        return &run->first;
    if (run->last)
        clReleaseEvent(run->last);
    run->last = NULL;
    return &run->last;
}

static uint64_t profile(cl_event event, cl_profiling_info moment)
{
    cl_ulong time = 0;
    clGetEventProfilingInfo(event, moment, sizeof time, &time, NULL);
    return time;
}

uint64_t device_clock(void)
{
    cl_event marker;
    if (clEnqueueMarkerWithWaitList(backend.queue, 0, NULL, &marker) != CL_SUCCESS)
        return 0;
    clWaitForEvents(1, &marker);
    uint64_t time = profile(marker, CL_PROFILING_COMMAND_END);
    clReleaseEvent(marker);
    return time;
}

/* Reads a finished run's timestamps, and releases its OpenCL events. */
static ze_kernel_timestamp_data_t take_time(const struct run *run)
{
    if (!run->first) {
        uint64_t now = run->timed ? device_clock() : 0;
        return (ze_kernel_timestamp_data_t){now, now};
    }
    ze_kernel_timestamp_data_t time = {
        profile(run->first, CL_PROFILING_COMMAND_START),
        profile(run->last ? run->last : run->first, CL_PROFILING_COMMAND_END),
    };
    clReleaseEvent(run->first);
    if (run->last)
        clReleaseEvent(run->last);
    return time;
}

static void act(struct run *run, const struct command *command)
{
    pthread_mutex_lock(&device_lock);
    cl_int error = command->action(run, command->payload);
    cl_int finish_error = clFinish(backend.queue);
    pthread_mutex_unlock(&device_lock);
    if (error || finish_error) {
        report("a command failed with OpenCL error %d", error ? error : finish_error);
        run->context->status = ZE_RESULT_ERROR_DEVICE_LOST;
    }
}

void commands_run(ze_context_handle_t context, const struct command *first)
{
    /* The client may free a list as soon as its last command signals, so read ahead. */
    for (const struct command *command = first, *next; command; command = next) {
        next = command->next;
        const struct events events = command->events;
        for (uint32_t i = 0; i < events.wait_count; i++)
            event_wait(events.waits[i], UINT64_MAX);
        struct run run = {.context = context, .timed = events.signal && events.signal->timed};
        if (command->action && context->status == ZE_RESULT_SUCCESS)
            act(&run, command);
        if (events.signal)
            event_signal(events.signal, take_time(&run));
    }
}
