/* From numbers to codes. A code of up to 32 bits is made in the top bits of a word. */
#ifndef ZEFILL_KERNELS_ENCODE_H
#define ZEFILL_KERNELS_ENCODE_H

#include "philox.h"
#include "source.h"

#define SIGN_BIT 0x80000000U

/* The code of `x`, rounded as the encoding's addend says. */
INLINE uint32_t encode32(const struct encoding *e, float x)
{
    if (e->kind == ENCODING_F32)
        return float_bits(x);
    if (e->kind == ENCODING_TOP)
        return float_bits(x) + e->addend;
    /* The sum doubles a normal value, and puts a subnormal one in the binade below, so that its
     * exponent field differs from the type's by a constant. */
    float size = float_abs(x), sum = fused(size, 1, float_max(size, e->least_normal));
    return (float_bits(sum) * (uint16_t)e->multiplier + e->addend) | (float_bits(x) & SIGN_BIT);
}

/* The code of `steps` of the grid, rounded down. */
INLINE uint32_t encode32_down(const struct encoding *e, float steps)
{
    uint32_t code = encode32(e, e->kind == ENCODING_SHIFTED ? steps : steps * e->grid);
    return e->kind != ENCODING_F32 && steps < 0 ? code + e->dropped : code;
}

/* The f64 code of `steps` of the grid, rounded down or to the nearest. */
INLINE uint64_t encode64(const struct encoding *e, uint64_t steps, bool nearest)
{
    uint64_t sign = steps & (uint64_t)1 << 63, magnitude = sign ? -steps : steps;
    int32_t dropped = 11 - (int32_t)leading_zeros(magnitude), least = -1074 - e->log_grid;
    dropped = dropped > least ? dropped : least;
    if (dropped > 0) {
        uint32_t ulp = 1U << dropped;
        magnitude = (magnitude + (nearest ? ulp / 2 : sign ? ulp - 1 : 0)) >> dropped;
    } else {
        magnitude <<= -dropped;
    }
    return steps ? sign + ((uint64_t)(dropped - least) << 52) + magnitude : 0;
}

/* Joins the top `bits` of each word. */
INLINE struct words pack(struct words v, uint32_t bits)
{
    if (bits == 16)
        return (struct words){v.x >> 16 | (v.y & 0xffff0000U), v.z >> 16 | (v.w & 0xffff0000U), 0,
                              0};
    if (bits == 32)
        return v;
    uint32_t down = 32 - bits;
    uint32_t pair = v.x >> down | v.y >> down << bits, next = v.z >> down | v.w >> down << bits;
    return (struct words){pair | next << 2 * bits, 0, 0, 0};
}

#endif
