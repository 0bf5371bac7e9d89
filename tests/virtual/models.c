#include "models.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NARROW .eus_per_core = 16, .dialect.register_bytes = 32
#define WIDE .eus_per_core = 8, .dialect.register_bytes = 64, .dialect.has_macl = true

static const struct generation gen12lp = {"12p1", NARROW, .threads_per_eu = 7, .cores_per_slice = 6,
                                          .max_registers = 128},
                               xe_hpg = {"12p71", NARROW, .threads_per_eu = 8, .cores_per_slice = 4,
                                         .max_registers = 256},
                               xe_hpc = {"12p72", WIDE, .threads_per_eu = 8, .cores_per_slice = 16,
                                         .max_registers = 256},
                               xe2 = {"2",
                                      WIDE,
                                      .dialect.has_message_offsets = true,
                                      .threads_per_eu = 8,
                                      .cores_per_slice = 4,
                                      .max_registers = 256},
                               xe3 = {"3",
                                      WIDE,
                                      .dialect.has_message_offsets = true,
                                      .threads_per_eu = 10,
                                      .cores_per_slice = 4,
                                      .max_registers = 256},
                               xe3p = {"3pxpc", WIDE, .threads_per_eu = 8, .cores_per_slice = 4,
                                       .max_registers = 256};

#define ARC &xe_hpg, .has_dpas = true, .lacks_host_atomics = true
#define PVC &xe_hpc, .pci_revision = 47, .cores = 64, .memory_gib = 64, .lacks_host_atomics = true
#define BATTLEMAGE &xe2, .has_dpas = true, .shares_system_memory = true

/* tests/intel/running.py reads the names and the IP versions. */
static const model_t models[] = {
    {"tiger-lake", IP(12, 0), 0, &gen12lp, .device_id = 0x9a49, .pci_revision = 1, .cores = 6},
    {"alder-lake-n", IP(12, 4), 0, &gen12lp, .device_id = 0x46d0, .cores = 2},
    {"dg1", IP(12, 10), 0, &gen12lp, .device_id = 0x4905, .pci_revision = 1, .cores = 6,
     .memory_gib = 8, .lacks_host_atomics = true},
    {"arc-a770", IP(12, 55), 8, ARC, .device_id = 0x56a0, .pci_revision = 8, .cores = 32,
     .memory_gib = 16},
    {"arc-g12", IP(12, 57), 0, ARC, .device_id = 0x5696, .cores = 16, .memory_gib = 8},
    {"pvc", IP(12, 60), 7, PVC, .device_id = 0x0bd5, .has_dpas = true},
    {"pvc-two-tiles", IP(12, 60), 7, PVC, .device_id = 0x0bd5, .has_dpas = true,
     .has_two_tiles = true},
    {"pvc-vg", IP(12, 61), 7, PVC, .device_id = 0x0bd4},
    {"meteor-lake", IP(12, 71), 4, &xe_hpg, .device_id = 0x7d55, .pci_revision = 8, .cores = 8},
    {"arrow-lake-h", IP(12, 74), 4, &xe_hpg, .device_id = 0x7d51, .pci_revision = 3, .cores = 8,
     .has_dpas = true},
    {"arc-b580", IP(20, 1), 0, BATTLEMAGE, .device_id = 0xe20b, .cores = 20, .memory_gib = 12},
    {"arc-b570", IP(20, 1), 0, BATTLEMAGE, .device_id = 0xe20c, .cores = 18, .memory_gib = 10},
    {"lunar-lake", IP(20, 4), 4, &xe2, .device_id = 0x64a0, .pci_revision = 4, .cores = 8,
     .has_dpas = true},
    {"panther-lake", IP(30, 0), 4, &xe3, .device_id = 0xb080, .pci_revision = 4, .cores = 12,
     .has_dpas = true},
    {"nova-lake-p", IP(35, 10), 4, &xe3p, .device_id = 0xd750, .pci_revision = 4, .cores = 8,
     .has_dpas = true},
    {"crescent-island", IP(35, 11), 0, &xe3p, .device_id = 0x674c, .cores = 32, .memory_gib = 64,
     .has_dpas = true},
};

const model_t *model_named(const char *name)
{
    const model_t *end = models + sizeof models / sizeof *models;
    for (const model_t *model = models; name && model < end; model++)
        if (strcmp(name, model->name) == 0)
            return model;
    fprintf(stderr, "There is no virtual GPU \"%s\". There are:", name ? name : "");
    for (const model_t *model = models; model < end; model++)
        fprintf(stderr, " %s", model->name);
    fputs("\n", stderr);
    exit(2);
}
