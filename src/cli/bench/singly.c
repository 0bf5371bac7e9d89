/* What a caller would write without batches, slices and rows, with the ids known on the host. */
#include "bench.h"

static ze_result_t append_views(const job_t *job)
{
    const arguments_t *a = &job->arguments;
    ze_result_t result = ZE_RESULT_SUCCESS;
    for (size_t k = 0; k < job->id_count && result == ZE_RESULT_SUCCESS; k++) {
        zefill_layout_t view = job->layout;
        int64_t kept = job->operation->takes & TAKES_TAILS ? job->arrays.lengths[k] : 0;
        view.dims[0] = 1;
        view.dims[1] -= kept;
        REQUIRE(zefill_layout_view(
            &view, &job->layout, (int64_t[ZEFILL_MAX_DIMS]){job->arrays.ids[k], kept}, view.dims));
        result =
            zefill_fill_tensor(a->zefill, a->list, a->tensors->ptr, &view, a->value, NO_EVENTS);
    }
    return result;
}

static ze_result_t append_rows(const job_t *job)
{
    const arguments_t *a = &job->arguments;
    size_t length = (size_t)job->layout.dims[1];
    size_t row_bytes = length * (size_t)zefill_dtype_bits(job->layout.dtype) / 8;
    ze_result_t result = ZE_RESULT_SUCCESS;
    for (size_t k = 0; k < job->id_count && result == ZE_RESULT_SUCCESS; k++) {
        zefill_random_t random = job->random;
        random.seed += (uint64_t)job->arrays.ids[k];
        random.counter = &a->offsets[k];
        result = zefill_fill_random(a->zefill, a->list, (uint8_t *)a->tensors->ptr + k * row_bytes,
                                    job->layout.dtype, length, &random, NO_EVENTS);
    }
    return result;
}

static ze_result_t append_counters(const job_t *job)
{
    const arguments_t *a = &job->arguments;
    ze_result_t result = ZE_RESULT_SUCCESS;
    for (int64_t k = 0; k < job->layout.dims[0] && result == ZE_RESULT_SUCCESS; k++)
        result = zefill_advance_counter(a->zefill, a->list, (uint64_t *)a->tensors->ptr + k,
                                        a->amount, NO_EVENTS);
    return result;
}

/* The zeros share launches, as they can without zefill_init_batch(). No tensor has padding. */
static ze_result_t append_network(const job_t *job)
{
    const arguments_t *a = &job->arguments;
    zefill_buffer_t zeros[MAX_BATCH];
    size_t zero_count = 0;
    ze_result_t result = ZE_RESULT_SUCCESS;
    for (size_t i = 0; i < a->count && result == ZE_RESULT_SUCCESS; i++) {
        const zefill_init_t *entry = &a->tensors[i];
        if (entry->random) {
            zefill_random_t random = *entry->random;
            random.subsequence += i * ZEFILL_BATCH_STEP;
            result = zefill_fill_random_tensor(a->zefill, a->list, entry->ptr, entry->layout,
                                               &random, NO_EVENTS);
        } else if (entry->value != 0) {
            uint64_t value = 0;
            REQUIRE(zefill_encode(&value, entry->layout->dtype, entry->value));
            result = zefill_fill_tensor(a->zefill, a->list, entry->ptr, entry->layout, &value,
                                        NO_EVENTS);
        } else {
            zeros[zero_count++] = (zefill_buffer_t){entry->ptr, zefill_layout_bytes(entry->layout)};
        }
    }
    if (result != ZE_RESULT_SUCCESS || zero_count == 0)
        return result;
    return zefill_zero_out_batch(a->zefill, a->list, zeros, zero_count, NO_EVENTS);
}

ze_result_t append_singly(const job_t *job)
{
    const operation_t *operation = job->operation;
    if (job->network)
        return append_network(job);
    if (operation->takes & TAKES_SLICES)
        return append_views(job);
    if (operation->takes & TAKES_ROWS)
        return append_rows(job);
    if (operation->data == EFFECT_ADD)
        return append_counters(job);
    job_t each = *job;
    each.operation = operation_named(operation->takes & TAKES_FLAT ? "zero_out" : "zero_pad");
    return job_append(&each, NULL);
}
