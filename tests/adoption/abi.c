/* The layout of the public structs on 64-bit Linux, and the values of the constants. Programs have
 * these compiled in: a change here needs a new soname. A new field takes reserved words. */
#include <zefill/zefill.h>

#define PIN(expression, value) _Static_assert((expression) == (value), #expression " changed")
#define FIELD(type, field, offset) PIN(offsetof(zefill_##type##_t, field), offset)

PIN(sizeof(zefill_layout_t), 712);
FIELD(layout, dtype, 0);
FIELD(layout, ndims, 4);
FIELD(layout, dims, 8);
FIELD(layout, padded_dims, 104);
FIELD(layout, strides, 200);
FIELD(layout, offset0, 296);
FIELD(layout, inner_nblks, 304);
FIELD(layout, inner_blks, 312);
FIELD(layout, inner_idxs, 408);
FIELD(layout, padded_offsets, 456);
FIELD(layout, block_offsets, 552);

PIN(sizeof(zefill_options_t), 104);
FIELD(options, preload, 0);
FIELD(options, never_compile, 4);
FIELD(options, stores, 8);
FIELD(options, cache, 16);
FIELD(options, cache_bytes, 24);
FIELD(options, driver, 32);
FIELD(options, launcher, 40);

FIELD(launch, module, 0);
FIELD(launch, kernel_name, 8);
FIELD(launch, group_size, 16);
FIELD(launch, group_count, 20);
FIELD(launch, pointer_count, 24);
FIELD(launch, pointers, 32);
FIELD(launch, args, 40);
FIELD(launch, args_bytes, 48);

PIN(sizeof(zefill_device_info_t), 352);
FIELD(device_info, compute_units, 0);
FIELD(device_info, dpas_width, 4);
FIELD(device_info, simd_widths, 8);
FIELD(device_info, max_registers, 12);
FIELD(device_info, stores, 16);
FIELD(device_info, module_count, 20);
FIELD(device_info, cache_used, 24);
FIELD(device_info, cache_reason, 28);
FIELD(device_info, cache_outdated, 284);

PIN(sizeof(zefill_module_info_t), 304);
FIELD(module_info, name, 0);
FIELD(module_info, operations, 8);
FIELD(module_info, binary, 12);
FIELD(module_info, reason, 16);

PIN(sizeof(zefill_buffer_t), 16);
FIELD(buffer, ptr, 0);
FIELD(buffer, bytes, 8);

PIN(sizeof(zefill_mode_t), 32);
FIELD(mode, simd_width, 0);
FIELD(mode, registers, 4);
FIELD(mode, dpas, 8);

PIN(sizeof(zefill_tensor_t), 16);
FIELD(tensor, ptr, 0);
FIELD(tensor, layout, 8);

PIN(sizeof(zefill_random_t), 128);
FIELD(random, distribution, 0);
FIELD(random, seed, 8);
FIELD(random, subsequence, 16);
FIELD(random, offset, 24);
FIELD(random, low, 32);
FIELD(random, high, 40);
FIELD(random, mean, 48);
FIELD(random, stddev, 56);
FIELD(random, min, 64);
FIELD(random, max, 72);
FIELD(random, probability, 80);
FIELD(random, counter, 88);

PIN(ZEFILL_F64, 1);
PIN(ZEFILL_F32, 2);
PIN(ZEFILL_TF32, 3);
PIN(ZEFILL_F16, 4);
PIN(ZEFILL_BF16, 5);
PIN(ZEFILL_F8_E5M2, 6);
PIN(ZEFILL_F8_E4M3, 7);
PIN(ZEFILL_E8M0, 8);
PIN(ZEFILL_F4_E2M1, 9);
PIN(ZEFILL_S64, 10);
PIN(ZEFILL_S32, 11);
PIN(ZEFILL_S8, 12);
PIN(ZEFILL_U8, 13);
PIN(ZEFILL_S4, 14);
PIN(ZEFILL_U4, 15);
PIN(ZEFILL_BOOL, 16);
PIN(ZEFILL_S16, 17);
PIN(ZEFILL_U16, 18);
PIN(ZEFILL_U32, 19);
PIN(ZEFILL_U64, 20);

PIN(ZEFILL_OP_ZERO_OUT, 1);
PIN(ZEFILL_OP_ZERO_PAD, 2);
PIN(ZEFILL_OP_RANDOM, 4);
PIN(ZEFILL_OP_RANDOM_TENSOR, 8);
PIN(ZEFILL_OP_MODES, 16);
PIN(ZEFILL_OP_ALL, 31);

PIN(ZEFILL_STORES_AUTO, 0);
PIN(ZEFILL_STORES_VECTOR, 1);
PIN(ZEFILL_STORES_BLOCK, 2);

PIN(ZEFILL_BINARY_NONE, 0);
PIN(ZEFILL_BINARY_NATIVE, 1);
PIN(ZEFILL_BINARY_CACHE, 2);
PIN(ZEFILL_BINARY_SPIRV, 3);

PIN(ZEFILL_DEFAULT, 0);
PIN(ZEFILL_BITS, 1);
PIN(ZEFILL_FINITE, 2);
PIN(ZEFILL_UNIFORM, 3);
PIN(ZEFILL_NORMAL, 4);
PIN(ZEFILL_INTEGERS, 5);
PIN(ZEFILL_BERNOULLI, 6);

PIN(ZEFILL_MAX_PATTERN_BYTES, 256);
