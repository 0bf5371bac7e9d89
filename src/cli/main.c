/* The `zefill` command: picks a subcommand. */
#include "cli.h"
#include "device.h"
#include "report/report.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"demo", demo_command, "Prepare the tensors of a ResNet, and check every byte"},
    {"devices", devices_command, "List the devices, and the binary that each loads"},
    {"report", report_command, "Check and time an Intel GPU, and write a file for a bug report"},
    {"layout", layout_command, "Show the strides, size and padding of a tensor layout"},
    {"bench", bench_command, "Time every operation on a device"},
    {"lower-dpas", lower_dpas_command, "Rewrite a SPIR-V module's dpas as dp4a"},
};

static void print_help(FILE *out)
{
    fputs("zefill prepares buffers on Intel GPUs: zeroes, padding, constants and random data.\n\n"
          "Usage: zefill COMMAND [OPTIONS]\n"
          "       zefill --help | --version\n\n"
          "Commands:\n",
          out);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(out, "  %-12s%s\n", commands[i].name, commands[i].summary);
    fputs("\nExamples:\n"
          "  zefill demo\n"
          "  zefill report\n"
          "  zefill layout nChw16c 1x3x224x224 --type f16\n"
          "  zefill bench --only zero,pad --json > figures.json\n"
          "  zefill lower-dpas matmul.spv -o matmul-dp4a.spv\n\n"
          "With no Intel GPU, demo, devices and bench run on the emulator.\n"
          "'zefill COMMAND --help' tells more. Exit codes: 0 done, 1 failed, 2 bad input.\n",
          out);
}

static int run(int argc, char **argv)
{
    if (argc == 0) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    if (!strcmp(argv[0], "--help") || !strcmp(argv[0], "-h") || !strcmp(argv[0], "help")) {
        if (argc == 1) {
            print_help(stdout);
            return EXIT_SUCCESS;
        }
        argv[0] = argv[1];
        argv[1] = "--help";
    }
    if (!strcmp(argv[0], "--version") || !strcmp(argv[0], "-V")) {
        printf("zefill %s\n", zefill_version());
        return EXIT_SUCCESS;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (!strcmp(argv[0], commands[i].name))
            return commands[i].run(argc, argv);
    die(EXIT_USAGE, "'%s' is not a command; see 'zefill --help'", argv[0]);
}

int main(int argc, char **argv)
{
    /* The commands reorder their arguments, and a restart needs them as they came. */
    char **arguments = resize(NULL, (size_t)argc + 1, sizeof *arguments);
    restart_arguments = memcpy(arguments, argv, ((size_t)argc + 1) * sizeof *arguments);

    int code = run(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout))
        die(EXIT_FAILURE, "cannot write the output: %s", strerror(errno));
    return code;
}
