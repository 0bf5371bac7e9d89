/* An axis of a launch: how the number of a work item moves its address. */
#ifndef ZEFILL_KERNELS_AXIS_H
#define ZEFILL_KERNELS_AXIS_H

#include "divide.h"

struct axis {
    int64_t stride; /* in the unit of the struct that holds the axis */
    struct divisor extent;
};

#ifdef __OPENCL_VERSION__
/* Takes the lowest digit off `*number`, which is below 2^31, and returns it. */
INLINE uint take_digit(uint *number, struct divisor radix)
{
    uint above = divide(*number, radix), digit = *number - above * radix.value;
    *number = above;
    return digit;
}
#endif

#endif
