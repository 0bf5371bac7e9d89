/* Plans for flat random fills at sizes that no test could run. The stub itself refuses an empty
 * grid, and one of 2^31 items. */
#include "kernels/random/random.h"
#include "reference.h"
#include "unit.h"

/* What the launches so far have filled, from `start` on. */
static struct {
    uintptr_t start;
    uint64_t done; /* elements of a flat fill, or rows */
    int launches;
} seen;

static const struct random_flat_args *args_of(const command_t *launch)
{
    return (const void *)launch->args;
}

static uint64_t items_of(const command_t *launch)
{
    return (uint64_t)launch->group_count * launch->group_size;
}

/* The run at `address` needs no more than a row's items, and a group's places fit in 32 bits. */
static void check_reach(const command_t *launch, uintptr_t address)
{
    const struct random_run *run = &args_of(launch)->run;
    uint64_t item_elements = (uint64_t)run->steps << run->source.log_unit;
    uint64_t row_items = args_of(launch)->row_items.value;
    uint64_t lead = address % run_alignment(launch->group_size) * 8 / run->source.bits;
    assert_in_range(run->steps, 1, MAX_STEPS);
    assert_true(item_elements * launch->group_size * run->source.bits / 4 <= 1ULL << 31);
    assert_true(row_items * item_elements >= lead + run->count);
    assert_int_equal(row_items % launch->group_size, 0);
    assert_in_range(items_of(launch) - row_items * args_of(launch)->row_count, 0, TEAM - 1);
}

static void follow_run(const command_t *launch)
{
    const struct random_run *run = &args_of(launch)->run;
    uintptr_t address = (uintptr_t)launch->pointers[0];
    assert_int_equal((address - seen.start) * 2, seen.done * (run->source.bits / 4));
    assert_int_equal(run->source.offset, seen.done);
    check_reach(launch, address);
    seen.done += run->count;
    seen.launches++;
}

TEST(one_launch_covers_a_fill_of_any_memory)
{
    static const zefill_dtype_t dtypes[] = {ZEFILL_U4, ZEFILL_S16, ZEFILL_S64};
    static const uint64_t counts[] = {1, 4097, (1ULL << 32) + 17, 1ULL << 40, (1ULL << 43) + 1};
    const zefill_random_t randoms[] = {{.distribution = ZEFILL_BITS},
                                       {.distribution = ZEFILL_INTEGERS, .max = 5}};
    assert_ok(rig_open(&rig, NULL));
    rig.list.observe = follow_run;
    for (size_t t = 0; t < COUNT_OF(dtypes) * COUNT_OF(randoms); t++) {
        for (size_t c = 0; c < COUNT_OF(counts); c++) {
            seen.start = MEMORY + 248, seen.done = 0, seen.launches = 0;
            assert_ok(zefill_fill_random(TARGET(seen.start), dtypes[t / 2], counts[c],
                                         &randoms[t % 2], NO_EVENTS));
            assert_int_equal(seen.done, counts[c]);
            assert_int_equal(seen.launches, 1);
        }
    }
    assert_refused(zefill_fill_random(TARGET(MEMORY), ZEFILL_U4, 1ULL << 52, randoms, NO_EVENTS),
                   UNSUPPORTED_SIZE, "count");
}

static void follow_rows(const command_t *launch)
{
    const struct random_flat_args *args = args_of(launch);
    uintptr_t address = (uintptr_t)launch->pointers[0];
    assert_int_equal(address, seen.start + seen.done * args->pitch_bytes);
    assert_int_equal((uintptr_t)launch->pointers[1], MEMORY + 8 + seen.done * sizeof(uint64_t));
    assert_int_equal((uintptr_t)launch->pointers[2], MEMORY + seen.done * sizeof(uint64_t));
    assert_int_equal((uintptr_t)launch->pointers[3], MEMORY + 4 + seen.done * sizeof(int32_t));
    for (uint64_t row = 0; row < TEAM; row++)
        check_reach(launch, address + row * args->pitch_bytes);
    seen.done += args->row_count;
    seen.launches++;
}

TEST(launches_cover_any_number_of_rows)
{
    static const struct {
        size_t count, length;
        int launches;
    } cases[] = {{64, 50257, 1}, {3, 1023, 1}, {3, 1ULL << 33, 1}, {160000000, 3, 3}};
    zefill_rows_t rows = {.seeds = address(MEMORY),
                          .offsets = address(MEMORY + 8),
                          .steps = address(MEMORY + 4),
                          .step_type = ZEFILL_S32};
    assert_ok(rig_open(&rig, NULL));
    rig.list.observe = follow_rows;
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        rows.count = cases[c].count, rows.length = cases[c].length;
        seen.start = MEMORY + 4, seen.done = 0, seen.launches = 0;
        assert_ok(zefill_fill_random_rows(TARGET(seen.start), ZEFILL_F32, &rows,
                                          &(zefill_random_t){0}, NO_EVENTS));
        assert_int_equal(seen.done, rows.count);
        assert_int_equal(seen.launches, cases[c].launches);
    }
    rig.list.observe = NULL;
    rows.count = 1ULL << 57, rows.length = 2;
    assert_refused(
        zefill_fill_random_rows(TARGET(MEMORY), ZEFILL_U4, &rows, &(zefill_random_t){0}, NO_EVENTS),
        UNSUPPORTED_SIZE, "launches");
    rows.count = 1, rows.length = 1ULL << 50;
    assert_refused(
        zefill_fill_random_rows(TARGET(MEMORY), ZEFILL_U4, &rows, &(zefill_random_t){0}, NO_EVENTS),
        UNSUPPORTED_SIZE, "rows.length");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(one_launch_covers_a_fill_of_any_memory),
        UNIT(launches_cover_any_number_of_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
