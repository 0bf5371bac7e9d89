/* Flat random fills, on the device and on the host, bit for bit against the reference. */
#include "check.h"
#include "groups.h"
#include "random_reference.h"

#include <fenv.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

static void expect(void *array, zefill_dtype_t dtype, size_t count, const zefill_random_t *random)
{
    for (size_t i = 0; i < count; i++)
        element_write(array, reference_bits(dtype), (int64_t)i, random_reference(dtype, random, i));
}

static void check_fill(prng_t *prng, zefill_dtype_t dtype, size_t count,
                       const zefill_random_t *random)
{
    size_t misalignment = prng_one_in(prng, 4) ? 0 : any_misalignment(prng, dtype);
    buffer_t buffer = buffer_new(bytes_of(dtype, count), misalignment, prng_next(prng));
    expect(buffer.expected, dtype, count, random);
    ze_command_list_handle_t list = list_new();
    calls = (calls_t){0};
    ASSERT_OK(zefill_fill_random(gpu.zefill, list, buffer.ptr, dtype, count, random, NO_EVENTS));
    assert_int_equal(calls.launches, 1);
    list_run(list);
    ASSERT_BUFFER(&buffer, "%zu at +%zu of %s", count, misalignment, random_text(dtype, random));
    buffer_free(&buffer);
}

static void seed_42_starts_as_published(void **state)
{
    static const uint32_t start[] = {0x9ceaf053, 0x77f5493b, 0x12bf50ad, 0x5742b3d7,
                                     0xfcdb2127, 0x53ba6cfd, 0x838f5a6e, 0x744e06fb};
    FOR_EACH_DTYPE(dtype)
    {
        uint8_t *values = device_values(dtype, 256 / reference_bits(dtype),
                                        &(zefill_random_t){ZEFILL_BITS, .seed = 42});
        assert_memory_equal(values, start, sizeof start);
        free(values);
    }
}

static void seeded_fills_match_the_reference(void **state)
{
    prng_t prng = {40 + extra_seed};
    for (int i = 0; i < 100; i++)
        FOR_EACH_DTYPE(dtype)
        {
            zefill_random_t random = any_random(&prng, dtype);
            check_fill(&prng, dtype, prng_range(&prng, 1, i % 2 ? 40 : 700), &random);
        }
}

static void items_loop_over_a_long_fill(void **state)
{
    prng_t prng = {41 + extra_seed};
    const size_t count = 600001;
    for (size_t i = 0; i < COUNT_OF(dtype_of_each_size); i++)
        check_fill(&prng, dtype_of_each_size[i], count,
                   &(zefill_random_t){ZEFILL_BITS, .offset = i});
}

/* The parts differ in size, so in their grids too. */
static void a_split_fill_has_the_same_bits(void **state)
{
    enum { COUNT = 40961 };
    prng_t prng = {42 + extra_seed};
    FOR_EACH_DTYPE(dtype)
    {
        zefill_random_t random = any_random(&prng, dtype);
        buffer_t buffer = buffer_new(bytes_of(dtype, COUNT), 0, POISON_FF);
        uint8_t *whole = device_values(dtype, COUNT, &random);
        memcpy(buffer.expected, whole, buffer.bytes);
        ze_command_list_handle_t list = list_new();
        for (size_t at = 0, size; at < COUNT; at += size, random.offset += size) {
            size = prng_range(&prng, 1, COUNT / 4) * (reference_bits(dtype) == 4 ? 2 : 1);
            size = size < COUNT - at ? size : COUNT - at;
            ASSERT_OK(zefill_fill_random(gpu.zefill, list, buffer.ptr + bytes_of(dtype, at), dtype,
                                         size, &random, NO_EVENTS));
        }
        list_run(list);
        ASSERT_BUFFER(&buffer, "%s", random_text(dtype, &random));
        buffer_free(&buffer);
        free(whole);
    }
}

/* Draws that chance would never give: the ends, the middle, and the edges of each octave. */
static void extreme_draws_stay_in_range(void **state)
{
    prng_t prng = {43 + extra_seed};
    for (int i = 0; i < 120; i++)
        FOR_EACH_DTYPE(dtype)
        {
            zefill_random_t random = any_random(&prng, dtype);
            int n = draw_bits(dtype, &random);
            __uint128_t all = ~(__uint128_t)0 >> (128 - n);
            __uint128_t draw = i % 4 < 2 ? 0 : all >> (i % 8 < 4 ? 1 : prng_range(&prng, 1, n - 1));
            force_draw(&prng, dtype, &random, i % 2 ? all - draw : draw);
            uint8_t *values = device_values(dtype, 1, &random);
            uint64_t code = element_read(values, reference_bits(dtype), 0);
            long double x = decode(dtype, code);
            free(values);
            ends_t ends = ends_of(dtype, &random);
            if (code != random_reference(dtype, &random, 0) ||
                (random.distribution != ZEFILL_BITS && !(x >= ends.first && x <= ends.last)))
                fail_msg("code %#" PRIx64 " from %s", code, random_text(dtype, &random));
        }
}

