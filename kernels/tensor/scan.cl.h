/* The walker over every element of a padded tensor. */
#ifndef ZEFILL_KERNELS_SCAN_CL_H
#define ZEFILL_KERNELS_SCAN_CL_H

#include "tensor.h"

#define NOT_SELECTED ULONG_MAX

/* Only local memory can be indexed at run time without a private copy for each item. */
INLINE void load_axes(__local struct scan_axis *axes, const struct scan_args *args)
{
    if (get_local_id(0) == 0) {
        UNROLL
        for (uint i = 0; i < SCAN_AXES; i++) {
            axes[i].extent.value = args->axes[i].extent.value;
            axes[i].extent.magic = args->axes[i].extent.magic;
            axes[i].stride = args->axes[i].stride;
            axes[i].last_data = args->axes[i].last_data;
            axes[i].last_padded = args->axes[i].last_padded;
            axes[i].dim_bit = args->axes[i].dim_bit;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* Sets `bit` if the digits so far exceed the bound's. A tie is decided by the digits below. */
INLINE uint compare(uint above, uint bit, ulong digit, ulong bound)
{
    return digit == bound ? above : digit > bound ? above | bit : above & ~bit;
}

/* The place of the element that is number `index` in memory, if it is selected. */
INLINE ulong selected_place(__local const struct scan_axis *axes, const struct scan_args *args,
                            ulong index)
{
    if (index >= args->elements)
        return NOT_SELECTED;
    ulong place = args->start;
    uint past_data = 0, past_padded = 0;
    NO_UNROLL
    for (uint i = 0; i < (uint)args->axis_count; i++) {
        struct divisor64 extent = {axes[i].extent.value, axes[i].extent.magic};
        ulong next = divide64(index, extent);
        ulong digit = index - next * extent.value;
        past_data = compare(past_data, (uint)axes[i].dim_bit, digit, axes[i].last_data);
        past_padded = compare(past_padded, (uint)axes[i].dim_bit, digit, axes[i].last_padded);
        place += digit * axes[i].stride;
        index = next;
    }
    return !past_padded && (past_data != 0) == args->padding ? place : NOT_SELECTED;
}

#endif
