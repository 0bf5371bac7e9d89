/* The walker over boxes. Define BLOCK_WRITES for sub-groups of 16. */
#ifndef ZEFILL_KERNELS_BOXES_CL_H
#define ZEFILL_KERNELS_BOXES_CL_H

#include "tensor.h"

INLINE __global uchar *origin(__global const uchar *ptr)
{
    return (__global uchar *)ptr - (uint)(size_t)ptr % ORIGIN_ALIGNMENT;
}

#endif
