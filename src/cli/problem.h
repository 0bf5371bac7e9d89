/* Reads problem files, for the command and the conformance suite. A mistake is fatal, as in
 * words.h. */
#ifndef ZEFILL_CLI_PROBLEM_H
#define ZEFILL_CLI_PROBLEM_H

#include "descriptor.h"

/* Calls `found` for each problem in `path` ("-" is stdin). A line is "TYPES TAG DIMS", what
 * read_layouts() takes, or options and dims for benchdnn's zeropad driver. A # starts a comment. */
void read_problems(const char *path, layout_callback_t *found, void *context);

#endif
