/* The box kernels with sub-group block writes. A device without them could not build the module. */
#define BLOCK_WRITES
#include "boxes.cl.h"

__attribute__((intel_reqd_sub_group_size(16))) __kernel void fill_box_block(__global uchar *ptr,
                                                                            struct box_args args)
{
    store_box(ptr, &args);
}

__attribute__((intel_reqd_sub_group_size(16))) __kernel void
fill_boxes_block(__global uchar *ptr, struct boxes_args args)
{
    store_boxes(ptr, &args);
}
