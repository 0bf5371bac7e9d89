#include "operations.h"

#include "prng.h"

#define EXPECT(call)                                                                               \
    do {                                                                                           \
        ze_result_t got = (call);                                                                  \
        if (got != result)                                                                         \
            fail_msg("%s gave 0x%x: %s", #call, got, zefill_last_error());                         \
    } while (0)

static void append_flat(zefill_handle_t zefill, ze_command_list_handle_t list, uint8_t *ptr,
                        ze_result_t result)
{
    const zefill_buffer_t buffers[] = {{ptr, 100}, {ptr + 1001, 70000}};
    EXPECT(zefill_zero_out(zefill, list, ptr + 1, OPERATION_BYTES - 1, NO_EVENTS));
    EXPECT(zefill_fill(zefill, list, ptr + 1, 100000, "abc", 3, NO_EVENTS));
    EXPECT(zefill_zero_out_batch(zefill, list, buffers, COUNT_OF(buffers), NO_EVENTS));
}

static void append_tensors(zefill_handle_t zefill, ze_command_list_handle_t list, uint8_t *ptr,
                           ze_result_t result)
{
    static const struct {
        zefill_dtype_t dtype;
        int ndims;
        int64_t dims[4];
        const char *tag;
    } tensors[] = {
        {ZEFILL_F16, 4, {2, 9, 112, 112}, "nChw16c"},
        {ZEFILL_S8, 4, {50, 40, 28, 28}, "ABcd32a32b"},
        {ZEFILL_F32, 4, {3, 16, 56, 56}, "Abcd4a"},
        {ZEFILL_U8, 4, {2, 3, 5, 33}, "abcD16d"},
        /* Too many pieces of padding for anything but the general path. */
        {ZEFILL_U4, 4, {3, 3, 3, 3}, "ABCD2a2b2c2d2a2b2c2d2a2b2c2d"},
    };
    uint64_t *count = (uint64_t *)(ptr + OPERATION_BYTES) - 1;
    for (size_t i = 0; i < COUNT_OF(tensors); i++) {
        zefill_layout_t layout;
        ASSERT_OK(zefill_layout_from_tag(&layout, tensors[i].dtype, tensors[i].ndims,
                                         tensors[i].dims, tensors[i].tag));
        EXPECT(zefill_zero_pad(zefill, list, ptr, &layout, NO_EVENTS));
        EXPECT(zefill_fill_tensor(zefill, list, ptr, &layout, &(uint64_t){1}, NO_EVENTS));
        EXPECT(zefill_count_dirty_padding(zefill, list, ptr, &layout, count, NO_EVENTS));
        EXPECT(zefill_fill_random_tensor(zefill, list, ptr, &layout, &(zefill_random_t){0},
                                         NO_EVENTS));
    }
}

static void append_random(zefill_handle_t zefill, ze_command_list_handle_t list, uint8_t *ptr,
                          ze_result_t result)
{
    uint64_t *counter = (uint64_t *)(ptr + OPERATION_BYTES) - 1;
    const zefill_random_t randoms[] = {
        {.distribution = ZEFILL_BITS, .counter = counter},
        {.distribution = ZEFILL_UNIFORM, .high = 1},
        {.distribution = ZEFILL_NORMAL, .stddev = 1},
    };
    const zefill_dtype_t dtypes[] = {ZEFILL_BF16, ZEFILL_F16, ZEFILL_F32, ZEFILL_F64};
    for (size_t i = 0; i < COUNT_OF(randoms); i++)
        for (size_t j = 0; j < COUNT_OF(dtypes); j++)
            EXPECT(zefill_fill_random(zefill, list, ptr, dtypes[j], 40961, &randoms[i], NO_EVENTS));
    EXPECT(zefill_advance_counter(zefill, list, counter, 40961, NO_EVENTS));

    /* Rows of 4-bit elements that start inside a byte. */
    zefill_layout_t odd = {ZEFILL_U4, 2, .dims = {3, 3}, .padded_dims = {3, 5}, .strides = {5, 1}};
    EXPECT(zefill_fill_random_tensor(zefill, list, ptr, &odd, &randoms[0], NO_EVENTS));
}

void append_every_operation(zefill_handle_t zefill, ze_command_list_handle_t list, uint8_t *ptr,
                            ze_result_t result)
{
    append_flat(zefill, list, ptr, result);
    append_tensors(zefill, list, ptr, result);
    append_random(zefill, list, ptr, result);
}
