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

/* How far index `i` of dimension `dim` moves an element. */
static int64_t distance(const zefill_layout_t *layout, int dim, int64_t i)
{
    int64_t sum = 0, step = 1;
    for (int b = layout->inner_nblks - 1; b >= 0; b--) {
        if (layout->inner_idxs[b] == dim) {
            sum += i % layout->inner_blks[b] * step;
            i /= layout->inner_blks[b];
        }
        step *= layout->inner_blks[b];
    }
    return sum + i * layout->strides[dim];
}

static bool is_empty(const zefill_layout_t *layout)
{
    for (int d = 0; d < layout->ndims; d++)
        if (layout->dims[d] == 0)
            return true;
    return false;
}

int64_t reference_offset(const zefill_layout_t *layout, const int64_t *index)
{
    int64_t offset = layout->offset0;
    for (int d = 0; d < layout->ndims; d++)
        offset += distance(layout, d, index[d]);
    return offset;
}

size_t reference_bytes(const zefill_layout_t *layout)
{
    if (is_empty(layout))
        return 0;
    /* Strides nest, so a greater index always lies further on. */
    int64_t last[ZEFILL_MAX_DIMS] = {0};
    for (int d = 0; d < layout->ndims; d++)
        last[d] = layout->padded_dims[d] - 1;
    size_t elements = (size_t)reference_offset(layout, last) + 1;
    size_t bits = (size_t)reference_bits(layout->dtype);
    return bits == 4 ? (elements + 1) / 2 : elements * (bits / 8);
}

element_t element_first(const zefill_layout_t *layout)
{
    return (element_t){.done = is_empty(layout), .is_data = true, .offset = layout->offset0};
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
    element->is_data = true;
    for (d = 0; d < layout->ndims; d++)
        element->is_data &= element->index[d] < layout->dims[d];
}

uint64_t element_read(const void *array, int bits, int64_t offset)
{
    const uint8_t *bytes = array;
    if (bits == 4)
        return offset % 2 ? bytes[offset / 2] >> 4 : bytes[offset / 2] & 0xf;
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
        bytes[offset / 2] = (uint8_t)((bytes[offset / 2] & 0x0f) | (value & 0xf) << 4);
    else
        bytes[offset / 2] = (uint8_t)((bytes[offset / 2] & 0xf0) | (value & 0xf));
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
    /* Four arrays and the offset, at up to 21 characters a number, and the words between them. */
    static _Thread_local char text[(4 * ZEFILL_MAX_DIMS + 1) * 21 + 128];
    char *at = text + sprintf(text, "%d-bit", reference_bits(layout->dtype));
    at = print_numbers(at, "dims", layout->dims, layout->ndims);
    at = print_numbers(at, "padded", layout->padded_dims, layout->ndims);
    at = print_numbers(at, "strides", layout->strides, layout->ndims);
    at = print_numbers(at, "offset0", &layout->offset0, 1);
    for (int b = 0; b < layout->inner_nblks; b++)
        at += sprintf(at, "%s%" PRId64 "%c", b ? "" : ", blocks ", layout->inner_blks[b],
                      'a' + layout->inner_idxs[b]);
    return text;
}
