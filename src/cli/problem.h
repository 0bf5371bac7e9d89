/* Reads types, dims and problem files as people type them. A mistake is fatal, with EXIT_USAGE and
 * a message that starts with `where`: "" or "FILE:LINE: ". */
#ifndef ZEFILL_CLI_PROBLEM_H
#define ZEFILL_CLI_PROBLEM_H

#include "cli.h"

/* The type that `name` stands for ("f16", "FP16", "half", "torch.float16"), or 0. */
zefill_dtype_t find_dtype(const char *name);
zefill_dtype_t parse_dtype(const char *name, const char *where);

/* The layout of `tag` with dims such as "1x3x224x224", "1,3,224,224" or "[1, 3, 224, 224]". */
zefill_layout_t parse_layout(zefill_dtype_t dtype, const char *tag, const char *dims,
                             const char *where);

typedef void problem_callback_t(void *context, const char *tag, const zefill_layout_t *layout);

/* Reads lines of "TYPES TAG DIMS" from `path` ("-" is stdin), and calls `found` for each type of
 * each line. A # starts a comment. */
void read_problems(const char *path, problem_callback_t *found, void *context);

#endif
