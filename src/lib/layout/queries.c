/* What a caller can ask of a layout: its size, a view, a border, and what lies at a place. */
#include "layout/layout.h"

ze_result_t zefill_layout_check(const zefill_layout_t *layout, size_t capacity_bytes)
{
    struct shape shape;
    TRY(zf_make_shape(&shape, layout));
    if (shape.bytes > capacity_bytes)
        return FAIL(ZE_RESULT_ERROR_INVALID_SIZE,
                    "layout needs %zu bytes, but capacity_bytes is %zu", shape.bytes,
                    capacity_bytes);
    if (shape.bytes_below && capacity_bytes != SIZE_MAX)
        return FAIL(ZE_RESULT_ERROR_INVALID_SIZE,
                    "layout reaches %zu bytes below its pointer, where the capacity starts",
                    shape.bytes_below);
    return ZE_RESULT_SUCCESS;
}

size_t zefill_layout_bytes(const zefill_layout_t *layout)
{
    struct shape shape;
    return zf_make_shape(&shape, layout) == ZE_RESULT_SUCCESS ? shape.bytes : 0;
}

size_t zefill_layout_bytes_below(const zefill_layout_t *layout)
{
    struct shape shape;
    return zf_make_shape(&shape, layout) == ZE_RESULT_SUCCESS ? shape.bytes_below : 0;
}

size_t zefill_layout_padding_bytes(const zefill_layout_t *layout)
{
    struct shape shape;
    if (zf_make_shape(&shape, layout) != ZE_RESULT_SUCCESS)
        return 0;
    return div_up(shape.padding_count * (shape.bits / 4), 2);
}

bool zefill_layout_has_padding(const zefill_layout_t *layout)
{
    return zefill_layout_padding_bytes(layout) != 0;
}

/* Whether adding `first` to the view's indices in `dim` would carry out of one of its blocks. If
 * not, `offset0` alone can express the start, as in a descriptor of oneDNN. */
static bool carries(const zefill_layout_t *view, int dim, uint64_t first)
{
    uint64_t block = 1;
    for (int i = view->inner_nblks - 1; i >= 0; i--) {
        if (view->inner_idxs[i] != dim)
            continue;
        block *= view->inner_blks[i];
        if (first % block && (uint64_t)view->padded_dims[dim] > block - first % block)
            return true;
    }
    return false;
}

static void narrow(zefill_layout_t *view, const struct shape *parent, int dim, int64_t origin)
{
    struct range data = {.from = parent->data[dim].from + origin};
    data.to = data.from + view->dims[dim];
    struct range padded = {
        .from = data.from == parent->data[dim].from ? parent->padded[dim].from : data.from,
        .to = data.to == parent->data[dim].to ? parent->padded[dim].to : data.to,
    };
    view->padded_dims[dim] = (int64_t)(padded.to - padded.from);
    view->padded_offsets[dim] = (int64_t)(data.from - padded.from);
    uint64_t in_block =
        carries(view, dim, padded.from) ? padded.from % zf_block_size(view, dim) : 0;
    view->block_offsets[dim] = (int64_t)in_block;
    view->offset0 += zf_position_offset(parent, dim, padded.from - in_block);
}

ze_result_t zefill_layout_view(zefill_layout_t *out, const zefill_layout_t *parent,
                               const int64_t *origin, const int64_t *dims)
{
    struct shape shape;
    NEED(out);
    NEED(parent);
    TRY(zf_make_shape(&shape, parent));

    zefill_layout_t view = *parent;
    bool is_empty = false;
    for (int d = 0; d < parent->ndims; d++) {
        NEED(origin);
        NEED(dims);
        if (origin[d] < 0 || dims[d] < 0 || dims[d] > parent->dims[d] - origin[d])
            return INVALID("origin[%d] is %" PRId64 " and dims[%d] is %" PRId64
                           ", which is outside the parent's size of %" PRId64,
                           d, origin[d], d, dims[d], parent->dims[d]);
        view.dims[d] = view.padded_dims[d] = dims[d];
        view.padded_offsets[d] = 0;
        is_empty |= dims[d] == 0;
    }
    for (int d = 0; d < parent->ndims && !is_empty; d++)
        narrow(&view, &shape, d, origin[d]);
    *out = view;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t check_size(const char *name, const int64_t *sizes, int dim)
{
    if (sizes[dim] < 0 || sizes[dim] > MAX_EXTENT)
        return INVALID("%s[%d] is %" PRId64 ", not 0 to 2^60", name, dim, sizes[dim]);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zefill_layout_with_border(zefill_layout_t *out, zefill_dtype_t dtype, int ndims,
                                      const int64_t *dims, const char *tag, const int64_t *before,
                                      const int64_t *after)
{
    static const int64_t none[ZEFILL_MAX_DIMS];
    before = before ? before : none;
    after = after ? after : none;
    int64_t outer_dims[ZEFILL_MAX_DIMS];
    /* zefill_layout_from_tag() refuses a count of dimensions that is out of range. */
    for (int d = 0; ndims <= ZEFILL_MAX_DIMS && d < ndims; d++) {
        NEED(dims);
        TRY(check_size("dims", dims, d));
        TRY(check_size("before", before, d));
        TRY(check_size("after", after, d));
        outer_dims[d] = before[d] + dims[d] + after[d];
    }
    zefill_layout_t layout;
    NEED(out);
    TRY(zefill_layout_from_tag(&layout, dtype, ndims, outer_dims, tag));
    for (int d = 0; d < ndims; d++) {
        layout.dims[d] = dims[d];
        layout.padded_offsets[d] = before[d];
    }
    *out = layout;
    return ZE_RESULT_SUCCESS;
}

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
