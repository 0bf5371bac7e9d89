/* The groups of the suite. Group NAME lives in NAME.c, whose NAME_tests() runs cmocka tests on
 * `gpu` and returns how many failed. */
#ifndef TESTS_CONFORMANCE_GROUPS_H
#define TESTS_CONFORMANCE_GROUPS_H

#include <stdbool.h>

/* Each entry is a name, and whether it runs when no group is named. */
#define FOR_EACH_GROUP(GROUP)                                                                      \
    GROUP(flat, true)                                                                              \
    GROUP(tensors, true)                                                                           \
    GROUP(seeded, true)                                                                            \
    GROUP(views, true)                                                                             \
    GROUP(runtimes, true)                                                                          \
    GROUP(odd_tensors, true)                                                                       \
    GROUP(races, true)                                                                             \
    GROUP(batches, true)                                                                           \
    GROUP(slices, true)                                                                            \
    GROUP(long_walks, true)                                                                        \
    GROUP(models, true)                                                                            \
    GROUP(modes, true)                                                                             \
    GROUP(lists, true)                                                                             \
    GROUP(launcher, true)                                                                          \
    GROUP(refusals, true)                                                                          \
    GROUP(memories, true)                                                                          \
    GROUP(stores, true)                                                                            \
    GROUP(handles, true)                                                                           \
    GROUP(random_flat, true)                                                                       \
    GROUP(random_pinned, true)                                                                     \
    GROUP(random_edges, true)                                                                      \
    GROUP(random_tensors, true)                                                                    \
    GROUP(random_lists, true)                                                                      \
    GROUP(random_statistics, true)                                                                 \
    GROUP(random_moments, true)                                                                    \
    GROUP(random_streams, true)                                                                    \
    GROUP(random_narrow, true)                                                                     \
    GROUP(random_draws, true)                                                                      \
    GROUP(random_huge, false)                                                                      \
    GROUP(huge, false)                                                                             \
    GROUP(exit_open, false)

#define DECLARE_GROUP(name, is_default) int name##_tests(void);
FOR_EACH_GROUP(DECLARE_GROUP)

/* Zero-pads each problem of a file, and prints the count. Returns how many failed. */
int run_problems(const char *path);

/* From --seed. The seeded groups add it to their own seeds, to explore other cases. */
extern unsigned long long extra_seed;

/* skip() sets this, so that the program does not report a pass. */
extern bool has_skipped;

/* A test sets this to make the program exit without closing the device. */
extern bool leaves_handle_open;

#endif
