/* What is special to `draw_bits`. The seeded tests of the other groups choose it too. */
#include "check.h"
#include "expected.h"
#include "groups.h"
#include "random_reference.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* One launch of rows, whose pitch takes them through every alignment. For each, they start at every
 * place in a block, a little before the index or the block's low word wraps. */
static void check_alignments(zefill_dtype_t dtype, zefill_random_t random)
{
    enum { LENGTH = 37, MAX_ROWS = 256 };
    int bits = reference_bits(dtype);
    size_t alignments = bits == 4 ? 16 : 128 / bits, places = 128 / random.draw_bits;
    size_t count = alignments * places, pitch = bits == 4 ? LENGTH + 1 : LENGTH;
    struct {
        uint64_t seeds[MAX_ROWS], offsets[MAX_ROWS];
    } words = {{0}}, *on_device = gpu_alloc(sizeof words);
    buffer_t buffer = buffer_new(bytes_of(dtype, count * pitch), 0, dtype);
    for (size_t row = 0; row < count; row++) {
        words.offsets[row] = (row % 3 ? (uint64_t)places << 32 : 0) - 16 - row / alignments;
        for (size_t i = 0; i < LENGTH; i++)
            element_write(buffer.expected, bits, (int64_t)(row * pitch + i),
                          random_reference(dtype, &random, words.offsets[row] + i));
    }
    gpu_copy(on_device, &words, sizeof words);
    zefill_rows_t rows = {count, LENGTH, pitch, on_device->seeds, on_device->offsets};
    ze_command_list_handle_t list = list_new();
    ASSERT_OK(
        zefill_fill_random_rows(gpu.zefill, list, buffer.ptr, dtype, &rows, &random, NO_EVENTS));
    list_run(list);
    ASSERT_BUFFER(&buffer, "rows of %s", random_text(dtype, &random));
    buffer_free(&buffer);
    gpu_free(on_device);
}

static void every_alignment_meets_every_offset(void **state)
{
    static const zefill_dtype_t dtypes[] = {ZEFILL_F64,     ZEFILL_S32,  ZEFILL_BF16,
                                            ZEFILL_F8_E4M3, ZEFILL_BOOL, ZEFILL_F4_E2M1};
    for (size_t i = 0; i < COUNT_OF(dtypes); i++)
        FOR_EACH_DISTRIBUTION(d)
        {
            FOR_EACH_WIDTH(bits, 8, d, dtypes[i])
            {
                check_alignments(dtypes[i], plain_draw(d, dtypes[i], bits));
            }
        }
}

/* A batch plans like entries once, and these are alike in all else. */
static void check_batch(zefill_distribution_t d, zefill_dtype_t dtype, const char *tag)
{
    enum { MAX_ENTRIES = 6, PITCH_BYTES = 4096 };
    const zefill_layout_t layout = TAGGED(dtype, tag, 10, 34);
    buffer_t buffer = buffer_new(MAX_ENTRIES * PITCH_BYTES, 0, dtype);
    zefill_random_t randoms[MAX_ENTRIES];
    zefill_init_t entries[MAX_ENTRIES];
    size_t count = 0;
    for (int turn = 0; turn < 2; turn++)
        FOR_EACH_WIDTH(bits, 0, d, dtype)
        {
            randoms[count] = plain_draw(d, dtype, bits);
            entries[count] =
                (zefill_init_t){buffer.expected + count * PITCH_BYTES, &layout, &randoms[count]};
            count++;
        }
    expect_operation("init_batch", &(arguments_t){.tensors = entries, .count = count});
    for (size_t i = 0; i < count; i++)
        entries[i].ptr = buffer.ptr + i * PITCH_BYTES;
    ze_command_list_handle_t list = list_new();
    ASSERT_OK(zefill_init_batch(gpu.zefill, list, entries, count, NO_EVENTS));
    list_run(list);
    ASSERT_BUFFER(&buffer, "a batch of %s, %s", tag, random_text(dtype, &randoms[1]));
    buffer_free(&buffer);
}

