/* The pointers of a kernel that serves a batch. Each has a slot: its place among the arguments.
 *
 * A driver makes a pointer resident only if it is an argument of its own. POINTERS_64(PARAMETER, p)
 * declares 64 of them, and POINTERS_64(NAME, p) lists the same ones. */
#ifndef ZEFILL_KERNELS_SLOTS_CL_H
#define ZEFILL_KERNELS_SLOTS_CL_H

typedef __global uchar *buffer_t;

#define PARAMETER(name) buffer_t name
#define NAME(name) name

#define POINTERS_2(F, p) F(p##0), F(p##1)
#define POINTERS_4(F, p) POINTERS_2(F, p##0), POINTERS_2(F, p##1)
#define POINTERS_8(F, p) POINTERS_4(F, p##0), POINTERS_4(F, p##1)
#define POINTERS_16(F, p) POINTERS_8(F, p##0), POINTERS_8(F, p##1)
#define POINTERS_32(F, p) POINTERS_16(F, p##0), POINTERS_16(F, p##1)
#define POINTERS_64(F, p) POINTERS_32(F, p##0), POINTERS_32(F, p##1)

#define POINTERS_10(F, p) POINTERS_8(F, p##0), POINTERS_2(F, p##1)
#define POINTERS_28(F, p) POINTERS_16(F, p##0), POINTERS_8(F, p##1), POINTERS_4(F, p##2)

#endif
