#include "job.h"

#include "expected.h"

#include <stdlib.h>
#include <string.h>

/* The buffer holds the call's tensors, then its words. */
static call_t call_at(const job_t *job, uint8_t *base)
{
    return (call_t){.zefill = gpu.zefill,
                    .ptr = base,
                    .words = (call_words_t *)(void *)(base + CALL_BYTES),
                    .work = job->work,
                    .seed = job->seed};
}

job_t job_new(const operation_t *op, work_t work, uint64_t seed)
{
    job_t job = {op, work, seed, buffer_new(CALL_BYTES + sizeof(call_words_t), 8, seed), NULL};
    call_t on_host = call_at(&job, job.buffer.expected);
    *on_host.words = (call_words_t){.total = seed, .ids = {7, -1, 2}, .lengths = {1, 0, 0}};
    buffer_upload(&job.buffer);
    job.poison = malloc(job.buffer.bytes);
    if (!job.poison)
        abort();
    memcpy(job.poison, job.buffer.expected, job.buffer.bytes);
    if (work == WORK_SOME) {
        sample_t sample;
        sample_init(&sample, op, &on_host);
        expect_operation(op->name, &sample.arguments);
        assert_memory_not_equal(job.poison, job.buffer.expected, job.buffer.bytes);
    }
    return job;
}

void job_append(const job_t *job, ze_command_list_handle_t list, ze_event_handle_t signal,
                uint32_t wait_count, ze_event_handle_t *waits)
{
    call_t call = call_at(job, job->buffer.ptr);
    call.list = list;
    call.signal = signal;
    call.wait_count = wait_count;
    call.waits = waits;
    calls_t before = calls;
    ASSERT_OK(call_append(job->op, &call));

    int launches = calls.launches - before.launches;
    if (job->work != WORK_SOME || sample_takes_one_launch(job->op))
        assert_int_equal(launches, job->work == WORK_SOME);
    if (launches == 1 || (launches == 0 && !signal && !wait_count))
        assert_int_equal(calls.barriers, before.barriers);
}

void job_reset(const job_t *job)
{
    gpu_copy(job->buffer.ptr, job->poison, job->buffer.bytes);
}

void job_check(const job_t *job)
{
    ASSERT_BUFFER(&job->buffer, "%s with work_t %d", job->op->name, job->work);
}

void job_free(job_t *job)
{
    buffer_free(&job->buffer);
    free(job->poison);
}

void job_run(const char *name, uint64_t seed)
{
    job_t job = job_new(operation_named(name), WORK_SOME, seed);
    ze_command_list_handle_t list = list_new();
    job_append(&job, list, NO_EVENTS);
    list_run(list);
    job_check(&job);
    job_free(&job);
}
