/* The OpenCL device behind the emulator. There is one per process, shared by all contexts. */
#ifndef EMULATOR_BACKEND_H
#define EMULATOR_BACKEND_H

#include <CL/cl.h>
#include <level_zero/ze_api.h>
#include <stdbool.h>

/* How SPIR-V gets into the device. */
enum route { ROUTE_IL, ROUTE_SPIR, ROUTE_PTX };

enum { MAX_DEVICES = 8 };

struct backend {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue; /* in order, with profiling; for running commands only */
    enum route route;
    bool staged; /* the host cannot touch SVM, so host and shared memory have a device copy */
    uint32_t device_count; /* how many Level Zero devices to show */
    uint32_t compute_units;
    uint32_t max_group_size;
    uint64_t max_allocation;
};

/* Constant once backend_open has succeeded. */
extern struct backend backend;

/* Takes the first usable OpenCL device, or prints why there is none. Thread-safe; only the first
 * call does any work. */
ze_result_t backend_open(void);

/* A device property that is an integer of up to 64 bits; 0 if the device does not know it. */
uint64_t backend_number(cl_device_info name);

/* Whether a device property that is a string holds `word`. */
bool backend_lists(cl_device_info name, const char *word);

/* Writes one line to stderr, for failures that a result code cannot explain. */
__attribute__((format(printf, 1, 2))) void report(const char *format, ...);

#endif
