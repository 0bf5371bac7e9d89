/* The linker's --wrap sends every group's cmocka_run_group_tests() and skip() here, so that no
 * group can bypass the filter or hide a skip. */
#include "filter.h"

#include "device.h"
#include "groups.h"
#include "prng.h"

#include <fnmatch.h>
#include <stdio.h>

enum { MAX_GROUP_TESTS = 64 };

static struct {
    const char *text;
    bool leaves_out, has_matched;
} patterns[16];
static size_t pattern_count, tests_run;

bool has_skipped;

__typeof__(_cmocka_run_group_tests) __real__cmocka_run_group_tests, __wrap__cmocka_run_group_tests;
__typeof__(_skip) __real__skip, __wrap__skip;

bool filter_add(const char *pattern, bool leaves_out)
{
    if (pattern_count == COUNT_OF(patterns)) {
        fprintf(stderr, "There may be %zu patterns at most.\n", pattern_count);
        return false;
    }
    patterns[pattern_count].text = pattern;
    patterns[pattern_count++].leaves_out = leaves_out;
    return true;
}

static bool is_chosen(const char *name)
{
    bool has_choice = false, is_named = false, is_left_out = false;
    for (size_t i = 0; i < pattern_count; i++) {
        bool matches = fnmatch(patterns[i].text, name, 0) == 0;
        patterns[i].has_matched |= matches;
        has_choice |= !patterns[i].leaves_out;
        *(patterns[i].leaves_out ? &is_left_out : &is_named) |= matches;
    }
    if (is_left_out)
        printf("Left out: %s\n", name);
    return (is_named || !has_choice) && !is_left_out;
}

int __wrap__cmocka_run_group_tests(const char *group, const struct CMUnitTest *tests, size_t count,
                                   CMFixtureFunction set_up, CMFixtureFunction tear_down)
{
    struct CMUnitTest chosen[MAX_GROUP_TESTS];
    size_t chosen_count = 0;
    assert_true(count <= COUNT_OF(chosen));
    for (size_t i = 0; i < count; i++)
        if (is_chosen(tests[i].name))
            chosen[chosen_count++] = tests[i];
    tests_run += chosen_count;
    return chosen_count
               ? __real__cmocka_run_group_tests(group, chosen, chosen_count, set_up, tear_down)
               : 0;
}

void __wrap__skip(const char *file, int line)
{
    has_skipped = true;
    __real__skip(file, line);
}

bool filter_matched(void)
{
    for (size_t i = 0; i < pattern_count; i++) {
        if (!patterns[i].has_matched) {
            fprintf(stderr, "No test of the chosen groups matches \"%s\".\n", patterns[i].text);
            return false;
        }
    }
    if (pattern_count > 0 && tests_run == 0)
        fputs("The patterns leave no test to run.\n", stderr);
    return pattern_count == 0 || tests_run > 0;
}
