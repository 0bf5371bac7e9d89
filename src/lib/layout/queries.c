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
    uint64_t in_block = carries(view, dim, padded.from) ? padded.from % parent->blocks[dim] : 0;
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

/* A search for the elements in a window of memory. It sets each digit to just those values from
 * which the smaller digits can still reach the window. */
struct search {
    const struct shape *shape;
    const int64_t *dims;
    struct ladder ladder;
    int64_t count; /* the window has the places from 0 to below this */
    int64_t *out;
};

static int64_t element_at(const struct search *search, const int64_t *positions)
{
    const struct shape *shape = search->shape;
    uint64_t logical = 0;
    bool is_padding = false;
    for (int d = 0; d < shape->ndims; d++) {
        uint64_t position = positions[d];
        struct range data = shape->data[d];
        if (position < shape->padded[d].from || position >= shape->padded[d].to)
            return ZEFILL_GAP;
        is_padding |= position < data.from || position >= data.to;
        logical = logical * search->dims[d] + (position - data.from);
    }
    return is_padding ? ZEFILL_PADDING : (int64_t)logical;
}

/* Tries the digits up to `top`. They start from `corner`, at their lowest place. */
static void visit(const struct search *search, int top, struct corner corner)
{
    if (top < 0) {
        if (corner.offset_el >= 0 && corner.offset_el < search->count)
            search->out[corner.offset_el] = element_at(search, corner.positions);
        return;
    }
    const struct digit *digit = &search->ladder.digits[top];
    int64_t direction = digit->stride_el < 0 ? -1 : 1;
    int64_t short_by_el = -(corner.offset_el + search->ladder.reach_el[top]);
    uint64_t step = short_by_el > 0 ? div_up(short_by_el, magnitude(digit->stride_el)) : 0;
    move(&corner, digit, (int64_t)min_u64(step, digit->extent) * direction);
    for (; step < digit->extent && corner.offset_el < search->count; step++) {
        visit(search, top - 1, corner);
        move(&corner, digit, direction);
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

    struct search search = {
        .shape = &shape, .dims = layout->dims, .count = (int64_t)count, .out = out};
    struct corner lowest = {.offset_el = layout->offset0 - offset};
    for (int i = 0; i < shape.grid.count; i++)
        if (shape.grid.digits[i].stride_el < 0)
            move(&lowest, &shape.grid.digits[i], (int64_t)shape.grid.digits[i].extent - 1);
    zf_make_ladder(&search.ladder, &shape.grid);
    visit(&search, shape.grid.count - 1, lowest);
    return ZE_RESULT_SUCCESS;
}

int64_t zefill_layout_block(const zefill_layout_t *layout, int dim)
{
    struct shape shape;
    if (zf_make_shape(&shape, layout) != ZE_RESULT_SUCCESS || dim < 0 || dim >= shape.ndims)
        return 0;
    return (int64_t)shape.blocks[dim];
}
