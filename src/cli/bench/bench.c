/* zefill bench */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char help[] =
    "Usage: zefill bench [OPTIONS]\n\n"
    "Times each operation with kernel timestamps, after checking its result, beside the\n"
    "driver's own zeCommandListAppendMemoryFill.\n\n"
    "  --only GROUPS      some of zero, pattern, random, pad, pad10, tensor, batch, mode\n"
    "  --problems FILE    zero-pad your own shapes: lines of TYPES TAG DIMS; - reads stdin\n"
    "  --json             print JSON instead of a table\n"
    "  --device N         as numbered by 'zefill devices'; 0 unless given\n"
    "  --stores KIND      auto, vector (16 bytes an item) or block (sub-group writes)\n"
    "  --runs N           take the median of N runs; 9 unless given\n"
    "  --shrink N         divide the built-in sizes by N; by default they suit the device\n"
    "  --flush KIND       empty the caches before each run by read (the default), write or none\n"
    "  --no-driver-fill   do not time the driver's fill\n"
    "  --quiet            show no progress\n\n"
    "Examples:\n"
    "  zefill bench --json > figures.json\n"
    "  zefill bench --only zero --stores vector\n"
    "  echo 'f16,s8 nChw16c 8x3x224x224' | zefill bench --problems -\n";

const char *const flush_names[] = {"read", "write", "none", NULL};
const char *const store_names[] = {"auto", "vector", "block", NULL};

/* How much of each result the host reads back. */
#define CHECKED_BYTES MIB

typedef struct {
    settings_t settings;
    zefill_options_t library;
    unsigned device, groups;
    const char *problems;
    bool quiet;
} request_t;

static request_t parse_request(int argc, char **argv)
{
    static const struct option options[] = {
        {"only", required_argument, NULL, 'o'},   {"problems", required_argument, NULL, 'p'},
        {"device", required_argument, NULL, 'd'}, {"stores", required_argument, NULL, 's'},
        {"runs", required_argument, NULL, 'r'},   {"shrink", required_argument, NULL, 'k'},
        {"flush", required_argument, NULL, 'f'},  {"no-driver-fill", no_argument, NULL, 'n'},
        {"json", no_argument, NULL, 'j'},         {"quiet", no_argument, NULL, 'q'},
        {"help", no_argument, NULL, 'h'},         {0}};
    request_t request = {.settings = {.runs = 9, .driver_fill = true}};
    for (int option; (option = next_option(argc, argv, options, help)) != -1;) {
        if (option == 'o')
            request.groups |= rows_parse_groups(optarg);
        else if (option == 'p' && request.problems)
            die(EXIT_USAGE, "--problems takes one file");
        else if (option == 'p')
            request.problems = optarg;
        else if (option == 'd')
            request.device = number_argument("--device", 0, MAX_DEVICES - 1);
        else if (option == 's')
            request.library.stores = choice_argument("--stores", store_names);
        else if (option == 'r')
            request.settings.runs = number_argument("--runs", 1, MAX_RUNS);
        else if (option == 'k')
            request.settings.shrink = number_argument("--shrink", 1, 1 << 20);
        else if (option == 'f')
            request.settings.flush = choice_argument("--flush", flush_names);
        request.settings.driver_fill &= option != 'n';
        request.settings.json |= option == 'j';
        request.quiet |= option == 'q';
    }
    refuse_operands(argc, argv);
    if (!request.groups && !request.problems)
        request.groups = ~0U;
    if (!request.groups)
        request.settings.shrink = 1; /* the user's own shapes are never shrunk */
    return request;
}

/* Drivers misreport their caches, so the flush is simply larger than any GPU's where it fits. On a
 * CPU it is kept short, as the sizes are. */
static void suit_device(settings_t *settings, const device_t *device)
{
    bool cpu = device_is_cpu(device);
    size_t room = MIN(device->properties.maxMemAllocSize, device->memory_bytes / 2);
    unsigned shrink = cpu ? 128 : 1;
    while (GIB / shrink > room / 2 && shrink < 1024)
        shrink *= 2;
    if (settings->shrink == 0)
        settings->shrink = shrink;
    if (settings->flush != FLUSH_NONE)
        settings->flush_bytes = cpu ? 32 * MIB : 512 * MIB / shrink;
}

static result_t check(const device_t *device, const row_t *row)
{
    ze_result_t appended = job_append(device, &row->job, NULL);
    if (appended != ZE_RESULT_SUCCESS) {
        bool lacking =
            row->job.kind == JOB_ZERO_OUT_MODE && appended == ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
        return (result_t){.status = lacking ? ROW_SKIPPED : ROW_FAILED,
                          .reason = text_of("%s", zefill_last_error())};
    }
    device_run(device);
    text_t fault = job_check(device, &row->job, CHECKED_BYTES);
    return (result_t){.status = *fault.text ? ROW_FAILED : ROW_OK, .reason = fault};
}

static result_t run_row(const bench_timer_t *timer, row_t row)
{
    const device_t *device = timer->device;
    if (!job_alloc(device, &row.job)) {
        text_t size = size_text(zefill_layout_bytes(&row.job.layout));
        return (result_t){.status = ROW_SKIPPED, .reason = text_of("no room for %s", size.text)};
    }
    result_t result = check(device, &row);
    if (result.status == ROW_OK && row.bytes == 0) {
        result.reason = text_of("no padding");
    } else if (result.status == ROW_OK) {
        result.zefill = timer_measure(timer, &row, false);
        if (timer->settings->driver_fill)
            result.driver_fill = timer_measure(timer, &row, true);
    }
    job_free(device, &row.job);
    return result;
}

int bench_command(int argc, char **argv)
{
    request_t request = parse_request(argc, argv);
    const settings_t *settings = &request.settings;
    device_t device = device_choose(request.device, &request.library);
    suit_device(&request.settings, &device);
    rows_t rows = {0};
    rows_add_groups(&rows, request.groups, &device, settings->shrink);
    if (request.problems)
        rows_add_problems(&rows, request.problems);

    bench_timer_t timer;
    timer_open(&timer, &device, settings);
    row_t smallest = {.job = {.kind = JOB_ZERO_OUT, .layout = job_flat_layout(ZEFILL_U8, 16)},
                      .bytes = 16};
    report_begin(&device, settings, run_row(&timer, smallest).zefill.median);

    size_t failed = 0;
    bool terminal = !request.quiet && isatty(STDERR_FILENO);
    for (size_t i = 0; i < rows.count; i++) {
        const row_t *row = &rows.items[i];
        /* On a terminal the line is saved and wiped, so that it never mixes with the results. */
        if (!request.quiet)
            fprintf(stderr, "%s[%zu/%zu] %s: %s%s", terminal ? "\0337" : "", i + 1, rows.count,
                    row->group, row->name, terminal ? "" : "\n");
        result_t result = run_row(&timer, *row);
        if (terminal)
            fputs("\0338\033[J", stderr);
        report_row(settings, row, i ? row - 1 : NULL, &result);
        failed += result.status == ROW_FAILED;
    }
    report_end(settings);

    timer_close(&timer);
    device_close(&device);
    free(rows.items);
    if (failed)
        die(EXIT_FAILURE, "%zu of %zu rows failed", failed, rows.count);
    return EXIT_SUCCESS;
}
