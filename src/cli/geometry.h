/* What lies where in a layout, worked out from its public fields alone. The checks rest on this,
 * so it shares nothing with the kernels. */
#ifndef ZEFILL_CLI_GEOMETRY_H
#define ZEFILL_CLI_GEOMETRY_H

#include "cli.h"

typedef struct {
    const zefill_layout_t *layout;
    int64_t block[ZEFILL_MAX_DIMS]; /* each dimension's extent within an inner block */
    int64_t outer[ZEFILL_MAX_DIMS]; /* each dimension's number of blocks */
    int64_t block_elements;
    int64_t data_elements;
    int64_t padding_elements;
    int order[ZEFILL_MAX_DIMS]; /* the dimensions by falling stride */
} geometry_t;

/* `layout` is valid, has no offset0, and outlives the result. */
geometry_t geometry_of(const zefill_layout_t *layout);

enum { ELEMENT_PADDING = -1, ELEMENT_GAP = -2 };

/* The row-major logical index of the element at `offset`, or one of the values above. */
int64_t geometry_locate(const geometry_t *geometry, int64_t offset);

/* The bytes in the 32-byte sectors that hold padding: the least that memory must write. It is for
 * layouts from tags. Sectors are counted from the start of each inner block. */
size_t geometry_floor_bytes(const geometry_t *geometry);

#endif
