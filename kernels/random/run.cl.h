/* The walker over a run of random values. */
#ifndef ZEFILL_KERNELS_RUN_CL_H
#define ZEFILL_KERNELS_RUN_CL_H

#include "random.cl.h"
#include "random.h"

/* One team's part of a run. Places count elements from `base`, which is aligned to a unit. */
struct part {
    __global uchar *base;
    ulong index;   /* in the stream, of place 0 */
    uint from, to; /* the places to fill */
};

INLINE struct part find_part(__global uchar *ptr, const struct random_run *run,
                             const struct source *source, uint team)
{
    uint log_nibbles = 29 - clz(source->bits), lead_bytes = (uint)(size_t)ptr % RUN_ALIGNMENT;
    uint lead = (lead_bytes * 2 + run->first_nibble) >> log_nibbles;
    uint length = run->steps * TEAM << source->log_unit;
    ulong skipped = (ulong)team * length;
    return (struct part){.base = ptr - lead_bytes + (ulong)team * (length / 2 << log_nibbles),
                         .index = source->offset - lead + skipped,
                         .from = team ? 0 : lead,
                         .to = before(lead + run->count, skipped, length)};
}

/* The quick way, for whole units that are each one block of the stream. Only the block's low word
 * changes, so the work on the other words leaves the loop. Returns the item's next place. */
INLINE uint fill_whole_blocks(const struct part *part, const struct source *source)
{
    uint unit = 1U << source->log_unit, lane = item_index() % TEAM;
    uint unit_bytes = source->method == METHOD_BITS ? 16 : unit * source->bits / 8;
    struct cursor first = cursor_at(part->index, source->log_unit, unit);
    uint low = first.low + lane, units = part->to >> source->log_unit, end = first.low + units;
    if (first.shift || first.low > UINT_MAX - TEAM - units || lane * unit < part->from)
        return lane * unit;
    __global uchar *p = part->base + lane * unit_bytes;
    NO_UNROLL
    for (; low < end; low += TEAM, p += TEAM * unit_bytes) {
        struct words block = philox(source->seed, source->subsequence, low, first.high);
        store_aligned(p, convert(source, block), 2 * unit_bytes);
    }
    return (low - first.low) * unit;
}

/* The general way, from the place `at` on. A unit may be partial, and may join two blocks. */
INLINE void fill_units(const struct part *part, const struct source *source, uint at)
{
    uint unit = 1U << source->log_unit, nibbles = source->bits / 4;
    NO_UNROLL
    for (; at < part->to; at += TEAM * unit) {
        uint from = max(at, part->from), to = min(at + unit, part->to);
        if (from >= to)
            continue;
        struct words codes =
            unit_values(source, cursor_at(part->index + from, source->log_unit, to - from));
        store_nibbles(part->base, from * nibbles, codes, (to - from) * nibbles);
    }
}

/* `source` is the run's, as its form. `counters` and `seeds` may be NULL. */
INLINE void fill_rows(__global uchar *ptr, __global const ulong *counters,
                      __global const ulong *seeds, const struct random_flat_args *args,
                      struct source source)
{
    uint team = team_index();
    if (seeds) {
        uint row = divide(team, args->row_teams);
        team -= row * args->row_teams.value;
        ptr += row * args->pitch_bytes;
        source.seed += seeds[row];
        counters = counters ? counters + row : 0;
    }
    source.offset = first_index(&source, counters);
    struct part part = find_part(ptr, &args->run, &source, team);
    fill_units(&part, &source, fill_whole_blocks(&part, &source));
}

#define FLAT_KERNEL(name, method, bits, kind, is_clamped, X)                                       \
    __kernel void random_##name(__global uchar *ptr, __global const ulong *counters,               \
                                __global const ulong *seeds, struct random_flat_args args)         \
    {                                                                                              \
        fill_rows(ptr, counters, seeds, &args, as_##name(args.run.source));                        \
    }

#endif
