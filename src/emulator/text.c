#include "text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_BYTES = 1024 };

bool text_add(struct text *text, const void *bytes, size_t size)
{
    char *grown = realloc(text->bytes, text->size + size + 1);
    if (!grown)
        return false;
    memcpy(grown + text->size, bytes, size);
    text->bytes = grown;
    text->size += size;
    grown[text->size] = '\0';
    return true;
}

bool text_add_file(struct text *text, FILE *file)
{
    char chunk[16384];
    rewind(file);
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, file));) {
        if (!text_add(text, chunk, size))
            return false;
    }
    return !ferror(file);
}

void text_add_line(struct text *text, const char *format, ...)
{
    char line[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    text_add(text, line, strlen(line));
    text_add(text, "\n", 1);
}

void report(const char *format, ...)
{
    char line[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "Level Zero emulator: %s\n", line);
}

bool read_setting(const char *name, uint32_t low, uint32_t high, uint32_t *value)
{
    const char *text = getenv(name);
    if (!text || !*text)
        return true;
    char *end;
    long long number = strtoll(text, &end, 10);
    if (*end || number < low || number > high) {
        report("%s is \"%s\", but must be a number from %u to %u", name, text, low, high);
        return false;
    }
    *value = (uint32_t)number;
    return true;
}
