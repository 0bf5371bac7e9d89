/* As much of POSIX's header as the tests use: see runtime.c. */
#ifndef TESTS_WINDOWS_FNMATCH_H
#define TESTS_WINDOWS_FNMATCH_H

/* 0 if `name` matches. It knows * and ?, and no flags. */
int fnmatch(const char *pattern, const char *name, int flags);

#endif
