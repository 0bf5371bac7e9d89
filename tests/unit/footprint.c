#include "footprint.h"

#include <string.h>

#include "kernels/tensor/tensor.h"
#include "reference.h"

/* The sum of i / weight % radix over every i below n. */
static wide_t digit_sum(wide_t n, wide_t weight, wide_t radix)
{
    wide_t cycles = n / weight / radix, last = n / weight % radix;
    return weight * (cycles * triangle(radix) + triangle(last)) + last * (n % weight);
}

/* The elements whose indices are all below `sizes`. Element 0 is at place `start`. */
static footprint_t corner(const zefill_layout_t *layout, const int64_t *sizes, wide_t start)
{
    wide_t nibbles = reference_bits(layout->dtype) / 4;
    wide_t count = nibbles, sum = nibbles * start + triangle(nibbles);
    for (int d = 0; d < layout->ndims; d++) {
        wide_t offsets = 0, weight = 1, step = 1;
        for (int b = layout->inner_nblks - 1; b >= 0; b--) {
            if (layout->inner_idxs[b] == d) {
                offsets += step * digit_sum(sizes[d], weight, layout->inner_blks[b]);
                weight *= layout->inner_blks[b];
            }
            step *= layout->inner_blks[b];
        }
        offsets += (wide_t)layout->strides[d] * digit_sum(sizes[d], weight, UINT64_MAX);
        sum = sum * sizes[d] + count * offsets * nibbles;
        count *= sizes[d];
    }
    return (footprint_t){.count = count, .sum = sum};
}

footprint_t digits_footprint(const digit_t *digits, int count, wide_t start, wide_t nibbles)
{
    footprint_t all = {nibbles, nibbles * start + triangle(nibbles), start, start + nibbles};
    uint64_t done = 0;
    for (int first = 0; first < count; first++) {
        uint64_t dim = digits[first].dim_bit;
        if (dim & done)
            continue;
        done |= dim;
        int end = dim ? count : first + 1;
        wide_t size = 1, weight = 1, offsets = 0;
        for (const digit_t *digit = digits + first; digit < digits + end; digit++) {
            if (digit->dim_bit == dim) {
                wide_t last = dim ? digit->last : digit->extent - 1;
                REQUIRE(last < digit->extent);
                size += last * weight;
                weight *= digit->extent;
                all.end += last * digit->stride;
            }
        }
        weight = 1;
        for (const digit_t *digit = digits + first; digit < digits + end; digit++) {
            if (digit->dim_bit == dim) {
                offsets += digit->stride * digit_sum(size, weight, digit->extent);
                weight *= digit->extent;
            }
        }
        all.sum = all.sum * size + all.count * offsets;
        all.count *= size;
    }
    return all;
}

static footprint_t without(footprint_t whole, footprint_t part)
{
    return (footprint_t){whole.count - part.count, whole.sum - part.sum, whole.first, whole.end};
}

static footprint_t scan_footprint(const command_t *launch)
{
    REQUIRE(launch->args_bytes == sizeof(struct scan_args));
    const struct scan_args *args = (const void *)launch->args;
    digit_t data[SCAN_AXES], padded[SCAN_AXES];
    int count = (int)args->axis_count;
    wide_t elements = 1;
    REQUIRE(count <= SCAN_AXES);
    for (int i = 0; i < count; i++) {
        const struct scan_axis *axis = &args->axes[i];
        data[i] = (digit_t){axis->extent.value, axis->stride, axis->last_data, axis->dim_bit};
        padded[i] = (digit_t){axis->extent.value, axis->stride, axis->last_padded, axis->dim_bit};
        elements *= axis->extent.value;
    }
    REQUIRE(elements == args->elements);
    footprint_t of_data = digits_footprint(data, count, args->start, args->nibbles);
    return args->padding
               ? without(digits_footprint(padded, count, args->start, args->nibbles), of_data)
               : of_data;
}

void require_footprint(const command_t *launch, const void *ptr, const zefill_layout_t *layout,
                       selection_t selection)
{
    REQUIRE((uint64_t)launch->group_count * launch->group_size % TEAM == 0);
    /* A plan may move the pointer forward, within the tensor. */
    uintptr_t passed = (uintptr_t)launch->pointers[0];
    REQUIRE(passed - (uintptr_t)ptr < reference_bytes(layout));
    wide_t origin = (wide_t)(passed - passed % ORIGIN_ALIGNMENT) * 2;
    wide_t at_ptr = (wide_t)(uintptr_t)ptr * 2;
    wide_t start = at_ptr + (wide_t)layout->offset0 * (reference_bits(layout->dtype) / 4);

    footprint_t wanted =
        corner(layout, selection == SELECT_DATA ? layout->dims : layout->padded_dims, start);
    if (selection == SELECT_PADDING)
        wanted = without(wanted, corner(layout, layout->dims, start));
    footprint_t reached = strstr(launch->kernel, "random") ? random_footprint(launch, selection)
                          : strstr(launch->kernel, "scan") ? scan_footprint(launch)
                                                           : boxes_footprint(launch);
    REQUIRE(origin + reached.first >= start);
    REQUIRE(origin + reached.end <= at_ptr + (wide_t)reference_bytes(layout) * 2);
    REQUIRE(reached.count == wanted.count);
    REQUIRE(reached.sum + origin * reached.count == wanted.sum);
}
