/* What each operation must write, as plain loops on the host. Of the library it calls only
 * zefill_encode(), and it does not trust the effects that the table of operations declares. */
#ifndef TESTS_CONFORMANCE_EXPECTED_H
#define TESTS_CONFORMANCE_EXPECTED_H

#include "cli/operations.h"

/* Does the operation's work. Every pointer in `arguments` is the host's. An operation that has no
 * reference fails the running test. */
void expect_operation(const char *name, const arguments_t *arguments);

#endif
