#include "job.h"

#include <stdlib.h>
#include <string.h>

/* The buffer holds two slots for tensors, then a counter. */
enum { SLOT_BYTES = 1 << 14, COUNTER_AT = 2 * SLOT_BYTES, BATCH_BUFFERS = 100, BATCH_PITCH = 256 };

typedef struct {
    uint8_t *ptr;
    size_t bytes;
    uint8_t pattern[24];
    uint64_t value;
    zefill_mode_t mode;
    zefill_layout_t layout;
    zefill_buffer_t buffers[BATCH_BUFFERS];
    zefill_tensor_t tensors[2];
} arguments_t;

/* The job's arguments, for a buffer at `base`. They differ from seed to seed. */
static void make_arguments(const job_t *job, uint8_t *base, arguments_t *args)
{
    prng_t prng = {job->seed};
    bool is_empty = job->work == WORK_EMPTY, is_needless = job->work == WORK_NEEDLESS;
    *args = (arguments_t){.ptr = is_empty ? NULL : base, .value = prng_next(&prng)};
    args->bytes = job->work == WORK_SOME ? (size_t)prng_range(&prng, 1, COUNTER_AT) : 0;
    prng_bytes(&prng, args->pattern, sizeof args->pattern);
    args->layout =
        TAGGED(ZEFILL_F16, "nChw16c", 2, is_needless ? 32 : prng_range(&prng, 17, 31), 9, 9);
    if (is_empty || (is_needless && job->kind == JOB_FILL_TENSOR))
        args->layout.dims[0] = args->layout.padded_dims[0] = 0;
    for (size_t i = 0; i < BATCH_BUFFERS && !is_empty; i++)
        args->buffers[i] =
            (zefill_buffer_t){base + i * BATCH_PITCH, (size_t)prng_range(&prng, 1, 200)};
    for (size_t i = 0; i < COUNT_OF(args->tensors); i++)
        args->tensors[i] =
            (zefill_tensor_t){is_empty ? NULL : base + i * SLOT_BYTES, &args->layout};
}

static void expect_result(const job_t *job)
{
    arguments_t args;
    make_arguments(job, job->buffer.expected, &args);
    uint8_t *expected = job->buffer.expected;
    switch (job->kind) {
    case JOB_FILL:
        for (size_t i = 0; i < args.bytes; i++)
            expected[i] = args.pattern[i % sizeof args.pattern];
        break;
    case JOB_ZERO_OUT_BATCH:
        for (size_t i = 0; i < BATCH_BUFFERS; i++)
            memset(expected + i * BATCH_PITCH, 0, args.buffers[i].bytes);
        break;
    case JOB_FILL_TENSOR:
        reference_fill_data(expected, &args.layout, args.value);
        break;
    case JOB_ZERO_PAD_BATCH:
        reference_fill_padding(expected + SLOT_BYTES, &args.layout, 0);
        /* fall through */
    case JOB_ZERO_PAD:
        reference_fill_padding(expected, &args.layout, 0);
        break;
    case JOB_FILL_PADDING:
        reference_fill_padding(expected, &args.layout, args.value);
        break;
    case JOB_COUNT_DIRTY:
        element_write(expected + COUNTER_AT, 64, 0,
                      element_read(expected + COUNTER_AT, 64, 0) + padding_elements(&args.layout));
        break;
    default:
        memset(expected, 0, args.bytes);
    }
}

job_t job_new(job_kind_t kind, work_t work, uint64_t seed)
{
    job_t job = {kind, work, seed, buffer_new(COUNTER_AT + sizeof(uint64_t), 8, seed), NULL};
    job.poison = malloc(job.buffer.bytes);
    if (!job.poison)
        abort();
    memcpy(job.poison, job.buffer.expected, job.buffer.bytes);
    if (work == WORK_SOME)
        expect_result(&job);
    return job;
}

static ze_result_t append(const job_t *job, const arguments_t *a, ze_command_list_handle_t list,
                          ze_event_handle_t signal, uint32_t n, ze_event_handle_t *waits)
{
    zefill_handle_t zefill = gpu.zefill;
    switch (job->kind) {
    case JOB_FILL:
        return zefill_fill(zefill, list, a->ptr, a->bytes, a->pattern, sizeof a->pattern, signal, n,
                           waits);
    case JOB_ZERO_OUT_BATCH:
        return zefill_zero_out_batch(zefill, list, a->buffers,
                                     job->work == WORK_NEEDLESS ? 0 : BATCH_BUFFERS, signal, n,
                                     waits);
    case JOB_FILL_TENSOR:
        return zefill_fill_tensor(zefill, list, a->ptr, &a->layout, &a->value, signal, n, waits);
    case JOB_ZERO_PAD:
        return zefill_zero_pad(zefill, list, a->ptr, &a->layout, signal, n, waits);
    case JOB_ZERO_PAD_BATCH:
        return zefill_zero_pad_batch(zefill, list, a->tensors, COUNT_OF(a->tensors), signal, n,
                                     waits);
    case JOB_FILL_PADDING:
        return zefill_fill_padding(zefill, list, a->ptr, &a->layout, &a->value, signal, n, waits);
    case JOB_COUNT_DIRTY:
        return zefill_count_dirty_padding(zefill, list, a->ptr, &a->layout,
                                          (uint64_t *)(job->buffer.ptr + COUNTER_AT), signal, n,
                                          waits);
    default:
        if (job->kind == JOB_ZERO_OUT_MODE && gpu.info.simd_widths & 16)
            return zefill_zero_out_mode(zefill, list, a->ptr, a->bytes, &a->mode, signal, n, waits);
        return zefill_zero_out(zefill, list, a->ptr, a->bytes, signal, n, waits);
    }
}

void job_append(const job_t *job, ze_command_list_handle_t list, ze_event_handle_t signal,
                uint32_t wait_count, ze_event_handle_t *waits)
{
    arguments_t args;
    make_arguments(job, job->buffer.ptr, &args);
    calls_t before = calls;
    ASSERT_OK(append(job, &args, list, signal, wait_count, waits));
    explicit_bzero(&args, sizeof args);

    bool is_batch = job->kind == JOB_ZERO_OUT_BATCH || job->kind == JOB_ZERO_PAD_BATCH;
    int launches = job->work != WORK_SOME ? 0 : is_batch ? 2 : 1;
    assert_int_equal(calls.launches - before.launches, launches);
    if (launches == 1 || (launches == 0 && !signal && !wait_count))
        assert_int_equal(calls.barriers, before.barriers);
}

void job_reset(const job_t *job)
{
    gpu_copy(job->buffer.ptr, job->poison, job->buffer.bytes);
}

void job_check(const job_t *job)
{
    ASSERT_BUFFER(&job->buffer, "job_kind_t %d with work_t %d", job->kind, job->work);
}

void job_free(job_t *job)
{
    buffer_free(&job->buffer);
    free(job->poison);
}

void job_run(job_kind_t kind, uint64_t seed)
{
    job_t job = job_new(kind, WORK_SOME, seed);
    ze_command_list_handle_t list = list_new();
    job_append(&job, list, NO_EVENTS);
    list_run(list);
    job_check(&job);
    job_free(&job);
}
