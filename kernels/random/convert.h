/* From a block of the stream to values, for the host and the kernels alike.
 *
 * Apart from the functions of portable.h, each floating-point operation here is exact. None meets a
 * subnormal. So contraction, the rounding mode and flushing to zero change nothing. */
#ifndef ZEFILL_KERNELS_CONVERT_H
#define ZEFILL_KERNELS_CONVERT_H

#include "draws.h"
#include "encode.h"
#include "standard.h"

INLINE float on_line(const struct source *s, float z)
{
    uint32_t clamp = s->encoding.clamp;
    float x = fused(z, s->line.slope, s->line.intercept);
    if (clamp == CLAMP_BOTH || clamp == CLAMP_POSITIVE)
        x = float_max(x, s->line.least);
    return clamp == CLAMP_BOTH ? float_min(x, s->line.greatest) : x;
}

INLINE struct words codes_on_line(const struct source *s, struct numbers z)
{
    return encode32(
        s, (struct numbers){on_line(s, z.x), on_line(s, z.y), on_line(s, z.z), on_line(s, z.w)});
}

/* Floats from 2^23 on are integers, so the first sum rounds the product. */
INLINE float floor16_steps(const struct line *line, uint32_t u)
{
    return fused(fused((float)(uint16_t)u, line->slope, 0x1p23F), 1, line->intercept);
}

INLINE struct words integer_codes(const struct source *s, struct words k)
{
    uint32_t up = 32 - s->bits;
    if (s->encoding.kind == ENCODING_INTEGER)
        return (struct words){k.x << up, k.y << up, k.z << up, k.w << up};
    return encode32(s, (struct numbers){(float)(int32_t)k.x, (float)(int32_t)k.y,
                                        (float)(int32_t)k.z, (float)(int32_t)k.w});
}

INLINE uint32_t integer16(const struct interval *interval, uint32_t u)
{
    return (uint32_t)interval->least +
           ((uint16_t)u * (uint32_t)(uint16_t)(interval->width + 1) >> 16);
}

INLINE float normal_of16(const struct line *line, uint32_t u)
{
    return normal16(fused((float)(uint16_t)u, line->point_step, line->first_point));
}

/* The codes for four draws of 16 bits. */
INLINE struct words codes16(const struct source *s, uint32_t first, uint32_t second)
{
    const struct line *line = &s->line;
    struct words u = {first, first >> 16, second, second >> 16};
    if (s->method == METHOD_FLOOR16)
        return encode32_down(s,
                             (struct numbers){floor16_steps(line, u.x), floor16_steps(line, u.y),
                                              floor16_steps(line, u.z), floor16_steps(line, u.w)});
    if (s->method == METHOD_INTEGERS16)
        return integer_codes(
            s, (struct words){integer16(&s->interval, u.x), integer16(&s->interval, u.y),
                              integer16(&s->interval, u.z), integer16(&s->interval, u.w)});
    struct numbers z = {(short)u.x, (short)u.y, (short)u.z, (short)u.w};
    if (s->method == METHOD_NORMAL16)
        z = (struct numbers){normal_of16(line, u.x), normal_of16(line, u.y), normal_of16(line, u.z),
                             normal_of16(line, u.w)};
    return codes_on_line(s, z);
}

INLINE struct words convert16(const struct source *s, struct words u)
{
    struct words a = pack(codes16(s, u.x, u.y), s->bits), b = pack(codes16(s, u.z, u.w), s->bits);
    if (s->bits == 16)
        return (struct words){a.x, a.y, b.x, b.y};
    return s->bits == 8 ? (struct words){a.x, b.x, 0, 0} : (struct words){a.x | b.x << 16, 0, 0, 0};
}

/* Tosses a coin for each draw of 8 or 16 bits in `u` at once, and leaves its code in the draw's
 * place. A draw is past the last if adding the last's complement carries out of its top bit. */
INLINE uint32_t coins(const struct coin *coin, uint32_t u, uint32_t draw_bits)
{
    uint32_t each = draw_bits == 8 ? 0x01010101U : 0x00010001U, tops = each << (draw_bits - 1);
    uint32_t rest = (~coin->last_draw >> (32 - draw_bits)) * each;
    uint32_t carries = (u & rest) | ((u | rest) & ((u & ~tops) + (rest & ~tops)));
    return ((~carries & tops) >> (draw_bits - 1)) * (uint16_t)coin->one;
}

