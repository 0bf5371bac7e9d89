#include "operations.h"

#include "calls.h"
#include "layouts.h"

enum { SEEDED_LAYOUTS = 40, SEEDED_MAX_ELEMENTS = 4096 };

static void append_table(const call_t *call, ze_result_t result)
{
    for (const operation_t *op = operations; op->name; op++) {
        if (op->family == ZEFILL_OP_MODES || (call->random && op->data != EFFECT_RANDOM))
            continue;
        if (op->takes & TAKES_TAILS && call->layout && call->layout->ndims < 2)
            continue;
        ze_result_t got = call_append(op, call);
        /* A call with nothing to do needs no kernel. */
        if (got != result && !(call->layout && got == ZE_RESULT_SUCCESS))
            fail_msg("%s gave 0x%x: %s", op->name, got, zefill_last_error());
    }
}

/* With constants, and then with each distribution that the layout's type has. */
static void append_table_on(call_t call, const zefill_layout_t *layout, ze_result_t result)
{
    static const zefill_random_t randoms[] = {
        {.distribution = ZEFILL_DEFAULT},
        {.distribution = ZEFILL_BITS},
        {.distribution = ZEFILL_FINITE},
        {.distribution = ZEFILL_INTEGERS, .max = 5},
        {.distribution = ZEFILL_BERNOULLI, .probability = 0.25},
        {.distribution = ZEFILL_UNIFORM, .high = 2},
        {.distribution = ZEFILL_UNIFORM, .low = 0.3, .high = 2.7},
        {.distribution = ZEFILL_UNIFORM_FLOOR, .high = 2},
        {.distribution = ZEFILL_NORMAL, .stddev = 1},
        {.distribution = ZEFILL_TRUNCATED_NORMAL, .stddev = 1, .low = -2, .high = 2},
        {.distribution = ZEFILL_EXPONENTIAL, .mean = 1},
    };
    call.layout = layout;
    append_table(&call, result);
    for (call.random = randoms; call.random < randoms + COUNT_OF(randoms); call.random++) {
        uint64_t element;
        if (zefill_fill_random_host(&element, layout->dtype, 1, call.random) == ZE_RESULT_SUCCESS)
            append_table(&call, result);
    }
}

void append_every_operation(zefill_handle_t zefill, ze_command_list_handle_t list, uint8_t *ptr,
                            ze_result_t result)
{
    static const struct {
        int64_t dims[4];
        const char *tag;
    } shapes[] = {
        {{2, 9, 56, 56}, "nChw16c"},
        {{2, 3, 5, 33}, "abcD16d"},
        {{3, 16, 56, 56}, "Abcd4a"},
        {{50, 40, 7, 7}, "ABcd32a32b"},
        {{2, 32, 16, 16}, "nhwc"},
        /* Rows that start inside a byte, and many pieces of padding. */
        {{3, 3, 3, 3}, "abcD5d"},
        {{3, 3, 3, 3}, "ABCD2a2b2c2d2a2b2c2d2a2b2c2d"},
    };
    static const zefill_dtype_t dtypes[] = {ZEFILL_F64,     ZEFILL_F32, ZEFILL_F16, ZEFILL_BF16,
                                            ZEFILL_F8_E5M2, ZEFILL_S32, ZEFILL_S8,  ZEFILL_U4};
    /* A seeded layout may reach below its pointer. */
    call_t call = {.zefill = zefill,
                   .list = list,
                   .ptr = ptr + OPERATION_BYTES / 4,
                   .words = (call_words_t *)(void *)ptr};
    append_table(&call, result);
    for (size_t i = 0; i < COUNT_OF(shapes) * COUNT_OF(dtypes); i++) {
        size_t shape = i / COUNT_OF(dtypes);
        zefill_layout_t layout;
        ASSERT_OK(zefill_layout_from_tag(&layout, dtypes[i % COUNT_OF(dtypes)], 4,
                                         shapes[shape].dims, shapes[shape].tag));
        append_table_on(call, &layout, result);
    }
    prng_t prng = {1};
    for (call.seed = 0; call.seed < SEEDED_LAYOUTS; call.seed++) {
        zefill_layout_t layout = any_layout(&prng, SEEDED_MAX_ELEMENTS);
        append_table_on(call, &layout, result);
    }
}
