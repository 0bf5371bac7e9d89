/* The one device of the process, which every device handle stands for. */
#ifndef EMULATOR_DEVICE_H
#define EMULATOR_DEVICE_H

#include "backend.h"

/* The ordinals of the queue groups. Each has one queue. */
enum { ENGINE_COMPUTE, ENGINE_COPY, ENGINE_COUNT };
extern const ze_command_queue_group_properties_t engines[ENGINE_COUNT];

/* Constant once device_open has succeeded. */
extern struct device_description the_device;
extern uint32_t awkward_seed; /* 0 for the usual order */

/* Opens the OpenCL device. Thread-safe; only the first call does any work. */
ze_result_t device_open(void);

/* Held while commands run, and while what they may use is freed. One run at a time keeps timestamps
 * free of other queues' work. */
void device_lock(void);
void device_unlock(void);

#endif
