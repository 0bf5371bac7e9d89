/* Puts a shape in logical order. It is then either one run, or a grid of tiles. */
#include "plan/plan.h"

/* Whether every value of the digits of `dim`, whose top one is `top`, is data. */
static bool is_full(const struct shape *shape, const struct digit *top)
{
    struct range data = shape->data[top->dim];
    return data.from == 0 && data.to == top->weight * top->extent;
}

static struct range scaled(struct range range, uint64_t factor)
{
    return (struct range){range.from * factor, range.to * factor};
}

/* Appends `digit`, or joins it to the last one if it goes on from that in memory and in the stream.
 * That may join their dimensions, as it does with h and w in nhwc. */
static void add_digit(struct logical_shape *out, const struct shape *shape, struct digit digit,
                      uint64_t index_stride)
{
    struct shape *made = &out->shape;
    int count = made->digit_count, dim = digit.dim;
    struct digit *last = count ? &made->digits[count - 1] : NULL;
    bool starts_dim = !last || digit.weight == 1;
    bool joins = last && digit.stride_el == last->stride_el * (int64_t)last->extent &&
                 index_stride == out->index_strides[count - 1] * last->extent &&
                 (!starts_dim || is_full(made, last));
    if (starts_dim) {
        uint64_t inner_size = joins ? last->weight * last->extent : 1;
        made->ndims += !joins;
        made->data[made->ndims - 1] = scaled(shape->data[dim], inner_size);
        made->padded[made->ndims - 1] = scaled(shape->padded[dim], inner_size);
    }
    if (joins) {
        last->extent *= digit.extent;
        return;
    }
    digit.dim = made->ndims - 1;
    digit.weight = starts_dim ? 1 : last->weight * last->extent;
    made->digits[count] = digit;
    out->index_strides[count] = index_stride;
    made->digit_count++;
}

static void put_in_logical_order(struct logical_shape *out, const struct shape *shape,
                                 const int64_t *whole_dims, uint64_t data_index)
{
    out->shape.bits = shape->bits;
    out->shape.offset_el = shape->offset_el;
    out->shape.ndims = out->shape.digit_count = 0;
    out->first_index = data_index;
    uint64_t index_stride = 1;
    for (int d = shape->ndims - 1; d >= 0; d--) {
        for (int i = 0; i < shape->digit_count; i++)
            if (shape->digits[i].dim == d)
                add_digit(out, shape, shape->digits[i], shape->digits[i].weight * index_stride);
        out->first_index -= shape->data[d].from * index_stride;
        index_stride *= (uint64_t)whole_dims[d];
    }
}

/* Narrows the dimension that is digit `i` alone to its first and last position. */
static void keep_ends(struct logical_shape *logical, int i)
{
    struct digit *digit = &logical->shape.digits[i];
    struct range *padded = &logical->shape.padded[digit->dim];
    struct range *data = &logical->shape.data[digit->dim];
    uint64_t distance = padded->to - 1 - padded->from;
    if (distance < 2)
        return;
    logical->shape.offset_el += (int64_t)padded->from * digit->stride_el;
    logical->first_index += padded->from * logical->index_strides[i];
    digit->extent = 2;
    digit->stride_el *= (int64_t)distance;
    logical->index_strides[i] *= distance;
    *data = (struct range){data->from > padded->from, data->to < padded->to ? 1 : 2};
    *padded = (struct range){0, 2};
}

static void plan_tiles(struct plan *plan, const void *ptr, struct logical_shape *logical,
                       const struct source *source, const uint64_t *counter)
{
    struct tile tile;
    zf_choose_tile(&tile, ptr, logical, source);
    uint16_t early = 0;
    if (tile.has_lone_nibbles)
        early = zf_early_nibble(plan, WHOLE_BYTE) == LOW_NIBBLE ? EVEN_ELEMENTS : ODD_ELEMENTS;
    tile.args.paired_nibbles = EVEN_ELEMENTS | ODD_ELEMENTS;
    tile.args.lone_nibbles = early;
    zf_plan_tiling(plan, ptr, logical, &tile, counter, false);
    if (!early)
        return;

    /* The lone nibbles of the other side. At the ends alone, more elements seem lone than are. It
     * does no harm to store those again. */
    if (tile.ends_digit >= 0)
        keep_ends(logical, tile.ends_digit);
    zf_choose_tile(&tile, ptr, logical, source);
    tile.args.lone_nibbles = (uint16_t)~early;
    zf_plan_tiling(plan, ptr, logical, &tile, counter, true);
}

void zf_plan_random_tensor(const struct random_job *job, const struct shape *shape,
                           const int64_t *whole_dims)
{
    struct logical_shape logical;
    put_in_logical_order(&logical, shape, whole_dims, job->source->offset);
    const struct digit *digit = logical.shape.digits;
    int count = logical.shape.digit_count;
    if (shape->padding_count || count > 1 ||
        (count && (digit->stride_el != 1 || logical.index_strides[0] != 1))) {
        plan_tiles(job->plan, job->ptr, &logical, job->source, job->counter);
        return;
    }
    zf_plan_one_run(job, shape,
                    shape->offset_el + (count ? (int64_t)logical.shape.data[0].from : 0));
}
