/* Random values in flat buffers. */
#include "random.cl.h"

/* An item takes units that are aligned in memory, whatever their alignment in the stream. */
INLINE void fill_units(__global uchar *ptr, __global const ulong *counter,
                       const struct random_flat_args *args, const struct source *source)
{
    uint unit = 1U << source->log_unit, nibbles = source->bits / 4;
    uint unit_bytes = source->method == METHOD_BITS ? 16 : unit * nibbles / 2;
    ulong first = first_index(source, counter);
    __global uchar *p = origin(ptr) + (ulong)item_index() * unit_bytes;
    /* Before the start, `i` is negative. So it is below this only for a whole unit. */
    ulong whole = args->count < unit ? 0 : args->count - unit + 1;
    NO_UNROLL
    for (long i = (ulong)item_index() * unit - args->start; i < (long)args->count;
         i += (ulong)item_count() * unit, p += (ulong)item_count() * unit_bytes) {
        struct words v = unit_values(source, first + i, unit);
        if ((ulong)i < whole) {
            store_aligned(p, v, 2 * unit_bytes);
        } else if (i > -(long)unit) {
            uint from = i < 0 ? (uint)-i : 0, to = (uint)min((long)args->count - i, (long)unit);
            store_nibbles(p, from * nibbles, funnel(v, v, from * source->bits),
                          (to - from) * nibbles);
        }
    }
}

__kernel void random_any(__global uchar *ptr, __global const ulong *counter,
                         struct random_flat_args args)
{
    fill_units(ptr, counter, &args, &args.source);
}

/* A kernel for one kind of source. It sets the fields to the values that they have anyway, so that
 * the compiler knows them. */
#define FLAT_KERNEL(name, its_method, its_bits, its_log_unit)                                      \
    __kernel void name(__global uchar *ptr, __global const ulong *counter,                         \
                       struct random_flat_args args)                                               \
    {                                                                                              \
        struct source source = args.source;                                                        \
        source.method = its_method;                                                                \
        source.bits = its_bits;                                                                    \
        source.log_unit = its_log_unit;                                                            \
        source.keep = ~0U; \
 source.encoding.is_f32 = (its_bits) == 32; \
        fill_units(ptr, counter, &args, &source);                                                  \
    }

FLAT_KERNEL(random_bits, METHOD_BITS, source.bits, source.log_unit)
FLAT_KERNEL(random_uniform16, METHOD_UNIFORM16, 16, 3)
FLAT_KERNEL(random_uniform32, METHOD_UNIFORM32, 32, 2)
FLAT_KERNEL(random_normal16, METHOD_NORMAL32, 16, 2)
FLAT_KERNEL(random_normal32, METHOD_NORMAL32, 32, 2)

__kernel void advance_counter(__global ulong *counter, ulong amount)
{
    if (item_index() == 0)
        *counter += amount;
}
