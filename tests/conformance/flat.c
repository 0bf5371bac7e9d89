/* Zero-out and pattern fills. */
#include "check.h"
#include "groups.h"

static void zero_out_at_every_small_size_and_alignment(void **state)
{
    size_t sizes[81];
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        sizes[i] = i;
    for (size_t misalignment = 0; misalignment <= 32; misalignment++)
        check_flat((flat_t){0}, misalignment, sizes, COUNT_OF(sizes));
}

static void zero_out_with_every_head_and_tail_around_a_body(void **state)
{
    for (size_t misalignment = 0; misalignment < 256; misalignment++) {
        const size_t sizes[] = {255, 1024 - misalignment, 8192, 9000 + 2 * misalignment};
        check_flat((flat_t){0}, misalignment, sizes, COUNT_OF(sizes));
    }
}

static void zero_out_around_tile_sizes(void **state)
{
    static const size_t misalignments[] = {0, 1, 16, 255};
    size_t sizes[MAX_TILE_SIZES], count = tile_sizes(1 << 19, sizes);
    for (size_t i = 0; i < COUNT_OF(misalignments); i++)
        check_flat((flat_t){0}, misalignments[i], sizes, count);
    check_flat((flat_t){0}, 3, &(size_t){(24 << 20) + 77}, 1);
}

static void patterns_of_every_size_at_odd_addresses(void **state)
{
    prng_t prng = {1 + extra_seed};
    uint8_t pattern[ZEFILL_MAX_PATTERN_BYTES];
    for (size_t size = 1; size <= sizeof pattern; size++) {
        prng_bytes(&prng, pattern, size);
        const size_t sizes[] = {1,
                                size - 1,
                                size,
                                size + 1,
                                17 * size + 5,
                                (size_t)prng_range(&prng, 2, 64),
                                (size_t)prng_range(&prng, 8192, 70000)};
        check_flat((flat_t){pattern, size, NULL}, prng_next(&prng) % 256 | 1, sizes,
                   COUNT_OF(sizes));
    }
}

static void patterns_at_every_alignment(void **state)
{
    static const size_t pattern_sizes[] = {1, 2, 3, 4, 5, 8, 12, 16, 24, 32, 256};
    static const size_t sizes[] = {6, 15, 16, 33, 4096 + 7};
    uint8_t pattern[ZEFILL_MAX_PATTERN_BYTES];
    prng_bytes(&(prng_t){2 + extra_seed}, pattern, sizeof pattern);
    for (size_t i = 0; i < COUNT_OF(pattern_sizes); i++)
        for (size_t misalignment = 0; misalignment <= 16; misalignment++)
            check_flat((flat_t){pattern, pattern_sizes[i], NULL}, misalignment, sizes,
                       COUNT_OF(sizes));
}

static void patterns_keep_their_phase_over_long_ranges(void **state)
{
    static const size_t pattern_sizes[] = {2, 3, 16, 24, 64, 251, 256};
    prng_t prng = {3 + extra_seed};
    uint8_t pattern[ZEFILL_MAX_PATTERN_BYTES];
    size_t sizes[MAX_TILE_SIZES], count = tile_sizes(1 << 16, sizes);
    sizes[count++] = (5 << 20) + 13;
    for (size_t i = 0; i < COUNT_OF(pattern_sizes); i++) {
        prng_bytes(&prng, pattern, sizeof pattern);
        check_flat((flat_t){pattern, pattern_sizes[i], NULL}, any_misalignment(&prng, ZEFILL_U8),
                   sizes, count);
    }
}

/* A planner may shorten a pattern that repeats itself, and must not be fooled by one that nearly
 * does. */
static void patterns_that_nearly_repeat(void **state)
{
    static const size_t pattern_sizes[] = {2, 6, 16, 17, 32, 48, 256};
    static const size_t sizes[] = {5, 5000};
    for (size_t i = 0; i < COUNT_OF(pattern_sizes); i++) {
        uint8_t pattern[ZEFILL_MAX_PATTERN_BYTES] = {0};
        flat_t flat = {pattern, pattern_sizes[i], NULL};
        check_flat(flat, 7, sizes, COUNT_OF(sizes));
        pattern[pattern_sizes[i] - 1] = 0x80;
        check_flat(flat, 7, sizes, COUNT_OF(sizes));
    }
}

int flat_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zero_out_at_every_small_size_and_alignment),
        cmocka_unit_test(zero_out_with_every_head_and_tail_around_a_body),
        cmocka_unit_test(zero_out_around_tile_sizes),
        cmocka_unit_test(patterns_of_every_size_at_odd_addresses),
        cmocka_unit_test(patterns_at_every_alignment),
        cmocka_unit_test(patterns_keep_their_phase_over_long_ranges),
        cmocka_unit_test(patterns_that_nearly_repeat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
