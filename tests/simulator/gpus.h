/* The GPUs that can be simulated. */
#ifndef SIMULATOR_GPUS_H
#define SIMULATOR_GPUS_H

#include "backend.h"
#include "decode/instruction.h"

struct generation {
    const char *iga_platform;
    struct dialect dialect;
    uint32_t eus_per_core, threads_per_eu;
    uint32_t max_group_size, local_bytes;
    bool preloads_arguments; /* into registers; later kernels load all but the first few bytes */
    bool has_global_payload; /* which kernels read as they read any memory */
};

struct gpu {
    const char *name, *product;
    const char *version; /* architecture.release.revision, as in the names of native binaries */
    const struct generation *generation;
    uint32_t pci_id, cores;
    bool is_discrete, has_dpas, has_fp64, lacks_host_atomics;
};

/* Takes a name or a version. If there is no such GPU, it lists them on stderr and returns NULL. */
const struct gpu *gpu_find(const char *name);

void gpu_describe(const struct gpu *gpu, uint32_t cores, struct device_description *out);

#endif
