/* From numbers to codes. A code of up to 32 bits is made in the top bits of a word. */
#ifndef ZEFILL_KERNELS_ENCODE_H
#define ZEFILL_KERNELS_ENCODE_H

#include "philox.h"
#include "source.h"

#define SIGN_BIT 0x80000000U

/* Four numbers, one for each word of a block. */
struct numbers {
    float x, y, z, w;
};

INLINE uint32_t shifted_code(const struct encoding *e, float x, float greatest)
{
    float size = e->clamp == CLAMP_SIZE ? float_min(float_abs(x), greatest) : float_abs(x);
    /* The sum doubles a normal value, and puts a subnormal one in the binade below, so that its
     * exponent field differs from the type's by a constant. */
    float sum = fused(size, 1, float_max(size, e->least_normal));
    uint32_t code = float_bits(sum) * (uint16_t)e->multiplier + e->addend;
    return e->clamp == CLAMP_POSITIVE ? code : code | (float_bits(x) & SIGN_BIT);
}

/* The magnitudes are rounded as the encoding's addend says. */
INLINE struct words encode32(const struct source *s, struct numbers n)
{
    const struct encoding *e = &s->encoding;
    float most = s->line.greatest;
    if (e->kind == ENCODING_SHIFTED)
        return (struct words){shifted_code(e, n.x, most), shifted_code(e, n.y, most),
                              shifted_code(e, n.z, most), shifted_code(e, n.w, most)};
    uint32_t addend = e->kind == ENCODING_F32 ? 0 : e->addend;
    return (struct words){float_bits(n.x) + addend, float_bits(n.y) + addend,
                          float_bits(n.z) + addend, float_bits(n.w) + addend};
}

/* The codes of numbers that count quanta, rounded down. */
INLINE struct words encode32_down(const struct source *s, struct numbers n)
{
    const struct encoding *e = &s->encoding;
    float scale = e->kind == ENCODING_SHIFTED ? 1 : e->quantum;
    struct words v =
        encode32(s, (struct numbers){n.x * scale, n.y * scale, n.z * scale, n.w * scale});
    uint32_t away = e->kind == ENCODING_F32 ? 0 : e->dropped;
    return (struct words){v.x + (n.x < 0 ? away : 0), v.y + (n.y < 0 ? away : 0),
                          v.z + (n.z < 0 ? away : 0), v.w + (n.w < 0 ? away : 0)};
}

/* The f64 code of `steps` quanta, rounded down or to the nearest. */
INLINE uint64_t encode64(const struct encoding *e, uint64_t steps, bool nearest)
{
    uint64_t negative = -(steps >> 63);
    /* The first digit moves to bit 62, or for a subnormal as far as it may. Ten bits then go. */
    uint32_t most = (uint32_t)(1084 + e->log_quantum);
    uint32_t shift = (uint32_t)leading_zeros(steps ^ negative) - 1;
    shift = shift < most ? shift : most;
    /* For a negative number this is 1 less than the magnitude, and taking `negative` off adds 1. */
    uint64_t size = steps << shift ^ negative;
    uint64_t digits = nearest ? (size - negative + 0x200) >> 10 : (size >> 10) - negative;
    uint32_t top = (high_half(steps) & SIGN_BIT) + (steps ? (most - shift) << 20 : 0);
    return join(0, top) + digits;
}

/* The f64 code of the f32 code `code`. */
INLINE uint64_t as_f64(const struct encoding *e, uint32_t code)
{
    int32_t size = (int32_t)(code & ~SIGN_BIT);
    uint32_t bias = size ? 1023 - 127 : 0;
    /* A subnormal counts steps of 2^-149. */
    if (e->kind != ENCODING_F32 && size && size < 1 << 23) {
        size = (int32_t)float_bits((float)size);
        bias -= 149;
    }
    return join((uint32_t)size << 29, (((uint32_t)size >> 3) + (bias << 20)) | (code & SIGN_BIT));
}

/* Joins the low halves of the fields of `bits` bits, 8 or 16, whose high halves are 0. */
INLINE uint32_t halved(uint32_t first, uint32_t second, uint32_t bits)
{
    if (bits == 8) {
        first = (first | first >> 4) & 0x00ff00ffU;
        second = (second | second >> 4) & 0x00ff00ffU;
    }
    return ((first | first >> 8) & 0xffff) | (second | second >> 8) << 16;
}

/* Joins the top `bits` of each word. */
INLINE struct words pack(struct words v, uint32_t bits)
{
    if (bits == 16)
        return (struct words){v.x >> 16 | (v.y & 0xffff0000U), v.z >> 16 | (v.w & 0xffff0000U), 0,
                              0};
    if (bits == 32)
        return v;
    uint32_t bytes = v.x >> 24 | (v.y >> 16 & 0xff00) | (v.z >> 8 & 0xff0000) | (v.w & 0xff000000U);
    return (struct words){bits == 8 ? bytes : halved(bytes >> 4 & 0x0f0f0f0fU, 0, 8), 0, 0, 0};
}

#endif
