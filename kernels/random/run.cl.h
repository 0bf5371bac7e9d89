/* The walker over a run of random values. */
#ifndef ZEFILL_KERNELS_RUN_CL_H
#define ZEFILL_KERNELS_RUN_CL_H

#include "random.cl.h"
#include "random.h"

/* One team's portion of a run. Places count elements from `base`, which is aligned to a unit. */
struct portion {
    __global uchar *base;
    ulong index;   /* in the stream, of place 0 */
    uint from, to; /* the places to fill */
};

INLINE struct portion find_portion(__global uchar *ptr, const struct random_run *run,
                                   const struct source *source, uint team)
{
    uint log_nibbles = 31 - clz(source->bits) - 2, lead_bytes = (uint)(size_t)ptr % RUN_ALIGNMENT;
    uint lead = (lead_bytes * 2 + run->first_nibble) >> log_nibbles;
    uint length = run->steps * TEAM << source->log_unit;
    ulong skipped = (ulong)team * length;
    return (struct portion){.base = ptr - lead_bytes + (ulong)team * (length / 2 << log_nibbles),
                            .index = source->offset - lead + skipped,
                            .from = team ? 0 : lead,
                            .to = before(lead + run->count, skipped, length)};
}

INLINE uint unit_bytes_of(const struct source *source)
{
    return source->method <= METHOD_MASK ? 16 : (source->bits << source->log_unit) / 8;
}

/* The widest element that a method can have. With it, a kernel that takes several widths leaves out
 * the stores that it never needs. */
INLINE uint widest_of(uint method)
{
    if (method == METHOD_UNIFORM16 || method == METHOD_INTEGERS32)
        return 16;
    return method == METHOD_BERNOULLI32 || method == METHOD_TRUNCATED32 ? 32 : 64;
}

INLINE void store_unit(__global uchar *p, struct words v, const struct source *source)
{
    uint bytes = unit_bytes_of(source);
    bool has_eight = source->log_unit == 3, is_narrow = widest_of(source->method) == 16;
    /* Eight elements take at least 4 bytes, and fewer narrow ones at most 8. */
    if (bytes == 16 && (has_eight || !is_narrow))
        *(__global uint4 *)p = (uint4)(v.x, v.y, v.z, v.w);
    else if (bytes == 8)
        *(__global uint2 *)p = (uint2)(v.x, v.y);
    else if (bytes == 4 || has_eight)
        *(__global uint *)p = v.x;
    else
        *(__global ushort *)p = (ushort)v.x;
}

/* Stores the first element of `v` at the nibble `at`. */
INLINE void store_element(__global uchar *base, uint at, struct words v,
                          const struct source *source)
{
    __global uchar *p = base + at / 2;
    if (source->bits == 64 && widest_of(source->method) >= 64)
        *(__global uint2 *)p = (uint2)(v.x, v.y);
    else if (source->bits == 32 && widest_of(source->method) >= 32)
        *(__global uint *)p = v.x;
    else if (source->bits == 16)
        *(__global ushort *)p = (ushort)v.x;
    else if (source->bits == 8)
        *p = (uchar)v.x;
    else
        store_nibble(base, at, v.x);
}

/* The quick way, for whole units that are each one block of the stream. Only the block's low word
 * changes, so the work on the other words leaves the loop. Returns the item's next place. */
INLINE uint fill_whole_blocks(const struct portion *portion, const struct source *source)
{
    uint unit = 1U << source->log_unit, lane = item_index() % TEAM;
    uint unit_bytes = unit_bytes_of(source);
    struct cursor first = cursor_at(portion->index, source->log_unit, unit);
    uint low = first.low + lane, units = portion->to >> source->log_unit, end = first.low + units;
    if (first.shift || first.low > UINT_MAX - TEAM - units || lane * unit < portion->from)
        return lane * unit;
    __global uchar *p = portion->base + lane * unit_bytes;
    NO_UNROLL
    for (; low < end; low += TEAM, p += TEAM * unit_bytes) {
        struct words block = philox(source->seed, source->subsequence, low, first.high);
        store_unit(p, convert(source, block), source);
    }
    return (low - first.low) * unit;
}

/* The general way, from the place `at` on. A unit may be partial, and may join two blocks. */
INLINE void fill_units(const struct portion *portion, const struct source *source, uint at)
{
    uint unit = 1U << source->log_unit, nibbles = source->bits / 4;
    NO_UNROLL
    for (; at < portion->to; at += TEAM * unit) {
        uint from = max(at, portion->from), to = min(at + unit, portion->to);
        if (from >= to)
            continue;
        struct words codes =
            unit_values(source, cursor_at(portion->index + from, source->log_unit, to - from));
        /* The second test lets the compiler drop the loop below. */
        if (to - from == unit || unit == 1) {
            store_unit(portion->base + from * nibbles / 2, codes, source);
            continue;
        }
        NO_UNROLL
        for (; from < to; from++, codes = funnel(codes, codes, source->bits))
            store_element(portion->base, from * nibbles, codes, source);
    }
}

/* `source` is the run's, as its form. `counters`, `seeds` and `steps` may be NULL. */
INLINE void fill_rows(__global uchar *ptr, __global const ulong *counters,
                      __global const ulong *seeds, __global const int *steps,
                      const struct random_flat_args *args, struct source source)
{
    uint team = team_index();
    if (seeds) {
        uint row = divide(team, args->row_teams);
        team -= row * args->row_teams.value;
        ptr += row * args->pitch_bytes;
        source.seed += seeds[row];
        counters = counters ? counters + row : 0;
        if (steps) {
            long step = args->step_bytes == 4 ? steps[row] : ((__global const long *)steps)[row];
            source.offset += (ulong)step * REPLAY_STEP;
        }
    }
    source.offset = first_index(&source, counters);
    struct portion portion = find_portion(ptr, &args->run, &source, team);
    fill_units(&portion, &source, fill_whole_blocks(&portion, &source));
}

#define FLAT_KERNEL(name, method, bits, kind, clamp, X)                                            \
    __kernel void random_##name(__global uchar *ptr, __global const ulong *counters,               \
                                __global const ulong *seeds, __global const int *steps,            \
                                struct random_flat_args args)                                      \
    {                                                                                              \
        fill_rows(ptr, counters, seeds, steps, &args, as_##name(args.run.source));                 \
    }

#endif
