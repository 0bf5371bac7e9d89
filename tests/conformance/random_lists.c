/* What is special to random fills on command lists: the counter, and refusals. */
#include "check.h"
#include "groups.h"
#include "random_reference.h"

#include <math.h>

static void expect(buffer_t *buffer, const zefill_layout_t *layout, const zefill_random_t *random,
                   uint64_t counter)
{
    for (element_t e = element_first(layout); !e.done; element_next(layout, &e))
        element_write(buffer->expected, reference_bits(layout->dtype), e.offset,
                      e.is_data ? random_reference(layout->dtype, random, counter + e.logical) : 0);
}

/* The counter passes 2^32 and 2^64, and moves each fill to another place in a block. */
static void each_replay_gives_new_values(void **state)
{
    const uint64_t amount = (1ULL << 31) + 3;
    const zefill_layout_t layouts[] = {
        TAGGED(ZEFILL_F32, "a", 333),
        TAGGED(ZEFILL_F16, "nChw16c", 2, 19, 3, 5),
        TAGGED(ZEFILL_S8, "nchW32w", 2, 3, 2, 45),
        TAGGED(ZEFILL_U4, "nhwc", 2, 3, 3, 5),
    };
    buffer_t buffers[COUNT_OF(layouts)], counter = buffer_new(sizeof amount, 8, POISON_FF);
    zefill_random_t random = {.seed = 60, .offset = 5, .counter = (uint64_t *)counter.ptr};
    uint64_t value = -3 * amount - 9;
    memcpy(counter.expected, &value, sizeof value);
    buffer_upload(&counter);

    ze_command_list_handle_t list = list_new();
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        buffers[i] = buffer_new(reference_bytes(&layouts[i]), 0, POISON_FF);
        ASSERT_OK(i ? zefill_fill_random_tensor(gpu.zefill, list, buffers[i].ptr, &layouts[i],
                                                &random, NO_EVENTS)
                    : zefill_fill_random(gpu.zefill, list, buffers[i].ptr, ZEFILL_F32, 333, &random,
                                         NO_EVENTS));
    }
    list_barrier(list);
    ASSERT_OK(zefill_advance_counter(gpu.zefill, list, (uint64_t *)counter.ptr, amount, NO_EVENTS));
    ASSERT_OK(zeCommandListClose(list));
    for (int replay = 0; replay < 6; replay++) {
        list_execute(list);
        for (size_t i = 0; i < COUNT_OF(layouts); i++) {
            expect(&buffers[i], &layouts[i], &random, value);
            ASSERT_BUFFER(&buffers[i], "replay %d of %s", replay, layout_text(&layouts[i]));
        }
        value += amount;
        memcpy(counter.expected, &value, sizeof value);
        ASSERT_BUFFER(&counter, "the counter after replay %d", replay);
    }
    ASSERT_OK(zeCommandListDestroy(list));
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        buffer_free(&buffers[i]);
    buffer_free(&counter);
}

