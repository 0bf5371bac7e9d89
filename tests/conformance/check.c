#include "check.h"

#include <inttypes.h>
#include <string.h>

const zefill_dtype_t dtype_of_each_size[5] = {ZEFILL_U4, ZEFILL_S8, ZEFILL_F16, ZEFILL_F32,
                                              ZEFILL_F64};
const char *const tensor_op_names[3] = {"zero_pad", "fill_padding", "fill_tensor"};

ze_result_t append_flat(flat_t flat, ze_command_list_handle_t list, void *ptr, size_t bytes)
{
    if (flat.pattern)
        return zefill_fill(gpu.zefill, list, ptr, bytes, flat.pattern, flat.pattern_bytes,
                           NO_EVENTS);
    if (flat.mode)
        return zefill_zero_out_mode(gpu.zefill, list, ptr, bytes, flat.mode, NO_EVENTS);
    return zefill_zero_out(gpu.zefill, list, ptr, bytes, NO_EVENTS);
}

/* A range and the guard after it, in whole multiples of 256. */
static size_t slot_bytes(size_t bytes)
{
    return (bytes + 511) / 256 * 256;
}

/* All sizes share one buffer and one list, since a round trip costs more than a small launch. */
void check_flat(flat_t flat, size_t misalignment, const size_t *sizes, size_t count)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += slot_bytes(sizes[i]);
    buffer_t buffer = buffer_new(total, misalignment, total + misalignment);
    ze_command_list_handle_t list = list_new();
    for (size_t i = 0, at = 0; i < count; at += slot_bytes(sizes[i++])) {
        calls = (calls_t){0};
        ASSERT_OK(append_flat(flat, list, buffer.ptr + at, sizes[i]));
        assert_int_equal(calls.launches, sizes[i] > 0);
        assert_int_equal(calls.barriers, 0);
        for (size_t j = 0; j < sizes[i]; j++)
            buffer.expected[at + j] = flat.pattern ? flat.pattern[j % flat.pattern_bytes] : 0;
    }
    list_run(list);
    if (!buffer_matches(&buffer)) {
        size_t i = 0, at = 0;
        while (i + 1 < count &&
               !memcmp(buffer.actual + at, buffer.expected + at, slot_bytes(sizes[i])))
            at += slot_bytes(sizes[i++]);
        fail_msg("first in or beside the range of %zu bytes, with a pattern of %zu", sizes[i],
                 flat.pattern_bytes);
    }
    buffer_free(&buffer);
}

size_t tile_sizes(size_t limit, size_t sizes[MAX_TILE_SIZES])
{
    size_t count = 0;
    for (size_t tile = 128; tile <= limit; tile *= 2) {
        const size_t near[] = {tile - 16, tile - 1,  tile,
                               tile + 1,  tile + 16, tile + tile / 2 + 15};
        assert_true(count + COUNT_OF(near) <= MAX_TILE_SIZES);
        for (size_t i = 0; i < COUNT_OF(near); i++)
            sizes[count++] = near[i];
    }
    return count;
}

ze_result_t append_tensor_op(tensor_op_t op, ze_command_list_handle_t list, void *ptr,
                             const zefill_layout_t *layout, uint64_t value)
{
    if (op == FILL_TENSOR)
        return zefill_fill_tensor(gpu.zefill, list, ptr, layout, &value, NO_EVENTS);
    if (op == FILL_PADDING)
        return zefill_fill_padding(gpu.zefill, list, ptr, layout, &value, NO_EVENTS);
    return zefill_zero_pad(gpu.zefill, list, ptr, layout, NO_EVENTS);
}

void expect_tensor_op(tensor_op_t op, void *expected, const zefill_layout_t *layout, uint64_t value)
{
    if (op == FILL_TENSOR)
        reference_fill_data(expected, layout, value);
    else
        reference_fill_padding(expected, layout, op == ZERO_PAD ? 0 : value);
}

static uint64_t product(const int64_t *dims, int ndims)
{
    uint64_t result = 1;
    for (int d = 0; d < ndims; d++)
        result *= (uint64_t)dims[d];
    return result;
}

uint64_t padding_elements(const zefill_layout_t *layout)
{
    return product(layout->padded_dims, layout->ndims) - product(layout->dims, layout->ndims);
}

void check_tensor_op(tensor_op_t op, buffer_t *buffer, const zefill_layout_t *layout,
                     uint64_t value)
{
    ze_command_list_handle_t list = list_new();
    calls = (calls_t){0};
    if (append_tensor_op(op, list, buffer->ptr, layout, value) != ZE_RESULT_SUCCESS)
        fail_msg("%s of %s: %s", tensor_op_names[op], layout_text(layout), zefill_last_error());
    bool has_work = op == FILL_TENSOR ? reference_has_data(layout) : padding_elements(layout);
    if ((calls.launches > 0) != has_work || calls.barriers > (reference_bits(layout->dtype) == 4))
        fail_msg("%s of %s: %d launches and %d barriers", tensor_op_names[op], layout_text(layout),
                 calls.launches, calls.barriers);
    list_run(list);
    expect_tensor_op(op, buffer->expected, layout, value);
    ASSERT_BUFFER(buffer, "%s of %s", tensor_op_names[op], layout_text(layout));
}

