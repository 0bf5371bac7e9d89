#include "task.h"
#include "device.h"

#include <stdlib.h>

struct occurrence *occurrence_create(bool is_signalled)
{
    struct occurrence *occurrence = malloc(sizeof *occurrence);
    if (occurrence)
        *occurrence = (struct occurrence){.holders = 1, .is_signalled = is_signalled};
    return occurrence;
}

void occurrence_release(struct occurrence *occurrence)
{
    if (occurrence && --occurrence->holders == 0)
        free(occurrence);
}

struct task *task_create(struct recorded *recorded)
{
    uint32_t wait_count = recorded->command.events.wait_count;
    struct task *task = calloc(1, sizeof *task + wait_count * sizeof(struct occurrence *));
    if (!task)
        return NULL;
    recorded->holders++;
    task->recorded = recorded;
    task->wait_count = wait_count;
    return task;
}

void task_free(struct task *task)
{
    for (uint32_t i = 0; i < task->wait_count; i++)
        occurrence_release(task->waits[i]);
    occurrence_release(task->signal);
    occurrence_release(task->subject);
    command_release(task->recorded);
    free(task);
}

static void check(bool succeeded, _Atomic ze_result_t *status)
{
    if (!succeeded)
        *status = ZE_RESULT_ERROR_DEVICE_LOST;
}

static void start(struct task *task, _Atomic ze_result_t *status)
{
    const struct command *command = &task->recorded->command;
    task->run.span = task->signal ? &task->span : NULL;
    if (command->action && *status == ZE_RESULT_SUCCESS)
        check(!command_outlived_module(command) && command->action(&task->run, command->payload),
              status);
    check(backend_submit(task->run.span), status);
}

/* Another thread may be adding a task behind the last one, so that task's `next` is not read. */
void tasks_run(struct task *first, uint32_t count, _Atomic ze_result_t *status)
{
    device_lock();
    struct task *task = NULL;
    for (uint32_t i = 0; i < count; i++) {
        task = i ? task->next : first;
        start(task, status);
    }
    for (uint32_t i = 0; i < count; i++) {
        task = i ? task->next : first;
        if (task->signal)
            check(backend_wait(&task->span, &task->time), status);
    }
    check(backend_finish(), status);
    device_unlock();
}
