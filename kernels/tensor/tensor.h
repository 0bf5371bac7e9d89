/* Arguments of the kernels on a tensor's padding or data. Places and lengths are in nibbles, so
 * that one walker serves every type. */
#ifndef ZEFILL_KERNELS_TENSOR_H
#define ZEFILL_KERNELS_TENSOR_H

#include "../common/divide.h"

/* Places count from the pointer rounded down to this many bytes, so that a place is aligned
 * exactly when its address is. */
#define ORIGIN_ALIGNMENT 256U

#define SCAN_AXES 24

/* One digit of one dimension's index. Digits come in memory order, so each dimension's come from
 * the least significant up, and comparing an index with a bound takes one bit of state. */
struct scan_axis {
    struct divisor64 extent;
    uint64_t stride;
    uint64_t last_data;   /* this digit of the dimension's last data index */
    uint64_t last_padded; /* and of its last padded index */
    uint64_t dim_bit;
};

#endif
