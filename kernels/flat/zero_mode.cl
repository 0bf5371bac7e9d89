/* Zero-out in one launch mode. spirv/meson.build defines the kernel's NAME, its SIMD width, and
 * DPAS: the width of the matrix engine that it keeps on, or 0. */
#include "flat.cl.h"

/* The type of a row picks the engine's width. ocloc drops the other form without a word. */
#if DPAS == 8
typedef int row_t;
#else
typedef short row_t;
#endif
__attribute__((overloadable)) int intel_sub_group_i8_i8_matrix_mad_k32(row_t a, int8 b, int sum);

__attribute__((intel_reqd_sub_group_size(SIMD))) __kernel void NAME(__global uchar *ptr,
                                                                    struct fill_chunks_args args)
{
    int zero = 0;
#if DPAS
    /* The engine is on for a kernel that holds its instruction. The host always passes 0, so this
     * never runs, but the compiler cannot know. If it did run, the product would be 0 too. */
    if (args.value[0])
        zero = intel_sub_group_i8_i8_matrix_mad_k32((row_t)0, (int8)(int)args.value[1], 0);
#endif
    fill_flat(ptr, args.bytes, item_index(), item_count(), (uint4)zero);
}