static void entries_may_differ_in_their_draws_alone(void **state)
{
    for (int i = 0; i < 2; i++) {
        const char *tag = i ? "ba" : "ab";
        check_batch(ZEFILL_NORMAL, ZEFILL_BF16, tag);
        check_batch(ZEFILL_NORMAL, ZEFILL_F64, tag);
        check_batch(ZEFILL_TRUNCATED_NORMAL, ZEFILL_F16, tag);
        check_batch(ZEFILL_INTEGERS, ZEFILL_S32, tag);
        check_batch(ZEFILL_BERNOULLI, ZEFILL_BOOL, tag);
    }
}

/* Every call refuses, with `word` in its message, and appends nothing. */
static void check_refused(zefill_dtype_t dtype, const zefill_random_t *random, const char *word)
{
    const zefill_layout_t layout = TAGGED(dtype, "ba", 2, 2);
    uint64_t host[4], *ptr = gpu_alloc(sizeof host);
    const zefill_rows_t rows = {2, 2, .seeds = ptr};
    const zefill_init_t entry = {ptr, &layout, random};
    ze_command_list_handle_t list = list_new();
    calls = (calls_t){0};
    ASSERT_REFUSED_WITH(zefill_fill_random_host(host, dtype, 4, random), word);
    ASSERT_REFUSED_WITH(zefill_fill_random(gpu.zefill, list, ptr, dtype, 4, random, NO_EVENTS),
                        word);
    ASSERT_REFUSED_WITH(
        zefill_fill_random_rows(gpu.zefill, list, ptr, dtype, &rows, random, NO_EVENTS), word);
    ASSERT_REFUSED_WITH(
        zefill_fill_random_tensor(gpu.zefill, list, ptr, &layout, random, NO_EVENTS), word);
    ASSERT_REFUSED_WITH(zefill_init_batch(gpu.zefill, list, &entry, 1, NO_EVENTS), word);
    ASSERT_OK(zeCommandListDestroy(list));
    gpu_free(ptr);
}

/* Whether `number` stands in `text` as a word of its own, which it does not in "f16". */
static bool mentions(const char *text, uint32_t number)
{
    for (char *end; (text = strchr(text, ' ')); text = end)
        if (strtoul(++text, &end, 10) == number && end > text)
            return true;
    return false;
}

static void other_widths_are_refused_with_the_right_ones(void **state)
{
    static const uint32_t widths[] = {1, 4, 8, 12, 16, 24, 32, 48, 64, 128, 256 + 16, UINT32_MAX};
    FOR_EACH_DTYPE(dtype)
    FOR_EACH_DISTRIBUTION(d)
    for (size_t i = 0; i < COUNT_OF(widths) && can_fill(d, dtype); i++) {
        zefill_random_t random = plain_draw(d, dtype, widths[i]);
        uint64_t value;
        bool is_taken = zefill_fill_random_host(&value, dtype, 1, &random) == ZE_RESULT_SUCCESS;
        const char *message = zefill_last_error();
        bool is_right =
            is_taken == can_draw(d, dtype, widths[i]) && (is_taken || strstr(message, "draw_bits"));
        for (uint32_t bits = 8; bits <= 32 && !is_taken; bits *= 2)
            is_right &= mentions(message, bits) == (bits == widths[i] || can_draw(d, dtype, bits));
        if (!is_right)
            fail_msg("%s: %s", random_text(dtype, &random), is_taken ? "accepted" : message);
    }
    check_refused(ZEFILL_F32, &(zefill_random_t){ZEFILL_NORMAL, .stddev = 1, .draw_bits = 16},
                  "draw_bits is 16");
}

