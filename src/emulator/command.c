#include "command.h"
#include "context.h"
#include "device.h"
#include "event.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PENDING = 256 };

/* A signal that is due once its span has finished. */
struct pending {
    ze_event_handle_t signal;
    struct span span;
};

struct run {
    ze_context_handle_t context;
    bool has_device;
    struct pending current;
    uint32_t pending_count;
    struct pending *pending;
};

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

struct span *run_span(struct run *run)
{
    return run->current.signal ? &run->current.span : NULL;
}

static void check(struct run *run, bool succeeded)
{
    if (!succeeded)
        run->context->status = ZE_RESULT_ERROR_DEVICE_LOST;
}

static void complete(struct run *run, struct pending *pending)
{
    ze_kernel_timestamp_data_t time = {0};
    check(run, backend_wait(&pending->span, &time));
    event_signal(pending->signal, time);
}

void run_settle(struct run *run)
{
    for (uint32_t i = 0; i < run->pending_count; i++)
        complete(run, &run->pending[i]);
    run->pending_count = 0;
    check(run, backend_finish());
}

static void release_device(struct run *run)
{
    if (run->has_device) {
        run_settle(run);
        device_unlock();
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
        device_lock();
    run->has_device = true;
    if (run->pending_count == MAX_PENDING)
        run_settle(run);

    run->current = (struct pending){.signal = command->events.signal};
    if (command->action && run->context->status == ZE_RESULT_SUCCESS)
        check(run, command->action(run, command->payload));
    check(run, backend_submit(run_span(run)));
    if (run->current.signal)
        run->pending[run->pending_count++] = run->current;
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
