/* Flat random fills of the common forms, and their counters. */
#include "run.cl.h"

COMMON_FORMS(FLAT_KERNEL, )

__kernel void advance_counters(__global ulong *counters, struct advance_args args)
{
    for (ulong i = item_index(); i < args.count; i += item_count())
        counters[i] += args.amount;
}
