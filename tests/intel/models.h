/* The GPUs that Intel's driver is made to take this machine for. */
#ifndef TESTS_INTEL_MODELS_H
#define TESTS_INTEL_MODELS_H

#include <stdbool.h>
#include <stdint.h>

/* What the library should report for a GPU. They are written out here, and do
 * not come from the library's own table. */
typedef struct {
    uint32_t simd_widths, max_registers, dpas_width;
} modes_t;

typedef struct {
    const char *name;
    const char *release; /* the first two parts of its IP version */
    const modes_t *modes;
    uint16_t device_id, revision;
    bool lacks_host_atomics;

    /* For the mock of the kernel driver. A model with no cores is not for the mock. */
    struct {
        uint16_t architecture, release, revision;
    } ip_register; /* GPUs before Meteor Lake have none */
    uint32_t tiles, cores_per_tile, cores_per_slice, eus_per_core, threads_per_eu;
    uint32_t memory_gib; /* of each tile; 0 for an integrated GPU */
    bool lacks_compute_engine;

    /* For the capture mode of driver 22.43, in its words. */
    const char *capture_family, *capture_topology;
} model_t;

/* Ends the program if there is no such model. */
const model_t *model_named(const char *name);

#endif
