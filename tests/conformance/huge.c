/* Sizes, offsets and counts past 2^31 and 2^32. The host never holds a whole buffer: what it
 * expects repeats, and it compares one piece at a time. */
#include "check.h"
#include "groups.h"

#include <inttypes.h>
#include <string.h>

#define GIB ((size_t)1 << 30)

/* Still past 2^32 once an unaligned head and tail are taken off. */
#define LONG_BYTES (4 * GIB + 100003)

enum { PIECE_BYTES = 1 << 22, WINDOW_BYTES = 1 << 16 };

#define APART_BYTES (2 * GIB + 4096)
#define FAR_BYTES (2 * APART_BYTES + WINDOW_BYTES)

static const uint8_t poison = 0xff, zero = 0;
static uint8_t *memory;
static size_t capacity;

static int allocate(void **state)
{
    static const size_t sizes[] = {GIB * 9 / 2 + PIECE_BYTES, GIB * 9 / 4 + PIECE_BYTES};
    ze_relaxed_allocation_limits_exp_desc_t relaxed = {
        .stype = ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC,
        .flags = ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE};
    for (size_t i = 0; i < COUNT_OF(sizes) && !capacity; i++) {
        ze_device_mem_alloc_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
        desc.pNext = sizes[i] > gpu.properties.maxMemAllocSize ? &relaxed : NULL;
        ze_result_t result =
            zeMemAllocDevice(gpu.context, &desc, sizes[i], 256, gpu.device, (void **)&memory);
        if (result == ZE_RESULT_ERROR_UNSUPPORTED_SIZE ||
            result == ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY ||
            result == ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY)
            continue;
        ASSERT_OK(result);
        capacity = sizes[i];
    }
    return 0;
}

static int release(void **state)
{
    if (capacity)
        gpu_free(memory);
    return 0;
}

static void fill_with_poison(uint8_t *ptr, size_t bytes)
{
    static const uint64_t word = UINT64_MAX;
    ze_command_list_handle_t list = list_new();
    bytes = (bytes + sizeof word - 1) / sizeof word * sizeof word;
    for (size_t at = 0; at < bytes; at += GIB)
        ASSERT_OK(zeCommandListAppendMemoryFill(list, ptr + at, &word, sizeof word,
                                                bytes - at < GIB ? bytes - at : GIB, NO_EVENTS));
    list_run(list);
}

/* Skips the test if the device has too little. */
static void need_memory(size_t total)
{
    if (total > capacity) {
        print_message("Skipped: the device cannot allocate %zu bytes; its limit is %" PRIu64 ".\n",
                      total, gpu.properties.maxMemAllocSize);
        has_skipped = true;
        skip();
    }
}

/* Poisoned memory between guards. */
static uint8_t *poisoned(size_t bytes, size_t misalignment)
{
    size_t total = GUARD_BYTES + misalignment + bytes + GUARD_BYTES;
    need_memory(total);
    fill_with_poison(memory, total);
    return memory + GUARD_BYTES + misalignment;
}

static void check_repeats(const uint8_t *ptr, size_t bytes, const uint8_t *period,
                          size_t period_bytes)
{
    static uint8_t expected[PIECE_BYTES], actual[PIECE_BYTES];
    size_t piece = PIECE_BYTES / period_bytes * period_bytes;
    for (size_t i = 0; i < piece && i < bytes; i++)
        expected[i] = period[i % period_bytes];
    for (size_t at = 0; at < bytes; at += piece) {
        size_t size = bytes - at < piece ? bytes - at : piece, i = 0;
        gpu_copy(actual, ptr + at, size);
        if (memcmp(actual, expected, size) == 0)
            continue;
        while (actual[i] == expected[i])
            i++;
        fail_msg("byte %#tx past the first guard is %02x, not %02x",
                 ptr + at + i - memory - GUARD_BYTES, actual[i], expected[i]);
    }
}

static void check_guards(const uint8_t *ptr, size_t bytes)
{
    check_repeats(ptr - GUARD_BYTES, GUARD_BYTES, &poison, 1);
    check_repeats(ptr + bytes, GUARD_BYTES, &poison, 1);
}

static void check_long_range(flat_t flat, size_t bytes, size_t misalignment)
{
    uint8_t *ptr = poisoned(bytes, misalignment);
    ze_command_list_handle_t list = list_new();
    calls = (calls_t){0};
    ASSERT_OK(append_flat(flat, list, ptr, bytes));
    assert_int_equal(calls.launches, 1);
    list_run(list);
    check_repeats(ptr, bytes, flat.pattern ? flat.pattern : &zero,
                  flat.pattern ? flat.pattern_bytes : 1);
    check_guards(ptr, bytes);
}

