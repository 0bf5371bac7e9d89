/* From a block of the stream to values, for the host and the kernels alike.
 *
 * Apart from the functions of portable.h, each floating-point operation here is exact. None meets a
 * subnormal. So contraction, the rounding mode and flushing to zero change nothing. */
#ifndef ZEFILL_KERNELS_CONVERT_H
#define ZEFILL_KERNELS_CONVERT_H

#include "encode.h"
#include "standard.h"

INLINE uint32_t code_on_line(const struct source *s, float z)
{
    float x = fused(z, s->line.slope, s->line.intercept);
    if (s->encoding.is_clamped)
        x = float_min(float_max(x, s->line.least), s->line.greatest);
    return encode32(&s->encoding, x);
}

INLINE uint32_t integer_code(const struct source *s, uint32_t k)
{
    return s->encoding.kind == ENCODING_INTEGER ? k << (32 - s->bits)
                                                : encode32(&s->encoding, (float)(int32_t)k);
}

/* The code for a draw of up to 32 bits. `method` is the source's, but known to the compiler. */
INLINE uint32_t code32(const struct source *s, uint32_t method, uint32_t u)
{
    const struct line *line = &s->line;
    switch (method) {
    case METHOD_FLOOR16: {
        /* Floats from 2^23 on are integers, so this sum rounds the product. */
        float steps = fused((float)(uint16_t)u, line->slope, 0x1p23F);
        return encode32_down(&s->encoding, fused(steps, 1, line->intercept));
    }
    case METHOD_UNIFORM16:
        return code_on_line(s, (float)(short)u);
    case METHOD_UNIFORM32:
        return code_on_line(s, nearest_float((int32_t)(u | 1)));
    case METHOD_NORMAL32:
        return code_on_line(s, normal32(u, 0));
    case METHOD_TRUNCATED32:
        return code_on_line(
            s, normal32(line->first_draw + high_u32(u, line->draw_count), line->extra_bits));
    case METHOD_EXPONENTIAL32:
        return code_on_line(s, exponential32(u));
    case METHOD_BERNOULLI32:
        return u < s->coin.threshold ? (uint32_t)s->coin.one << (32 - s->bits) : 0;
    default: {
        uint32_t k = (uint32_t)s->interval.least + high_u32(u, (uint32_t)s->interval.width + 1);
        return method == METHOD_INTEGERS32 ? integer_code(s, k)
                                           : encode32_down(&s->encoding, floor_float((int32_t)k));
    }
    }
}

INLINE struct words four_codes(const struct source *s, uint32_t method, struct words u)
{
    struct words v = {code32(s, method, u.x), code32(s, method, u.y), code32(s, method, u.z),
                      code32(s, method, u.w)};
    /* A tf32 is the one type whose word has bits to spare. */
    if (s->bits == 32 && s->encoding.kind != ENCODING_F32 && method < METHOD_INTEGERS32) {
        uint32_t kept = ~s->encoding.dropped;
        v = (struct words){v.x & kept, v.y & kept, v.z & kept, v.w & kept};
    }
    return pack(v, s->bits);
}

INLINE struct words eight_codes(const struct source *s, uint32_t method, struct words u)
{
    struct words a = four_codes(s, method, (struct words){u.x, u.x >> 16, u.y, u.y >> 16});
    struct words b = four_codes(s, method, (struct words){u.z, u.z >> 16, u.w, u.w >> 16});
    if (s->bits == 16)
        return (struct words){a.x, a.y, b.x, b.y};
    return s->bits == 8 ? (struct words){a.x, b.x, 0, 0} : (struct words){a.x | b.x << 16, 0, 0, 0};
}

/* In the next two, the count of integers may not fit in the type of `width`. So the draw is
 * multiplied by one less, and then added. */
