/* What the commands share. */
#ifndef EMULATOR_OPENCL_QUEUE_H
#define EMULATOR_OPENCL_QUEUE_H

#include "opencl.h"

/* The event argument for an enqueue that belongs in a command's timestamps. They run from the
 * start of the first such enqueue to the end of the last. */
cl_event *span_event(struct span *span);

/* Reports an error, and returns whether there was none. */
bool succeeded(cl_int error);

#endif