static void parameters_beyond_a_narrow_draw_are_refused(void **state)
{
    static const struct {
        zefill_dtype_t dtype;
        zefill_random_t random;
        const char *word;
    } cases[] = {
        {ZEFILL_S16, {ZEFILL_INTEGERS, .min = -1, .max = 255, .draw_bits = 16}, "256"},
        {ZEFILL_U64, {ZEFILL_INTEGERS, .max = -1, .draw_bits = 16}, "256"},
        {ZEFILL_S64, {ZEFILL_INTEGERS, .max = (1LL << 32) + 5, .draw_bits = 16}, "256"},
        {ZEFILL_S8, {ZEFILL_INTEGERS, .max = 128, .draw_bits = 16}, "from -128 to 127"},
        {ZEFILL_BOOL, {ZEFILL_BERNOULLI, .probability = 0.01, .draw_bits = 8}, "set it to 16 or 0"},
        {ZEFILL_BOOL, {ZEFILL_BERNOULLI, .probability = 0.99999, .draw_bits = 16}, "set it to 0"},
        {ZEFILL_BOOL, {ZEFILL_BERNOULLI, .probability = 1e-310, .draw_bits = 16}, "set it to 0"},
        {ZEFILL_BOOL, {ZEFILL_BERNOULLI, .probability = NAN, .draw_bits = 8}, "probability is nan"},
        {ZEFILL_E8M0, {ZEFILL_BERNOULLI, .probability = 0.5, .draw_bits = 8}, "no zero"},
        {ZEFILL_F16,
         {ZEFILL_TRUNCATED_NORMAL, .stddev = 1, .low = 3.01, .high = 9, .draw_bits = 16},
         "three"},
        {ZEFILL_F16,
         {ZEFILL_TRUNCATED_NORMAL, .stddev = 1, .low = -9, .high = -3.01, .draw_bits = 16},
         "three"},
        {ZEFILL_F4_E2M1, {ZEFILL_NORMAL, .stddev = 0.02, .draw_bits = 16}, "one value"},
        {ZEFILL_F64, {ZEFILL_NORMAL, .mean = 1e10, .stddev = 1, .draw_bits = 32}, "f32"},
        {ZEFILL_F64, {ZEFILL_NORMAL, .stddev = 1e39, .draw_bits = 32}, "f32"},
        {ZEFILL_F64, {ZEFILL_EXPONENTIAL, .mean = 1e-60, .draw_bits = 32}, "f32"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_refused(cases[i].dtype, &cases[i].random, cases[i].word);
}

/* In steps of a hundredth of a draw, from either end to well past the last refusal. */
static void a_probability_may_move_by_2_percent(void **state)
{
    int verdicts[2] = {0};
    for (uint32_t bits = 8; bits <= 16; bits += 8)
        for (int i = -3000; i <= 3000; i++) {
            double near = ldexp(abs(i) / 100.0, -(int)bits), p = i < 0 ? 1 - near : near;
            double moved = fabs(ldexp(round(ldexp(p, (int)bits)), -(int)bits) - p);
            zefill_random_t random = {ZEFILL_BERNOULLI, .probability = p, .draw_bits = bits};
            bool value, is_refused = zefill_fill_random_host(&value, ZEFILL_BOOL, 1, &random);
            if (is_refused != (moved > 0.02 * near) && fabs(moved - 0.02 * near) > 1e-6 * near)
                fail_msg("%s: %s", random_text(ZEFILL_BOOL, &random),
                         is_refused ? zefill_last_error() : "accepted");
            verdicts[is_refused]++;
        }
    assert_true(verdicts[false] > 2000 && verdicts[true] > 2000);
}

int random_narrow_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_alignment_meets_every_offset),
        cmocka_unit_test(entries_may_differ_in_their_draws_alone),
        cmocka_unit_test(other_widths_are_refused_with_the_right_ones),
        cmocka_unit_test(parameters_beyond_a_narrow_draw_are_refused),
        cmocka_unit_test(a_probability_may_move_by_2_percent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