INLINE struct words convert_coins(const struct source *s, struct words u)
{
    uint32_t bits = s->method == METHOD_BERNOULLI8 ? 8 : 16;
    u = (struct words){coins(&s->coin, u.x, bits), coins(&s->coin, u.y, bits),
                       coins(&s->coin, u.z, bits), coins(&s->coin, u.w, bits)};
    if (bits == 16 && s->bits < 16)
        u = (struct words){halved(u.x, u.y, 16), halved(u.z, u.w, 16), 0, 0};
    if (s->bits == 4)
        u = (struct words){halved(u.x, u.y, 8), halved(u.z, u.w, 8), 0, 0};
    return u;
}

/* Maps each draw to one of the `count` integers from `first` on. */
INLINE struct words integers_from(uint32_t first, uint32_t count, struct words u)
{
    return (struct words){first + high_u32(u.x, count), first + high_u32(u.y, count),
                          first + high_u32(u.z, count), first + high_u32(u.w, count)};
}

/* The standard values of the methods that put a draw of 32 bits on the line. */
INLINE struct numbers standard_values(const struct source *s, struct words u, table_t table)
{
    if (s->method == METHOD_UNIFORM32)
        return (struct numbers){
            nearest_float((int32_t)(u.x | 1)), nearest_float((int32_t)(u.y | 1)),
            nearest_float((int32_t)(u.z | 1)), nearest_float((int32_t)(u.w | 1))};
    if (s->method == METHOD_EXPONENTIAL32)
        return (struct numbers){exponential32(u.x), exponential32(u.y), exponential32(u.z),
                                exponential32(u.w)};
    uint32_t extra = 0;
    if (s->method == METHOD_TRUNCATED32) {
        u = integers_from(s->line.first_draw, s->line.draw_count, u);
        extra = s->line.extra_bits;
    }
    return (struct numbers){normal32(u.x, extra, table), normal32(u.y, extra, table),
                            normal32(u.z, extra, table), normal32(u.w, extra, table)};
}

/* The codes for four draws of 32 bits. */
INLINE struct words codes32(const struct source *s, struct words u, table_t table)
{
    if (s->method == METHOD_BERNOULLI32) {
        uint32_t one = (uint32_t)s->coin.one << (32 - s->bits), last = s->coin.last_draw;
        return (struct words){u.x <= last ? one : 0, u.y <= last ? one : 0, u.z <= last ? one : 0,
                              u.w <= last ? one : 0};
    }
    if (s->method != METHOD_FLOOR32 && s->method != METHOD_INTEGERS32)
        return codes_on_line(s, standard_values(s, u, table));
    struct words k = integers_from((uint32_t)s->interval.least, (uint32_t)s->interval.width + 1, u);
    if (s->method == METHOD_INTEGERS32)
        return integer_codes(s, k);
    return encode32_down(s, (struct numbers){floor_float((int32_t)k.x), floor_float((int32_t)k.y),
                                             floor_float((int32_t)k.z), floor_float((int32_t)k.w)});
}

INLINE struct words convert32(const struct source *s, struct words u, table_t table)
{
    struct words v = codes32(s, u, table);
    if (is_widened(s))
        return words_of(as_f64(&s->encoding, v.y), as_f64(&s->encoding, v.w));
    if (s->bits != 32)
        return pack(v, s->bits);
    /* A tf32 is the one type whose word has bits to spare. */
    bool is_whole = s->encoding.kind == ENCODING_F32 || s->method == METHOD_BERNOULLI32;
    uint32_t kept = is_whole ? ~0U : ~s->encoding.dropped;
    return (struct words){v.x & kept, v.y & kept, v.z & kept, v.w & kept};
}

/* The count of integers may not fit in the type of `width`. So here and in integer64(), the draw is
 * multiplied by one less, and then added. */
INLINE uint32_t integer32(const struct interval *interval, uint32_t low, uint32_t high)
{
    uint32_t width = (uint32_t)interval->width, below = high_half((uint64_t)low * width + low);
    return (uint32_t)interval->least + high_half((uint64_t)high * width + high + below);
}

