#include "reference.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

int reference_bits(zefill_dtype_t dtype)
{
    switch (dtype) {
    case ZEFILL_F64:
    case ZEFILL_S64:
    case ZEFILL_U64:
        return 64;
    case ZEFILL_F32:
    case ZEFILL_TF32:
    case ZEFILL_S32:
    case ZEFILL_U32:
        return 32;
    case ZEFILL_F16:
    case ZEFILL_BF16:
    case ZEFILL_S16:
    case ZEFILL_U16:
        return 16;
    case ZEFILL_F4_E2M1:
    case ZEFILL_S4:
    case ZEFILL_U4:
        return 4;
    default:
        return 8;
    }
}

int64_t block_of(const zefill_layout_t *layout, int dim)
{
    int64_t product = 1;
    for (int b = 0; b < layout->inner_nblks; b++)
        if (layout->inner_idxs[b] == dim)
            product *= layout->inner_blks[b];
    return product;
}

/* How far index `i` of dimension `dim` moves an element. */
static int64_t distance(const zefill_layout_t *layout, int dim, int64_t i)
{
    int64_t sum = 0, step = 1;
    i += layout->block_offsets[dim];
    for (int b = layout->inner_nblks - 1; b >= 0; b--) {
        if (layout->inner_idxs[b] == dim) {
            sum += i % layout->inner_blks[b] * step;
            i /= layout->inner_blks[b];
        }
        step *= layout->inner_blks[b];
    }
    return sum + i * layout->strides[dim];
}

zefill_layout_t reference_plain(const zefill_layout_t *layout)
{
    zefill_layout_t plain = *layout;
    bool has_padded_dims = layout->inner_nblks > 0;
    for (int d = 0; d < layout->ndims; d++)
        has_padded_dims |= layout->padded_dims[d] != 0;
    for (int d = 0; d < layout->ndims; d++) {
        if (!has_padded_dims)
            plain.padded_dims[d] = plain.dims[d];
        if (plain.strides[d] == 0 && block_of(layout, d) == 1 && plain.dims[d] > 1 &&
            plain.dims[d] == plain.padded_dims[d])
            plain.dims[d] = plain.padded_dims[d] = 1;
    }
    return plain;
}

static bool has_zero(const int64_t *sizes, int count)
{
    for (int d = 0; d < count; d++)
        if (sizes[d] == 0)
            return true;
    return false;
}

bool reference_is_empty(const zefill_layout_t *layout)
{
    return has_zero(layout->padded_dims, layout->ndims);
}

bool reference_has_data(const zefill_layout_t *layout)
{
    return !has_zero(layout->dims, layout->ndims);
}

int64_t reference_offset(const zefill_layout_t *layout, const int64_t *index)
{
    int64_t offset = layout->offset0;
    for (int d = 0; d < layout->ndims; d++)
        offset += distance(layout, d, index[d]);
    return offset;
}

/* The offset of the highest element if `sign` is 1, and of the lowest if it is -1. Distances rise
 * within a block and are linear from block to block, so each dimension has its extreme at one of
 * its ends, or beside its first or last boundary between blocks. */
static int64_t extreme_offset(const zefill_layout_t *layout, int sign)
{
    int64_t offset = layout->offset0;
    for (int d = 0; d < layout->ndims; d++) {
        int64_t block = block_of(layout, d), last = layout->padded_dims[d] - 1;
        int64_t second_block = block - layout->block_offsets[d];
        int64_t last_block = last - (last + layout->block_offsets[d]) % block;
        const int64_t candidates[] = {second_block - 1,
                                      second_block,
                                      second_block + block - 1,
                                      last_block - block,
                                      last_block - 1,
                                      last_block,
                                      last};
        int64_t best = distance(layout, d, 0);
        for (size_t i = 0; i < sizeof candidates / sizeof *candidates; i++)
            if (candidates[i] >= 0 && candidates[i] <= last &&
                sign * distance(layout, d, candidates[i]) > sign * best)
                best = distance(layout, d, candidates[i]);
        offset += best;
    }
    return offset;
}

static size_t bytes_of_elements(const zefill_layout_t *layout, int64_t elements)
{
    size_t count = elements > 0 ? (size_t)elements : 0,
           bits = (size_t)reference_bits(layout->dtype);
    return bits == 4 ? (count + 1) / 2 : count * (bits / 8);
}

size_t reference_bytes(const zefill_layout_t *layout)
{
    return reference_is_empty(layout) ? 0
                                      : bytes_of_elements(layout, extreme_offset(layout, 1) + 1);
}

