/* All that the emulator needs of the operating system, beyond C11 and POSIX threads. */
#ifndef EMULATOR_PLATFORM_H
#define EMULATOR_PLATFORM_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

size_t platform_page_bytes(void);

/* Nanoseconds on the clock that Level Zero's drivers use for the host's timestamps. */
uint64_t platform_clock(void);

/* Runs a program from PATH to its end, with `files` as its stdin, stdout and stderr. Returns 0 if
 * it succeeded, -1 if it failed, or the errno that kept it from starting. */
int platform_run(char *const arguments[], FILE *const files[3]);

#endif
