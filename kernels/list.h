/* Every module and kernel, once. spirv/meson.build says how each module is compiled. */
#ifndef ZEFILL_KERNELS_LIST_H
#define ZEFILL_KERNELS_LIST_H

/* X(name, the rest of its struct module_desc) */
#define MODULES(X)                                                                                 \
    X(fill, .operations = ZEFILL_OP_ZERO_OUT)                                                      \
    X(fill_block, .operations = ZEFILL_OP_ZERO_OUT, .block_writes = true)                          \
    X(tensor, .operations = ZEFILL_OP_ZERO_PAD)                                                    \
    X(tensor_block, .operations = ZEFILL_OP_ZERO_PAD, .block_writes = true)

/* X(name, module) */
#define KERNELS(X)                                                                                 \
    X(fill_chunks, fill)                                                                           \
    X(fill_pattern, fill)                                                                          \
    X(zero_batch, fill)                                                                            \
    X(fill_chunks_block, fill_block)                                                               \
    X(fill_boxes, tensor)                                                                          \
    X(count_boxes, tensor)                                                                         \
    X(fill_scan, tensor)                                                                           \
    X(count_scan, tensor)                                                                          \
    X(fill_boxes_block, tensor_block)

#endif