static const struct {
    zefill_dtype_t dtype;
    zefill_random_t random;
    const char *word;
} senseless[] = {
    {ZEFILL_F32, {ZEFILL_EXPONENTIAL + 1}, "distribution is 10"},
    {0, {ZEFILL_BITS}, "dtype is 0"},
    {ZEFILL_F32, {.reserved[3] = 1}, "reserved"},
    {ZEFILL_F32, {ZEFILL_DEFAULT, .high = 1}, "high is 1, but it belongs to ZEFILL_UNIFORM"},
    {ZEFILL_F32, {ZEFILL_BITS, .low = NAN}, "low is nan"},
    {ZEFILL_F32, {ZEFILL_UNIFORM, .high = 1, .stddev = 1}, "stddev is 1"},
    {ZEFILL_F32, {ZEFILL_FINITE, .mean = 2}, "mean is 2"},
    {ZEFILL_F32, {ZEFILL_NORMAL, .stddev = 1, .max = 3}, "max is 3"},
    {ZEFILL_S8, {ZEFILL_BERNOULLI, .min = -1}, "min is -1"},
    {ZEFILL_S8, {ZEFILL_INTEGERS, .probability = 0.5}, "probability is 0.5"},
    {ZEFILL_S32, {ZEFILL_UNIFORM, .high = 9}, "use ZEFILL_INTEGERS"},
    {ZEFILL_F32, {ZEFILL_UNIFORM}, "not below high"},
    {ZEFILL_F32, {ZEFILL_UNIFORM, .low = 2, .high = 1}, "not below high"},
    {ZEFILL_F32, {ZEFILL_UNIFORM, .low = NAN, .high = 1}, "low is nan"},
    {ZEFILL_F64, {ZEFILL_UNIFORM, .high = INFINITY}, "high is inf"},
    {ZEFILL_F16, {ZEFILL_UNIFORM, .high = 65505}, "f16 holds values from -65504 to 65504"},
    {ZEFILL_E8M0, {ZEFILL_UNIFORM, .high = 1}, "low is 0"},
    {ZEFILL_BF16, {ZEFILL_UNIFORM, .low = 1.001, .high = 1 + 0x1p-7}, "holds no value"},
    {ZEFILL_F32, {ZEFILL_UNIFORM, .low = 1e-60, .high = 1e-50}, "holds no value"},
    {ZEFILL_F4_E2M1, {ZEFILL_UNIFORM, .low = -0.4, .high = 0}, "holds no value"},
    {ZEFILL_F8_E4M3, {ZEFILL_UNIFORM, .low = -0.001, .high = 0.001}, "one value"},
    {ZEFILL_F4_E2M1, {ZEFILL_UNIFORM, .low = -0.5, .high = 0.5}, "one value"},
    {ZEFILL_TF32, {ZEFILL_UNIFORM, .low = 1, .high = 1 + 0x1p-10}, "one value"},
    {ZEFILL_F4_E2M1, {ZEFILL_UNIFORM_FLOOR, .low = -0.4, .high = 0}, "holds no value"},
    {ZEFILL_F4_E2M1, {ZEFILL_UNIFORM_FLOOR, .low = -0.035, .high = 0.035}, "multiples of 0.5"},
    {ZEFILL_F4_E2M1, {ZEFILL_NORMAL, .stddev = 0.02}, "f4_e2m1 holds only multiples of 0.5"},
    {ZEFILL_F4_E2M1, {ZEFILL_TRUNCATED_NORMAL, .stddev = 0.02, .low = -2, .high = 2}, "one value"},
    {ZEFILL_F8_E4M3, {ZEFILL_NORMAL, .stddev = 0.0001}, "multiples of 0.00195312"},
    {ZEFILL_F32, {ZEFILL_NORMAL, .mean = 1e10, .stddev = 1}, "near 1e+10 f32 holds"},
    {ZEFILL_F64, {ZEFILL_UNIFORM, .low = 1, .high = 1 + 0x1p-52}, "one value"},
    {ZEFILL_F32, {ZEFILL_UNIFORM, .low = 3, .high = 3}, "for a constant, use zefill_fill_tensor"},
    {ZEFILL_U16, {ZEFILL_UNIFORM_FLOOR, .high = 9}, "use ZEFILL_INTEGERS"},
    {ZEFILL_F32, {ZEFILL_NORMAL, .mean = 1}, "stddev is 0"},
    {ZEFILL_F32, {ZEFILL_NORMAL, .mean = 1}, "for a constant, use zefill_fill_tensor"},
    {ZEFILL_F32, {ZEFILL_NORMAL, .stddev = 1, .high = 2}, "high is 2"},
    {ZEFILL_F32, {ZEFILL_TRUNCATED_NORMAL, .stddev = 1}, "not below high"},
    {ZEFILL_F32, {ZEFILL_TRUNCATED_NORMAL, .high = 1}, "stddev is 0"},
    {ZEFILL_F32, {ZEFILL_TRUNCATED_NORMAL, .stddev = 1, .low = NAN}, "low is nan"},
    {ZEFILL_F32, {ZEFILL_TRUNCATED_NORMAL, .stddev = 1, .low = -NAN}, "nan"},
    {ZEFILL_F32, {ZEFILL_TRUNCATED_NORMAL, .stddev = 1, .high = NAN}, "high is nan"},
    {ZEFILL_F32, {ZEFILL_TRUNCATED_NORMAL, .stddev = 1, .low = INFINITY}, "low is inf"},
    {ZEFILL_F32, {ZEFILL_TRUNCATED_NORMAL, .stddev = 1, .low = 5, .high = 9}, "five deviations"},
    {ZEFILL_F64, {ZEFILL_TRUNCATED_NORMAL, .mean = 1e30, .stddev = 1e27, .high = 1}, "five dev"},
    {ZEFILL_F32, {ZEFILL_TRUNCATED_NORMAL, .stddev = 1, .high = 1e-5}, "use ZEFILL_UNIFORM"},
    {ZEFILL_F4_E2M1, {ZEFILL_TRUNCATED_NORMAL, .stddev = 1, .high = 0.4}, "one value"},
    {ZEFILL_S16, {ZEFILL_TRUNCATED_NORMAL, .stddev = 1, .high = 9}, "cannot fill s16"},
    {ZEFILL_F32, {ZEFILL_EXPONENTIAL}, "mean is 0"},
    {ZEFILL_F32, {ZEFILL_EXPONENTIAL, .mean = -1}, "mean is -1"},
    {ZEFILL_F16, {ZEFILL_EXPONENTIAL, .mean = 1e-9}, "the least positive f16"},
    {ZEFILL_F16, {ZEFILL_EXPONENTIAL, .mean = INFINITY}, "mean is inf"},
    {ZEFILL_F32, {ZEFILL_EXPONENTIAL, .mean = 1, .stddev = 1}, "stddev is 1"},
    {ZEFILL_U32, {ZEFILL_EXPONENTIAL, .mean = 1}, "cannot fill u32"},
    {ZEFILL_U64, {ZEFILL_INTEGERS, .min = -1, .max = 5}, "min is 18446744073709551615"},
    {ZEFILL_U32, {ZEFILL_INTEGERS, .max = 1LL << 32}, "from 0 to 4294967295"},
    {ZEFILL_S16, {ZEFILL_INTEGERS, .min = -32769}, "from -32768 to 32767"},
    {ZEFILL_F32, {ZEFILL_NORMAL, .stddev = -1}, "stddev is -1"},
    {ZEFILL_F32, {ZEFILL_NORMAL, .stddev = NAN}, "stddev is nan"},
    {ZEFILL_F8_E4M3, {ZEFILL_NORMAL, .mean = 500, .stddev = 1}, "mean is 500"},
    {ZEFILL_S8, {ZEFILL_NORMAL, .stddev = 1}, "cannot fill s8"},
    {ZEFILL_E8M0, {ZEFILL_NORMAL, .mean = 1, .stddev = 1}, "with a sign"},
    {ZEFILL_S32, {ZEFILL_INTEGERS, .min = 1}, "above max"},
    {ZEFILL_U8, {ZEFILL_INTEGERS, .max = 256}, "from 0 to 255"},
    {ZEFILL_S4, {ZEFILL_INTEGERS, .min = -9}, "from -8 to 7"},
    {ZEFILL_BOOL, {ZEFILL_INTEGERS, .max = 2}, "from 0 to 1"},
    {ZEFILL_BF16, {ZEFILL_INTEGERS, .max = 257}, "from -256 to 256"},
    {ZEFILL_E8M0, {ZEFILL_INTEGERS, .min = 1, .max = 2}, "powers of two"},
    {ZEFILL_E8M0, {ZEFILL_BERNOULLI, .probability = 0.5}, "no zero"},
    {ZEFILL_BOOL, {ZEFILL_BERNOULLI, .probability = 50}, "probability is 50"},
    {ZEFILL_BOOL, {ZEFILL_BERNOULLI, .probability = -0.5}, "probability is -0.5"},
    {ZEFILL_BOOL, {ZEFILL_BERNOULLI, .probability = NAN}, "probability is nan"},
};

