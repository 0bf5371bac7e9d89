/* Macros for test kernels, which are named KIND_A_B_ROWSxWIDTH. Each work-group is one sub-group,
 * and a lane takes its operands from the elements at its global id. */
#include <zefill/dpas.h>

#define PASTE_NOW(a, b) a##b
#define PASTE(a, b) PASTE_NOW(a, b)
#define ROWS_1
#define ROWS_2 2
#define ROWS_4 4
#define ROWS_8 8
#define LANE_i8_8 int
#define LANE_u8_8 uint
#define LANE_i8_16 short
#define LANE_u8_16 ushort
#define TYPE_A(A, M, N) PASTE(LANE_##A##_##N, ROWS_##M)
#define TYPE_B(B) PASTE(LANE_##B##_8, 8)
#define TYPE_C(M) PASTE(int, ROWS_##M)

#define MAD(A, B) intel_sub_group_##A##_##B##_matrix_mad_k32

#define KERNEL(KIND, A, B, M, N)                                                                   \
    kernel void KIND##_##A##_##B##_##M##x##N(global TYPE_A(A, M, N) * a, global TYPE_B(B) * b,     \
                                             global TYPE_C(M) * c, int steps)

/* One call. */
#define ONCE(A, B, M, N)                                                                           \
    __attribute__((intel_reqd_sub_group_size(N))) KERNEL(once, A, B, M, N)                         \
    {                                                                                              \
        size_t i = get_global_id(0);                                                               \
        c[i] = MAD(A, B)(a[i], b[i], c[i]);                                                        \
    }

/* One call, with a zero accumulator. */
#define ZERO(A, B, M, N)                                                                           \
    __attribute__((intel_reqd_sub_group_size(N))) KERNEL(zero, A, B, M, N)                         \
    {                                                                                              \
        size_t i = get_global_id(0);                                                               \
        c[i] = MAD(A, B)(a[i], b[i], (TYPE_C(M))0);                                                \
    }

/* A call through a helper, in a loop, from a kernel that leaves its sub-group size open. The signed
 * counter lifts the module to SPIR-V 1.4. */
#define LOOP(A, B, M, N)                                                                           \
    static TYPE_C(M) step_##A##_##B##_##M##x##N(TYPE_A(A, M, N) a, TYPE_B(B) b, TYPE_C(M) c)       \
    {                                                                                              \
        return MAD(A, B)(a, b, c);                                                                 \
    }                                                                                              \
    KERNEL(loop, A, B, M, N)                                                                       \
    {                                                                                              \
        size_t i = get_global_id(0), lanes = get_global_size(0);                                   \
        TYPE_C(M) sum = c[i];                                                                      \
        for (int s = 0; s < steps; s++)                                                            \
            sum = step_##A##_##B##_##M##x##N(a[s * lanes + i], b[s * lanes + i], sum);             \
        c[i] = sum;                                                                                \
    }

#define EACH_SIGN(X, M, N) X(i8, i8, M, N) X(i8, u8, M, N) X(u8, i8, M, N) X(u8, u8, M, N)
#define EACH_ROWS(X, N) EACH_SIGN(X, 1, N) EACH_SIGN(X, 2, N) EACH_SIGN(X, 4, N) EACH_SIGN(X, 8, N)
#define EACH_FORM(X) EACH_ROWS(X, 8) EACH_ROWS(X, 16)

/* The module holds the forms of one KIND, at one WIDTH or at both, or else a small mixture. */
#if defined(WIDTH)
EACH_ROWS(KIND, WIDTH)
#elif defined(KIND)
EACH_FORM(KIND)
#else
LOOP(u8, i8, 2, 16)
ZERO(i8, u8, 1, 8)
#endif
