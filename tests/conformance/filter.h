/* Chooses tests by name. cmocka's own filter takes one pattern, and is content to match nothing. */
#ifndef TESTS_CONFORMANCE_FILTER_H
#define TESTS_CONFORMANCE_FILTER_H

#include <stdbool.h>

/* Adds a pattern of tests to run, or to leave out. False, with a message, if there are too many. */
bool filter_add(const char *pattern, bool leaves_out);

/* After the run: false, with a message, if a pattern matched no test or no test was left. */
bool filter_matched(void);

#endif
