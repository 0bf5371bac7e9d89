/* What the commands of `zefill` share: exit codes, messages, options and figures as text. */
#ifndef ZEFILL_CLI_H
#define ZEFILL_CLI_H

#include <getopt.h>
#include <zefill/zefill.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)

/* EXIT_FAILURE is for work that failed, EXIT_USAGE for input that makes no sense. */
enum { EXIT_USAGE = 2 };

/* Each takes its own name as argv[0], and returns the exit code. */
int devices_command(int argc, char **argv);
int layout_command(int argc, char **argv);
int demo_command(int argc, char **argv);
int bench_command(int argc, char **argv);
int lower_dpas_command(int argc, char **argv);

/* Prints "zefill: " and the message to stderr, and exits with `code`. */
_Noreturn void die(int code, const char *format, ...) __attribute__((format(__printf__, 2, 3)));

/* realloc() for an array; dies when memory runs out. */
void *resize(void *array, size_t count, size_t item_bytes);

/* The `val` of the next option, or -1 after the last. Dies on a mistake. The option 'h', which is
 * also -h, prints `help` and exits. */
int next_option(int argc, char **argv, const struct option *options, const char *help);

/* Dies if anything but options was given. */
void refuse_operands(int argc, char **argv);

/* The argument of the option just read, as a number from `min` to `max`. */
unsigned number_argument(const char *option, unsigned min, unsigned max);

/* The argument of the option just read, as an index into `choices`, which ends with NULL. */
unsigned choice_argument(const char *option, const char *const *choices);

/* Text returned by value, to be used in place: printf("%s", size_text(n).text). */
typedef struct {
    char text[512];
} text_t;

text_t text_of(const char *format, ...) __attribute__((format(__printf__, 1, 2)));
void text_append(text_t *text, const char *format, ...) __attribute__((format(__printf__, 2, 3)));
text_t size_text(size_t bytes);                                            /* "1.53 MiB" */
text_t list_text(const int64_t *values, int count, const char *separator); /* "1x3x224x224" */

#endif