static void zero_out_past_4_gib(void **state)
{
    check_long_range((flat_t){0}, 4 * GIB + 17, 0);
}

/* In a launch mode, where the device has one. */
static void unaligned_zero_out_past_4_gib(void **state)
{
    const zefill_mode_t mode = {.simd_width = 16};
    check_long_range((flat_t){.mode = gpu.info.simd_widths & 16 ? &mode : NULL}, LONG_BYTES, 3);
}

static void a_pattern_keeps_its_phase_past_4_gib(void **state)
{
    check_long_range((flat_t){(const uint8_t *)"pattern", 7, NULL}, LONG_BYTES, 3);
}

static void a_batch_entry_past_4_gib(void **state)
{
    uint8_t *ptr = poisoned(LONG_BYTES, 3);
    const zefill_buffer_t batch[] = {{ptr + LONG_BYTES - 5, 5}, {ptr, LONG_BYTES - 5}};
    ze_command_list_handle_t list = list_new();
    ASSERT_OK(zefill_zero_out_batch(gpu.zefill, list, batch, COUNT_OF(batch), NO_EVENTS));
    list_run(list);
    check_repeats(ptr, LONG_BYTES, &zero, 1);
    check_guards(ptr, LONG_BYTES);
}

/* A driver may put a buffer a few MiB below 2^64, and the virtual GPU does. In a fill of this size
 * an item's step is longer than that. */
static void flat_fills_at_the_end_of_memory(void **state)
{
    enum { BYTES = 192 << 20 };
    const zefill_mode_t mode = {.simd_width = 16};
    const flat_t flats[] = {{0},
                            {.mode = gpu.info.simd_widths & 16 ? &mode : NULL},
                            {(const uint8_t *)"pattern", 7, NULL}};
    uint8_t *whole = memory;
    memory = gpu_alloc(BYTES + 2 * GUARD_BYTES + 8);
    for (size_t i = 0; i < COUNT_OF(flats); i++)
        check_long_range(flats[i], BYTES, i);
    gpu_free(memory);
    memory = whole;
}

/* `layout` is dense, and repeats every `period` elements: as a tile of data and padding while its
 * first index is data, and as padding after that. */
static void check_periodic(zefill_layout_t layout, int64_t period, tensor_op_t op)
{
    const uint64_t value = 0x0123456789abcde6;
    size_t bits = (size_t)reference_bits(layout.dtype), bytes = reference_bytes(&layout);
    size_t period_bytes = (size_t)period * bits / 8;
    size_t data_bytes = (size_t)(layout.dims[0] * layout.strides[0]) * bits / 8;
    uint8_t *ptr = poisoned(bytes, 0), tile_bytes[64], padding_bytes[sizeof(uint64_t)];
    assert_true(period_bytes <= sizeof tile_bytes);

    zefill_layout_t tile = layout;
    for (int d = 0; d < tile.ndims; d++)
        if (tile.strides[d] >= period && block_of(&tile, d) == 1)
            tile.dims[d] = tile.padded_dims[d] = 1;
    memset(tile_bytes, poison, sizeof tile_bytes);
    expect_tensor_op(op, tile_bytes, &tile, value);
    for (int64_t i = 0; i < (int64_t)(64 / bits); i++)
        element_write(padding_bytes, (int)bits, i,
                      op == ZERO_PAD       ? 0
                      : op == FILL_PADDING ? value
                                           : UINT64_MAX);

    if (op == ZERO_PAD)
        check_dirty_count(ptr, &layout, padding_elements(&layout));
    ze_command_list_handle_t list = list_new();
    ASSERT_OK(append_tensor_op(op, list, ptr, &layout, value));
    list_run(list);
    check_repeats(ptr, data_bytes, tile_bytes, period_bytes);
    check_repeats(ptr + data_bytes, bytes - data_bytes, padding_bytes, sizeof padding_bytes);
    check_guards(ptr, bytes);
}

static void zero_pad_past_2_to_the_31_elements(void **state)
{
    check_periodic(TAGGED(ZEFILL_U8, "nChw16c", 9, 1, 4096, 4096), 16, ZERO_PAD);
}

static void more_than_2_to_the_32_padding_elements(void **state)
{
    check_periodic(TAGGED(ZEFILL_U8, "nChw16c", 18, 1, 4096, 4096), 16, ZERO_PAD);
}

static void fill_tensor_past_4_gib(void **state)
{
    check_periodic(TAGGED(ZEFILL_F32, "nChw16c", 17, 13, 2048, 2048), 16, FILL_TENSOR);
}

