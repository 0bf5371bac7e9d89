/* Calls that between them reach every kernel. */
#ifndef TESTS_INTEL_OPERATIONS_H
#define TESTS_INTEL_OPERATIONS_H

#include "device.h"

#define OPERATION_BYTES (64 << 20)

/* Appends every operation but zefill_zero_out_mode(), on OPERATION_BYTES at `ptr`. Each call
 * must return `result`. */
void append_every_operation(zefill_handle_t zefill, ze_command_list_handle_t list, uint8_t *ptr,
                            ze_result_t result);

#endif
