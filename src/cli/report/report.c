/* zefill report */
#include "report.h"
#include "../platform.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char help[] =
    "Usage: zefill report [--device N] [--output FILE]\n\n"
    "Checks the bytes of every operation and kernel on an Intel GPU, and times the main ones. It\n"
    "writes one file to attach to a bug report, with no user or host name in it. The exit code is\n"
    "0 only if real Intel hardware gave right bytes. It never runs on the emulator.\n\n"
    "  --device N      as numbered by 'zefill devices'; 0 unless given\n"
    "  --output FILE   write there, and not to a new zefill-report.txt; - is stdout\n";

static text_t output_path; /* empty if the report goes to stdout itself */
static bool has_result;

/* An earlier report is kept. */
static FILE *create_numbered_file(void)
{
    for (unsigned n = 1;; n++) {
        output_path = n == 1 ? text_of("zefill-report.txt") : text_of("zefill-report-%u.txt", n);
        FILE *file = platform_create_file(output_path.text);
        if (file || errno != EEXIST)
            return file;
    }
}

/* Every section goes to stdout, so the file takes its place. */
static void open_output(const char *path)
{
    if (path && strcmp(path, "-") == 0)
        return;
    if (path)
        output_path = text_of("%s", path);
    FILE *file = path ? fopen(path, "w") : create_numbered_file();
    if (!file || dup2(fileno(file), STDOUT_FILENO) < 0)
        die(EXIT_FAILURE, "cannot write %s: %s", output_path.text, strerror(errno));
    fclose(file);
}

/* Ends the report, and repeats its last line for the user. */
static void print_result(const char *result)
{
    has_result = true;
    printf("\nResult: %s\n", result);
    if (!*output_path.text)
        return;
    fprintf(stderr, "%s\n", result);
    if (fflush(stdout) == 0 && !ferror(stdout))
        fprintf(stderr, "The report is in %s.\n", output_path.text);
}

static void print_early_end(void)
{
    if (!has_result)
        print_result(text_of("FAILED. The report ended early: %s", device_failure.text).text);
}

static void begin_section(const char *title)
{
    printf("\n== %s ==\n\n", title);
    fflush(stdout);
    if (*output_path.text)
        fprintf(stderr, "%s\n", title);
}

/* From the loader's ze_loader.h, which not every installation has. */
typedef struct {
    char name[64];
    ze_api_version_t api;
    int major, minor, patch;
} component_t;
ze_result_t ZE_APICALL zelLoaderGetVersions(size_t *count, component_t *components);

/* The loader, and the layers that are on. */
static text_t loader_versions(void)
{
    size_t count = 0;
    if (zelLoaderGetVersions(&count, NULL) != ZE_RESULT_SUCCESS || count == 0)
        return text_of("did not start");
    component_t *parts = resize(NULL, count, sizeof *parts);
    REQUIRE(zelLoaderGetVersions(&count, parts));
    text_t versions = {""};
    for (size_t i = 0; i < count; i++)
        text_append(&versions, "%s%s %d.%d.%d", i ? ", " : "", parts[i].name, parts[i].major,
                    parts[i].minor, parts[i].patch);
    free(parts);
    return versions;
}

/* Intel's releases are named YEAR.WEEK.BUILD, and the version holds the build. */
static text_t driver_version(ze_driver_handle_t driver)
{
    ze_driver_properties_t properties = {.stype = ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES};
    ze_api_version_t api;
    REQUIRE(zeDriverGetProperties(driver, &properties));
    REQUIRE(zeDriverGetApiVersion(driver, &api));
    return text_of("build %u (0x%x), for Level Zero %d.%d", properties.driverVersion & 0xffff,
                   properties.driverVersion, ZE_MAJOR_VERSION(api), ZE_MINOR_VERSION(api));
}

static void report_system(const device_t *devices, unsigned count)
{
    bool has_virtual_gpu;
    begin_section("System");
    printf("  System         %s\n", platform_system().text);
    printf("  Kernel driver  %s\n", platform_kernel_drivers(&has_virtual_gpu).text);
    printf("  Loader         %s\n", loader_versions().text);
    for (unsigned i = 0; i < count; i++)
        printf("  Device %-7u %s\n", i, devices[i].properties.name);
}

