#include "operations.h"

#include "calls.h"
#include "prng.h"

static void append_table(const call_t *call, ze_result_t result)
{
    for (const operation_t *op = operations; op->name; op++) {
        if (op->family == ZEFILL_OP_MODES || (call->random && op->data != EFFECT_RANDOM))
            continue;
        ze_result_t got = call_append(op, call);
        if (got != result)
            fail_msg("%s gave 0x%x: %s", op->name, got, zefill_last_error());
    }
}

void append_every_operation(zefill_handle_t zefill, ze_command_list_handle_t list, uint8_t *ptr,
                            ze_result_t result)
{
    static const struct {
        zefill_dtype_t dtype;
        int64_t dims[4];
        const char *tag;
    } tensors[] = {
        {ZEFILL_F16, {2, 9, 112, 112}, "nChw16c"},
        {ZEFILL_BF16, {2, 3, 5, 33}, "abcD16d"},
        {ZEFILL_F32, {3, 16, 56, 56}, "Abcd4a"},
        {ZEFILL_F64, {3, 3, 3, 3}, "aBcd8b"},
        {ZEFILL_S8, {50, 40, 28, 28}, "ABcd32a32b"},
        {ZEFILL_U8, {2, 3, 5, 33}, "abcD16d"},
        /* Rows that start inside a byte, and more pieces of padding than one launch holds. */
        {ZEFILL_U4, {3, 3, 3, 3}, "abcD5d"},
        {ZEFILL_U4, {3, 3, 3, 3}, "ABCD2a2b2c2d2a2b2c2d2a2b2c2d"},
    };
    static const zefill_random_t of_floats[] = {
        {.distribution = ZEFILL_UNIFORM, .high = 1},
        {.distribution = ZEFILL_NORMAL, .stddev = 1},
    };
    call_t call = {zefill, list, ptr, .words = (call_words_t *)(void *)(ptr + OPERATION_BYTES) - 1};
    append_table(&call, result);
    for (size_t i = 0; i < COUNT_OF(tensors); i++) {
        zefill_layout_t layout;
        ASSERT_OK(
            zefill_layout_from_tag(&layout, tensors[i].dtype, 4, tensors[i].dims, tensors[i].tag));
        call.layout = &layout;
        call.random = NULL;
        append_table(&call, result);
        call.random = &(zefill_random_t){.distribution = ZEFILL_BITS};
        append_table(&call, result);
        for (size_t r = 0; r < COUNT_OF(of_floats) && layout.dtype <= ZEFILL_BF16; r++) {
            call.random = &of_floats[r];
            append_table(&call, result);
        }
    }
}
