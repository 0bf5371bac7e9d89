/* The products that the virtual GPU can be. */
#ifndef VIRTUAL_MODELS_H
#define VIRTUAL_MODELS_H

#include "decode/instruction.h"

/* The first two parts of an IP version, such as 12.55, as one number that can be compared. */
#define IP(architecture, release) (100 * (architecture) + (release))

struct generation {
    const char *iga_platform;
    struct dialect dialect;
    uint32_t eus_per_core, threads_per_eu, cores_per_slice, max_registers;
};

typedef struct {
    const char *name;
    uint32_t ip, ip_revision;
    const struct generation *generation;
    uint16_t device_id, pci_revision;
    uint32_t cores, memory_gib; /* of each tile; an integrated GPU has no memory */
    bool has_two_tiles, has_dpas, lacks_host_atomics, shares_system_memory;
} model_t;

/* Ends the program, with a list of the names, if there is no such model. */
const model_t *model_named(const char *name);

#endif
