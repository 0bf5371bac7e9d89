/* Reads types, names and numbers as people type them. A mistake is fatal, with EXIT_USAGE and a
 * message that starts with `where`: "" or "FILE:LINE: ". */
#ifndef ZEFILL_CLI_WORDS_H
#define ZEFILL_CLI_WORDS_H

#include "cli.h"

#define BLANKS " \t"
#define OPENING "[({"

/* The type that `name` stands for ("f16", "FP16", "half", "torch.float16"), or 0. */
zefill_dtype_t find_dtype(const char *name);
zefill_dtype_t parse_dtype(const char *name, const char *where);

/* `name`, with _ for each - and blank. */
text_t with_underscores(const char *name);

/* Case does not matter, nor _ or -, nor the prefix that a name has in the header. */
bool is_named(const char *typed, const char *name);

uint64_t parse_number(const char *text, uint64_t max, const char *where);

/* Reads "1x3x224x224", "1,3,224,224" or "[1, 3, 224, 224]", and returns the number of dims. */
int parse_dims(int64_t dims[ZEFILL_MAX_DIMS], const char *text, const char *where);

#endif
