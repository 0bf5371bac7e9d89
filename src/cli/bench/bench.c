/* zefill bench */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
    "Usage: zefill bench [OPTIONS]\n\n"
    "Checks and times each operation, beside a flat fill of as many bytes and the driver's own\n"
    "zeCommandListAppendMemoryFill.\n\n"
    "  --only GROUPS      some of zero, pattern, random, draws, pad, tensor, cliffs, layouts,\n"
    "                     batch, models, serving, mode\n"
    "  --match TEXT       only the rows with TEXT in their name; it may be repeated\n"
    "  --problems FILE    time your own shapes: lines of TYPES TAG DIMS; - reads stdin\n"
    "  --operation NAME   for your own shapes; zero_pad unless given\n"
    "  --json             print JSON instead of a table\n"
    "  --device N         as numbered by 'zefill devices'; 0 unless given\n"
    "  --stores KIND      auto, vector (16 bytes an item) or block (sub-group writes)\n"
    "  --runs N           take the median of N runs; 9 unless given\n"
    "  --shrink N         divide the built-in sizes by N; by default they suit the device\n"
    "  --flush KIND       empty the caches before each run by read (the default), write or none\n"
    "  --no-driver-fill   do not time the driver's fill\n"
    "  --quiet            show no progress\n\n"
    "A problem may end with operation=NAMES, distribution=NAMES, border=SIZES or strides=SIZES.\n"
    "With a distribution it may also have draw_bits=N and offset=N.\n"
    "On the virtual GPU the defaults are --runs 1 --shrink 4096 --flush none.\n\n"
    "Examples:\n"
    "  zefill bench --json > figures.json\n"
    "  zefill bench --only zero --stores vector\n"
    "  zefill bench --only draws --match 'normal f16'\n"
    "  echo 'f16,s8 nChw16c 8x3x224x224' | zefill bench --problems -\n"
    "  echo 'bf16 nhwc 8x64x56x56 distribution=uniform,normal' | zefill bench --problems -\n";

const char *const flush_names[] = {"read", "write", "none", NULL};
const char *const store_names[] = {"auto", "vector", "block", NULL};
const settings_t default_settings = {.flush = FLUSH_DEFAULT, .driver_fill = true};

enum { MAX_MATCHES = 32 };

typedef struct {
    settings_t settings;
    zefill_options_t library;
    unsigned device, groups, match_count;
    const char *matches[MAX_MATCHES];
    const operation_t *operation;
    const char *problems;
} request_t;

static request_t parse_request(int argc, char **argv)
{
    static const struct option options[] = {
        {"only", required_argument, NULL, 'o'},   {"problems", required_argument, NULL, 'p'},
        {"device", required_argument, NULL, 'd'}, {"stores", required_argument, NULL, 's'},
        {"runs", required_argument, NULL, 'r'},   {"shrink", required_argument, NULL, 'k'},
        {"flush", required_argument, NULL, 'f'},  {"no-driver-fill", no_argument, NULL, 'n'},
        {"json", no_argument, NULL, 'j'},         {"quiet", no_argument, NULL, 'q'},
        {"match", required_argument, NULL, 'm'},  {"operation", required_argument, NULL, 'O'},
        {"help", no_argument, NULL, 'h'},         {0}};
    request_t request = {.settings = default_settings};
    for (int option; (option = next_option(argc, argv, options, help)) != -1;) {
        if (option == 'o')
            request.groups |= rows_parse_groups(optarg);
        else if (option == 'p' && request.problems)
            die(EXIT_USAGE, "--problems takes one file");
        else if (option == 'p')
            request.problems = optarg;
        else if (option == 'm' && request.match_count == MAX_MATCHES)
            die(EXIT_USAGE, "--match may be given %d times at most", MAX_MATCHES);
        else if (option == 'm')
            request.matches[request.match_count++] = optarg;
        else if (option == 'O')
            request.operation = parse_operation(optarg, "");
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
        request.settings.quiet |= option == 'q';
    }
    refuse_operands(argc, argv);
    if (request.operation && !request.problems)
        die(EXIT_USAGE, "--operation works only with --problems");
    if (!request.operation)
        request.operation = operation_named("zero_pad");
    if (!request.groups && !request.problems)
        request.groups = ~0U;
    if (!request.groups)
        request.settings.shrink = 1; /* the user's own shapes are never shrunk */
    return request;
}

