/* C += A B, for u8 A and s8 B. One sub-group of WIDTH lanes makes 8 rows by WIDTH columns. The
 * operands are whole blocks, so the kernel needs no test for their edges. */
#include <zefill/dpas.h>

#if WIDTH == 8
typedef uint share_t; /* a lane's share of 32 bytes of a row */
typedef uint8 rows_t;
#else
typedef ushort share_t;
typedef ushort8 rows_t;
#endif

/* Eight elements, `step` apart. */
#define GATHER(type, p, step)                                                                      \
    (type)(p[0], p[step], p[2 * step], p[3 * step], p[4 * step], p[5 * step], p[6 * step],         \
           p[7 * step])

/* A is AB8a32b, B is BA8a16b4a and C is AB16b8a: each block has 8 rows, 32 of K or 16 columns. */
__attribute__((intel_reqd_sub_group_size(WIDTH))) kernel void
matmul(global const share_t *a, global const int *b, global int8 *c, uint k_blocks)
{
    size_t column = get_global_id(0), row_block = get_global_id(1);
    a += row_block * k_blocks * 8 * WIDTH + get_local_id(0);
    b += column / 16 * k_blocks * 8 * 16 + column % 16;
    c += row_block * get_global_size(0) + column;

    int8 sum = *c;
    for (uint k = 0; k < k_blocks; k++, a += 8 * WIDTH, b += 8 * 16)
        sum = intel_sub_group_u8_i8_matrix_mad_k32(GATHER(rows_t, a, WIDTH), GATHER(int8, b, 16),
                                                   sum);
    *c = sum;
}
