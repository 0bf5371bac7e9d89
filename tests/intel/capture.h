/* Intel's own driver in capture mode: it poses as a GPU, loads modules, checks arguments and
 * encodes launches. Nothing executes. */
#ifndef TESTS_INTEL_CAPTURE_H
#define TESTS_INTEL_CAPTURE_H

#include "device.h"

typedef struct {
    const char *name;
    const char *family, *topology; /* in the driver's words */
    const char *release;           /* the first two parts of its IP version */
    uint32_t device_id;
    uint32_t simd_widths, max_registers, dpas_width;
} model_t;

/* Ends the program if there is no such model. */
const model_t *model_named(const char *name);

/* Whether the library embeds native binaries for `model`. */
bool model_has_native(const model_t *model);

/* Opens `gpu` as `model`, once in a process, and before any other Level Zero call. It leaves
 * `gpu.zefill` NULL, so that a test's first handle finds no module loaded. Where the driver is
 * absent or has no capture mode, it ends the program with EXIT_SKIP and the reason. */
void capture_open(const model_t *model);

/* Opens a handle on `gpu`. */
zefill_handle_t open_with(zefill_options_t options);

/* Runs `job` in a new process, and returns its exit status, or -1 if a signal ended it. */
int run_in_child(void (*job)(const void *argument), const void *argument);

#endif
