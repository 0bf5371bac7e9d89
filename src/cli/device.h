/* Finding a Level Zero device, and running work on it. A driver failure here is fatal. */
#ifndef ZEFILL_CLI_DEVICE_H
#define ZEFILL_CLI_DEVICE_H

#include "cli.h"

#include <stdio.h>

#define NO_EVENTS NULL, 0, NULL

/* Dies of work that failed, and leaves the cause in `device_failure` for an exit handler. */
_Noreturn void device_fail(text_t cause);
extern text_t device_failure;

/* Dies, naming the call, unless it succeeds. */
#define REQUIRE(call) require(call, #call)
void require(ze_result_t result, const char *call);

typedef struct {
    ze_driver_handle_t driver;
    ze_device_handle_t handle;
    ze_device_properties_t properties; /* timerResolution is in ticks per second */
    size_t memory_bytes;
    bool is_virtual; /* Intel's driver runs on zefill's virtual GPU */
    /* The rest is set by device_open(). */
    ze_context_handle_t context;
    ze_command_queue_handle_t queue;
    ze_command_list_handle_t list;
    size_t max_fill_pattern;
    uint64_t *counter; /* 8 bytes of device memory, for any use */
    zefill_handle_t zefill;
    zefill_device_info_t info;
} device_t;

/* The program's argv, which main() sets for device_find(). */
extern char **restart_arguments;

enum { MAX_DEVICES = 64 };

/* The devices that Level Zero lists, with Intel GPUs first. There may be none. */
unsigned device_list(device_t devices[MAX_DEVICES]);

/* Prints a line for each Intel GPU in this machine that is not among `devices`, with what it lacks.
 * Returns how many. */
unsigned device_explain_unlisted(FILE *out, const device_t *devices, unsigned count);

/* Finds at least one device. If there is no Intel GPU and the user has not chosen a driver, the
 * program restarts on the emulator: so read and print nothing before this. */
unsigned device_find(device_t devices[MAX_DEVICES]);

/* Device `index` of device_find(), opened. */
device_t device_choose(unsigned index, const zefill_options_t *options);

#define DRIVER_VARIABLE "ZE_ENABLE_ALT_DRIVERS"

/* The path in that variable, or NULL if the loader uses the system's drivers. */
const char *device_chosen_driver(void);

/* Where a device comes from, as a sentence. */
text_t device_origin(const device_t *device);

bool device_is_intel_gpu(const device_t *device);
bool device_is_cpu(const device_t *device);

/* Returns the result of zefill_open(). Close the device whatever it is. */
ze_result_t device_open(device_t *device, const zefill_options_t *options);
void device_close(device_t *device);

/* What an open device has, and the binary of each module so far, as `zefill devices` shows them. */
void device_print_features(const device_t *device);
void device_print_modules(const device_t *device);

/* Device memory, or NULL if there is not enough. */
void *device_alloc(const device_t *device, size_t bytes);

/* Orders what follows on the list after what is there. */
void device_barrier(const device_t *device);

/* Executes the list, waits for it, and empties it. */
void device_run(const device_t *device);

#endif