INLINE uint32_t integer32(const struct source *s, uint32_t low, uint32_t high)
{
    uint32_t width = (uint32_t)s->interval.width;
    uint32_t below = high_half((uint64_t)low * width + low);
    uint32_t k = (uint32_t)s->interval.least + high_half((uint64_t)high * width + high + below);
    return integer_code(s, k) & ~s->encoding.dropped;
}

INLINE uint64_t integer64(const struct source *s, uint64_t low, uint64_t high)
{
    uint64_t width = s->interval.width;
    uint64_t below = high_u64(low, width) + (low * width + low < low), middle = high * width + high;
    uint64_t k =
        s->interval.least + high_u64(high, width) + (middle < high) + (middle + below < below);
    return s->encoding.kind == ENCODING_INTEGER ? k : encode64(&s->encoding, k, false);
}

/* The code for a draw of 64 bits and an element of as many. */
INLINE uint64_t code64(const struct source *s, uint64_t u)
{
    const struct line64 *line = &s->line64;
    if (s->method == METHOD_BERNOULLI64)
        return high_half(u) < s->coin.threshold ? s->coin.one : 0;
    if (s->method == METHOD_FLOOR64)
        return encode64(&s->encoding, s->interval.least + high_u64(u, s->interval.width + 1),
                        false);
    if (s->method == METHOD_TRUNCATED64)
        u = line->first_draw + high_u64(u, line->draw_count);
    int64_t z = standard64(u, s->method != METHOD_EXPONENTIAL64);
    int64_t steps = line->intercept + high_s64(z, line->slope);
    steps = steps < line->greatest ? steps : line->greatest;
    return encode64(&s->encoding, (uint64_t)(steps > line->least ? steps : line->least), true);
}

/* Clears the top bit of the exponent of each NaN and infinity. */
INLINE uint64_t masked(const struct mask *m, uint64_t codes)
{
    return (codes ^ (((codes & m->rest) + m->carry) & codes & m->top)) & m->keep;
}

/* The codes of a unit, packed from the lowest bit on, given its 128 bits of the stream. */
INLINE struct words convert(const struct source *s, struct words u)
{
    switch (s->method) {
    case METHOD_BITS:
        return u;
    case METHOD_MASK:
        return words_of(masked(&s->mask, join(u.x, u.y)), masked(&s->mask, join(u.z, u.w)));
    case METHOD_FLOOR16:
        return eight_codes(s, METHOD_FLOOR16, u);
    case METHOD_UNIFORM16:
        return eight_codes(s, METHOD_UNIFORM16, u);
    case METHOD_UNIFORM32:
        return four_codes(s, METHOD_UNIFORM32, u);
    case METHOD_NORMAL32:
        return four_codes(s, METHOD_NORMAL32, u);
    case METHOD_TRUNCATED32:
        return four_codes(s, METHOD_TRUNCATED32, u);
    case METHOD_EXPONENTIAL32:
        return four_codes(s, METHOD_EXPONENTIAL32, u);
    case METHOD_FLOOR32:
        return four_codes(s, METHOD_FLOOR32, u);
    case METHOD_INTEGERS32:
        return four_codes(s, METHOD_INTEGERS32, u);
    case METHOD_BERNOULLI32:
        return four_codes(s, METHOD_BERNOULLI32, u);
    /* The tests of `bits` let a kernel for narrow types leave these methods out. */
    case METHOD_INTEGERS64:
        return s->bits == 32 ? (struct words){integer32(s, u.x, u.y), integer32(s, u.z, u.w), 0, 0}
                             : u;
    case METHOD_INTEGERS128:
        return s->bits == 64 ? words_of(integer64(s, join(u.x, u.y), join(u.z, u.w)), 0) : u;
    default:
        return s->bits == 64 ? words_of(code64(s, join(u.x, u.y)), code64(s, join(u.z, u.w))) : u;
    }
}

INLINE struct words unit_values(const struct source *s, struct cursor at)
{
    return convert(s, draw(s->seed, s->subsequence, at));
}

#endif
