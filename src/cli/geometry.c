#include "geometry.h"

enum { SECTOR_BITS = 32 * 8 };

geometry_t geometry_of(const zefill_layout_t *layout)
{
    geometry_t geometry = {.layout = layout, .block_elements = 1};
    bool empty = zefill_layout_bytes(layout) == 0;
    int64_t data = !empty, padded = !empty;
    for (int d = 0; d < layout->ndims; d++) {
        geometry.block[d] = 1;
        for (int i = 0; i < layout->inner_nblks; i++)
            if (layout->inner_idxs[i] == d)
                geometry.block[d] *= layout->inner_blks[i];
        geometry.outer[d] = (layout->padded_dims[d] - 1) / geometry.block[d] + 1;
        geometry.block_elements *= geometry.block[d];
        data *= layout->dims[d];
        padded *= layout->padded_dims[d];

        int place = d;
        for (; place > 0 && layout->strides[geometry.order[place - 1]] < layout->strides[d];
             place--)
            geometry.order[place] = geometry.order[place - 1];
        geometry.order[place] = d;
    }
    geometry.data_elements = data;
    geometry.padding_elements = padded - data;
    return geometry;
}

int64_t geometry_locate(const geometry_t *geometry, int64_t offset)
{
    const zefill_layout_t *layout = geometry->layout;
    int64_t index[ZEFILL_MAX_DIMS] = {0};
    for (int i = 0; i < layout->ndims; i++) {
        int d = geometry->order[i];
        if (geometry->outer[d] > 1) {
            index[d] = offset / layout->strides[d];
            offset %= layout->strides[d];
        }
    }
    int64_t step = geometry->block_elements;
    if (offset >= step)
        return ELEMENT_GAP;
    for (int i = 0; i < layout->inner_nblks; i++) {
        int d = layout->inner_idxs[i];
        step /= layout->inner_blks[i];
        index[d] = index[d] * layout->inner_blks[i] + offset / step;
        offset %= step;
    }

    int64_t logical = 0;
    bool padding = false;
    for (int d = 0; d < layout->ndims; d++) {
        if (index[d] >= layout->padded_dims[d])
            return ELEMENT_GAP;
        padding |= index[d] >= layout->dims[d];
        logical = logical * layout->dims[d] + index[d];
    }
    return padding ? ELEMENT_PADDING : logical;
}

static size_t floor_bits_of_block(const geometry_t *geometry, int64_t start)
{
    int bits = zefill_dtype_bits(geometry->layout->dtype);
    int64_t per_sector = SECTOR_BITS / bits, elements = 0;
    for (int64_t sector = 0; sector < geometry->block_elements; sector += per_sector) {
        int64_t end = MIN(sector + per_sector, geometry->block_elements), at = sector;
        while (at < end && geometry_locate(geometry, start + at) != ELEMENT_PADDING)
            at++;
        elements += at < end ? end - sector : 0;
    }
    return (size_t)elements * (size_t)bits;
}

/* A tag pads only the last block along a dimension. So blocks differ only in the set of padded
 * dimensions along which they are last, and one block stands for all with the same set. */
size_t geometry_floor_bytes(const geometry_t *geometry)
{
    const zefill_layout_t *layout = geometry->layout;
    unsigned padded = 0;
    for (int d = 0; d < layout->ndims && geometry->padding_elements; d++)
        padded |= (unsigned)(layout->padded_dims[d] > layout->dims[d]) << d;

    size_t bits = 0;
    for (unsigned last = padded; last; last = (last - 1) & padded) {
        int64_t blocks = 1, start = 0;
        for (int d = 0; d < layout->ndims; d++) {
            if (last >> d & 1)
                start += (geometry->outer[d] - 1) * layout->strides[d];
            else
                blocks *= geometry->outer[d] - (padded >> d & 1);
        }
        bits += blocks ? (size_t)blocks * floor_bits_of_block(geometry, start) : 0;
    }
    return (bits + 7) / 8;
}
