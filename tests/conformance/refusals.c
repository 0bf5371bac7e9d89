/* Bad input: an error that names the cause, and nothing appended, written or signalled. */
#include "calls.h"
#include "check.h"
#include "groups.h"

#include <string.h>

enum { BYTES = CALL_BYTES };

#define STALE "?stale?"

static buffer_t buffer;
static events_t events;
static ze_command_list_handle_t list;
static zefill_layout_t good;

#define SIGNAL events.at[0], 0, NULL

/* Leaves a known message behind, so that a refusal cannot pass on an earlier one's. */
static void fail_otherwise(void)
{
    zefill_layout_t unused;
    assert_int_not_equal(zefill_layout_from_tag(&unused, ZEFILL_F32, 1, (int64_t[]){1}, STALE), 0);
    assert_non_null(strstr(zefill_last_error(), STALE));
}

#define ASSERT_REFUSED(call, word) (fail_otherwise(), check_refusal((call), #call, word))

static void check_refusal(ze_result_t result, const char *call, const char *word)
{
    if (result == ZE_RESULT_SUCCESS)
        fail_msg("%s was accepted, and should name \"%s\"", call, word);
    if (strstr(zefill_last_error(), STALE) || !strstr(zefill_last_error(), word))
        fail_msg("%s says \"%s\", which lacks \"%s\"", call, zefill_last_error(), word);
    assert_int_equal(calls.launches + calls.barriers, 0);
}

static int set_up(void **state)
{
    buffer = buffer_new(BYTES, 0, POISON_FF);
    events = events_new();
    list = list_new();
    good = TAGGED(ZEFILL_F32, "nChw16c", 2, 3, 4, 4);
    calls = (calls_t){0};
    return 0;
}

static int check_nothing_happened(void **state)
{
    list_run(list);
    bool is_untouched =
        buffer_matches(&buffer) && zeEventQueryStatus(events.at[0]) == ZE_RESULT_NOT_READY;
    events_free(&events);
    buffer_free(&buffer);
    return is_untouched ? 0 : -1;
}

static void check_range_refused(void *ptr, size_t bytes, const char *word)
{
    ASSERT_REFUSED(zefill_zero_out(gpu.zefill, list, ptr, bytes, SIGNAL), word);
    ASSERT_REFUSED(zefill_fill(gpu.zefill, list, ptr, bytes, "abc", 3, SIGNAL), word);
    /* The bad entry would belong to the second launch. */
    zefill_buffer_t batch[71];
    for (size_t i = 0; i < COUNT_OF(batch); i++)
        batch[i] = (zefill_buffer_t){buffer.ptr + i, 1};
    batch[70] = (zefill_buffer_t){ptr, bytes};
    ASSERT_REFUSED(zefill_zero_out_batch(gpu.zefill, list, batch, COUNT_OF(batch), SIGNAL), word);
    assert_non_null(strstr(zefill_last_error(), "70"));
}

/* In a batch the bad tensor is the last, so that the good ones could have been appended. */
static void check_tensor_refused(void *ptr, const zefill_layout_t *layout, const char *word)
{
    call_t call = {gpu.zefill, list, buffer.ptr, .words = (call_words_t *)(void *)buffer.ptr,
                   .signal = events.at[0]};
    for (const operation_t *op = operations; op->name; op++) {
        if (op->takes & (TAKES_FLAT | TAKES_ROWS))
            continue;
        sample_t sample;
        sample_init(&sample, op, &call);
        zefill_init_t *bad = &sample.tensors[sample.arguments.count - 1];
        bad->ptr = ptr;
        bad->layout = layout;
        fail_otherwise();
        check_refusal(op->append(&sample.arguments), op->name, word);
    }
}

static void null_arguments(void **state)
{
    check_range_refused(NULL, 1, "ptr");
    check_tensor_refused(NULL, &good, "ptr");
    check_tensor_refused(buffer.ptr, NULL, "layout");
    ASSERT_REFUSED(zefill_zero_out(NULL, list, buffer.ptr, 1, SIGNAL), "zefill");
    ASSERT_REFUSED(zefill_zero_pad(NULL, list, buffer.ptr, &good, SIGNAL), "zefill");
    ASSERT_REFUSED(zefill_zero_out(gpu.zefill, NULL, buffer.ptr, 1, SIGNAL), "list");
    ASSERT_REFUSED(zefill_zero_pad(gpu.zefill, NULL, buffer.ptr, &good, SIGNAL), "list");
    ASSERT_REFUSED(zefill_zero_out(gpu.zefill, list, buffer.ptr, 1, NULL, 1, NULL), "waits");
    ASSERT_REFUSED(zefill_fill(gpu.zefill, list, buffer.ptr, 1, NULL, 1, SIGNAL), "pattern");
    ASSERT_REFUSED(zefill_fill_tensor(gpu.zefill, list, buffer.ptr, &good, NULL, SIGNAL), "value");
    ASSERT_REFUSED(zefill_fill_padding(gpu.zefill, list, buffer.ptr, &good, NULL, SIGNAL), "value");
    ASSERT_REFUSED(zefill_zero_out_batch(gpu.zefill, list, NULL, 1, SIGNAL), "buffers");
    ASSERT_REFUSED(zefill_zero_pad_batch(gpu.zefill, list, NULL, 1, SIGNAL), "tensors");
}

