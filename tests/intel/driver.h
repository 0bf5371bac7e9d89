/* For programs that run under Intel's driver, on the virtual GPU. */
#ifndef TESTS_INTEL_DRIVER_H
#define TESTS_INTEL_DRIVER_H

#include "device.h"
#include "models.h"

/* The GPU that the program was started on. */
const model_t *this_model(void);

/* Whether the library embeds native binaries for `model`. */
bool model_has_native(const model_t *model);

/* Opens `gpu` as `model`, once in a process, and before any other Level Zero call. It leaves
 * `gpu.zefill` NULL, so that a test's first handle finds no module loaded. */
void driver_open(const model_t *model);

/* Opens a handle on `gpu`. */
zefill_handle_t open_with(zefill_options_t options);

/* Runs `job` in a new process, and returns its exit status, or -1 if a signal ended it. */
int run_in_child(void (*job)(const void *argument), const void *argument);

#endif
