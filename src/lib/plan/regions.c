#include "plan/regions.h"

#include "arithmetic.h"

/* A run is folded into an axis of runs this long, so that an item has an axis to walk. */
#define FOLDED_RUN (1U << 16)

struct cut {
    const struct shape *shape;
    struct regions *out;
    uint64_t from[ZEFILL_MAX_DIMS], to[ZEFILL_MAX_DIMS]; /* the range of each dimension */
    uint64_t extents[MAX_DIGITS];                        /* of the region being made */
};

/* Merges the axes that continue each other, or the run. */
static bool add_region(struct cut *cut, uint64_t start)
{
    if (cut->out->count == MAX_BOXES)
        return false;
    uint64_t nibbles = cut->shape->bits / 4;
    struct region *region = &cut->out->at[cut->out->count++];
    region->start = start;
    region->run = nibbles;
    region->axis_count = 0;
    uint64_t *last = &region->run, span = nibbles;
    for (int i = 0; i < cut->shape->digit_count; i++) {
        uint64_t extent = cut->extents[i], stride = cut->shape->digits[i].stride_el * nibbles;
        if (extent == 1)
            continue;
        if (stride != span) {
            if (region->axis_count == BOX_AXES)
                return false;
            region->strides[region->axis_count] = stride;
            last = &region->extents[region->axis_count++];
            *last = 1;
        }
        *last *= extent;
        span = stride * extent;
    }
    return true;
}

/* Cuts the range of `dim`, and for each segment those of the later dimensions. A segment fixes the
 * digits above one axis, takes a stretch of that axis, and takes the whole of those below. */
static bool cut_ranges(struct cut *cut, int dim, uint64_t start)
{
    const struct shape *shape = cut->shape;
    if (dim == shape->layout->ndims)
        return add_region(cut, start);
    for (uint64_t at = cut->from[dim]; at < cut->to[dim];) {
        uint64_t length = 0, rest = at, offset = 0;
        for (int i = shape->digit_count - 1; i >= 0; i--) {
            const struct digit *axis = &shape->digits[i];
            if (axis->dim != dim)
                continue;
            if (length) {
                cut->extents[i] = axis->extent;
                continue;
            }
            uint64_t digit = rest / axis->weight;
            rest %= axis->weight;
            offset += digit * axis->stride_el;
            uint64_t stretch =
                rest ? 0 : min_u64(axis->extent - digit, (cut->to[dim] - at) / axis->weight);
            cut->extents[i] = max_u64(stretch, 1);
            length = stretch * axis->weight;
        }
        if (!cut_ranges(cut, dim + 1, start + offset * (shape->bits / 4)))
            return false;
        at += max_u64(length, 1);
    }
    return true;
}

/* Each padded dimension in turn takes its padding, and leaves its data to the rest. Those whose
 * lowest digit is outermost go first: they take whole rows, and split no cache line. */
static bool cut_padding(struct cut *cut, uint64_t start)
{
    const zefill_layout_t *layout = cut->shape->layout;
    for (int i = cut->shape->digit_count - 1; i >= 0; i--) {
        int dim = cut->shape->digits[i].dim;
        if (cut->shape->digits[i].weight != 1 || layout->dims[dim] == layout->padded_dims[dim])
            continue;
        cut->from[dim] = layout->dims[dim];
        if (!cut_ranges(cut, 0, start))
            return false;
        cut->from[dim] = 0;
        cut->to[dim] = layout->dims[dim];
    }
    return true;
}

/* Two runs can share a byte only if one ends at an odd place and one starts at an odd place. */
static bool may_share_bytes(const struct regions *regions)
{
    uint64_t starts = 0, ends = 0;
    bool touching = regions->count > 1;
    for (int r = 0; r < regions->count; r++) {
        const struct region *region = &regions->at[r];
        uint64_t span = region->run;
        starts |= region->start;
        ends |= region->start + region->run;
        for (int i = 0; i < region->axis_count; i++) {
            starts |= region->strides[i];
            ends |= region->strides[i];
            touching |= region->strides[i] == span;
            span += (region->extents[i] - 1) * region->strides[i];
        }
    }
    return touching && starts & ends & 1;
}

static void fold_long_runs(struct regions *regions)
{
    for (int r = regions->count - 1; r >= 0; r--) {
        struct region *region = &regions->at[r];
        if (region->run < 16 * FOLDED_RUN || region->axis_count == BOX_AXES)
            continue;
        /* A cut at an odd place would make two runs share a byte, so the remainder goes first and
         * ends at an even one. */
        uint64_t parities = 0;
        for (int i = 0; i < region->axis_count; i++)
            parities |= region->strides[i];
        uint64_t remainder = region->run % FOLDED_RUN;
        if ((parities | (region->start + remainder)) & 1 ||
            (remainder && regions->count == MAX_BOXES))
            continue;
        if (remainder) {
            regions->at[regions->count] = *region;
            regions->at[regions->count++].run = remainder;
        }
        for (int i = region->axis_count++; i > 0; i--) {
            region->extents[i] = region->extents[i - 1];
            region->strides[i] = region->strides[i - 1];
        }
        region->start += remainder;
        region->extents[0] = region->run / FOLDED_RUN;
        region->strides[0] = region->run = FOLDED_RUN;
    }
}

bool zf_find_regions(struct regions *out, const struct shape *shape, enum part part, uint64_t start)
{
    const zefill_layout_t *layout = shape->layout;
    struct cut cut = {.shape = shape, .out = out};
    for (int d = 0; d < layout->ndims; d++)
        cut.to[d] = part == PART_DATA ? layout->dims[d] : layout->padded_dims[d];
    out->count = 0;
    if (!(part == PART_DATA ? cut_ranges(&cut, 0, start) : cut_padding(&cut, start)) ||
        may_share_bytes(out))
        return false;
    fold_long_runs(out);
    return true;
}
