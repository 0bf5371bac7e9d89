/* The walker over every element of a padded tensor. */
#ifndef ZEFILL_KERNELS_SCAN_CL_H
#define ZEFILL_KERNELS_SCAN_CL_H

#include "tensor.h"

/* Sets `bit` if the digits so far exceed the bound's. A tie is decided by the digits below. */
INLINE uint compare(uint above, uint bit, ulong digit, ulong bound)
{
    return digit == bound ? above : digit > bound ? above | bit : above & ~bit;
}

#endif
