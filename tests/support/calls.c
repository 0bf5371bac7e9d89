#include "calls.h"

#include "prng.h"

#include <string.h>

/* f16 nChw16c, 2 x `channels` x 9 x 9, with 17 to 32 channels. */
static zefill_layout_t image(int64_t channels)
{
    return (zefill_layout_t){.dtype = ZEFILL_F16,
                             .ndims = 4,
                             .dims = {2, channels, 9, 9},
                             .padded_dims = {2, 32, 9, 9},
                             .strides = {2 * 81 * 16, 81 * 16, 9 * 16, 16},
                             .inner_nblks = 1,
                             .inner_blks = {16},
                             .inner_idxs = {1}};
}

/* Twelve padded dimensions of 4-bit elements, which take the most general plan. */
static zefill_layout_t hypercube(void)
{
    zefill_layout_t layout = {.dtype = ZEFILL_U4, .ndims = ZEFILL_MAX_DIMS};
    for (int d = 0; d < layout.ndims; d++) {
        layout.dims[d] = 1;
        layout.padded_dims[d] = 2;
        layout.strides[d] = 3 << d;
    }
    return layout;
}

enum { ROW_PITCH = 1000 };

static zefill_layout_t pitched_rows(zefill_dtype_t dtype, int64_t length)
{
    return (zefill_layout_t){.dtype = dtype,
                             .ndims = 2,
                             .dims = {CALL_IDS, length},
                             .padded_dims = {CALL_IDS, length},
                             .strides = {ROW_PITCH, 1}};
}

static zefill_layout_t choose_layout(const operation_t *op, const call_t *call, size_t index,
                                     size_t room_bytes, prng_t *prng)
{
    zefill_dtype_t dtype = op->data == EFFECT_RANDOM ? ZEFILL_F16 : ZEFILL_U8;
    if (call->layout)
        dtype = call->layout->dtype;
    if (op->dtype)
        dtype = op->dtype;
    if (op->takes & TAKES_ONE_WORD)
        return flat_layout(dtype, sizeof(uint64_t));
    if (op->takes & TAKES_FLAT)
        return flat_layout(dtype, (size_t)prng_range(prng, 100, (int64_t)room_bytes));
    if (op->takes & TAKES_ROWS)
        return pitched_rows(dtype, prng_range(prng, 100, ROW_PITCH));
    if (call->layout)
        return *call->layout;
    return index && !(op->takes & TAKES_SLICES) ? hypercube() : image(prng_range(prng, 17, 31));
}

/* A test may give `words` as NULL or misaligned, to see the refusal. */
static void *word_at(const call_t *call, size_t offset_bytes)
{
    return call->words ? (uint8_t *)call->words + offset_bytes : NULL;
}

static void remove_work(sample_t *sample, const operation_t *op, const call_t *call)
{
    arguments_t *arguments = &sample->arguments;
    if (op->takes & TAKES_ONE_WORD) {
        /* The counter must be there even to add nothing. */
        sample->tensors[0].ptr = word_at(call, offsetof(call_words_t, total));
        arguments->amount = 0;
    } else if (call->work == WORK_NEEDLESS && op->takes & TAKES_BATCH) {
        arguments->count = 0;
    } else if (call->work == WORK_NEEDLESS && op->takes & TAKES_SLICES) {
        arguments->slices.count = 0;
    } else if (call->work == WORK_NEEDLESS && op->data == EFFECT_NONE) {
        sample->layouts[0] = image(32);
    } else {
        for (size_t i = 0; i < COUNT_OF(sample->layouts); i++)
            sample->layouts[i].dims[0] = sample->layouts[i].padded_dims[0] = 0;
        for (size_t i = 0; i < arguments->count && call->work == WORK_EMPTY; i++)
            sample->tensors[i].ptr = NULL;
    }
}

void sample_init(sample_t *sample, const operation_t *op, const call_t *call)
{
    prng_t prng = {call->seed};
    /* 65 buffers are one more than a launch holds. */
    size_t count = !(op->takes & TAKES_BATCH) ? 1 : op->takes & TAKES_FLAT ? CALL_MAX_TENSORS : 3;
    size_t pitch_bytes = CALL_BYTES / count / 8 * 8;
    if (call->layout && !(op->takes & TAKES_FLAT))
        pitch_bytes =
            (zefill_layout_bytes(call->layout) + zefill_layout_bytes_below(call->layout) + 7) / 8 *
            8;

    sample->random = call->random ? *call->random : (zefill_random_t){.seed = call->seed};
    prng_bytes(&prng, sample->value, sizeof sample->value);
    for (size_t i = 0; i < COUNT_OF(sample->layouts); i++)
        sample->layouts[i] = choose_layout(op, call, i, pitch_bytes, &prng);
    for (size_t i = 0; i < count; i++) {
        bool is_constant = i == 2;
        sample->tensors[i] =
            (zefill_init_t){.ptr = call->ptr ? (uint8_t *)call->ptr + i * pitch_bytes : NULL,
                            .layout = &sample->layouts[i % 2],
                            .random = is_constant ? NULL : &sample->random,
                            .value = is_constant};
    }
    sample->tensors[0].whole_dims = sample->arguments.whole_dims;
    sample->tensors[0].origin = sample->arguments.origin;

    const zefill_layout_t *layout = &sample->layouts[0];
    sample->arguments = (arguments_t){
        .zefill = call->zefill,
        .list = call->list,
        .tensors = sample->tensors,
        .count = count,
        .value = sample->value,
        .pattern_bytes = sizeof sample->value,
        .slices = {.dim = layout->ndims - 1,
                   .id_type = ZEFILL_S64,
                   .ids = word_at(call, offsetof(call_words_t, ids)),
                   .count = CALL_IDS},
        .tails = {.length_type = ZEFILL_S64,
                  .lengths = word_at(call, offsetof(call_words_t, lengths))},
        .seeds = word_at(call, offsetof(call_words_t, ids)),
        .offsets = word_at(call, offsetof(call_words_t, lengths)),
        .amount = prng_next(&prng),
        .total = word_at(call, offsetof(call_words_t, total)),
        .signal = call->signal,
        .wait_count = call->wait_count,
        .waits = call->waits,
    };
    if (call->work != WORK_SOME)
        remove_work(sample, op, call);
    for (int d = 0; d < layout->ndims; d++) {
        sample->arguments.origin[d] = d % 2;
        sample->arguments.whole_dims[d] = layout->dims[d] + 2;
    }
}

const operation_t *counting_operation(void)
{
    const operation_t *op = operations;
    while (op->name && op->padding != EFFECT_COUNT)
        op++;
    return op;
}

bool sample_takes_one_launch(const operation_t *op)
{
    bool sets_data_and_padding = op->data != EFFECT_NONE && op->padding != EFFECT_NONE;
    return !(op->takes & (TAKES_BATCH | TAKES_SLICES)) && !sets_data_and_padding;
}

ze_result_t call_append(const operation_t *op, const call_t *call)
{
    /* Through a volatile pointer, so that the compiler keeps the wipe. */
    static void *(*const volatile wipe)(void *, int, size_t) = memset;
    sample_t sample;
    sample_init(&sample, op, call);
    ze_result_t result = op->append(&sample.arguments);
    wipe(&sample, 0xff, sizeof sample);
    return result;
}
