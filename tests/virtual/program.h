/* What no kernel driver knows, and the virtual GPU learns by standing in for a few functions of
 * Level Zero's loader. The caller holds the lock. */
#ifndef VIRTUAL_PROGRAM_H
#define VIRTUAL_PROGRAM_H

#include "space.h"

#include <dlfcn.h>

/* The loader's own function. RTLD_NEXT would miss a loader that a plug-in has brought in. */
#define LOADERS(function)                                                                          \
    ((__typeof__(&(function)))dlsym(dlopen("libze_loader.so.1", RTLD_LAZY), #function))

/* A driver binds whole pages, or a pool. If the program has allocations in a window, this narrows
 * it to the one at `address`, or to nothing. */
struct window narrow_to_allocation(struct window window, uint64_t address);

/* The name of the program's kernel that a launch enters at `*address`, which it moves back to the
 * kernel's start. For a kernel of the driver's own it returns "". */
const char *kernel_around(uint64_t *address);

#endif
