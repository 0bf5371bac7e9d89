/* Device, host and shared allocations, and the address queries. */
#ifndef EMULATOR_MEMORY_H
#define EMULATOR_MEMORY_H

#include <level_zero/ze_api.h>

/* Frees what a context still holds. */
void memory_free_all(ze_context_handle_t context);

#endif
