/* As much of POSIX's header as the tests use: see interpose.c. */
#ifndef TESTS_WINDOWS_DLFCN_H
#define TESTS_WINDOWS_DLFCN_H

#define RTLD_NEXT ((void *)0)

/* A function of the Level Zero loader. */
void *dlsym(void *next, const char *name);

#endif
