#ifndef ZEFILL_ARITHMETIC_H
#define ZEFILL_ARITHMETIC_H

#include <stdbool.h>

#include "platform.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline uint64_t min_u64(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t max_u64(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t magnitude(int64_t n)
{
    return n < 0 ? -(uint64_t)n : (uint64_t)n;
}

static inline uint64_t div_up(uint64_t n, uint64_t d)
{
    return n / d + (n % d != 0);
}

static inline uint64_t round_up(uint64_t n, uint64_t multiple)
{
    return div_up(n, multiple) * multiple;
}

/* Multiplies `*n`, modulo 2^64. Returns whether the true product is at most `most`. */
static inline bool multiply_within(uint64_t *n, uint64_t factor, uint64_t most)
{
    /* Unless both have more than 32 bits, this is the product over 2^32. */
    uint64_t small = min_u64(*n, factor), large = max_u64(*n, factor);
    uint64_t high = small * (large >> 32) + (small * (uint32_t)large >> 32);
    *n *= factor;
    return !((small | high) >> 32) && *n <= most;
}

/* The largest power of two that divides `n`, or 0 for 0. */
static inline uint64_t low_bit(uint64_t n)
{
    return n & -n;
}

/* The least number of steps of `stride` that make a multiple of `alignment`, a power of two. */
static inline uint64_t period(uint64_t stride, uint64_t alignment)
{
    return alignment >> bottom_place(stride | alignment);
}

/* Each bit that may be set in `start` plus multiples of some strides, which are or-ed together. */
static inline uint64_t possible_bits(uint64_t start, uint64_t strides)
{
    return start | -low_bit(strides);
}

#endif