static void one_row_of_more_than_2_to_the_32_elements(void **state)
{
    const int64_t length = ((int64_t)1 << 32) + 41;
    zefill_layout_t row = {ZEFILL_U8, 1, .dims = {5}, .padded_dims = {length}, .strides = {1}};
    check_periodic(row, 1, FILL_PADDING);
    row.dims[0] = length - 30;
    check_periodic(row, 1, ZERO_PAD);
}

static void more_than_int_max_rows_of_nibbles(void **state)
{
    const int64_t rows = (int64_t)INT32_MAX + 6;
    zefill_layout_t layout = {ZEFILL_U4, 2, .dims = {rows, 1}, .padded_dims = {rows + 9, 2},
                              .strides = {2, 1}};
    check_periodic(layout, 2, FILL_PADDING);
}

/* The window at `ptr` holds the result of `op` on `layout`. Poisons it again. */
static void check_window(uint8_t *ptr, tensor_op_t op, const zefill_layout_t *layout,
                         uint64_t value)
{
    static uint8_t expected[WINDOW_BYTES];
    memset(expected, poison, sizeof expected);
    expect_tensor_op(op, expected, layout, value);
    check_repeats(ptr, sizeof expected, expected, sizeof expected);
    fill_with_poison(ptr, sizeof expected);
}

/* Small seeded tensors, so that every kernel is reached: either three of them 2 GiB apart along a
 * new dimension, or one at an `offset0` of 4 GiB. */
static void check_far_layouts(uint8_t *ptr)
{
    prng_t prng = {8 + extra_seed};
    for (int i = 0; i < 300; i++) {
        zefill_layout_t near = any_layout(&prng, WINDOW_BYTES / 8);
        /* A window starts at `ptr`, so nothing may lie below it. */
        near.offset0 += (int64_t)reference_bytes_below(&near) * 8 / reference_bits(near.dtype);
        zefill_layout_t far = near;
        int64_t stride = (int64_t)APART_BYTES * 8 / reference_bits(near.dtype);
        bool is_strided = near.ndims < ZEFILL_MAX_DIMS && !prng_one_in(&prng, 3);
        if (is_strided) {
            far.dims[far.ndims] = far.padded_dims[far.ndims] = 3;
            far.strides[far.ndims++] = stride;
        } else {
            far.offset0 += 2 * stride;
        }
        tensor_op_t op = i % COUNT_OF(tensor_op_names);
        uint64_t value = prng_next(&prng);
        ze_command_list_handle_t list = list_new();
        ASSERT_OK(append_tensor_op(op, list, ptr, &far, value));
        list_run(list);
        if (op == ZERO_PAD)
            check_dirty_count(ptr, &far, 0);
        for (size_t window = is_strided ? 0 : 2; window < 3; window++)
            check_window(ptr + window * APART_BYTES, op, &near, value);
    }
}

static void far_layouts_store_nothing_between_their_parts(void **state)
{
    uint8_t *ptr = poisoned(FAR_BYTES, 0);
    check_far_layouts(ptr);
    check_repeats(ptr, FAR_BYTES, &poison, 1);
    check_guards(ptr, FAR_BYTES);
}

/* The quick form, for the virtual GPU: it would spend minutes on the poison between the parts. */
static void seeded_layouts_with_far_strides_and_offsets(void **state)
{
    need_memory(FAR_BYTES);
    for (size_t window = 0; window < 3; window++)
        fill_with_poison(memory + window * APART_BYTES, WINDOW_BYTES);
    check_far_layouts(memory);
}

int huge_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zero_out_past_4_gib),
        cmocka_unit_test(unaligned_zero_out_past_4_gib),
        cmocka_unit_test(a_batch_entry_past_4_gib),
        cmocka_unit_test(a_pattern_keeps_its_phase_past_4_gib),
        cmocka_unit_test(flat_fills_at_the_end_of_memory),
        cmocka_unit_test(seeded_layouts_with_far_strides_and_offsets),
        cmocka_unit_test(far_layouts_store_nothing_between_their_parts),
        cmocka_unit_test(zero_pad_past_2_to_the_31_elements),
        cmocka_unit_test(more_than_2_to_the_32_padding_elements),
        cmocka_unit_test(fill_tensor_past_4_gib),
        cmocka_unit_test(one_row_of_more_than_2_to_the_32_elements),
        cmocka_unit_test(more_than_int_max_rows_of_nibbles),
    };
    return cmocka_run_group_tests(tests, allocate, release);
}
