/* From places in memory back to the elements that lie there. */
#include "arithmetic.h"
#include "error.h"
#include "layout/shape.h"

/* A walk over the elements in a window of memory. It sets the digits from the largest stride down,
 * each to just those values from which the smaller digits can still reach the window. */
struct walk {
    const struct shape *shape;
    const int64_t *dims;
    const struct digit *digits[MAX_DIGITS]; /* by the rising size of their strides */
    int64_t reach_el[MAX_DIGITS];           /* how far the digits before each one can move */
    uint64_t positions[ZEFILL_MAX_DIMS];
    int64_t last_el; /* the window runs from 0 through this */
    int64_t *out;
};

static int64_t element_at_positions(const struct walk *walk)
{
    const struct shape *shape = walk->shape;
    uint64_t logical = 0;
    bool is_padding = false;
    for (int d = 0; d < shape->ndims; d++) {
        uint64_t position = walk->positions[d];
        struct range data = shape->data[d];
        if (position < shape->padded[d].from || position >= shape->padded[d].to)
            return ZEFILL_GAP;
        is_padding |= position < data.from || position >= data.to;
        logical = logical * walk->dims[d] + (position - data.from);
    }
    return is_padding ? ZEFILL_PADDING : (int64_t)logical;
}

/* `lowest_el` is the lowest place that the first `count` digits can give, in the window's terms. */
static void visit(struct walk *walk, int count, int64_t lowest_el)
{
    if (count == 0) {
        int64_t element = element_at_positions(walk);
        if (element != ZEFILL_GAP && lowest_el >= 0 && lowest_el <= walk->last_el)
            walk->out[lowest_el] = element;
        return;
    }
    const struct digit *digit = walk->digits[count - 1];
    int64_t step_el = (int64_t)magnitude(digit->stride_el), last = (int64_t)digit->extent - 1;
    int64_t short_by_el = -(lowest_el + walk->reach_el[count - 1]);
    int64_t step = short_by_el > 0 ? (int64_t)div_up(short_by_el, step_el) : 0;
    for (; step <= last && lowest_el + step * step_el <= walk->last_el; step++) {
        uint64_t share = (uint64_t)(digit->stride_el < 0 ? last - step : step) * digit->weight;
        walk->positions[digit->dim] += share;
        visit(walk, count - 1, lowest_el + step * step_el);
        walk->positions[digit->dim] -= share;
    }
}

ze_result_t zefill_layout_locate(const zefill_layout_t *layout, int64_t offset, size_t count,
                                 int64_t *out)
{
    struct shape shape;
    TRY(zf_make_shape(&shape, layout));
    NEED(out);
    if (magnitude(offset) > 2 * MAX_EXTENT || count > MAX_EXTENT)
        return INVALID("offset is %" PRId64 " and count is %zu, which is beyond any layout", offset,
                       count);
    for (size_t i = 0; i < count; i++)
        out[i] = ZEFILL_GAP;
    if (!shape.data_count && !shape.padding_count)
        return ZE_RESULT_SUCCESS;

    struct walk walk = {
        .shape = &shape, .dims = layout->dims, .last_el = (int64_t)count - 1, .out = out};
    int64_t lowest_el = shape.offset_el - offset;
    for (int i = 0; i < shape.digit_count; i++) {
        const struct digit *digit = &shape.digits[i];
        int at = i;
        for (; at > 0 && magnitude(walk.digits[at - 1]->stride_el) > magnitude(digit->stride_el);
             at--)
            walk.digits[at] = walk.digits[at - 1];
        walk.digits[at] = digit;
        if (digit->stride_el < 0)
            lowest_el += (int64_t)(digit->extent - 1) * digit->stride_el;
    }
    for (int i = 1; i < shape.digit_count; i++) {
        const struct digit *inner = walk.digits[i - 1];
        walk.reach_el[i] =
            walk.reach_el[i - 1] + (int64_t)((inner->extent - 1) * magnitude(inner->stride_el));
    }
    visit(&walk, shape.digit_count, lowest_el);
    return ZE_RESULT_SUCCESS;
}

int64_t zefill_layout_block(const zefill_layout_t *layout, int dim)
{
    struct shape shape;
    if (zf_make_shape(&shape, layout) != ZE_RESULT_SUCCESS || dim < 0 || dim >= shape.ndims)
        return 0;
    return (int64_t)zf_block_size(layout, dim);
}
