/* The memory that a layout has and that a launch reaches, worked out in closed form, so that size
 * costs nothing. Places are addresses in nibbles. */
#ifndef TESTS_UNIT_FOOTPRINT_H
#define TESTS_UNIT_FOOTPRINT_H

#include <zefill/zefill.h>

#include "stub/stub.h"

typedef __uint128_t wide_t;

typedef struct {
    wide_t count;
    wide_t sum; /* of all places, modulo 2^128 */
} footprint_t;

/* 0 + 1 + ... + (n - 1) */
static inline wide_t triangle(wide_t n)
{
    return n % 2 ? (n - 1) / 2 * n : n / 2 * (n - 1);
}

/* Of the valid `layout` at `ptr`, which is not empty. */
footprint_t data_footprint(const void *ptr, const zefill_layout_t *layout);
footprint_t padding_footprint(const void *ptr, const zefill_layout_t *layout);

/* What some launches of boxes reach. */
typedef struct {
    footprint_t footprint;
    wide_t first, end;  /* every place is in [first, end) */
    uint8_t lone_sides; /* the halves of bytes that are stored without the other half */
} reach_t;

/* Adds a launch on one tensor. Aborts if its arguments contradict each other. */
void add_boxes(reach_t *reach, const command_t *launch);

#endif
