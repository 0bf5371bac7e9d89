/* What a launch on a tensor reaches, worked out from its arguments in closed form, so that size
 * costs nothing. Places are in nibbles, from the pointer rounded down to ORIGIN_ALIGNMENT. */
#ifndef TESTS_UNIT_FOOTPRINT_H
#define TESTS_UNIT_FOOTPRINT_H

#include <zefill/zefill.h>

#include "stub/stub.h"

typedef __uint128_t wide_t;

typedef struct {
    wide_t count;
    wide_t sum;        /* of all places, modulo 2^128 */
    wide_t first, end; /* every place is in [first, end) */
} footprint_t;

typedef enum { SELECT_DATA, SELECT_PADDING, SELECT_BOTH } selection_t;

/* 0 + 1 + ... + (n - 1) */
static inline wide_t triangle(wide_t n)
{
    return n % 2 ? (n - 1) / 2 * n : n / 2 * (n - 1);
}

/* A digit of an index. Digits with the same `dim_bit` make one index, from the least significant
 * up, which stops at the digits `last`. A digit with no `dim_bit` takes every value. */
typedef struct {
    uint64_t extent, stride, last, dim_bit;
} digit_t;

/* Of elements that are `nibbles` long. */
footprint_t digits_footprint(const digit_t *digits, int count, wide_t start, wide_t nibbles);

/* These two abort if the arguments contradict each other. A random kernel gives values to
 * SELECT_DATA, and stores to SELECT_BOTH. */
footprint_t boxes_footprint(const command_t *launch);
footprint_t random_footprint(const command_t *launch, selection_t selection);

/* Aborts unless `launch` reaches just the selected elements of the valid `layout` at `ptr`: as many
 * places, with the same sum, and none outside the layout's extent. */
void require_footprint(const command_t *launch, const void *ptr, const zefill_layout_t *layout,
                       selection_t selection);

#endif
