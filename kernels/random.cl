/* Random values in flat buffers. */
#include "random.cl.h"

/* An item takes units that are aligned in memory, whatever their alignment in the stream. */
INLINE void fill_units(__global uchar *ptr, __global const ulong *counter,
                       const struct random_flat_args *args, uint method)
{
    const struct source *source = &args->source;
    uint unit = 1U << source->log_unit, nibbles = source->bits / 4;
    ulong first = first_index(source, counter), step = (ulong)item_count() << source->log_unit;
    ulong place = (ulong)item_index() << source->log_unit;
    __global uchar *p = origin(ptr) + place * nibbles / 2;
    /* Before the start, `i` is negative. So it is below this only for a whole unit. */
    ulong whole = args->count < unit ? 0 : args->count - unit + 1;
    NO_UNROLL
    for (long i = place - args->start; i < (long)args->count; i += step, p += step * nibbles / 2) {
        struct words v = unit_values(source, method, first + i, unit);
        if ((ulong)i < whole) {
            store_aligned(p, v, unit * nibbles);
        } else if (i > -(long)unit) {
            uint from = i < 0 ? (uint)-i : 0, to = (uint)min((long)args->count - i, (long)unit);
            store_nibbles(p, from * nibbles, funnel(v, v, from * source->bits),
                          (to - from) * nibbles);
        }
    }
}

#define FLAT_KERNEL(name, method)                                                                  \
    __kernel void name(__global uchar *ptr, __global const ulong *counter,                         \
                       struct random_flat_args args)                                               \
    {                                                                                              \
        fill_units(ptr, counter, &args, method);                                                   \
    }

FLAT_KERNEL(random_bits, METHOD_MASK)
FLAT_KERNEL(random_uniform16, METHOD_UNIFORM16)
FLAT_KERNEL(random_uniform32, METHOD_UNIFORM32)
FLAT_KERNEL(random_normal32, METHOD_NORMAL32)
FLAT_KERNEL(random_any, args.source.method)

__kernel void advance_counter(__global ulong *counter, ulong amount)
{
    if (item_index() == 0)
        *counter += amount;
}