static void ranges_that_leave_their_allocation(void **state)
{
    /* Intel's driver may round an allocation up. */
    void *base = NULL;
    size_t size = 0;
    ASSERT_OK(zeMemGetAddressRange(gpu.context, buffer.ptr, &base, &size));
    uint8_t *end = (uint8_t *)base + size;
    check_range_refused(buffer.ptr, (size_t)(end - buffer.ptr) + 1, "allocation");
    check_range_refused(buffer.ptr, ((size_t)1 << 32) + 1, "4294967297");
    check_range_refused(buffer.ptr, SIZE_MAX, "18446744073709551615");
    check_tensor_refused(end - reference_bytes(&good) + sizeof(float), &good, "allocation");
    zefill_layout_t far = good;
    far.offset0 = (int64_t)1 << 32;
    check_tensor_refused(buffer.ptr, &far, "allocation");
    zefill_layout_t flipped = good;
    flipped.strides[0] = -good.strides[0];
    check_tensor_refused(base, &flipped, "allocation");
}

static void memory_that_the_device_cannot_reach(void **state)
{
    ze_device_memory_access_properties_t access = {
        .stype = ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES};
    ASSERT_OK(zeDeviceGetMemoryAccessProperties(gpu.device, &access));
    if (access.sharedSystemAllocCapabilities) {
        ze_command_list_handle_t other = list_new();
        ASSERT_OK(zefill_zero_out(gpu.zefill, other, buffer.actual, BYTES, NO_EVENTS));
        ASSERT_OK(zeCommandListDestroy(other));
        return;
    }
    check_range_refused(buffer.actual, BYTES, "ptr");
    check_tensor_refused(buffer.actual, &good, "ptr");
}

static void misaligned_addresses(void **state)
{
    check_tensor_refused(buffer.ptr + 2, &good, "align");
}

static void pattern_sizes_out_of_range(void **state)
{
    ASSERT_REFUSED(zefill_fill(gpu.zefill, list, buffer.ptr, 8, buffer.expected, 0, SIGNAL),
                   "pattern_bytes");
    ASSERT_REFUSED(zefill_fill(gpu.zefill, list, buffer.ptr, 8, buffer.expected, 257, SIGNAL),
                   "257");
}

static void malformed_modes(void **state)
{
    static const struct {
        zefill_mode_t mode;
        const char *word;
    } modes[] = {
        {{.simd_width = 24}, "simd_width"},
        {{.simd_width = 64}, "simd_width"},
        {{.registers = 192}, "registers"},
        {{.reserved[4] = 1}, "reserved"},
    };
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        ASSERT_REFUSED(
            zefill_zero_out_mode(gpu.zefill, list, buffer.ptr, 8, &modes[i].mode, SIGNAL),
            modes[i].word);
}

#define ASSERT_FIELD_REFUSED(field, bad_value, word)                                               \
    do {                                                                                           \
        zefill_layout_t bad = good;                                                                \
        bad.field = (bad_value);                                                                   \
        check_tensor_refused(buffer.ptr, &bad, word);                                              \
    } while (0)

static void malformed_layouts(void **state)
{
    ASSERT_FIELD_REFUSED(dtype, 0, "dtype");
    ASSERT_FIELD_REFUSED(dtype, ZEFILL_U64 + 1, "dtype");
    ASSERT_FIELD_REFUSED(ndims, 0, "ndims");
    ASSERT_FIELD_REFUSED(ndims, 13, "ndims");
    ASSERT_FIELD_REFUSED(dims[2], -4, "dims[2]");
    ASSERT_FIELD_REFUSED(padded_dims[1], 2, "padded_dims[1]");
    ASSERT_FIELD_REFUSED(padded_offsets[1], -1, "padded_offsets[1]");
    ASSERT_FIELD_REFUSED(padded_offsets[1], 14, "padded_");
    ASSERT_FIELD_REFUSED(block_offsets[1], 16, "block_offsets[1]");
    ASSERT_FIELD_REFUSED(reserved[7], 1, "reserved");
    ASSERT_FIELD_REFUSED(inner_nblks, -1, "inner_nblks");
    ASSERT_FIELD_REFUSED(inner_nblks, 13, "inner_nblks");
    ASSERT_FIELD_REFUSED(inner_blks[0], 0, "inner_blks[0]");
    ASSERT_FIELD_REFUSED(inner_idxs[0], 4, "inner_idxs[0]");
    ASSERT_FIELD_REFUSED(inner_idxs[0], -1, "inner_idxs[0]");
}

static void strides_that_let_padding_alias_data(void **state)
{
    ASSERT_FIELD_REFUSED(strides[3], 15, "strides");
    ASSERT_FIELD_REFUSED(strides[3], 1, "strides");
    ASSERT_FIELD_REFUSED(strides[2], 16, "strides");
    ASSERT_FIELD_REFUSED(strides[0], 255, "strides");
    ASSERT_FIELD_REFUSED(padded_dims[3], 5, "strides");
}

static void layouts_that_overflow(void **state)
{
    ASSERT_FIELD_REFUSED(strides[0], INT64_MAX, "overflow");
    ASSERT_FIELD_REFUSED(offset0, INT64_MAX, "overflow");
    /* In bytes, each of these is small modulo 2^64. */
    ASSERT_FIELD_REFUSED(offset0, (int64_t)1 << 62, "overflow");
    ASSERT_FIELD_REFUSED(padded_dims[0], ((int64_t)1 << 56) + 2, "overflow");
}

int refusals_tests(void)
{
#define REFUSAL(test) cmocka_unit_test_setup_teardown(test, set_up, check_nothing_happened)
    const struct CMUnitTest tests[] = {
        REFUSAL(null_arguments),
        REFUSAL(ranges_that_leave_their_allocation),
        REFUSAL(memory_that_the_device_cannot_reach),
        REFUSAL(misaligned_addresses),
        REFUSAL(pattern_sizes_out_of_range),
        REFUSAL(malformed_modes),
        REFUSAL(malformed_layouts),
        REFUSAL(strides_that_let_padding_alias_data),
        REFUSAL(layouts_that_overflow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