static void bad_input_is_refused(void **state)
{
    buffer_t buffer = buffer_new(256, 0, POISON_FF);
    ze_command_list_handle_t list = list_new();
    zefill_layout_t layout = TAGGED(ZEFILL_F32, "ab", 2, 4);
    uint8_t *ptr = buffer.ptr, host[64];
    calls = (calls_t){0};
#define FLAT(...) zefill_fill_random(gpu.zefill, list, __VA_ARGS__, NO_EVENTS)
#define TENSOR(...) zefill_fill_random_tensor(gpu.zefill, list, __VA_ARGS__, NO_EVENTS)
#define SHARD(...)                                                                                 \
    zefill_fill_random_shard(gpu.zefill, list, ptr, &layout, __VA_ARGS__, &good, NO_EVENTS)
    for (size_t i = 0; i < COUNT_OF(senseless); i++) {
        const zefill_random_t *random = &senseless[i].random;
        layout.dtype = senseless[i].dtype;
        ASSERT_REFUSED_WITH(FLAT(ptr, layout.dtype, 1, random), senseless[i].word);
        ASSERT_REFUSED_WITH(TENSOR(ptr, &layout, random), senseless[i].word);
        ASSERT_REFUSED_WITH(zefill_fill_random_host(host, layout.dtype, 8, random),
                            senseless[i].word);
    }

    const zefill_random_t good = {0}, odd_counter = {.counter = (uint64_t *)(void *)(ptr + 4)};
    layout.dtype = ZEFILL_F32;
    ASSERT_REFUSED_WITH(FLAT(ptr, ZEFILL_F32, 1, NULL), "random is NULL");
    ASSERT_REFUSED_WITH(FLAT(NULL, ZEFILL_F32, 1, &good), "ptr is NULL");
    ASSERT_REFUSED_WITH(FLAT(ptr + 2, ZEFILL_F32, 1, &good), "not aligned");
    ASSERT_REFUSED_WITH(FLAT(ptr, ZEFILL_F32, 1 << 28, &good), "past the end");
    ASSERT_REFUSED_WITH(FLAT(ptr, ZEFILL_F64, SIZE_MAX / 8 + 2, &good), "overflow");
    ASSERT_REFUSED_WITH(FLAT(ptr, ZEFILL_F32, 1, &odd_counter), "random.counter");
    ASSERT_REFUSED_WITH(TENSOR(ptr, &layout, &odd_counter), "random.counter");
    ASSERT_REFUSED_WITH(TENSOR(ptr + 1, &layout, &good), "not aligned");
    ASSERT_REFUSED_WITH(TENSOR(ptr, &(zefill_layout_t){ZEFILL_F32, -1}, &good), "ndims");
    ASSERT_REFUSED_WITH(SHARD(NULL, (int64_t[]){0, 0}), "whole_dims is NULL");
    ASSERT_REFUSED_WITH(SHARD(layout.dims, NULL), "origin is NULL");
    ASSERT_REFUSED_WITH(SHARD((int64_t[]){9, 9}, (int64_t[]){0, 6}), "origin[1] is 6");
    ASSERT_REFUSED_WITH(SHARD((int64_t[]){9, 9}, (int64_t[]){-1, 0}), "origin[0] is -1");
    ASSERT_REFUSED_WITH(SHARD((int64_t[]){INT64_MAX, 4}, (int64_t[]){0, 0}), "overflows");
    ASSERT_REFUSED_WITH(zefill_advance_counter(gpu.zefill, list, NULL, 1, NO_EVENTS),
                        "counter is NULL");
    ASSERT_REFUSED_WITH(zefill_fill_random_host(NULL, ZEFILL_U4, 1, &good), "ptr is NULL");
    ASSERT_REFUSED_WITH(zefill_fill_random_host(host, ZEFILL_U4, 1, &odd_counter), "add its value");
    list_run(list);
    ASSERT_BUFFER(&buffer, "after refusals");
    buffer_free(&buffer);
}

