/* The arguments and the files of `zefill lower-dpas`. */
#include "cli.h"
#include "dpas/lower.h"
#include "platform.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define USAGE "Usage: zefill lower-dpas IN.spv -o OUT.spv [--no-validate]\n"

static const char help[] =
    USAGE "\n"
          "Replaces each intel_sub_group_{i8,u8}_{i8,u8}_matrix_mad_k32 in a SPIR-V module with\n"
          "dp4a code, for GPUs without a matrix engine. A module with none is copied unchanged.\n"
          "Whatever else such a GPU cannot run, such as a 2D block read, is refused by name.\n"
          "A file named - is standard input or standard output.\n"
          "\n"
          "  -o, --output FILE  the result, which appears only when whole; it may be IN.spv\n"
          "  --no-validate      skip SPIRV-Tools' validator, and keep all debug information\n"
          "\n"
          "Example, where gemm.cl starts with #include <zefill/dpas.h>:\n"
          "  ocloc compile -file gemm.cl -device pvc -spv_only -output gemm -output_no_suffix \\\n"
          "    -options \"-I $(pkg-config --variable=includedir zefill)\"\n"
          "  zefill lower-dpas gemm.spv -o gemm-dp4a.spv\n";

static bool report(const char *path, const char *message)
{
    fprintf(stderr, "zefill lower-dpas: %s: %s\n", path, message);
    return false;
}

/* Standard input or output, which Windows opens as text. */
static FILE *as_binary(FILE *stream)
{
#ifdef _WIN32
    _setmode(_fileno(stream), _O_BINARY);
#endif
    return stream;
}

/* Stops early in a file that is not SPIR-V, which may be of any size. */
static bool read_file(const char *path, words_t *words, size_t *bytes)
{
    FILE *file = strcmp(path, "-") == 0 ? as_binary(stdin) : fopen(path, "rb");
    if (!file)
        return report(path, strerror(errno));
    uint32_t chunk[4096] = {0};
    size_t got;
    do {
        got = fread(chunk, 1, sizeof(chunk), file);
        put(words, chunk, (got + 3) / 4);
        *bytes += got;
    } while (got == sizeof(chunk) && words->data[0] == SpvMagicNumber);
    bool done = !ferror(file) || report(path, strerror(errno));
    fclose(file);
    return done;
}

static bool write_and_close(FILE *file, const words_t *words)
{
    if (!file)
        return false;
    bool written = fwrite(words->data, sizeof(uint32_t), words->count, file) == words->count;
    return fclose(file) == 0 && written;
}

/* Writes beside the file, then renames; an old file's mode is kept. A link is followed, and a pipe
 * or a device is written in place, since a rename would replace them. */
static bool write_file(const char *path, const words_t *words)
{
    if (strcmp(path, "-") == 0)
        return fwrite(words->data, sizeof(uint32_t), words->count, as_binary(stdout)) ==
                   words->count ||
               report(path, strerror(errno));
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return write_and_close(fopen(path, "wb"), words) || report(path, strerror(errno));

    char *resolved = platform_real_path(path), temporary[PATH_MAX + 32];
    const char *target = resolved ? resolved : path;
    snprintf(temporary, sizeof(temporary), "%s.%ld.tmp", target, (long)getpid());
    FILE *file = platform_create_file(temporary);
    bool created = file != NULL;
    bool has_mode = !created || !exists || chmod(temporary, status.st_mode & ~S_IFMT) == 0;
    bool done =
        (write_and_close(file, words) && has_mode && platform_replace_file(temporary, target)) ||
        report(path, strerror(errno));
    if (created && !done)
        remove(temporary);
    free(resolved);
    return done;
}

static bool lower_file(const char *input, const char *output, bool validate)
{
    words_t words = {0};
    size_t bytes = 0;
    module_t module = {0};
    lowered_t lowered = {0};
    bool done = read_file(input, &words, &bytes);
    if (done &&
        !(module_open(&module, words.data, bytes) && lower_module(&module, validate, &lowered)))
        done = report(input, module.error);
    done = done && write_file(output, lowered.words.count ? &lowered.words : &words);
    if (done && lowered.lost_debug_info)
        report(input, "note: left out the debug information, which is not valid SPIR-V; "
                      "--no-validate keeps it");
    if (done && lowered.lost_exports)
        report(input,
               text_of("note: left out %zu exported function%s that no kernel calls and that "
                       "cannot be lowered",
                       lowered.lost_exports, lowered.lost_exports > 1 ? "s" : "")
                   .text);
    module_close(&module);
    free(lowered.words.data);
    free(words.data);
    return done;
}

static int usage_error(const char *problem, const char *argument)
{
    fprintf(stderr, "zefill lower-dpas: %s%s\n" USAGE, problem, argument);
    return 2;
}

int lower_dpas_command(int argc, char **argv)
{
    static const struct option options[] = {{"output", required_argument, NULL, 'o'},
                                            {"no-validate", no_argument, NULL, 'n'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    const char *output = NULL;
    bool validate = true;
    optind = 0;
    for (int option; (option = getopt_long(argc, argv, ":o:h", options, NULL)) != -1;) {
        switch (option) {
        case 'o':
            output = optarg;
            break;
        case 'n':
            validate = false;
            break;
        case 'h':
            fputs(help, stdout);
            return 0;
        case ':':
            return usage_error("a file name must follow ", argv[optind - 1]);
        default:
            return usage_error("unknown option ",
                               optopt ? (char[]){'-', (char)optopt, 0} : argv[optind - 1]);
        }
    }
    if (optind == argc)
        return usage_error("no input file", "");
    if (optind + 1 < argc)
        return usage_error("one input file only, and -o before the output: ", argv[optind + 1]);
    if (!output || !*output)
        return usage_error("no output file; name it with -o", "");
    return lower_file(argv[optind], output, validate) ? 0 : 1;
}
