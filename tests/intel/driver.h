/* Intel's own driver without a GPU: it loads modules, checks arguments and encodes launches, and
 * nothing executes. A program that on-mock started has the current driver. Any other has the
 * system's, 22.43 on Debian 12, in its capture mode. */
#ifndef TESTS_INTEL_DRIVER_H
#define TESTS_INTEL_DRIVER_H

#include "device.h"
#include "models.h"

bool driver_is_current(void);

/* Whether the library embeds native binaries for `model`. */
bool model_has_native(const model_t *model);

/* Opens `gpu` as `model`, once in a process, and before any other Level Zero call. It leaves
 * `gpu.zefill` NULL, so that a test's first handle finds no module loaded. Where the system's
 * driver is absent or has no capture mode, it ends the program with EXIT_SKIP and the reason. */
void driver_open(const model_t *model);

/* Opens a handle on `gpu`. */
zefill_handle_t open_with(zefill_options_t options);

/* Runs `job` in a new process, and returns its exit status, or -1 if a signal ended it. */
int run_in_child(void (*job)(const void *argument), const void *argument);

#endif
