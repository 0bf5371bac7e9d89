/* Reads layouts and problem files as people type them, for the command and the conformance suite.
 * A mistake is fatal, as in words.h. */
#ifndef ZEFILL_CLI_PROBLEM_H
#define ZEFILL_CLI_PROBLEM_H

#include "words.h"

/* What one word says about a layout. */
typedef struct {
    text_t tag;           /* as the library takes it */
    zefill_dtype_t dtype; /* 0 unless the word tells */
    text_t strides;       /* empty unless the word tells */
} layout_word_t;

/* `word` is a tag, or a descriptor from oneDNN's verbose output: src:f16:a:blocked:aBcd16b::f0 */
layout_word_t parse_layout_word(const char *word, const char *where);

/* The layout of such a word with `dims`. `dtype` may be 0 if the word tells the type. */
zefill_layout_t parse_layout(zefill_dtype_t dtype, const char *word, const char *dims,
                             const char *where);

typedef void problem_callback_t(void *context, const char *tag, const zefill_layout_t *layout);

/* Reads lines of "TYPES TAG DIMS" or "DESCRIPTOR DIMS" from `path` ("-" is stdin), and calls
 * `found` for each type of each line. A # starts a comment. */
void read_problems(const char *path, problem_callback_t *found, void *context);

#endif
