/* Reads problem files, for the command and the conformance suite. A mistake is fatal, as in
 * words.h. */
#ifndef ZEFILL_CLI_PROBLEM_H
#define ZEFILL_CLI_PROBLEM_H

#include "descriptor.h"

/* Calls `found` for each problem in `path` ("-" is stdin). A line is "TYPES TAG DIMS", what
 * read_layouts() takes, or options and dims for benchdnn's zeropad driver. A # starts a comment. */
void read_problems(const char *path, layout_callback_t *found, void *context);

/* What may end a line as NAME=VALUE. A value that the line does not give is empty. */
enum {
    KEY_OPERATION,
    KEY_DISTRIBUTION,
    KEY_DRAW_BITS,
    KEY_OFFSET,
    KEY_BORDER,
    KEY_STRIDES,
    KEY_COUNT
};
extern const char *const key_names[KEY_COUNT];

typedef struct {
    text_t where; /* "FILE:LINE: " */
    text_t values[KEY_COUNT];
} line_keys_t;

/* The same for lines that may have keys, which are in `*keys` while `found` runs. If `text` is not
 * NULL it stands for the file's contents. */
void read_keyed_problems(const char *path, const char *text, line_keys_t *keys,
                         layout_callback_t *found, void *context);

#endif
