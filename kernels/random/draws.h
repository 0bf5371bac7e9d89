/* The draws of a unit: a block of the stream, or a part of one, widened. */
#ifndef ZEFILL_KERNELS_DRAWS_H
#define ZEFILL_KERNELS_DRAWS_H

#include "philox.h"
#include "source.h"

/* Takes one half of `u`, and gives each of its draws of `bits` bits as many zeros below it. */
INLINE struct words widened_half(struct words u, bool is_second, uint32_t bits)
{
    uint32_t a = is_second ? u.z : u.x, b = is_second ? u.w : u.y;
    if (bits == 32)
        return (struct words){0, a, 0, b};
    if (bits == 16)
        return (struct words){a << 16, a & 0xffff0000U, b << 16, b & 0xffff0000U};
    return (struct words){
        (a & 0xff) << 8 | (a & 0xff00) << 16, (a >> 8 & 0xff00) | (a & 0xff000000U),
        (b & 0xff) << 8 | (b & 0xff00) << 16, (b >> 8 & 0xff00) | (b & 0xff000000U)};
}

/* The part of the block `u` for the unit whose number ends in `low`. */
INLINE struct words part_of(const struct source *s, struct words u, uint32_t low)
{
    if (!s->log_parts)
        return u;
    uint32_t widened_bits = 128 >> s->log_unit, drawn_bits = widened_bits >> s->log_parts;
    UNROLL
    for (uint32_t bits = 8; bits <= 32; bits *= 2)
        if (bits >= drawn_bits && bits < widened_bits)
            u = widened_half(u, low & widened_bits / bits / 2, bits);
    return u;
}

/* A unit's number is the index of its elements over 2^`log_unit`. It comes in two words, so that a
 * loop which changes only `low` need not repeat the work that depends on `high`. */
INLINE struct words unit_draws(const struct source *s, uint32_t low, uint32_t high)
{
    uint32_t log_parts = s->log_parts;
    struct words u =
        philox(s->seed, s->subsequence, straddle(low, high, log_parts), high >> log_parts);
    return part_of(s, u, low);
}

#endif
