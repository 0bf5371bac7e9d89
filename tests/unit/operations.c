#include "operations.h"

#define TARGET call->zefill, call->list, call->ptr
#define EVENTS call->signal, call->wait_count, call->waits

static size_t bytes_of(const call_t *call)
{
    return call->empty ? 0 : OPERATION_BYTES;
}

/* f32 nChw16c, 2x3x7x7. */
static zefill_layout_t image(const call_t *call)
{
    return (zefill_layout_t){.dtype = ZEFILL_F32,
                             .ndims = 4,
                             .dims = {call->empty ? 0 : 2, 3, 7, 7},
                             .padded_dims = {call->empty ? 0 : 2, 16, 7, 7},
                             .strides = {784, 784, 112, 16},
                             .inner_nblks = 1,
                             .inner_blks = {16},
                             .inner_idxs = {1}};
}

/* Twelve padded dimensions, which take the most general kernel. */
static zefill_layout_t hypercube(const call_t *call)
{
    zefill_layout_t layout = {.dtype = ZEFILL_U4, .ndims = ZEFILL_MAX_DIMS};
    for (int d = 0; d < layout.ndims; d++) {
        layout.dims[d] = !call->empty;
        layout.padded_dims[d] = 2;
        layout.strides[d] = 3 << d;
    }
    return layout;
}

static ze_result_t zero_out(const call_t *call)
{
    return zefill_zero_out(TARGET, bytes_of(call), EVENTS);
}

static ze_result_t fill(const call_t *call)
{
    return zefill_fill(TARGET, bytes_of(call), "abc", 3, EVENTS);
}

static ze_result_t zero_out_batch(const call_t *call)
{
    zefill_buffer_t buffers[65];
    for (int i = 0; i < 65; i++)
        buffers[i] = (zefill_buffer_t){call->ptr, bytes_of(call)};
    return zefill_zero_out_batch(call->zefill, call->list, buffers, 65, EVENTS);
}

static ze_result_t zero_out_mode(const call_t *call)
{
    zefill_mode_t mode = {.registers = 256, .dpas = 1};
    return zefill_zero_out_mode(TARGET, bytes_of(call), &mode, EVENTS);
}

static ze_result_t zero_pad(const call_t *call)
{
    zefill_layout_t layout = image(call);
    return zefill_zero_pad(TARGET, &layout, EVENTS);
}

static ze_result_t zero_pad_batch(const call_t *call)
{
    zefill_layout_t layouts[] = {image(call), hypercube(call)};
    zefill_tensor_t tensors[] = {{call->ptr, &layouts[0]}, {call->ptr, &layouts[1]}};
    return zefill_zero_pad_batch(call->zefill, call->list, tensors, 2, EVENTS);
}

static ze_result_t fill_tensor(const call_t *call)
{
    zefill_layout_t layout = image(call);
    return zefill_fill_tensor(TARGET, &layout, &(float){1}, EVENTS);
}

static ze_result_t fill_padding(const call_t *call)
{
    zefill_layout_t layout = hypercube(call);
    return zefill_fill_padding(TARGET, &layout, &(uint8_t){1}, EVENTS);
}

static ze_result_t count_dirty_padding(const call_t *call)
{
    zefill_layout_t layout = image(call);
    return zefill_count_dirty_padding(TARGET, &layout, address(MEMORY), EVENTS);
}

static ze_result_t fill_random(const call_t *call)
{
    zefill_random_t random = {.counter = address(MEMORY)};
    return zefill_fill_random(TARGET, ZEFILL_F16, bytes_of(call) / 2, &random, EVENTS);
}

static ze_result_t advance_counter(const call_t *call)
{
    /* The counter must be there even to add nothing. */
    uint64_t *counter = call->empty ? address(MEMORY) : call->ptr;
    return zefill_advance_counter(call->zefill, call->list, counter, bytes_of(call), EVENTS);
}

static ze_result_t fill_random_tensor(const call_t *call)
{
    zefill_layout_t layout = image(call);
    return zefill_fill_random_tensor(TARGET, &layout, &(zefill_random_t){0}, EVENTS);
}

/* Dense, which takes the kernels of a flat fill. */
static ze_result_t fill_random_shard(const call_t *call)
{
    int64_t count = (int64_t)bytes_of(call), whole = 3 * count;
    zefill_layout_t layout = {
        .dtype = ZEFILL_U8, .ndims = 1, .dims = {count}, .padded_dims = {count}, .strides = {1}};
    return zefill_fill_random_shard(TARGET, &layout, &whole, &count, &(zefill_random_t){0}, EVENTS);
}

call_t call_on(rig_t *rig)
{
    return (call_t){.zefill = rig->zefill, .list = &rig->list, .ptr = address(MEMORY)};
}

#define OPERATION(function, op, ...)                                                               \
    {                                                                                              \
        .name = #function, .append = (function), .family = ZEFILL_OP_##op, __VA_ARGS__             \
    }

const operation_t operations[] = {
    OPERATION(zero_out, ZERO_OUT, .launches = 1),
    OPERATION(fill, ZERO_OUT, .launches = 1),
    OPERATION(zero_out_batch, ZERO_OUT, .launches = 2),
    OPERATION(zero_out_mode, MODES, .launches = 1),
    OPERATION(zero_pad, ZERO_PAD, .launches = 1),
    OPERATION(zero_pad_batch, ZERO_PAD, .launches = 2),
    OPERATION(fill_tensor, ZERO_PAD, .launches = 1),
    OPERATION(fill_padding, ZERO_PAD, .launches = 1),
    OPERATION(count_dirty_padding, ZERO_PAD, .launches = 1),
    OPERATION(fill_random, RANDOM, .launches = 1),
    OPERATION(advance_counter, RANDOM, .launches = 1),
    OPERATION(fill_random_tensor, RANDOM_TENSOR, .launches = 1),
    OPERATION(fill_random_shard, RANDOM_TENSOR, .launches = 1),
    {0},
};
