#include "footprint.h"

#include "reference.h"

/* The sum of i / weight % radix over every i below n. */
static wide_t digit_sum(wide_t n, wide_t weight, wide_t radix)
{
    wide_t cycles = n / weight / radix, last = n / weight % radix;
    return weight * (cycles * triangle(radix) + triangle(last)) + last * (n % weight);
}

/* The sum of the offsets of every position of `dim` below n. */
static wide_t offset_sum(const zefill_layout_t *layout, int dim, wide_t n)
{
    wide_t sum = 0, weight = 1, step = 1;
    for (int b = layout->inner_nblks - 1; b >= 0; b--) {
        if (layout->inner_idxs[b] == dim) {
            sum += step * digit_sum(n, weight, layout->inner_blks[b]);
            weight *= layout->inner_blks[b];
        }
        step *= layout->inner_blks[b];
    }
    return sum + (wide_t)layout->strides[dim] * digit_sum(n, weight, UINT64_MAX);
}

/* The elements that have `sizes[d]` indices from `firsts[d]` on. */
static footprint_t block_footprint(const void *ptr, const zefill_layout_t *layout,
                                   const int64_t *firsts, const int64_t *sizes)
{
    wide_t nibbles = reference_bits(layout->dtype) / 4;
    wide_t start = (wide_t)(uintptr_t)ptr * 2 + (wide_t)layout->offset0 * nibbles;
    wide_t count = nibbles, sum = nibbles * start + triangle(nibbles);
    for (int d = 0; d < layout->ndims; d++) {
        wide_t from = (wide_t)layout->block_offsets[d] + firsts[d];
        wide_t offsets = offset_sum(layout, d, from + sizes[d]) - offset_sum(layout, d, from);
        sum = sum * sizes[d] + count * offsets * nibbles;
        count *= sizes[d];
    }
    return (footprint_t){.count = count, .sum = sum};
}

footprint_t data_footprint(const void *ptr, const zefill_layout_t *layout)
{
    return block_footprint(ptr, layout, layout->padded_offsets, layout->dims);
}

footprint_t padding_footprint(const void *ptr, const zefill_layout_t *layout)
{
    static const int64_t zeros[ZEFILL_MAX_DIMS];
    footprint_t whole = block_footprint(ptr, layout, zeros, layout->padded_dims);
    footprint_t data = data_footprint(ptr, layout);
    return (footprint_t){.count = whole.count - data.count, .sum = whole.sum - data.sum};
}
