/* Every module and kernel, once. spirv/meson.build says how each module is compiled. */
#ifndef ZEFILL_KERNELS_LIST_H
#define ZEFILL_KERNELS_LIST_H

/* F(X, SIMD width, registers, dpas width) for each launch mode. It is a module with one kernel. */
#define WIDE_MODES(F, X, r, d) F(X, 16, r, d) F(X, 32, r, d)
#define MODES_WITH(F, X, r)                                                                        \
    F(X, 8, r, 0)                                                                                  \
    WIDE_MODES(F, X, r, 0) F(X, 8, r, 8) WIDE_MODES(F, X, r, 8) WIDE_MODES(F, X, r, 16)
#define MODES(F, X) MODES_WITH(F, X, 128) MODES_WITH(F, X, 256)
#define MODE_MODULE(X, s, r, d)                                                                    \
    X(zero_simd##s##_grf##r##_dpas##d, .operations = ZEFILL_OP_MODES, .mode = {s, r, d})
#define MODE_KERNEL(X, s, r, d) X(zero_simd##s##_grf##r##_dpas##d, zero_simd##s##_grf##r##_dpas##d)

/* X(name, the rest of its struct module_desc) */
#define MODULES(X)                                                                                 \
    X(fill, .operations = ZEFILL_OP_ZERO_OUT)                                                      \
    X(fill_block, .operations = ZEFILL_OP_ZERO_OUT, .block_writes = true)                          \
    X(tensor, .operations = ZEFILL_OP_ZERO_PAD)                                                    \
    X(tensor_block, .operations = ZEFILL_OP_ZERO_PAD, .block_writes = true)                        \
    X(random, .operations = ZEFILL_OP_RANDOM | ZEFILL_OP_RANDOM_TENSOR)                            \
    X(random_tensor, .operations = ZEFILL_OP_RANDOM_TENSOR)                                        \
    MODES(MODE_MODULE, X)

#endif
