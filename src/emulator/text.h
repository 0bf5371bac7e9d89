/* Messages, logs and settings. */
#ifndef EMULATOR_TEXT_H
#define EMULATOR_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* Bytes that grow, with a NUL after them. It starts zeroed, and its owner frees `bytes`. */
struct text {
    char *bytes;
    size_t size;
};

/* These add to the end. They return false when out of memory, or if the file cannot be read. */
bool text_add(struct text *text, const void *bytes, size_t size);
bool text_add_file(struct text *text, FILE *file);

/* Adds one line of up to 1,000 characters. */
__attribute__((format(__printf__, 2, 3))) void text_add_line(struct text *text, const char *format,
                                                             ...);

/* Writes one line to stderr, for failures that a result code cannot explain. */
__attribute__((format(__printf__, 1, 2))) void report(const char *format, ...);

/* Overrides *value if the environment variable is set. Reports a number that is out of range, and
 * returns false. */
bool read_setting(const char *name, uint32_t low, uint32_t high, uint32_t *value);

#endif
