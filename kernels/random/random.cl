/* Random values in flat buffers. */
#include "random.cl.h"

/* Rounds a value of up to 22 bits down to bf16: it takes off just under half of the last bit, then
 * lets a large addend round. GPUs run floating-point work beside Philox's integer work. */
INLINE uint floor_bf16(float x)
{
    float binade = as_float(as_uint(x) & 0x7f800000U);
    x = fma(binade, 0x1p-22F - 0x1p-8F, x);
    return as_uint(fma(binade, -0x1.8p16F, fma(binade, 0x1.8p16F, x)));
}

/* What value32() gives for two uniform bf16, in fewer integer instructions. The high draw enters
 * as the mantissa of 2^23, whose share of the product is taken off again. */
INLINE uint two_bf16(const struct source *source, uint u)
{
    float slope = source->line.slope, scale = source->encoding.scale;
    float intercept = source->line.intercept * scale;
    float low = fma((float)(ushort)u, slope, 0x1p23F);
    float high = fma(as_float(as_uint(0x1p23F) + (u >> 16)), slope, 0x1p23F - 0x1p23F * slope);
    return (floor_bf16(fma(low, scale, intercept)) >> 16) + floor_bf16(fma(high, scale, intercept));
}

INLINE struct words flat_values(const struct source *source, struct cursor at, bool is_uniform_bf16)
{
    if (!is_uniform_bf16)
        return unit_values(source, at);
    struct words u = draw(source->seed, source->subsequence, at);
    return (struct words){two_bf16(source, u.x), two_bf16(source, u.y), two_bf16(source, u.z),
                          two_bf16(source, u.w)};
}

/* An item takes units that are aligned in memory, whatever their alignment in the stream. */
INLINE void fill_units(__global uchar *ptr, __global const ulong *counter,
                       const struct random_flat_args *args, const struct source *source,
                       bool is_uniform_bf16)
{
    uint unit = 1U << source->log_unit, nibbles = source->bits / 4;
    uint unit_bytes = source->method == METHOD_BITS ? 16 : unit * nibbles / 2;
    ulong first = first_index(source, counter) - args->start, end = args->start + args->count;
    ulong at = team_index() * args->steps * TEAM, stop = at + args->steps * TEAM;
    ulong first_whole = (args->start + unit - 1) >> source->log_unit,
          end_whole = end >> source->log_unit;
    stop = min(stop, (end + unit - 1) >> source->log_unit);
    NO_UNROLL
    for (at += item_index() % TEAM; at < stop;) {
        struct cursor cursor = cursor_at(first + at * unit, source->log_unit, unit);
        __global uchar *p = origin(ptr) + at * unit_bytes;
        bool is_whole = at >= first_whole && at < end_whole;
        /* The inner loop counts in 32 bits. It stops at a partial unit, and before a carry. */
        uint ahead =
            is_whole ? (uint)min(min(stop, end_whole) - at, (ulong)(~cursor.low & INT_MAX)) : 0;
        uint passed = max(ahead + TEAM - 1, TEAM) / TEAM * TEAM, end_low = cursor.low + passed;
        do {
            struct words v = flat_values(source, cursor, is_uniform_bf16);
            if (is_whole) {
                store_aligned(p, v, 2 * unit_bytes);
            } else {
                uint from = before(args->start, at * unit, unit), to = before(end, at * unit, unit);
                store_nibbles(p, from * nibbles, funnel(v, v, from * source->bits % 128),
                              (to - from) * nibbles);
            }
            p += TEAM * unit_bytes;
            cursor.low += TEAM;
        } while (cursor.low != end_low);
        at += passed;
    }
}

__kernel void random_any(__global uchar *ptr, __global const ulong *counter,
                         struct random_flat_args args)
{
    fill_units(ptr, counter, &args, &args.source, false);
}

#define FLAT_KERNEL(name, method, bits, is_direct)                                                 \
    __kernel void name(__global uchar *ptr, __global const ulong *counter,                         \
                       struct random_flat_args args)                                               \
    {                                                                                              \
        struct source source = known_source(args.source, method, bits, is_direct);                 \
        fill_units(ptr, counter, &args, &source, (method) == METHOD_UNIFORM16 && (is_direct));     \
    }

FLAT_KERNEL(random_bits, METHOD_BITS, args.source.bits, false)
FLAT_KERNEL(random_uniform_f32, METHOD_UNIFORM32, 32, true)
FLAT_KERNEL(random_uniform_bf16, METHOD_UNIFORM16, 16, true)
FLAT_KERNEL(random_uniform_f16, METHOD_UNIFORM16, 16, false)
FLAT_KERNEL(random_normal_f32, METHOD_NORMAL32, 32, true)
FLAT_KERNEL(random_normal_bf16, METHOD_NORMAL32, 16, true)
FLAT_KERNEL(random_normal_f16, METHOD_NORMAL32, 16, false)

__kernel void advance_counter(__global ulong *counter, ulong amount)
{
    if (item_index() == 0)
        *counter += amount;
}
