/* For OpenCL C kernels: the prototypes of the 32 int8 matrix built-ins, which Debian 12's ocloc
 * does not declare. A compiler that declares them itself accepts this header too.
 *
 *     acc = intel_sub_group_{i8,u8}_{i8,u8}_matrix_mad_k32(a, b, acc);
 *
 * `a` and `acc` have 1, 2, 4 or 8 components, one for each row. `a` is made of int or uint in
 * sub-groups of 8, and of short or ushort in sub-groups of 16. `b` is an int8 or a uint8.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ZEFILL_DPAS_H
#define ZEFILL_DPAS_H

#ifdef __OPENCL_C_VERSION__

#define ZEFILL_DPAS_ROWS(name, a_type, b_type)                                                     \
    __attribute__((overloadable)) int name(a_type a, b_type b, int acc);                           \
    __attribute__((overloadable)) int2 name(a_type##2 a, b_type b, int2 acc);                      \
    __attribute__((overloadable)) int4 name(a_type##4 a, b_type b, int4 acc);                      \
    __attribute__((overloadable)) int8 name(a_type##8 a, b_type b, int8 acc)

ZEFILL_DPAS_ROWS(intel_sub_group_i8_i8_matrix_mad_k32, int, int8);
ZEFILL_DPAS_ROWS(intel_sub_group_i8_u8_matrix_mad_k32, int, uint8);
ZEFILL_DPAS_ROWS(intel_sub_group_u8_i8_matrix_mad_k32, uint, int8);
ZEFILL_DPAS_ROWS(intel_sub_group_u8_u8_matrix_mad_k32, uint, uint8);
ZEFILL_DPAS_ROWS(intel_sub_group_i8_i8_matrix_mad_k32, short, int8);
ZEFILL_DPAS_ROWS(intel_sub_group_i8_u8_matrix_mad_k32, short, uint8);
ZEFILL_DPAS_ROWS(intel_sub_group_u8_i8_matrix_mad_k32, ushort, int8);
ZEFILL_DPAS_ROWS(intel_sub_group_u8_u8_matrix_mad_k32, ushort, uint8);

#undef ZEFILL_DPAS_ROWS

#else

/* Host code has no use for this header, but may include it. */
typedef int zefill_dpas_is_for_opencl_c_t;

#endif

#endif
