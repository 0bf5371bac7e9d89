/* Each pairing of distribution and type may have a kernel of its own, with its own stores for the
 * ends of a run. These fills reach them all, as the virtual GPU's coverage shows. */
#include "check.h"
#include "groups.h"
#include "random_reference.h"

/* A unit is as many elements as fit in 128 bits, and whose draws do. */
enum { PITCH_BYTES = 8448, GROUP_UNITS = 256, MOST_UNITS = 2 * GROUP_UNITS + 1 };
enum { MAX_UNIT = 32, WRAPS_AT = 128 };

/* Whole units have a store for a whole group that is aligned, one for a whole group that is not,
 * and one for the ends of a run. Some GPUs have one instruction for lanes 0 to 15 and another for
 * the rest: a head falls to lane 0, and a tail in unit 31 to lane 31. */
static const struct {
    size_t start;     /* in elements; a 4-bit run starts on the next byte */
    size_t end_units; /* the run ends one element short of that */
    int offset;
} runs[] = {
    {.start = 0, .end_units = 2, .offset = 0},
    {.start = 0, .end_units = GROUP_UNITS + 32, .offset = 0},
    {.start = 0, .end_units = MOST_UNITS, .offset = 1},
    {.start = 1, .end_units = 32, .offset = 1},
    {.start = 1, .end_units = 64, .offset = 0},
    {.start = 0, .end_units = 160, .offset = -WRAPS_AT},
};

/* Fills each run by a call of its own, or else all by one batch, whose kernel has its own stores.
 * `codes` are those from the offset -WRAPS_AT on. */
static void check_runs_by(zefill_dtype_t dtype, zefill_random_t random, size_t unit,
                          const uint64_t *codes, bool is_batch)
{
    int bits = reference_bits(dtype);
    buffer_t buffer = buffer_new(COUNT_OF(runs) * PITCH_BYTES, 0, dtype);
    zefill_layout_t layouts[COUNT_OF(runs)];
    zefill_random_t randoms[COUNT_OF(runs)];
    zefill_init_t entries[COUNT_OF(runs)];
    ze_command_list_handle_t list = list_new();
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        size_t start_bytes = bytes_of(dtype, runs[i].start), at = i * PITCH_BYTES + start_bytes;
        size_t count = runs[i].end_units * unit - 1 - start_bytes * 8 / (size_t)bits;
        random.offset = (uint64_t)runs[i].offset;
        layouts[i] = TAGGED(dtype, "a", (int64_t)count);
        randoms[i] = random;
        entries[i] = (zefill_init_t){buffer.ptr + at, &layouts[i], &randoms[i], .own_stream = 1};
        if (!is_batch)
            ASSERT_OK(zefill_fill_random(gpu.zefill, list, buffer.ptr + at, dtype, count, &random,
                                         NO_EVENTS));
        for (size_t j = 0; j < count; j++)
            element_write(buffer.expected + at, bits, (int64_t)j,
                          codes[WRAPS_AT + runs[i].offset + j]);
    }
    if (is_batch)
        ASSERT_OK(zefill_init_batch(gpu.zefill, list, entries, COUNT_OF(runs), NO_EVENTS));
    list_run(list);
    ASSERT_BUFFER(&buffer, "%s%s", is_batch ? "a batch of " : "", random_text(dtype, &random));
    buffer_free(&buffer);
}

static void check_runs(zefill_dtype_t dtype, zefill_random_t random)
{
    static uint64_t codes[WRAPS_AT + MOST_UNITS * MAX_UNIT];
    int n = draw_bits(dtype, &random), bits = reference_bits(dtype);
    size_t unit = 128 / (n > bits ? n : bits);
    random.offset = -(uint64_t)WRAPS_AT;
    for (size_t i = 0; i < WRAPS_AT + MOST_UNITS * unit; i++)
        codes[i] = random_reference(dtype, &random, i);
    check_runs_by(dtype, random, unit, codes, false);
    check_runs_by(dtype, random, unit, codes, true);
}

static void every_pairing_stores_both_ends(void **state)
{
    FOR_EACH_DTYPE(dtype)
    {
        FOR_EACH_DISTRIBUTION(distribution)
        {
            FOR_EACH_WIDTH(bits, 0, distribution, dtype)
            {
                if (!has_signed_twin(dtype))
                    check_runs(dtype, plain_draw(distribution, dtype, bits));
            }
        }
    }
}

/* A wider range takes a wider draw, and other parameters a clamp. */
static void other_parameters_store_both_ends(void **state)
{
    prng_t prng = {48 + extra_seed};
    FOR_EACH_DTYPE(dtype)
    {
        for (int i = 0; i < 6; i++)
            check_runs(dtype, any_random(&prng, dtype));
        /* Neither bound is a value, and they are not opposites. */
        if (is_narrow_float(dtype))
            check_runs(dtype, (zefill_random_t){ZEFILL_UNIFORM, .low = 0.3, .high = 3.3});
    }
}

int random_edges_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pairing_stores_both_ends),
        cmocka_unit_test(other_parameters_store_both_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
