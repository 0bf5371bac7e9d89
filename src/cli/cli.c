#include "cli.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

void die(int code, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fflush(stdout);
    fputs("zefill: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    exit(code);
}

void *resize(void *array, size_t count, size_t item_bytes)
{
    size_t bytes;
    array = __builtin_mul_overflow(count, item_bytes, &bytes) ? NULL : realloc(array, bytes);
    if (!array)
        die(EXIT_FAILURE, "out of host memory");
    return array;
}

int next_option(int argc, char **argv, const struct option *options, const char *help)
{
    int option = getopt_long(argc, argv, ":h", options, NULL);
    if (option == 'h') {
        fputs(help, stdout);
        exit(EXIT_SUCCESS);
    }
    if (option == ':')
        die(EXIT_USAGE, "%s needs a value", argv[optind - 1]);
    if (option == '?') {
        bool is_short = optopt && strncmp(argv[optind - 1], "--", 2) != 0;
        die(EXIT_USAGE, "'%s' is not an option of 'zefill %s'; see 'zefill %s --help'",
            is_short ? text_of("-%c", optopt).text : argv[optind - 1], argv[0], argv[0]);
    }
    return option;
}

void refuse_operands(int argc, char **argv)
{
    if (optind < argc)
        die(EXIT_USAGE, "unexpected '%s'; see 'zefill %s --help'", argv[optind], argv[0]);
}

unsigned number_argument(const char *option, unsigned min, unsigned max)
{
    char *end;
    long long value = strtoll(optarg, &end, 10);
    if (end == optarg || *end || value < min || value > max)
        die(EXIT_USAGE, "%s takes a whole number from %u to %u, not '%s'", option, min, max,
            optarg);
    return (unsigned)value;
}

unsigned choice_argument(const char *option, const char *const *choices)
{
    text_t known = {""};
    for (unsigned i = 0; choices[i]; i++) {
        if (strcasecmp(optarg, choices[i]) == 0)
            return i;
        text_append(&known, "%s%s", i == 0 ? "" : choices[i + 1] ? ", " : " or ", choices[i]);
    }
    die(EXIT_USAGE, "%s takes %s, not '%s'", option, known.text, optarg);
}

text_t text_of(const char *format, ...)
{
    text_t text;
    va_list args;
    va_start(args, format);
    vsnprintf(text.text, sizeof text.text, format, args);
    va_end(args);
    return text;
}

void text_append(text_t *text, const char *format, ...)
{
    size_t used = strlen(text->text);
    va_list args;
    va_start(args, format);
    vsnprintf(text->text + used, sizeof text->text - used, format, args);
    va_end(args);
}

text_t size_text(size_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double value = (double)bytes;
    size_t unit = 0;
    for (; value >= 1024; unit++)
        value /= 1024;
    return text_of("%.*g %s", value < 999.5 ? 3 : 4, value, units[unit]);
}

text_t list_text(const int64_t *values, int count, const char *separator)
{
    text_t text = {""};
    for (int i = 0; i < count; i++)
        text_append(&text, "%s%lld", i ? separator : "", (long long)values[i]);
    return text;
}
