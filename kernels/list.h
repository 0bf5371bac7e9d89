/* Every module, once. The library expands these lists, and scripts/kernels/modules.py reads them to
 * compile the modules. After a change, run scripts/kernels/refresh. */
#ifndef ZEFILL_KERNELS_LIST_H
#define ZEFILL_KERNELS_LIST_H

/* X(name, its file in kernels/, the rest of its struct module_desc) */
#define MODULES(X)                                                                                 \
    X(fill, "flat/fill.cl", .operations = ZEFILL_OP_ZERO_OUT)                                      \
    X(fill_block, "flat/fill_block.cl", .operations = ZEFILL_OP_ZERO_OUT, .block_writes = true)    \
    X(tensor, "tensor/tensor.cl", .operations = ZEFILL_OP_ZERO_PAD)                                \
    X(random, "random/random.cl", .operations = ZEFILL_OP_RANDOM | ZEFILL_OP_RANDOM_TENSOR)        \
    X(random_floats, "random/random_floats.cl",                                                    \
      .operations = ZEFILL_OP_RANDOM | ZEFILL_OP_RANDOM_TENSOR)                                    \
    X(random_rest, "random/random_rest.cl",                                                        \
      .operations = ZEFILL_OP_RANDOM | ZEFILL_OP_RANDOM_TENSOR)                                    \
    X(random_batch, "random/random_batch.cl", .operations = ZEFILL_OP_RANDOM_TENSOR)               \
    X(tiles, "random/tiles.cl", .operations = ZEFILL_OP_RANDOM_TENSOR)                             \
    X(tiles_wide, "random/tiles_wide.cl", .operations = ZEFILL_OP_RANDOM_TENSOR)                   \
    X(tiles_any, "random/tiles_any.cl", .operations = ZEFILL_OP_RANDOM_TENSOR)                     \
    MODES(MODE_MODULE, X)

/* The launch modes: ROW(X, name, SIMD width, registers, width of the matrix engine or 0). */
#define MODES(ROW, X)                                                                              \
    ROW(X, zero_simd8_grf128_dpas0, 8, 128, 0)                                                     \
    ROW(X, zero_simd16_grf128_dpas0, 16, 128, 0)                                                   \
    ROW(X, zero_simd32_grf128_dpas0, 32, 128, 0)                                                   \
    ROW(X, zero_simd8_grf128_dpas8, 8, 128, 8)                                                     \
    ROW(X, zero_simd16_grf128_dpas8, 16, 128, 8)                                                   \
    ROW(X, zero_simd32_grf128_dpas8, 32, 128, 8)                                                   \
    ROW(X, zero_simd16_grf128_dpas16, 16, 128, 16)                                                 \
    ROW(X, zero_simd32_grf128_dpas16, 32, 128, 16)                                                 \
    ROW(X, zero_simd8_grf256_dpas0, 8, 256, 0)                                                     \
    ROW(X, zero_simd16_grf256_dpas0, 16, 256, 0)                                                   \
    ROW(X, zero_simd32_grf256_dpas0, 32, 256, 0)                                                   \
    ROW(X, zero_simd8_grf256_dpas8, 8, 256, 8)                                                     \
    ROW(X, zero_simd16_grf256_dpas8, 16, 256, 8)                                                   \
    ROW(X, zero_simd32_grf256_dpas8, 32, 256, 8)                                                   \
    ROW(X, zero_simd16_grf256_dpas16, 16, 256, 16)                                                 \
    ROW(X, zero_simd32_grf256_dpas16, 32, 256, 16)

/* A mode is a module with one kernel, and both have its name. All come from one file. */
#define MODE_SOURCE "flat/zero_mode.cl"
#define MODE_MODULE(X, name, ...)                                                                  \
    X(name, MODE_SOURCE, .operations = ZEFILL_OP_MODES, .mode = {__VA_ARGS__})
#define MODE_KERNEL(X, name, ...) X(name, name)

#endif