void check_dirty_count(const void *ptr, const zefill_layout_t *layout, uint64_t expected)
{
    /* Any addition to this carries into the high word. */
    const uint64_t start = 0x1ffffffff;
    uint64_t words[3] = {start, start, start};
    /* The count is added atomically, which not every device can do in the host's memory. */
    ze_memory_type_t memory = gpu.memory;
    gpu.memory = ZE_MEMORY_TYPE_DEVICE;
    uint64_t *counter = gpu_alloc(sizeof words);
    gpu.memory = memory;
    ze_command_list_handle_t list = list_new();
    ASSERT_OK(zeCommandListAppendMemoryCopy(list, counter, words, sizeof words, NO_EVENTS));
    list_barrier(list);
    calls = (calls_t){0};
    ASSERT_OK(zefill_count_dirty_padding(gpu.zefill, list, ptr, layout, counter + 1, NO_EVENTS));
    assert_int_equal(calls.launches > 0, padding_elements(layout) > 0);
    list_barrier(list);
    ASSERT_OK(zeCommandListAppendMemoryCopy(list, words, counter, sizeof words, NO_EVENTS));
    list_run(list);
    gpu_free(counter);
    if (words[1] - start != expected)
        fail_msg("counted %" PRIu64 " dirty elements, not %" PRIu64 ", in %s at misalignment %d",
                 words[1] - start, expected, layout_text(layout), (int)((uintptr_t)ptr % 256));
    assert_true(words[0] == start && words[2] == start);
}

/* Sets one bit, or any bits, in some of the zeroed padding elements. Returns in how many. */
static uint64_t dirty_some_padding(buffer_t *buffer, const zefill_layout_t *layout, prng_t *prng)
{
    int bits = reference_bits(layout->dtype);
    uint64_t dirty = 0, clean_in_4 = prng_next(prng) % 4;
    for (element_t e = element_first(layout); !e.done; element_next(layout, &e)) {
        if (e.is_data)
            continue;
        uint64_t draw = prng_next(prng), one_bit = (uint64_t)1 << (draw >> 8 & (bits - 1));
        if (draw % 4 < clean_in_4)
            continue;
        element_write(buffer->expected, bits, e.offset, draw & 4 ? one_bit : one_bit | draw >> 16);
        dirty++;
    }
    buffer_upload(buffer);
    return dirty;
}

void check_layout(const zefill_layout_t *layout, size_t misalignment, uint64_t poison)
{
    size_t bytes = reference_bytes(layout), below = reference_bytes_below(layout);
    uint64_t padding_bits = padding_elements(layout) * (uint64_t)reference_bits(layout->dtype);
    if (zefill_layout_check(layout, below ? SIZE_MAX : bytes) != ZE_RESULT_SUCCESS)
        fail_msg("%s: %s", layout_text(layout), zefill_last_error());
    if (zefill_layout_bytes(layout) != bytes || zefill_layout_bytes_below(layout) != below ||
        zefill_layout_has_padding(layout) != (padding_bits > 0) ||
        zefill_layout_padding_bytes(layout) != (padding_bits + 7) / 8)
        fail_msg("a wrong size or amount of padding for %s", layout_text(layout));

    prng_t prng = {poison + bytes};
    buffer_t buffer = buffer_for(layout, misalignment, poison);
    check_tensor_op(ZERO_PAD, &buffer, layout, 0);
    check_dirty_count(buffer.ptr, layout, dirty_some_padding(&buffer, layout, &prng));
    ASSERT_BUFFER(&buffer, "the count wrote to %s", layout_text(layout));
    check_tensor_op(FILL_PADDING, &buffer, layout, prng_next(&prng));
    check_tensor_op(FILL_TENSOR, &buffer, layout, prng_next(&prng));
    buffer_free(&buffer);
}

zefill_layout_t tagged(zefill_dtype_t dtype, const char *tag, const int64_t dims[ZEFILL_MAX_DIMS])
{
    int ndims = 0;
    while (ndims < ZEFILL_MAX_DIMS && dims[ndims])
        ndims++;
    zefill_layout_t layout = {0};
    ASSERT_OK(zefill_layout_from_tag(&layout, dtype, ndims, dims, tag));
    return layout;
}

zefill_layout_t many_rows(int form)
{
    static const struct {
        int64_t first, length, pitch; /* in nibbles */
    } forms[ROW_FORMS] = {
        {.first = 1, .length = 1, .pitch = 4},   {.first = 2, .length = 2, .pitch = 8},
        {.first = 4, .length = 4, .pitch = 8},   {.first = 8, .length = 8, .pitch = 16},
        {.first = 0, .length = 16, .pitch = 32}, {.first = 3, .length = 21, .pitch = 32},
        {.first = 6, .length = 58, .pitch = 64}, {.first = 30, .length = 130, .pitch = 256},
    };
    int64_t length = forms[form].length, pitch = forms[form].pitch, rows = (1 << 20) / pitch + 3;
    return (zefill_layout_t){.dtype = ZEFILL_U4,
                             .ndims = 3,
                             .dims = {2, rows, length},
                             .padded_dims = {2, rows, length},
                             .strides = {rows * pitch, pitch, 1},
                             .offset0 = forms[form].first};
}

void need_sub_groups_of_16(void)
{
    if (gpu.info.simd_widths & 16)
        return;
    print_message("%s has no sub-groups of 16\n", gpu.properties.name);
    skip();
}
