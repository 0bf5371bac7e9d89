/* What a layout means, as plain loops. It calls nothing in the library and shares no code with it.
 * Every layout given here must be valid. */
#ifndef TESTS_SUPPORT_REFERENCE_H
#define TESTS_SUPPORT_REFERENCE_H

#include <zefill/zefill.h>

int reference_bits(zefill_dtype_t dtype);

/* The product of the inner blocks of dimension `dim`. */
int64_t block_of(const zefill_layout_t *layout, int dim);

/* The same elements, each once: with `padded_dims` that were left out, and no broadcast. The other
 * functions take only such a layout. */
zefill_layout_t reference_plain(const zefill_layout_t *layout);

/* Whether it has no element at all, and whether it has any data. */
bool reference_is_empty(const zefill_layout_t *layout);
bool reference_has_data(const zefill_layout_t *layout);

/* The distance in elements from `ptr` to the element at `index`, which may be negative. Here and
 * in element_t an index counts from the first padding element: data starts at `padded_offsets`. */
int64_t reference_offset(const zefill_layout_t *layout, const int64_t *index);

/* The bytes from `ptr` through the highest element, or 0 if no element lies at or above `ptr`. */
size_t reference_bytes(const zefill_layout_t *layout);

/* The bytes from the lowest element up to `ptr`, or 0 if no element lies below `ptr`. */
size_t reference_bytes_below(const zefill_layout_t *layout);

/* A position in a walk over every data and padding element, in row-major order:
 *
 *     for (element_t e = element_first(layout); !e.done; element_next(layout, &e))
 *
 * Whatever the walk does not visit is a gap. */
typedef struct {
    bool done;
    bool is_data;    /* otherwise it is padding */
    int64_t logical; /* of a data element: its row-major index within `dims` */
    int64_t offset;  /* from `ptr`, in elements */
    int64_t index[ZEFILL_MAX_DIMS];
    int64_t distance[ZEFILL_MAX_DIMS]; /* each index's share of `offset` */
} element_t;

element_t element_first(const zefill_layout_t *layout);
void element_next(const zefill_layout_t *layout, element_t *element);

/* Element `offset` of an array of `bits`-wide elements. A write keeps the other nibble. */
uint64_t element_read(const void *array, int bits, int64_t offset);
void element_write(void *array, int bits, int64_t offset, uint64_t value);

/* Sets the data elements, or the padding elements, of the tensor at `array`. */
void reference_fill_data(void *array, const zefill_layout_t *layout, uint64_t value);
void reference_fill_padding(void *array, const zefill_layout_t *layout, uint64_t value);

/* Every field on one line, for messages. The text lasts until this thread's next call. */
const char *layout_text(const zefill_layout_t *layout);

#endif