/* With 16 bits in a draw, this many elements meet the highest draw several times. */
static void half_types_never_reach_the_upper_bound(void **state)
{
    enum { COUNT = 1 << 19 };
    const zefill_dtype_t dtypes[] = {ZEFILL_F16, ZEFILL_BF16};
    const uint16_t below_one[] = {0x3bff, 0x3f7f};
    for (size_t t = 0; t < COUNT_OF(dtypes); t++) {
        uint8_t *values =
            device_values(dtypes[t], COUNT, &(zefill_random_t){ZEFILL_UNIFORM, .high = 1});
        uint64_t most = 0;
        for (int64_t i = 0; i < COUNT; i++)
            most = element_read(values, 16, i) > most ? element_read(values, 16, i) : most;
        assert_int_equal(most, below_one[t]);
        free(values);
    }
}

/* The rounding mode and, on x86, the handling of subnormals. */
static unsigned floating_point_state(void)
{
#ifdef __x86_64__
    return _mm_getcsr() & ~(unsigned)_MM_EXCEPT_MASK;
#else
    return (unsigned)fegetround();
#endif
}

static void check_host(prng_t *prng, zefill_dtype_t dtype, size_t count,
                       const zefill_random_t *random)
{
    static const int roundings[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    size_t at = prng_range(prng, 1, 8), bytes = bytes_of(dtype, count) + 32;
    uint8_t *expected = malloc(2 * bytes), *actual = expected + bytes;
    assert_non_null(expected);
    prng_bytes(prng, expected, bytes);
    memcpy(actual, expected, bytes);
    expect(expected + at, dtype, count, random);

    fenv_t usual;
    fegetenv(&usual);
    fesetround(PRNG_PICK(prng, roundings));
#ifdef __x86_64__
    const unsigned flush_subnormals = 0x8040;
    _mm_setcsr(_mm_getcsr() | (prng_one_in(prng, 2) ? flush_subnormals : 0));
#endif
    unsigned before = floating_point_state();
    ze_result_t result = zefill_fill_random_host(actual + at, dtype, count, random);
    unsigned after = floating_point_state();
    fesetenv(&usual);
    ASSERT_OK(result);
    assert_int_equal(after, before);
    if (memcmp(actual, expected, bytes) != 0)
        fail_msg("state %#x, %zu of %s", before, count, random_text(dtype, random));
    free(expected);
}

static void the_host_ignores_the_floating_point_state(void **state)
{
    prng_t prng = {44 + extra_seed};
    for (int i = 0; i < 500; i++)
        FOR_EACH_DTYPE(dtype)
        {
            zefill_random_t random = any_random(&prng, dtype);
            /* The least draw often gives a zero, whose sign is at risk. */
            if (prng_one_in(&prng, 3))
                force_draw(&prng, dtype, &random, 0);
            check_host(&prng, dtype, prng_range(&prng, 0, 40), &random);
        }
}

/* It makes 256 units at a time, and up to 16 blocks with narrower vectors. Within these fills the
 * index wraps, or the low word of the block's number does. */
static void the_host_fills_any_count_from_any_offset(void **state)
{
    prng_t prng = {45 + extra_seed};
    for (int i = 0; i < 12; i++)
        FOR_EACH_DTYPE(dtype)
        {
            zefill_random_t random = any_random(&prng, dtype);
            int64_t unit = 128 / draw_bits(dtype, &random), blocks = i < 4 ? 256 + 20 * i : 3 * i;
            size_t count = blocks * unit + prng_range(&prng, -2, 2);
            random.offset =
                (i % 2 ? 0 : (uint64_t)unit << 32) - prng_range(&prng, 0, (int64_t)count);
            check_host(&prng, dtype, count, &random);
        }
}

int random_flat_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seed_42_starts_as_published),
        cmocka_unit_test(seeded_fills_match_the_reference),
        cmocka_unit_test(items_loop_over_a_long_fill),
        cmocka_unit_test(a_split_fill_has_the_same_bits),
        cmocka_unit_test(extreme_draws_stay_in_range),
        cmocka_unit_test(half_types_never_reach_the_upper_bound),
        cmocka_unit_test(the_host_ignores_the_floating_point_state),
        cmocka_unit_test(the_host_fills_any_count_from_any_offset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
