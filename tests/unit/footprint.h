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

typedef enum { SELECT_DATA, SELECT_PADDING } selection_t;

/* 0 + 1 + ... + (n - 1) */
static inline wide_t triangle(wide_t n)
{
    return n % 2 ? (n - 1) / 2 * n : n / 2 * (n - 1);
}

/* Of a kernel that takes struct boxes_args. Aborts if the arguments contradict each other. */
footprint_t boxes_footprint(const command_t *launch);

/* Aborts unless `launch` reaches just the selected elements of the valid `layout` at `ptr`: as many
 * places, with the same sum, and none outside the layout's extent. */
void require_footprint(const command_t *launch, const void *ptr, const zefill_layout_t *layout,
                       selection_t selection);

#endif
