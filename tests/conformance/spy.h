/* Counts of this thread's calls to the loader, the library's among them. */
#ifndef TESTS_CONFORMANCE_SPY_H
#define TESTS_CONFORMANCE_SPY_H

typedef struct {
    int launches;
    int barriers;
    int modules_created, modules_destroyed;
    int natives_created; /* those of the modules that were native binaries */
    int kernels_created, kernels_destroyed;
} calls_t;

extern _Thread_local calls_t calls;

#endif