static void bad_rows_are_refused(void **state)
{
    buffer_t buffer = buffer_new(256, 0, POISON_FF);
    const uint64_t *words = (uint64_t *)buffer.ptr, *odd = (uint64_t *)(void *)(buffer.ptr + 4);
    const struct {
        zefill_dtype_t dtype;
        zefill_rows_t rows;
        const char *word;
    } cases[] = {
        {ZEFILL_F32, {.count = 2, .length = 4}, "rows.seeds is NULL"},
        {ZEFILL_F32, {.count = 2, .length = 4, .seeds = odd}, "rows.seeds"},
        {ZEFILL_F32, {.count = 2, .length = 4, .seeds = words, .offsets = odd}, "rows.offsets"},
        {ZEFILL_F32, {.count = 2, .seeds = words, .steps = words}, "rows.step_type is 0"},
        {ZEFILL_F32, {.seeds = words, .steps = words, .step_type = ZEFILL_U8}, "not s32 or s64"},
        {ZEFILL_F32,
         {.count = 2, .seeds = words, .steps = odd, .step_type = ZEFILL_S64},
         "rows.steps"},
        {ZEFILL_F32, {.reserved[6] = 1}, "rows.reserved"},
        {ZEFILL_F32, {.count = 2, .length = 4, .pitch = 3, .seeds = words}, "would overlap"},
        {ZEFILL_U4, {.count = 2, .length = 3, .seeds = words}, "make rows.pitch even"},
        {ZEFILL_F32, {.count = 2, .length = 4, .pitch = 1 << 28, .seeds = words}, "past the end"},
        {ZEFILL_F32, {.count = 1 << 28, .seeds = words}, "rows.seeds"},
        {ZEFILL_F32, {.count = 1, .length = SIZE_MAX, .seeds = words}, "rows.length"},
        {ZEFILL_F32, {.count = 2, .length = 1, .pitch = SIZE_MAX, .seeds = words}, "rows.pitch"},
        {ZEFILL_U8, {.count = SIZE_MAX / 8 + 2, .length = 1, .seeds = words}, "rows.count"},
    };
    const zefill_rows_t good = {.count = 2, .length = 4, .seeds = words};
    const zefill_random_t random = {0}, counted = {.counter = words};
    ze_command_list_handle_t list = list_new();
    calls = (calls_t){0};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ASSERT_REFUSED_WITH(zefill_fill_random_rows(gpu.zefill, list, buffer.ptr, cases[i].dtype,
                                                    &cases[i].rows, &random, NO_EVENTS),
                            cases[i].word);
    ASSERT_REFUSED_WITH(zefill_fill_random_rows(gpu.zefill, list, buffer.ptr, ZEFILL_F32, &good,
                                                &counted, NO_EVENTS),
                        "use rows.steps");
    ASSERT_REFUSED_WITH(
        zefill_fill_random_rows(gpu.zefill, list, buffer.ptr, ZEFILL_F32, NULL, &random, NO_EVENTS),
        "rows is NULL");
    uint64_t *counters = (uint64_t *)buffer.ptr;
    ASSERT_REFUSED_WITH(zefill_advance_counters(gpu.zefill, list, counters, 1 << 28, 1, NO_EVENTS),
                        "past the end");
    ASSERT_REFUSED_WITH(
        zefill_advance_counters(gpu.zefill, list, counters, SIZE_MAX / 8 + 2, 1, NO_EVENTS),
        "overflow");
    list_run(list);
    ASSERT_BUFFER(&buffer, "after refusals");
    buffer_free(&buffer);
}

int random_lists_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_replay_gives_new_values),
        cmocka_unit_test(bad_input_is_refused),
        cmocka_unit_test(bad_rows_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
