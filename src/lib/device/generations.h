/* What each generation of Intel's GPUs offers a launch mode. Level Zero has no query for the
 * registers, and old drivers have none for the matrix engine. scripts/kernels/modules.py reads the
 * same rows, to compile each mode for the GPUs that can run it. */
#ifndef ZEFILL_DEVICE_GENERATIONS_H
#define ZEFILL_DEVICE_GENERATIONS_H

#include "device/device.h"

/* A row holds from its release up to the next row's. */
static const struct generation {
    uint32_t first_release;
    uint32_t min_simd_width; /* also the width of the matrix engine */
    uint32_t max_registers;
    bool has_dpas;
} generations[] = {
    /* Gen12LP, and whatever is older or is not Intel's */
    {RELEASE(0, 0), .min_simd_width = 8, .max_registers = 128},
    /* Xe-HP and Arc A-series */
    {RELEASE(12, 50), .min_simd_width = 8, .max_registers = 256, .has_dpas = true},
    /* PVC */
    {RELEASE(12, 60), .min_simd_width = 16, .max_registers = 256, .has_dpas = true},
    /* PVC-VG */
    {RELEASE(12, 61), .min_simd_width = 16, .max_registers = 256},
    /* Meteor Lake, and Arrow Lake S and U */
    {RELEASE(12, 70), .min_simd_width = 8, .max_registers = 256},
    /* Arrow Lake H */
    {RELEASE(12, 74), .min_simd_width = 8, .max_registers = 256, .has_dpas = true},
    /* Xe2 and later */
    {RELEASE(20, 0), .min_simd_width = 16, .max_registers = 256, .has_dpas = true},
};

#endif
