/* The walker over a run of random values. A group takes consecutive units, one for each item in
 * each step. Define LOOP_FORMS as a list of forms, to give each a loop of its own in one kernel.
 *
 * Stores are aligned to a word at least, but a unit of the stream may start inside one:
 *
 *     words     |       |       |       |       |
 *     units      . . .|a a a a a a a a|b b b b b b b b|     the lag is 3 elements
 *     stores    [. . . a a a a a|a a a b b b b b]
 *
 * Each item then hands its last word to the next, so that no block is computed twice. */
#ifndef ZEFILL_KERNELS_RUN_CL_H
#define ZEFILL_KERNELS_RUN_CL_H

#include "random.cl.h"
#include "random.h"

/* An item may be a step ahead of one that still reads the step before its own. */
#define RING_WORDS (4 * TEAM)

/* Of this item's group. */
INLINE uint first_item(void)
{
    return (uint)get_group_id(0) * (uint)get_local_size(0);
}

/* One group's portion of a run. Places count elements from `base`, where its first store goes. */
struct portion {
    __global uchar *base;
    ulong first_unit; /* its number in the stream */
    uint from, to;    /* the places to fill */
    uint lag;         /* the place where that unit starts */
    bool is_aligned;  /* stores are whole units, and aligned to their size */
};

/* `item` is the group's first, counted from the run's. */
INLINE struct portion find_portion(__global uchar *ptr, const struct random_run *run,
                                   const struct source *source, uint item)
{
    uint lanes = (uint)get_local_size(0), log_nibbles = 31 - clz(source->bits) - 2;
    uint lead_bytes = (uint)(size_t)ptr & (run_alignment(lanes) - 1);
    uint lead = (lead_bytes * 2 + run->first_nibble) >> log_nibbles;
    uint unit = 1U << source->log_unit, in_word = (7U >> log_nibbles) & (unit - 1);
    /* Every store moves back, to the word where its unit starts. The last group makes up for it. */
    uint phase = ((uint)source->offset - lead) & (unit - 1), back = (phase + in_word) & ~in_word;

    uint item_el = run->steps << source->log_unit, length = lanes * item_el;
    ulong skipped = (ulong)item * item_el;
    uint left = before(lead + run->count, skipped, length + 1);
    uint back_bytes = lead_bytes + (back << log_nibbles) / 2;
    uint last_to = left ? left + back : 0;
    return (struct portion){.base = ptr - back_bytes + (skipped << log_nibbles) / 2,
                            .first_unit = (source->offset - lead + skipped) >> source->log_unit,
                            .from = before(lead + back, skipped, UINT_MAX / 2),
                            .to = left > length ? length : last_to,
                            .lag = -phase & in_word,
                            .is_aligned = !phase};
}

/* `p` is aligned to the unit, or else to a word or the unit, whichever is less. */
INLINE void store_unit(__global uchar *p, struct words v, const struct source *source,
                       bool is_aligned)
{
    uint bytes = unit_bytes(source);
    /* No element has fewer than 4 bits. */
    if (bytes == 16 && is_aligned)
        *(__global uint4 *)p = (uint4)(v.x, v.y, v.z, v.w);
    else if (bytes == 16)
        vstore4((uint4)(v.x, v.y, v.z, v.w), 0, (__global uint *)p);
    else if ((bytes == 8 || source->log_unit == 4) && is_aligned)
        *(__global uint2 *)p = (uint2)(v.x, v.y);
    else if (bytes == 8 || source->log_unit == 4)
        vstore2((uint2)(v.x, v.y), 0, (__global uint *)p);
    else if (bytes == 4 || source->log_unit == 3)
        *(__global uint *)p = v.x;
    else
        *(__global ushort *)p = (ushort)v.x;
}

/* Stores the nibbles `from` to `to` of a word that starts at the nibble `at`. */
INLINE void store_in_word(__global uchar *base, uint at, uint word, uint from, uint to, uint bits)
{
    /* The tests of `bits` leave out the stores that a width never has. */
    if (bits >= 32 || to - from == 8) {
        *(__global uint *)(base + at / 2) = word;
        return;
    }
    NO_UNROLL
    for (; from < to; from += bits == 4 ? 1 : 2) {
        if (bits == 4)
            store_nibble(base, from, word >> (from - at) * 4);
        else
            base[from / 2] = (uchar)(word >> (from - at) * 4);
    }
}

/* Stores those of a unit's worth of `codes`, from the place `at` on, that lie in the portion. */
INLINE void store_within(const struct portion *portion, const struct source *source, uint at,
                         struct words codes)
{
    uint from = max(at, portion->from), to = min(at + (1U << source->log_unit), portion->to);
    if (from >= to)
        return;
    uint nibbles = source->bits / 4;
    at *= nibbles, from *= nibbles, to *= nibbles;
    /* Each word is picked anew. For GPUs without 64-bit integers, Intel's compiler 26.27 loses one
     * of the words of a loop that moves them down. */
    NO_UNROLL
    for (uint i = (from - at) / 8; at + 8 * i < to; i++) {
        uint start = at + 8 * i;
        uint word = i & 2 ? (i & 1 ? codes.w : codes.z) : (i & 1 ? codes.y : codes.x);
        store_in_word(portion->base, start, word, max(from, start), min(to, start + 8),
                      source->bits);
    }
}

/* The codes of the unit that has the number `low`, moved up by `lag_bits` behind the end of the
 * unit before. All the items of a group call this. */
