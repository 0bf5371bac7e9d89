/* The OpenCL device behind the emulator. There is one per process, shared by all contexts. */
#ifndef EMULATOR_OPENCL_H
#define EMULATOR_OPENCL_H

#include "backend.h"

/* How SPIR-V gets into the device. */
enum route { ROUTE_IL, ROUTE_SPIR, ROUTE_PTX };

/* Constant once backend_open has succeeded. */
extern struct opencl {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue; /* in order, with profiling; for running commands only */
    enum route route;
    bool staged; /* the host cannot touch SVM, so host and shared memory have a device copy */
} opencl;

#endif
