#include "operations.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The first three and the last three arguments of the library's calls. */
#define TARGET(a) (a)->zefill, (a)->list, (a)->tensors->ptr
#define EVENTS(a) (a)->signal, (a)->wait_count, (a)->waits

zefill_layout_t flat_layout(zefill_dtype_t dtype, size_t bytes)
{
    int64_t count = (int64_t)bytes * 8 / zefill_dtype_bits(dtype);
    return (zefill_layout_t){
        .dtype = dtype, .ndims = 1, .dims = {count}, .padded_dims = {count}, .strides = {1}};
}

static size_t flat_bytes(const zefill_init_t *tensor)
{
    return (size_t)tensor->layout->dims[0] * (size_t)zefill_dtype_bits(tensor->layout->dtype) / 8;
}

static ze_result_t zero_out(const arguments_t *a)
{
    return zefill_zero_out(TARGET(a), flat_bytes(a->tensors), EVENTS(a));
}

static ze_result_t fill(const arguments_t *a)
{
    return zefill_fill(TARGET(a), flat_bytes(a->tensors), a->value, a->pattern_bytes, EVENTS(a));
}

static ze_result_t zero_out_batch(const arguments_t *a)
{
    zefill_buffer_t buffers[MAX_BATCH];
    for (size_t i = 0; i < a->count; i++)
        buffers[i] = (zefill_buffer_t){a->tensors[i].ptr, flat_bytes(&a->tensors[i])};
    return zefill_zero_out_batch(a->zefill, a->list, a->count ? buffers : NULL, a->count,
                                 EVENTS(a));
}

static ze_result_t zero_out_mode(const arguments_t *a)
{
    return zefill_zero_out_mode(TARGET(a), flat_bytes(a->tensors), &a->mode, EVENTS(a));
}

static ze_result_t zero_pad(const arguments_t *a)
{
    return zefill_zero_pad(TARGET(a), a->tensors->layout, EVENTS(a));
}

static const zefill_tensor_t *list_tensors(zefill_tensor_t *out, const arguments_t *a)
{
    for (size_t i = 0; i < a->count; i++)
        out[i] = (zefill_tensor_t){a->tensors[i].ptr, a->tensors[i].layout};
    return a->count ? out : NULL;
}

static ze_result_t zero_pad_batch(const arguments_t *a)
{
    zefill_tensor_t tensors[MAX_BATCH];
    return zefill_zero_pad_batch(a->zefill, a->list, list_tensors(tensors, a), a->count, EVENTS(a));
}

static ze_result_t fill_tensor(const arguments_t *a)
{
    return zefill_fill_tensor(TARGET(a), a->tensors->layout, a->value, EVENTS(a));
}

static ze_result_t fill_padding(const arguments_t *a)
{
    return zefill_fill_padding(TARGET(a), a->tensors->layout, a->value, EVENTS(a));
}

static ze_result_t fill_slices(const arguments_t *a)
{
    return zefill_fill_slices(TARGET(a), a->tensors->layout, &a->slices, a->value, EVENTS(a));
}

static ze_result_t fill_slices_batch(const arguments_t *a)
{
    zefill_tensor_t tensors[MAX_BATCH];
    return zefill_fill_slices_batch(a->zefill, a->list, list_tensors(tensors, a), a->count,
                                    &a->slices, a->value, EVENTS(a));
}

static ze_result_t fill_tails(const arguments_t *a)
{
    return zefill_fill_tails(TARGET(a), a->tensors->layout, &a->slices, &a->tails, a->value,
                             EVENTS(a));
}

static ze_result_t count_dirty_padding(const arguments_t *a)
{
    return zefill_count_dirty_padding(TARGET(a), a->tensors->layout, a->total, EVENTS(a));
}

static ze_result_t fill_random(const arguments_t *a)
{
    const zefill_layout_t *flat = a->tensors->layout;
    return zefill_fill_random(TARGET(a), flat->dtype, (size_t)flat->dims[0], a->tensors->random,
                              EVENTS(a));
}

static ze_result_t advance_counter(const arguments_t *a)
{
    return zefill_advance_counter(TARGET(a), a->amount, EVENTS(a));
}

static ze_result_t fill_random_rows(const arguments_t *a)
{
    const zefill_layout_t *matrix = a->tensors->layout;
    zefill_rows_t rows = {.count = (size_t)matrix->dims[0],
                          .length = (size_t)matrix->dims[1],
                          .pitch = (size_t)matrix->strides[0],
                          .seeds = a->seeds,
                          .offsets = a->offsets};
    return zefill_fill_random_rows(TARGET(a), matrix->dtype, &rows, a->tensors->random, EVENTS(a));
}