INLINE struct words lagged(struct words v, uint low, uint lag_bits, uint bytes, __local uint *ring)
{
    ring[low % RING_WORDS] = bytes == 16 ? v.w : bytes == 8 ? v.y : bytes == 4 ? v.x : v.x << 16;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint rest = 32 - lag_bits;
    return (struct words){ring[(low - 1) % RING_WORDS] >> rest | v.x << lag_bits,
                          v.x >> rest | v.y << lag_bits,
                          bytes > 8 ? v.y >> rest | v.z << lag_bits : 0,
                          bytes > 8 ? v.z >> rest | v.w << lag_bits : 0};
}

/* A group's consecutive steps, in which each item's units have one high word in their numbers. */
struct stretch {
    int first, end; /* in units from the portion's first */
    uint low, high; /* the number of the item's unit, but with `first` taken from the low word */
    bool is_whole;  /* every item has whole units */
};

/* Stores the units if they are whole. Returns the codes for the last store. */
INLINE struct words draw_stretch(const struct portion *portion, struct stretch stretch,
                                 struct source source, table_t table, __local uint *ring)
{
    uint lane = (uint)get_local_id(0), bytes = unit_bytes(&source);
    bool is_plain = stretch.is_whole && portion->is_aligned;
    struct words codes;
    NO_UNROLL
    do {
        uint low = stretch.low + stretch.first;
        __global uchar *p = portion->base + stretch.first * (int)bytes + lane * bytes;
        codes = convert(&source, unit_draws(&source, low, stretch.high), table);
        if (is_plain) {
            store_unit(p, codes, &source, true);
        } else {
            if (source.bits < 32 && portion->lag)
                codes = lagged(codes, low, portion->lag * source.bits, bytes, ring);
            if (stretch.is_whole)
                store_unit(p, codes, &source, false);
        }
        stretch.first += (uint)get_local_size(0);
    } while (stretch.first != stretch.end);
    return codes;
}

INLINE struct words draw_by_form(const struct portion *portion, struct stretch stretch,
                                 struct source source, table_t table, __local uint *ring)
{
#ifdef LOOP_FORMS
#define FORM_CASE(name, method, bits, kind, clamp, X)                                              \
    case FORM_##name:                                                                              \
        return draw_stretch(portion, stretch, as_##name(source), table, ring);
    switch (source.form) {
        LOOP_FORMS(FORM_CASE, )
    }
#endif
    return draw_stretch(portion, stretch, source, table, ring);
}

/* A step is a stretch of its own if it has an end of the portion, or a carry into the high word.
 * Every item of a group takes the same turns of both loops, as their barriers need. */
INLINE void fill_run(__global uchar *ptr, const struct random_run *run, const struct source *source,
                     uint item, __local float4 *table_copy, __local uint *ring)
{
    struct portion portion = find_portion(ptr, run, source, item);
    table_t table = load_table(table_copy, source);
    uint lanes = (uint)get_local_size(0), log_unit = source->log_unit;
    int units = (portion.to + (1U << log_unit) - 1) >> log_unit;
    /* A step before the first gives item 0 the end of the unit before the portion. */
    NO_UNROLL
    for (int first = portion.from < portion.lag ? -lanes : 0; first < units;) {
        uint to_carry = ~((uint)portion.first_unit + first), whole = 0;
        if (first >= 0 && (uint)first << log_unit >= portion.from)
            whole = min((portion.to >> log_unit) - first, to_carry) & -lanes;
        int own = first + (int)get_local_id(0);
        /* Indices wrap at 2^64, and so do the units that they lie in. */
        struct halves number = halves_of(portion.first_unit + own);
        struct stretch stretch = {.first = first,
                                  .end = first + max(whole, lanes),
                                  .low = number.low - first,
                                  .high = number.high & UINT_MAX >> log_unit,
                                  .is_whole = whole != 0};
        struct words codes = draw_by_form(&portion, stretch, *source, table, ring);
        if (!whole) {
            store_within(&portion, source, (uint)own << log_unit, codes);
            /* PoCL 7 goes wrong in a loop with a barrier, unless items that part ways meet at one.
             */
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        first = stretch.end;
    }
}

/* Declares the last two arguments of fill_run(). Compilers drop what a form has no use for. */
#define RUN_MEMORY                                                                                 \
    __local float4 table[TABLE_ROWS];                                                              \
    __local uint ring[RING_WORDS]

/* `source` is the run's, as its form. `counters`, `seeds` and `steps` may be NULL. */
INLINE void fill_rows(__global uchar *ptr, __global const ulong *counters,
                      __global const ulong *seeds, __global const int *steps,
                      const struct random_flat_args *args, struct source source,
                      __local float4 *table, __local uint *ring)
{
    uint item = first_item();
    if (seeds) {
        uint row = divide(item, args->row_items);
        if (row >= args->row_count)
            return;
        item -= row * args->row_items.value;
        ptr += row * args->pitch_bytes;
        source.seed += seeds[row];
        counters = counters ? counters + row : 0;
        if (steps) {
            long step = args->step_bytes == 4 ? steps[row] : ((__global const long *)steps)[row];
            source.offset += (ulong)step * REPLAY_STEP;
        }
    }
    source.offset = first_index(&source, counters);
    fill_run(ptr, &args->run, &source, item, table, ring);
}

#define FLAT_KERNEL(name, method, bits, kind, clamp, X)                                            \
    __kernel void random_##name(__global uchar *ptr, __global const ulong *counters,               \
                                __global const ulong *seeds, __global const int *steps,            \
                                struct random_flat_args args)                                      \
    {                                                                                              \
        RUN_MEMORY;                                                                                \
        fill_rows(ptr, counters, seeds, steps, &args, as_##name(args.run.source), table, ring);    \
    }

#endif