INLINE uint64_t integer64(const struct interval *interval, struct words u)
{
    uint64_t width = interval->width, low = join(u.x, u.y), high = join(u.z, u.w);
    if (width < 0xffffffffU) {
        /* The usual case takes half the products. */
        uint64_t count = (uint32_t)width + 1, sum = high_u32(u.x, (uint32_t)count);
        sum = high_half(u.z * count + high_half(u.y * count + sum));
        return interval->least + high_half(u.w * count + sum);
    }
    uint64_t below = high_u64(low, width) + (low * width + low < low), middle = high * width + high;
    return interval->least + high_u64(high, width) + (middle < high) + (middle + below < below);
}

INLINE uint64_t floor64(const struct source *s, uint32_t low, uint32_t high)
{
    struct halves count = halves_of(s->interval.width + 1);
    /* Bounds with few digits, such as -1 and 1, take half the products. */
    uint64_t steps = count.low ? high_u64(join(low, high), s->interval.width + 1)
                               : (uint64_t)high * count.high + high_u32(low, count.high);
    steps += s->interval.least;
    return s->encoding.kind == ENCODING_F64 ? encode64(&s->encoding, steps, false) : steps;
}

/* `slope` is positive. */
INLINE int64_t on_line64(int64_t z, int64_t slope, int64_t intercept)
{
    return (int64_t)(high_u64((uint64_t)z, (uint64_t)slope) - (uint64_t)(z < 0 ? slope : 0)) +
           intercept;
}

INLINE uint64_t code_on_line64(const struct source *s, uint64_t u)
{
    const struct line64 *line = &s->line64;
    if (s->method == METHOD_TRUNCATED64)
        u = line->first_draw + high_u64(u, line->draw_count);
    int64_t z = standard64(u, s->method != METHOD_EXPONENTIAL64);
    int64_t x = on_line64(z, line->slope, line->intercept);
    x = x < line->greatest ? x : line->greatest;
    return encode64(&s->encoding, (uint64_t)(x > line->least ? x : line->least), true);
}

/* For the types of 64 bits. */
INLINE struct words convert64(const struct source *s, struct words u)
{
    if (s->method == METHOD_INTEGERS128) {
        uint64_t k = integer64(&s->interval, u);
        return words_of(s->encoding.kind == ENCODING_F64 ? encode64(&s->encoding, k, true) : k, 0);
    }
    if (s->method == METHOD_BERNOULLI64)
        return words_of(u.y <= s->coin.last_draw ? s->coin.one : 0,
                        u.w <= s->coin.last_draw ? s->coin.one : 0);
    if (s->method == METHOD_FLOOR64)
        return words_of(floor64(s, u.x, u.y), floor64(s, u.z, u.w));
    /* A loop, so that a kernel has the long conversion once. */
    uint64_t next = join(u.z, u.w), first = 0, second = 0;
    NO_UNROLL
    for (uint32_t i = 0; i < 2; i++) {
        second = first;
        first = code_on_line64(s, next);
        next = join(u.x, u.y);
    }
    return words_of(first, second);
}

/* Clears the top bit of the exponent of each NaN and infinity. */
INLINE uint64_t masked(const struct mask *m, uint64_t codes)
{
    return (codes ^ (((codes & m->rest) + m->carry) & codes & m->top)) & m->keep;
}

/* The codes of a unit, packed from the lowest bit on, given its draws. */
INLINE struct words convert(const struct source *s, struct words u, table_t table)
{
    if (s->method == METHOD_BITS)
        return u;
    if (s->method == METHOD_MASK)
        return words_of(masked(&s->mask, join(u.x, u.y)), masked(&s->mask, join(u.z, u.w)));
    /* The tests of `bits` let a kernel for one width leave out the methods of the others. */
    if (s->log_unit >= 3 && s->bits > 16)
        return u;
    if (s->log_unit >= 3)
        return s->method >= METHOD_BERNOULLI8 ? convert_coins(s, u) : convert16(s, u);
    if (s->bits == 64 && s->log_unit < 2 && !is_widened(s))
        return convert64(s, u);
    if (s->bits == 32 && s->log_unit < 2)
        return integer_codes(s, (struct words){integer32(&s->interval, u.x, u.y),
                                               integer32(&s->interval, u.z, u.w), 0, 0});
    return s->bits <= 32 || is_widened(s) ? convert32(s, u, table) : u;
}

#endif
