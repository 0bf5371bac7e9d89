#include "command.h"
#include "backend.h"
#include "context.h"
#include "event.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PENDING = 256 };

/* A signal that is due once `last`, or `first` if there is no other, has finished. */
struct pending {
    ze_event_handle_t signal;
    cl_event first, last;
};

struct run {
    ze_context_handle_t context;
    bool has_device;
    struct pending current;
    uint32_t pending_count;
    struct pending *pending;
};

/* One run at a time keeps timestamps free of other queues' work, makes staging safe, and lets all
 * launches of a kernel share one cl_kernel. */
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

ze_context_handle_t run_context(const struct run *run)
{
    return run->context;
}

cl_event *run_event(struct run *run)
{
    struct pending *current = &run->current;
    if (!current->signal)
        return NULL;
    if (!current->first)
        return &current->first;
    if (current->last)
        clReleaseEvent(current->last);
    current->last = NULL;
    return &current->last;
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

void device_free(void *svm)
{
    pthread_mutex_lock(&device_lock);
    clSVMFree(backend.context, svm);
    pthread_mutex_unlock(&device_lock);
}

static void check(struct run *run, cl_int error)
{
    if (error) {
        report("a command failed with OpenCL error %d", error);
        run->context->status = ZE_RESULT_ERROR_DEVICE_LOST;
    }
}

static void complete(struct run *run, const struct pending *pending)
{
    ze_kernel_timestamp_data_t time = {0};
    if (pending->first) {
        cl_event last = pending->last ? pending->last : pending->first;
        check(run, clWaitForEvents(1, &last));
        time.kernelStart = profile(pending->first, CL_PROFILING_COMMAND_START);
        time.kernelEnd = profile(last, CL_PROFILING_COMMAND_END);
        clReleaseEvent(pending->first);
    }
    if (pending->last)
        clReleaseEvent(pending->last);
    event_signal(pending->signal, time);
}

void run_settle(struct run *run)
{
    for (uint32_t i = 0; i < run->pending_count; i++)
        complete(run, &run->pending[i]);
    run->pending_count = 0;
    check(run, clFinish(backend.queue));
}

static void release_device(struct run *run)
{
    if (run->has_device) {
        run_settle(run);
        pthread_mutex_unlock(&device_lock);
    }
    run->has_device = false;
}

static void start(struct run *run, const struct command *command)
{
    for (uint32_t i = 0; i < command->events.wait_count; i++) {
        if (event_wait(command->events.waits[i], 0) == ZE_RESULT_NOT_READY) {
            release_device(run);
            event_wait(command->events.waits[i], UINT64_MAX);
        }
    }
    if (!run->has_device)
        pthread_mutex_lock(&device_lock);
    run->has_device = true;
    if (run->pending_count == MAX_PENDING)
        run_settle(run);

    run->current = (struct pending){.signal = command->events.signal};
    if (command->action && run->context->status == ZE_RESULT_SUCCESS)
        check(run, command->action(run, command->payload));
    if (run->current.signal) {
        if (!run->current.first)
            check(run, clEnqueueMarkerWithWaitList(backend.queue, 0, NULL, run_event(run)));
        run->pending[run->pending_count++] = run->current;
    }
    check(run, clFlush(backend.queue));
}

void commands_run(ze_context_handle_t context, const struct command *first)
{
    struct pending pending[MAX_PENDING];
    struct run run = {.context = context, .pending = pending};
    for (const struct command *command = first; command; command = command->next)
        start(&run, command);
    /* The client may free the commands as soon as this signals the last of them. */
    release_device(&run);
}
