#include "models.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const modes_t gen12lp = {.simd_widths = 8 | 16 | 32, .max_registers = 128};
static const modes_t xe_lpg = {.simd_widths = 8 | 16 | 32, .max_registers = 256};
static const modes_t xe_hpg = {.simd_widths = 8 | 16 | 32, .max_registers = 256, .dpas_width = 8};
static const modes_t wide = {.simd_widths = 16 | 32, .max_registers = 256, .dpas_width = 16};

static const model_t models[] = {
    {"tiger-lake", "12.0", &gen12lp, .device_id = 0x9a49, .revision = 1, .tiles = 1,
     .cores_per_tile = 6, .cores_per_slice = 6, .eus_per_core = 16, .threads_per_eu = 7,
     .lacks_compute_engine = true, .capture_family = "tgllp", .capture_topology = "1x6x16"},
    {"alder-lake-n", "12.4", &gen12lp, .device_id = 0x46d0, .tiles = 1, .cores_per_tile = 2,
     .cores_per_slice = 6, .eus_per_core = 16, .threads_per_eu = 7, .lacks_compute_engine = true,
     .capture_family = "adln", .capture_topology = "1x2x16"},
    {"arc-a770", "12.55", &xe_hpg, .device_id = 0x56a0, .lacks_host_atomics = true, .revision = 8,
     .tiles = 1, .cores_per_tile = 32, .cores_per_slice = 4, .eus_per_core = 16,
     .threads_per_eu = 8, .memory_gib = 16, .capture_family = "dg2", .capture_topology = "8x4x16"},
    {"arc-g12", "12.57", &xe_hpg, .device_id = 0x5696, .lacks_host_atomics = true, .tiles = 1,
     .cores_per_tile = 16, .cores_per_slice = 4, .eus_per_core = 16, .threads_per_eu = 8,
     .memory_gib = 8, .capture_family = "dg2", .capture_topology = "4x4x16"},
    {"pvc", "12.60", &wide, .device_id = 0x0bd5, .lacks_host_atomics = true, .revision = 47,
     .tiles = 1, .cores_per_tile = 64, .cores_per_slice = 16, .eus_per_core = 8,
     .threads_per_eu = 8, .memory_gib = 64, .capture_family = "pvc", .capture_topology = "8x8x8"},
    {"pvc-two-tiles", "12.60", &wide, .device_id = 0x0bd5, .lacks_host_atomics = true,
     .revision = 47, .tiles = 2, .cores_per_tile = 64, .cores_per_slice = 16, .eus_per_core = 8,
     .threads_per_eu = 8, .memory_gib = 64},
    {"meteor-lake", "12.71", &xe_lpg, .device_id = 0x7d55, .revision = 8,
     .ip_register = {12, 71, 4}, .tiles = 1, .cores_per_tile = 8, .cores_per_slice = 4,
     .eus_per_core = 16, .threads_per_eu = 8},
    {"arrow-lake-h", "12.74", &xe_hpg, .device_id = 0x7d51, .revision = 3,
     .ip_register = {12, 74, 4}, .tiles = 1, .cores_per_tile = 8, .cores_per_slice = 4,
     .eus_per_core = 16, .threads_per_eu = 8},
    {"arc-b580", "20.1", &wide, .device_id = 0xe20b, .ip_register = {20, 1, 0}, .tiles = 1,
     .cores_per_tile = 20, .cores_per_slice = 4, .eus_per_core = 8, .threads_per_eu = 8,
     .memory_gib = 12},
    {"arc-b570", "20.1", &wide, .device_id = 0xe20c, .ip_register = {20, 1, 0}, .tiles = 1,
     .cores_per_tile = 18, .cores_per_slice = 4, .eus_per_core = 8, .threads_per_eu = 8,
     .memory_gib = 10},
    {"lunar-lake", "20.4", &wide, .device_id = 0x64a0, .revision = 4, .ip_register = {20, 4, 4},
     .tiles = 1, .cores_per_tile = 8, .cores_per_slice = 4, .eus_per_core = 8, .threads_per_eu = 8},
    {"panther-lake", "30.0", &wide, .device_id = 0xb080, .revision = 4, .ip_register = {30, 0, 4},
     .tiles = 1, .cores_per_tile = 12, .cores_per_slice = 4, .eus_per_core = 8,
     .threads_per_eu = 10},

    {"arc-a380", "12.56", &xe_hpg, .device_id = 0x56a5, .lacks_host_atomics = true,
     .capture_family = "dg2", .capture_topology = "2x4x16"},
    /* In capture mode it has 0 execution units. */
    {"alder-lake", "12.3", &gen12lp, .device_id = 0x46a6, .capture_family = "adlp",
     .capture_topology = "1x6x16"},
    /* It is older than Xe, so no build has a binary for it. */
    {"ice-lake", "11.0", &gen12lp, .device_id = 0x8a52, .capture_family = "icllp",
     .capture_topology = "1x8x8"},
};

const model_t *model_named(const char *name)
{
    const model_t *end = models + sizeof models / sizeof *models;
    for (const model_t *model = models; name && model < end; model++)
        if (strcmp(name, model->name) == 0)
            return model;
    fputs("name one of these GPUs:", stderr);
    for (const model_t *model = models; model < end; model++)
        fprintf(stderr, " %s", model->name);
    fputs("\n", stderr);
    exit(EXIT_FAILURE);
}
