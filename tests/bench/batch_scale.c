/* What a batch of 10,000 and of 100,000 entries costs the host under Intel's driver. It fails if an
 * entry of the larger costs half as much again. Usage: on-virtual GPU batch_scale */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "driver.h"
#include "timing.h"

enum { MOST = 100000, KINDS = 24, SLOT_BYTES = 4096, ROUNDS = 9 };

static zefill_init_t entries[MOST];
static zefill_layout_t layouts[MOST];

/* The kinds take turns: constants, dense and transposed tensors, and shards of columns. */
static void make_entries(uint8_t *memory)
{
    static const zefill_random_t normal = {ZEFILL_NORMAL, .seed = 1, .stddev = 0.02};
    static const int64_t whole_dims[] = {64, 64}, origin[] = {0, 32};
    for (size_t i = 0; i < MOST; i++) {
        size_t kind = i % KINDS;
        const int64_t dims[] = {16 + (int64_t)kind, 32};
        ASSERT_OK(
            zefill_layout_from_tag(&layouts[i], ZEFILL_BF16, 2, dims, kind % 4 == 1 ? "ba" : "ab"));
        entries[i] = (zefill_init_t){.ptr = memory + i * SLOT_BYTES,
                                     .layout = &layouts[i],
                                     .random = kind % 4 ? &normal : NULL,
                                     .whole_dims = kind % 4 == 2 ? whole_dims : NULL,
                                     .origin = kind % 4 == 2 ? origin : NULL};
    }
}

static double peak_bytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return 1024.0 * (double)usage.ru_maxrss;
}

static double time_batch(zefill_handle_t zefill, ze_command_list_handle_t list, size_t count)
{
    double times_us[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        double start = now_us();
        ASSERT_OK(zefill_init_batch(zefill, list, entries, count, NO_EVENTS));
        times_us[i] = now_us() - start;
        ASSERT_OK(zeCommandListReset(list));
    }
    return median(times_us, ROUNDS);
}

int main(void)
{
    driver_open(this_model());
    zefill_handle_t zefill = open_with((zefill_options_t){0});
    ze_command_list_handle_t list = list_new();
    make_entries(gpu_alloc((size_t)MOST * SLOT_BYTES));
    time_batch(zefill, list, KINDS);

    puts("| Entries | ms | us for each | Peak memory for each, with the driver's "
         "|\n|---|---|---|---|");
    double before = peak_bytes(), each_us[2], each_bytes[2];
    for (size_t i = 0, count = MOST / 10; i < 2; i++, count *= 10) {
        double us = time_batch(zefill, list, count);
        each_us[i] = us / (double)count;
        each_bytes[i] = (peak_bytes() - before) / (double)count;
        printf("| %zu | %.1f | %.2f | %.0f bytes |\n", count, us / 1e3, each_us[i], each_bytes[i]);
    }
    return each_us[1] > 1.5 * each_us[0] || each_bytes[1] > 1.5 * each_bytes[0] ? EXIT_FAILURE
                                                                                : EXIT_SUCCESS;
}