size_t reference_bytes_below(const zefill_layout_t *layout)
{
    return reference_is_empty(layout) ? 0 : bytes_of_elements(layout, -extreme_offset(layout, -1));
}

static bool is_data(const zefill_layout_t *layout, const int64_t *index)
{
    for (int d = 0; d < layout->ndims; d++)
        if (index[d] < layout->padded_offsets[d] ||
            index[d] >= layout->padded_offsets[d] + layout->dims[d])
            return false;
    return true;
}

element_t element_first(const zefill_layout_t *layout)
{
    element_t element = {.done = reference_is_empty(layout), .offset = layout->offset0};
    for (int d = 0; d < layout->ndims && !element.done; d++) {
        element.distance[d] = distance(layout, d, 0);
        element.offset += element.distance[d];
    }
    element.is_data = is_data(layout, element.index);
    return element;
}

void element_next(const zefill_layout_t *layout, element_t *element)
{
    int d = layout->ndims - 1;
    for (; d >= 0; d--) {
        if (++element->index[d] == layout->padded_dims[d])
            element->index[d] = 0;
        element->offset -= element->distance[d];
        element->distance[d] = distance(layout, d, element->index[d]);
        element->offset += element->distance[d];
        if (element->index[d] != 0)
            break;
    }
    element->done = d < 0;
    element->logical += element->is_data;
    element->is_data = is_data(layout, element->index);
}

/* The byte of a 4-bit element. Below `ptr` too, an even offset is a low nibble. */
static int64_t byte_of_nibble(int64_t offset)
{
    return (offset - (offset % 2 != 0)) / 2;
}

uint64_t element_read(const void *array, int bits, int64_t offset)
{
    const uint8_t *bytes = array;
    if (bits == 4)
        return offset % 2 ? bytes[byte_of_nibble(offset)] >> 4
                          : bytes[byte_of_nibble(offset)] & 0xf;
    uint64_t value = 0;
    memcpy(&value, bytes + offset * (bits / 8), (size_t)bits / 8);
    return value;
}

void element_write(void *array, int bits, int64_t offset, uint64_t value)
{
    uint8_t *bytes = array;
    if (bits != 4)
        memcpy(bytes + offset * (bits / 8), &value, (size_t)bits / 8);
    else if (offset % 2)
        bytes[byte_of_nibble(offset)] =
            (uint8_t)((bytes[byte_of_nibble(offset)] & 0x0f) | (value & 0xf) << 4);
    else
        bytes[byte_of_nibble(offset)] =
            (uint8_t)((bytes[byte_of_nibble(offset)] & 0xf0) | (value & 0xf));
}

static void fill(void *array, const zefill_layout_t *layout, bool data, uint64_t value)
{
    int bits = reference_bits(layout->dtype);
    for (element_t e = element_first(layout); !e.done; element_next(layout, &e))
        if (e.is_data == data)
            element_write(array, bits, e.offset, value);
}

void reference_fill_data(void *array, const zefill_layout_t *layout, uint64_t value)
{
    fill(array, layout, true, value);
}

void reference_fill_padding(void *array, const zefill_layout_t *layout, uint64_t value)
{
    fill(array, layout, false, value);
}

static char *print_numbers(char *at, const char *name, const int64_t *numbers, int count)
{
    at += sprintf(at, ", %s ", name);
    for (int i = 0; i < count; i++)
        at += sprintf(at, "%s%" PRId64, i ? "x" : "", numbers[i]);
    return at;
}

const char *layout_text(const zefill_layout_t *layout)
{
    /* Six arrays and the offset, at up to 21 characters a number, and the words between them. */
    static _Thread_local char text[(6 * ZEFILL_MAX_DIMS + 1) * 21 + 160];
    char *at = text + sprintf(text, "%d-bit", reference_bits(layout->dtype));
    at = print_numbers(at, "dims", layout->dims, layout->ndims);
    at = print_numbers(at, "padded", layout->padded_dims, layout->ndims);
    at = print_numbers(at, "padded_offsets", layout->padded_offsets, layout->ndims);
    at = print_numbers(at, "block_offsets", layout->block_offsets, layout->ndims);
    at = print_numbers(at, "strides", layout->strides, layout->ndims);
    at = print_numbers(at, "offset0", &layout->offset0, 1);
    for (int b = 0; b < layout->inner_nblks; b++)
        at += sprintf(at, "%s%" PRId64 "%c", b ? "" : ", blocks ", layout->inner_blks[b],
                      'a' + layout->inner_idxs[b]);
    return text;
}