static ze_result_t advance_counters(const arguments_t *a)
{
    return zefill_advance_counters(TARGET(a), (size_t)a->tensors->layout->dims[0], a->amount,
                                   EVENTS(a));
}

static ze_result_t fill_random_tensor(const arguments_t *a)
{
    return zefill_fill_random_tensor(TARGET(a), a->tensors->layout, a->tensors->random, EVENTS(a));
}

static ze_result_t fill_random_shard(const arguments_t *a)
{
    return zefill_fill_random_shard(TARGET(a), a->tensors->layout, a->whole_dims, a->origin,
                                    a->tensors->random, EVENTS(a));
}

static ze_result_t init_batch(const arguments_t *a)
{
    return zefill_init_batch(a->zefill, a->list, a->tensors, a->count, EVENTS(a));
}

#define NAMED(function) .name = #function, .append = (function)

const operation_t operations[] = {
    {NAMED(zero_out), ZEFILL_OP_ZERO_OUT, TAKES_FLAT, .data = EFFECT_ZERO},
    {NAMED(fill), ZEFILL_OP_ZERO_OUT, TAKES_FLAT, .data = EFFECT_PATTERN},
    {NAMED(zero_out_batch), ZEFILL_OP_ZERO_OUT, TAKES_FLAT | TAKES_BATCH, .data = EFFECT_ZERO},
    {NAMED(zero_out_mode), ZEFILL_OP_MODES, TAKES_FLAT, .data = EFFECT_ZERO},
    {NAMED(zero_pad), ZEFILL_OP_ZERO_PAD, .padding = EFFECT_ZERO},
    {NAMED(zero_pad_batch), ZEFILL_OP_ZERO_PAD, TAKES_BATCH, .padding = EFFECT_ZERO},
    {NAMED(fill_tensor), ZEFILL_OP_ZERO_PAD, .data = EFFECT_VALUE},
    {NAMED(fill_padding), ZEFILL_OP_ZERO_PAD, .padding = EFFECT_VALUE},
    {NAMED(fill_slices), ZEFILL_OP_ZERO_PAD, TAKES_SLICES, .data = EFFECT_VALUE},
    {NAMED(fill_slices_batch), ZEFILL_OP_ZERO_PAD, TAKES_SLICES | TAKES_BATCH,
     .data = EFFECT_VALUE},
    {NAMED(fill_tails), ZEFILL_OP_ZERO_PAD, TAKES_SLICES | TAKES_TAILS, .data = EFFECT_VALUE},
    {NAMED(count_dirty_padding), ZEFILL_OP_ZERO_PAD, .padding = EFFECT_COUNT},
    {NAMED(fill_random), ZEFILL_OP_RANDOM, TAKES_FLAT, .data = EFFECT_RANDOM},
    {NAMED(advance_counter), ZEFILL_OP_RANDOM, TAKES_FLAT | TAKES_ONE_WORD, .data = EFFECT_ADD,
     .dtype = ZEFILL_S64},
    {NAMED(fill_random_rows), ZEFILL_OP_RANDOM, TAKES_ROWS, .data = EFFECT_RANDOM},
    {NAMED(advance_counters), ZEFILL_OP_RANDOM, TAKES_FLAT, .data = EFFECT_ADD,
     .dtype = ZEFILL_S64},
    {NAMED(fill_random_tensor), ZEFILL_OP_RANDOM_TENSOR, .data = EFFECT_RANDOM,
     .padding = EFFECT_ZERO},
    {NAMED(fill_random_shard), ZEFILL_OP_RANDOM_TENSOR, TAKES_SHARD, .data = EFFECT_RANDOM,
     .padding = EFFECT_ZERO},
    {NAMED(init_batch), ZEFILL_OP_ZERO_PAD | ZEFILL_OP_RANDOM_TENSOR, TAKES_BATCH,
     .data = EFFECT_RANDOM, .padding = EFFECT_ZERO},
    {0},
};

const operation_t *operation_named(const char *name)
{
    for (const operation_t *operation = operations; operation->name; operation++)
        if (strcmp(operation->name, name) == 0)
            return operation;
    fprintf(stderr, "The table of operations has no \"%s\".\n", name);
    abort();
}
