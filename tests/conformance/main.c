/* The black-box suite: the public API, on whichever device the loader offers. */
#include "device.h"
#include "filter.h"
#include "groups.h"
#include "prng.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

typedef struct {
    const char *name;
    int (*run)(void);
    bool is_default;
} group_t;

#define GROUP_ENTRY(name, is_default) {#name, name##_tests, is_default},
static const group_t groups[] = {FOR_EACH_GROUP(GROUP_ENTRY)};

unsigned long long extra_seed;
bool leaves_handle_open;

static void print_usage(FILE *out)
{
    fputs("Usage: zefill-conformance [OPTION...] [GROUP...]\n"
          "  --hardware       use an Intel GPU, and skip if there is none\n"
          "  --problems FILE  zero-pad each line of FILE, such as: f16,f32 aBcd16b 2x9x7x7\n"
          "  --seed N         explore other seeded cases\n"
          "  --test PATTERN   run only the tests whose names match, such as '*nibble*'\n"
          "  --except PATTERN leave out the tests whose names match\n"
          "Both may be repeated. A pattern that matches no test is an error.\n"
          "Groups (those in brackets run only when named):\n ",
          out);
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        fprintf(out, groups[i].is_default ? " %s" : " [%s]", groups[i].name);
    fputs("\n", out);
}

static bool choose_group(const char *name, bool *chosen)
{
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (strcmp(groups[i].name, name) == 0)
            return chosen[i] = true;
    fprintf(stderr, "There is no group \"%s\".\n", name);
    print_usage(stderr);
    return false;
}

static int report_no_device(bool is_hardware)
{
    if (is_hardware) {
        puts("Skipped: Level Zero finds no Intel GPU.");
        return EXIT_SKIP;
    }
    fputs("Level Zero finds no device. Set ZE_ENABLE_ALT_DRIVERS to the emulator's path.\n",
          stderr);
    return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    static const struct option options[] = {
        {"hardware", no_argument, NULL, 'H'},
        {"problems", required_argument, NULL, 'p'},
        {"seed", required_argument, NULL, 's'},
        {"test", required_argument, NULL, 't'},
        {"except", required_argument, NULL, 'x'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    bool is_hardware = false, chosen[COUNT_OF(groups)] = {false};
    const char *problems = NULL;
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        char *end = NULL;
        switch (option) {
        case 'H':
            is_hardware = true;
            break;
        case 'p':
            problems = optarg;
            break;
        case 's':
            extra_seed = strtoull(optarg, &end, 10);
            if (end != optarg && !*end)
                break;
            fprintf(stderr, "--seed takes a number, not \"%s\".\n", optarg);
            return EXIT_USAGE;
        case 't':
        case 'x':
            if (filter_add(optarg, option == 'x'))
                break;
            return EXIT_USAGE;
        case 'h':
            print_usage(stdout);
            return EXIT_SUCCESS;
        default:
            print_usage(stderr);
            return EXIT_USAGE;
        }
    }
    for (int i = optind; i < argc; i++)
        if (!choose_group(argv[i], chosen))
            return EXIT_USAGE;
    bool run_defaults = optind == argc && !problems;

    if (!gpu_open(is_hardware, NULL))
        return report_no_device(is_hardware);
    printf("Device: %s, %u compute units, %s stores\n", gpu.properties.name, gpu.info.compute_units,
           gpu.info.stores == ZEFILL_STORES_BLOCK ? "block" : "vector");
    bool has_failed = problems && run_problems(problems) != 0;
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        if (!chosen[i] && !(run_defaults && groups[i].is_default))
            continue;
        printf("Group: %s\n", groups[i].name);
        fflush(stdout);
        has_failed |= groups[i].run() != 0;
    }
    /* A failed test may have left a list running, which a close would wait for. */
    if (has_failed)
        return EXIT_FAILURE;
    if (!leaves_handle_open)
        gpu_close();
    if (!filter_matched())
        return EXIT_USAGE;
    return has_skipped ? EXIT_SKIP : EXIT_SUCCESS;
}
