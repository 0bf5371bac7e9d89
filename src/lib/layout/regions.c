#include <string.h>

#include "layout/layout.h"

struct cut {
    const struct shape *shape;
    const struct range *ranges;
    region_fn *take;
    void *context;
    struct region region; /* the one being made */
};

/* Takes the longest stretch of positions from `at` on that fixes the digits above one digit, takes
 * some values of that digit, and takes every value of those below. Returns its length. */
static uint64_t take_stretch(struct cut *cut, int dim, uint64_t at, int64_t *offset_el)
{
    uint64_t length = 0, rest = at, left = cut->ranges[dim].to - at;
    for (int i = cut->shape->digit_count - 1; i >= 0; i--) {
        const struct digit *digit = &cut->shape->digits[i];
        if (digit->dim != dim)
            continue;
        if (length) {
            cut->region.extents[i] = digit->extent;
            continue;
        }
        uint64_t value = rest / digit->weight;
        rest %= digit->weight;
        *offset_el += (int64_t)value * digit->stride_el;
        uint64_t values = rest ? 0 : min_u64(digit->extent - value, left / digit->weight);
        cut->region.extents[i] = max_u64(values, 1);
        length = values * digit->weight;
    }
    cut->region.corner[dim] = at;
    return max_u64(length, 1);
}

/* Cuts the range of `dim` into stretches, and for each one those of the later dimensions. */
static bool cut_from(struct cut *cut, int dim, int64_t offset_el)
{
    if (dim == cut->shape->ndims) {
        cut->region.offset_el = offset_el;
        return cut->take(cut->context, &cut->region);
    }
    for (uint64_t at = cut->ranges[dim].from; at < cut->ranges[dim].to;) {
        int64_t moved_el = offset_el;
        at += take_stretch(cut, dim, at, &moved_el);
        if (!cut_from(cut, dim + 1, moved_el))
            return false;
    }
    return true;
}

bool zf_cut_ranges(const struct shape *shape, const struct range *ranges, region_fn *take,
                   void *context)
{
    for (int d = 0; d < shape->ndims; d++)
        if (ranges[d].from == ranges[d].to)
            return true;
    struct cut cut = {.shape = shape, .ranges = ranges, .take = take, .context = context};
    return cut_from(&cut, 0, shape->offset_el);
}

/* Each dimension in turn takes its padding, and leaves only its data to the rest. Those whose
 * lowest digit is outermost go first: they take whole rows, and split no cache line. */
bool zf_cut_padding(const struct shape *shape, region_fn *take, void *context)
{
    if (!shape->data_count)
        return zf_cut_ranges(shape, shape->padded, take, context);
    struct range ranges[ZEFILL_MAX_DIMS];
    memcpy(ranges, shape->padded, shape->ndims * sizeof *ranges);
    for (int i = shape->digit_count - 1; i >= 0; i--) {
        if (shape->digits[i].weight != 1)
            continue;
        int d = shape->digits[i].dim;
        ranges[d] = (struct range){shape->padded[d].from, shape->data[d].from};
        if (!zf_cut_ranges(shape, ranges, take, context))
            return false;
        ranges[d] = (struct range){shape->data[d].to, shape->padded[d].to};
        if (!zf_cut_ranges(shape, ranges, take, context))
            return false;
        ranges[d] = shape->data[d];
    }
    return true;
}
