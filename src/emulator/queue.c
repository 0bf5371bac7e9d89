#include "queue.h"
#include "context.h"
#include "device.h"
#include "event.h"
#include "extensions.h"
#include "schedule.h"

#include <stdlib.h>

ze_result_t queue_create(ze_context_handle_t context, const ze_command_queue_desc_t *desc,
                         ze_command_queue_handle_t *out)
{
    /* The priority, and the wish to have copies moved to a copy engine, are hints. */
    if (!knows_extensions("a queue or an immediate list", desc,
                          (const uint32_t[]){STYPE_COPY_OFFLOAD_HINT, 0}))
        return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
    if (desc->ordinal >= ENGINE_COUNT || desc->index != 0)
        return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    ze_command_queue_handle_t queue = malloc(sizeof *queue);
    if (!queue)
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    *queue = (struct _ze_command_queue_handle_t){
        .lane = {.context = context, .status = &context->status},
        .ordinal = desc->ordinal,
        .is_synchronous = desc->mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS,
    };
    if (!schedule_add_lane(&queue->lane)) {
        free(queue);
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    }
    *out = queue;
    return ZE_RESULT_SUCCESS;
}

ze_result_t queue_destroy(ze_command_queue_handle_t queue)
{
    schedule_wait_for_lane(&queue->lane, UINT64_MAX);
    schedule_remove_lane(&queue->lane);
    free(queue);
    return ZE_RESULT_SUCCESS;
}

void submission_add_recorded(struct submission *submission, struct recorded *recorded,
                             bool is_in_order)
{
    struct task *task = task_create(recorded);
    if (!task) {
        submission->has_failed = true;
        return;
    }
    *(submission->last ? &submission->last->next : &submission->first) = task;
    submission->last = task;

    const struct command *command = &recorded->command;
    task->is_after_all = is_in_order || command->kind == COMMAND_BARRIER;
    /* The waits come first: a command may wait for the counter-based event that it signals. */
    for (uint32_t i = 0; i < task->wait_count; i++)
        task->waits[i] = event_current(command->events.waits[i]);
    if (command->subject)
        task->subject = event_current(command->subject);
    if (command->events.signal) {
        task->signal = event_to_signal(command->events.signal);
        submission->has_failed |= !task->signal;
    }
}

void submission_add(struct submission *submission, const struct command *command, bool is_in_order)
{
    struct recorded *recorded = command_record(command);
    if (!recorded) {
        submission->has_failed = true;
        return;
    }
    submission_add_recorded(submission, recorded, is_in_order);
    command_release(recorded);
}

ze_result_t queue_submit(ze_command_queue_handle_t queue, const struct submission *submission)
{
    if (submission->has_failed) {
        for (struct task *task = submission->first, *next; task; task = next) {
            next = task->next;
            task_free(task);
        }
        return ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY;
    }
    schedule_submit(&queue->lane, submission->first, queue->is_synchronous);
    return *queue->lane.status;
}

ze_result_t queue_synchronize(ze_command_queue_handle_t queue, uint64_t timeout)
{
    return schedule_wait_for_lane(&queue->lane, timeout) ? *queue->lane.status
                                                         : ZE_RESULT_NOT_READY;
}