/* Drivers misreport their caches, so the flush is simply larger than any GPU's where it fits. On a
 * CPU it is kept short, as the sizes are. The virtual GPU interprets each instruction and has no
 * caches, so it gets 256 KiB in place of 1 GiB, one run and no flush. */
void settings_suit_device(settings_t *settings, const device_t *device)
{
    bool cpu = device_is_cpu(device);
    size_t room = MIN(device->properties.maxMemAllocSize, device->memory_bytes / 2);
    unsigned shrink = device->is_virtual ? 4096 : cpu ? 128 : 1;
    while (GIB / shrink > room / 2 && shrink < 1024)
        shrink *= 2;
    if (settings->shrink == 0)
        settings->shrink = shrink;
    if (settings->runs == 0)
        settings->runs = device->is_virtual ? 1 : 9;
    if (settings->flush == FLUSH_DEFAULT)
        settings->flush = device->is_virtual ? FLUSH_NONE : FLUSH_READ;
    if (settings->flush != FLUSH_NONE)
        settings->flush_bytes = cpu ? 32 * MIB : 512 * MIB / shrink;
}

/* Leaves the rows that the request names. */
static void select_rows(rows_t *rows, const request_t *request)
{
    bool has_matched[MAX_MATCHES] = {false};
    size_t kept = 0;
    for (size_t i = 0; i < rows->count; i++) {
        bool is_wanted = request->match_count == 0;
        for (unsigned m = 0; m < request->match_count; m++)
            if (strstr(rows->items[i].name, request->matches[m]))
                is_wanted = has_matched[m] = true;
        if (is_wanted)
            rows->items[kept++] = rows->items[i];
    }
    rows->count = kept;
    for (unsigned m = 0; m < request->match_count; m++)
        if (!has_matched[m])
            die(EXIT_USAGE, "no row of the chosen groups has '%s' in its name",
                request->matches[m]);
}

void progress_begin(const rows_t *rows, size_t index)
{
    bool terminal = isatty(STDERR_FILENO);
    fprintf(stderr, "%s[%zu/%zu] %s: %s%s", terminal ? "\0337" : "", index + 1, rows->count,
            rows->items[index].group, rows->items[index].name, terminal ? "" : "\n");
}

void progress_end(void)
{
    if (isatty(STDERR_FILENO))
        fputs("\0338\033[J", stderr);
}

size_t bench_rows(const bench_timer_t *timer, const rows_t *rows)
{
    const settings_t *settings = timer->settings;
    row_t smallest = {.job = {operation_named("zero_out"), .layout = flat_layout(ZEFILL_U8, 16)}};
    print_begin(timer->device, settings, measure_row(timer, &smallest).zefill.median_us);

    size_t failed = 0;
    for (size_t i = 0; i < rows->count; i++) {
        row_t *row = &rows->items[i];
        if (!settings->quiet)
            progress_begin(rows, i);
        result_t result = measure_row(timer, row);
        if (!settings->quiet)
            progress_end();
        print_row(settings, row, i > 0 ? row - 1 : NULL, &result);
        failed += result.status == ROW_FAILED;
    }
    print_end(timer->device, settings);
    return failed;
}

int bench_command(int argc, char **argv)
{
    request_t request = parse_request(argc, argv);
    const settings_t *settings = &request.settings;
    device_t device = device_choose(request.device, &request.library);
    settings_suit_device(&request.settings, &device);
    rows_t rows = {.device = &device, .shrink = settings->shrink};
    rows_add_groups(&rows, request.groups);
    if (request.problems)
        rows_add_file(&rows, request.problems, request.operation);
    select_rows(&rows, &request);

    bench_timer_t timer;
    timer_open(&timer, &device, settings);
    size_t failed = bench_rows(&timer, &rows);
    timer_close(&timer);
    device_close(&device);
    free(rows.items);
    if (failed)
        die(EXIT_FAILURE, "%zu of %zu rows failed", failed, rows.count);
    return EXIT_SUCCESS;
}
