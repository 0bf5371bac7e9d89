/* What the command does in one way on Linux and in another on Windows. */
#ifndef ZEFILL_CLI_PLATFORM_H
#define ZEFILL_CLI_PLATFORM_H

#include "cli.h"

#include <stdio.h>

/* The absolute path of a file, to be freed, or NULL if there is none. Linux follows links. */
char *platform_real_path(const char *path);

/* The same for a path that is relative to this program's folder. */
char *platform_find_file(const char *relative_path);

/* Opens a new binary file for writing. It fails if the file exists. */
FILE *platform_create_file(const char *path);

/* Renames a file in one step, even onto one that exists. It sets errno on failure. */
bool platform_replace_file(const char *from, const char *to);

void platform_set_variable(const char *name, const char *value);

/* Runs this program again in its place. It returns only if it cannot, with the cause in errno. */
void platform_restart(char **arguments);

/* The operating system and its release. No text from here on names a user or a host. */
text_t platform_system(void);

/* The kernel's drivers for GPUs. Sets `*is_virtual` if one is that of zefill's virtual GPU. */
text_t platform_kernel_drivers(bool *is_virtual);

typedef struct {
    uint32_t device_id;
    text_t obstacle; /* the reason if Level Zero does not list the GPU, and the cure */
} platform_gpu_t;

/* The Intel GPUs on the PCI bus, whether they have a driver or not. Returns how many. */
unsigned platform_intel_gpus(platform_gpu_t *gpus, unsigned capacity);

#endif
