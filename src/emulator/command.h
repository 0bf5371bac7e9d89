/* Commands: what lists record. */
#ifndef EMULATOR_COMMAND_H
#define EMULATOR_COMMAND_H

#include "backend.h"

/* The commands of a queue start in order, each once the events that it waits for are signalled. */
enum command_kind {
    COMMAND_WORK,    /* takes time, so later commands may finish before it */
    COMMAND_INSTANT, /* finishes as it starts */
    COMMAND_BARRIER, /* an instant command that also waits for all earlier ones to finish */
    COMMAND_RESET,   /* an instant command that resets its subject */
};

/* The usual tail of an append. */
struct events {
    ze_event_handle_t signal;
    uint32_t wait_count;
    ze_event_handle_t *waits;
};

/* What an action is given when its command runs. */
struct run {
    ze_context_handle_t context;
    struct span *span;
    ze_kernel_timestamp_data_t subject_time;
};

struct command {
    enum command_kind kind;
    /* Does the work or hands it to OpenCL, and returns false on failure. May be NULL. */
    bool (*action)(const struct run *run, const void *payload);
    const void *payload;
    size_t payload_bytes;
    struct events events;
    ze_event_handle_t subject; /* the event that is reset, or whose timestamps are read */
    ze_module_handle_t module; /* a launch's */
};

/* A command with its own payload and wait list. Its list holds it, and so does each execution. */
struct recorded {
    struct command command;
    struct recorded *next;
    _Atomic uint32_t holders;
    _Alignas(max_align_t) char bytes[];
};

/* The caller is the first holder. NULL when out of memory. */
struct recorded *command_record(const struct command *command);
void command_release(struct recorded *recorded);

/* Reports a launch whose module has been destroyed. On a GPU its code would be gone. */
bool command_outlived_module(const struct command *command);

#endif
