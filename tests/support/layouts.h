/* Seeded valid layouts, made without the library. */
#ifndef TESTS_SUPPORT_LAYOUTS_H
#define TESTS_SUPPORT_LAYOUTS_H

#include "prng.h"

#include <zefill/zefill.h>

/* A layout that is not empty and spans at most `max_elements` (16 or more), gaps and `offset0`
 * included. It has any type and 1 to 12 dimensions, and may have nested and odd blocks, padding of
 * part of a block or of several, pitched rows, odd strides and an odd `offset0`. Any other type
 * may be put in its place. */
zefill_layout_t any_layout(prng_t *prng, int64_t max_elements);

/* A multiple of the element's size below 256, for buffer_new(). */
size_t any_misalignment(prng_t *prng, zefill_dtype_t dtype);

/* The product of the inner blocks of dimension `dim`. */
int64_t block_of(const zefill_layout_t *layout, int dim);

#endif