static void report_no_gpu(const device_t *devices, unsigned count)
{
    if (device_chosen_driver()) {
        print_result("Nothing was checked. The driver in " DRIVER_VARIABLE
                     " has no Intel GPU; unset that variable to use the system's.");
        return;
    }
    putchar('\n');
    unsigned unlisted = device_explain_unlisted(stdout, devices, count);
    if (*output_path.text)
        device_explain_unlisted(stderr, devices, count);
    print_result(
        unlisted ? "Nothing was checked, since no Intel GPU is usable."
                 : "Nothing was checked. Neither Level Zero nor the PCI bus shows an Intel GPU.");
}

static rows_t list_headlines(const device_t *device, unsigned shrink)
{
    rows_t rows = {.group = "timings", .device = device, .shrink = shrink};
    rows_add(&rows, "zero_out", flat_job(&rows, "zero_out", ZEFILL_U8));
    rows_add_lines(&rows, "f16 nChw16c 256x3x224x224 operation=zero_pad\n"
                          "f32 a 268435456 distribution=uniform,normal\n"
                          "bf16 a 536870912 distribution=uniform,normal\n"
                          "bf16 a 536870912 distribution=normal draw_bits=16\n"
                          "f32 OIhw16i16o 2048x2048x3x3 distribution=normal\n");
    return rows;
}

/* Returns how many of the timed results were wrong. */
static size_t report_timings(const device_t *device)
{
    settings_t settings = default_settings;
    settings_suit_device(&settings, device);
    begin_section(device->is_virtual ? "Timings of the virtual GPU's interpreter" : "Timings");
    bench_timer_t timer;
    timer_open(&timer, device, &settings);
    rows_t rows = list_headlines(device, settings.shrink);
    size_t failed = bench_rows(&timer, &rows);
    free(rows.items);

    begin_section(device->is_virtual ? "Gather, in the virtual GPU's interpreter"
                                     : "Gather from L1");
    failed += !report_gather(&timer);
    timer_close(&timer);
    return failed;
}

static int report_gpu(device_t *device)
{
    const char *name = device->properties.name;
    printf("  GPU            %s%s\n", name, device->is_virtual ? ", VIRTUAL" : "");
    printf("  Driver         %s\n", driver_version(device->driver).text);
    REQUIRE(device_open(device, NULL));
    device_print_features(device);

    begin_section("Checks");
    checks_t checks = report_checks(device);
    size_t failed = checks.failed + report_timings(device);
    device_close(device);

    text_t result = text_of("Every operation and every kernel gave right bytes on %s.", name);
    if (failed)
        result = text_of("FAILED. %zu checks failed on %s.", failed, name);
    else if (!checks.is_complete)
        result = text_of("INCOMPLETE. No check failed on %s, but some kernel never ran.", name);
    if (device->is_virtual)
        text_append(&result, " But this GPU is virtual, which settles nothing about hardware.");
    print_result(result.text);
    return failed || !checks.is_complete || device->is_virtual ? EXIT_FAILURE : EXIT_SUCCESS;
}

int report_command(int argc, char **argv)
{
    static const struct option options[] = {{"device", required_argument, NULL, 'd'},
                                            {"output", required_argument, NULL, 'o'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    unsigned index = 0;
    const char *path = NULL;
    for (int option; (option = next_option(argc, argv, options, help)) != -1;) {
        if (option == 'd')
            index = number_argument("--device", 0, MAX_DEVICES - 1);
        else
            path = optarg;
    }
    refuse_operands(argc, argv);

    device_t devices[MAX_DEVICES];
    unsigned count = device_list(devices);
    bool has_gpu = count > 0 && device_is_intel_gpu(&devices[0]);
    if (has_gpu && (index >= count || !device_is_intel_gpu(&devices[index])))
        die(EXIT_USAGE, "there is no Intel GPU %u; see 'zefill devices'", index);

    open_output(path);
    atexit(print_early_end);
    printf("zefill %s report. Its last line is the result, or else where the program died.\n",
           zefill_version());
    report_system(devices, count);
    if (!has_gpu) {
        report_no_gpu(devices, count);
        return EXIT_FAILURE;
    }
    if (!device_chosen_driver())
        device_explain_unlisted(stdout, devices, count);
    return report_gpu(&devices[index]);
}
