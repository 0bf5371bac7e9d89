/* Seeded valid layouts, made without the library. */
#ifndef TESTS_SUPPORT_LAYOUTS_H
#define TESTS_SUPPORT_LAYOUTS_H

#include "prng.h"
#include "reference.h"

#include <zefill/zefill.h>

/* A layout that is not empty and spans at most `max_elements` (16 or more), gaps and `offset0`
 * included. It has any type and 1 to 12 dimensions, most often up to 5. It may have nested and odd
 * blocks, padding before and after the data, a start and an end inside blocks, and pitched, flipped
 * or interleaved strides. Some or all of it may lie below `ptr`, so take its memory from
 * buffer_for(). Any other type may be put in its place. */
zefill_layout_t any_layout(prng_t *prng, int64_t max_elements);

/* A multiple of the element's size below 256, for buffer_new(). */
size_t any_misalignment(prng_t *prng, zefill_dtype_t dtype);

#endif
