#include "footprint.h"

#include <string.h>

#include "kernels/tensor.h"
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

/* A scan spells out the layout, a digit to an axis. It must spell this one. */
static void require_scan(const command_t *launch, const zefill_layout_t *layout, wide_t start,
                         selection_t selection)
{
    REQUIRE(launch->args_bytes == sizeof(struct scan_args));
    const struct scan_args *args = (const void *)launch->args;
    REQUIRE(args->start == start && (int)args->nibbles * 4 == reference_bits(layout->dtype));
    REQUIRE(args->padding == (selection == SELECT_PADDING) && args->axis_count <= SCAN_AXES);
    wide_t elements = 1;
    for (int d = 0; d < layout->ndims; d++) {
        wide_t weight = 1, dim = 1, padded = 1;
        for (const struct scan_axis *axis = args->axes; axis < args->axes + args->axis_count;
             axis++) {
            if (axis->dim_bit != 1U << d)
                continue;
            int64_t index[ZEFILL_MAX_DIMS] = {0};
            index[d] = (int64_t)weight;
            wide_t stride = reference_offset(layout, index) - layout->offset0;
            REQUIRE(axis->stride == stride * args->nibbles);
            REQUIRE(axis->last_data < axis->extent.value && axis->last_padded < axis->extent.value);
            dim += axis->last_data * weight;
            padded += axis->last_padded * weight;
            weight *= axis->extent.value;
        }
        REQUIRE(dim == (wide_t)layout->dims[d] && padded == (wide_t)layout->padded_dims[d]);
        elements *= weight;
    }
    REQUIRE(elements == args->elements);
}

void require_footprint(const command_t *launch, const void *ptr, const zefill_layout_t *layout,
                       selection_t selection)
{
    REQUIRE(launch->pointers[0] == ptr);
    REQUIRE((uint64_t)launch->group_count * launch->group_size % TEAM == 0);
    wide_t lead = (uintptr_t)ptr % ORIGIN_ALIGNMENT * 2;
    wide_t start = lead + (wide_t)layout->offset0 * (reference_bits(layout->dtype) / 4);
    if (strstr(launch->kernel, "scan")) {
        require_scan(launch, layout, start, selection);
        return;
    }
    footprint_t wanted = corner(layout, layout->dims, start), reached = boxes_footprint(launch);
    if (selection == SELECT_PADDING) {
        footprint_t padded = corner(layout, layout->padded_dims, start);
        wanted =
            (footprint_t){.count = padded.count - wanted.count, .sum = padded.sum - wanted.sum};
    }
    REQUIRE(reached.first >= start && reached.end <= lead + (wide_t)reference_bytes(layout) * 2);
    REQUIRE(reached.count == wanted.count);
    REQUIRE(reached.sum == wanted.sum);
}
