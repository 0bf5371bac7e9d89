/* The report's checks: some of the benchmark's groups at a small size, and every random fill. */
#include "../problem.h"
#include "coverage.h"
#include "report.h"

#include <stdlib.h>

/* What is 1 GiB in the benchmark becomes 64 KiB. */
enum { SHRINK = 16384 };

/* An Xe core holds 1,024 items, so with this much for each core a flat kernel goes round its loop.
 */
#define CORE_BYTES (48 * KIB)

/* The library picks a kernel by the distribution, the draw and the type, and has others for a
 * tensor whose order in memory is not the logical one. */
static void add_random_fills(rows_t *rows, zefill_random_t random, zefill_dtype_t dtype)
{
    job_t job = {operation_named("fill_random"),
                 .layout = flat_layout(dtype, rows->device->info.compute_units * CORE_BYTES + 8),
                 .misalignment = 8, .random = random};
    if (!can_draw(&job.random, dtype))
        return; /* a pairing that makes no sense */
    rows_add(rows, random_name(&random, zefill_dtype_name(dtype)).text, job);
    job.operation = operation_named("fill_random_tensor");
    job.layout = parse_layout(dtype, "nChw16c", "2x19x7x9", "");
    rows_add(rows, random_name(&random, text_of("%s nChw16c", zefill_dtype_name(dtype)).text).text,
             job);
}

static rows_t list_checks(const device_t *device)
{
    rows_t rows = {.device = device, .shrink = SHRINK};
    rows_add_groups(&rows, rows_parse_groups("zero,pattern,random,pad,tensor,cliffs,batch,models,"
                                             "serving,mode"));
    rows.group = "pairings";
    for (zefill_distribution_t kind = ZEFILL_DEFAULT; distribution_names[kind]; kind++)
        for (zefill_dtype_t dtype = ZEFILL_F64; zefill_dtype_bits(dtype); dtype++)
            for (uint32_t bits = 0; bits <= 32; bits += bits ? bits : 8)
                add_random_fills(&rows, with_draw_bits(plain_random(kind, dtype), bits), dtype);
    return rows;
}

static bool check_row(const device_t *device, row_t *row, coverage_t *coverage)
{
    job_t *job = &row->job;
    if (!job_alloc(device, job))
        device_fail(text_of("%s has no free memory", device->properties.name));
    /* If the program crashes or hangs here, the file ends with the culprit. */
    printf("  %-20s %-52s ", job->operation->name, row->name);
    fflush(stdout);
    printf("%-26s", coverage_add(coverage, device, device->info.stores, job).text);
    fflush(stdout);

    bool is_appended = job_append(job, NULL) == ZE_RESULT_SUCCESS;
    device_run(device);
    text_t fault =
        is_appended ? job_check(device, job, SIZE_MAX) : text_of("%s", zefill_last_error());
    job_free(device, job);
    printf("%s%s\n", *fault.text ? "FAILED: " : "ok", fault.text);
    return !*fault.text;
}

static size_t check_rows(const device_t *device, rows_t rows, coverage_t *coverage)
{
    size_t failed = 0;
    for (size_t i = 0; i < rows.count; i++) {
        progress_begin(&rows, i);
        failed += !check_row(device, &rows.items[i], coverage);
        progress_end();
    }
    free(rows.items);
    return failed;
}

checks_t report_checks(const device_t *device)
{
    coverage_t coverage = {0};
    printf("  %-20s %-52s %-26s%s\n", "Operation", "On", "Kernels", "Bytes");
    size_t failed = check_rows(device, list_checks(device), &coverage);

    /* Flat fills have a second kernel, in a module that only such a handle uses. */
    device_t with_blocks = *device;
    zefill_options_t options = {.stores = ZEFILL_STORES_BLOCK};
    REQUIRE(zefill_open(device->context, device->handle, &options, &with_blocks.zefill));
    REQUIRE(zefill_get_device_info(with_blocks.zefill, &with_blocks.info));
    rows_t rows = {.shrink = SHRINK};
    rows_add_groups(&rows, rows_parse_groups("zero"));
    failed += check_rows(&with_blocks, rows, &coverage);

    putchar('\n');
    checks_t checks = {failed, coverage_finish(&coverage, &with_blocks)};
    device_print_modules(&with_blocks);
    zefill_close(with_blocks.zefill);
    return checks;
}
