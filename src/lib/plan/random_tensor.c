/* Plans for random values in a tensor: cuts it into the tiles of kernels/random/random.h. */
#include "plan/random_tensor.h"

#include <string.h>

#include "plan/random_launch.h"

/* Neighbouring items store this many units of a row side by side: up to a cache line. */
#define ROW_ITEMS 4

/* An axis of the shape, or several that are contiguous both in memory and in logical order. */
struct tile_digit {
    struct run run;
    int dim; /* -1 if every value of the digit is data */
};

static int find_digits(struct tile_digit *out, const struct shape *shape,
                       const uint64_t *logical_strides)
{
    const zefill_layout_t *layout = shape->layout;
    uint64_t covered[ZEFILL_MAX_DIMS];
    for (int i = 0; i < shape->digit_count; i++)
        covered[shape->digits[i].dim] = shape->digits[i].weight * shape->digits[i].extent;
    int count = 0;
    for (int i = 0; i < shape->digit_count; i++) {
        const struct digit *axis = &shape->digits[i];
        int d = axis->dim;
        struct tile_digit digit = {
            {axis->extent, (layout->dims[d] - 1) / axis->weight % axis->extent + 1,
             (layout->padded_dims[d] - 1) / axis->weight % axis->extent + 1, axis->stride_el,
             axis->weight * logical_strides[d]},
            covered[d] == (uint64_t)layout->dims[d] ? -1 : d,
        };
        struct run *inner = count && out[count - 1].dim < 0 ? &out[count - 1].run : NULL;
        if (inner && digit.dim < 0 && digit.run.stride == inner->stride * inner->extent &&
            digit.run.logical == inner->logical * inner->extent)
            inner->extent = inner->data = inner->padded = inner->extent * axis->extent;
        else
            out[count++] = digit;
    }
    return count;
}

/* The largest power of two, up to `most`, that divides the place of every row of digit 0. */
static uint64_t row_alignment(const struct tile_digit *digits, int count, uint64_t start,
                              uint64_t most)
{
    for (int i = 1; i < count; i++)
        start |= digits[i].run.stride;
    return low_bit(start | most);
}

static void set_axes(struct random_tensor_args *args, const struct tile_digit *digits, int across,
                     uint64_t along_tiles)
{
    int along = args->along_axis < SCAN_AXES ? (int)args->along_axis : -1;
    args->tiles = 1;
    for (int i = 0; i < (int)args->axis_count; i++) {
        struct run run = digits[i].run;
        int dim = digits[i].dim;
        uint64_t bits = dim < 0                                    ? 0
                        : along >= 0 && dim == digits[along].dim   ? ALONG_BITS
                        : across >= 0 && dim == digits[across].dim ? ACROSS_BITS
                                                                   : FIRST_DIM_BIT << dim;
        if (i == along) {
            args->along = run;
            run = (struct run){.extent = along_tiles};
            bits = 0;
        } else if (i == across) {
            args->across = run;
            run = (struct run){run.extent / args->width, .stride = run.stride * args->width,
                               .logical = run.logical * args->width};
            bits = 0;
        }
        args->axes[i] = (struct tile_axis){
            {make_divisor64(run.extent), run.stride, run.data - 1, run.padded - 1, bits},
            run.logical};
        args->tiles *= run.extent;
    }
}

/* Layouts for matrix engines keep two or four consecutive elements together, and go on in a later
 * digit. Makes the two digits one that moves by such groups, and returns the log of their size. */
static uint32_t fold_groups(struct tile_digit *digits, int *count, uint64_t start,
                            const struct source *source)
{
    const struct tile_digit inner = digits[0];
    uint64_t size = inner.run.extent;
    if (size != low_bit(size) || size >= 1U << source->log_unit || size * source->bits > 64 ||
        inner.run.padded != size || row_alignment(digits, *count, start, size) != size)
        return 0;
    for (int i = 1; i < *count; i++) {
        struct run *run = &digits[i].run;
        if (digits[i].dim != inner.dim || run->logical != size)
            continue;
        *run = (struct run){run->extent * size, (run->data - 1) * size + inner.run.data,
                            run->padded * size, run->stride, 1};
        memmove(digits, digits + 1, --*count * sizeof *digits);
        return ceil_log2(size);
    }
    return 0;
}

/* Cuts the axis along into `units`, and gives each item some that are evenly spaced. */
static void set_tiles(struct random_tensor_args *args, const struct limits *limits,
                      const struct tile_digit *digits, int across, uint64_t units,
                      uint64_t least_items)
{
    set_axes(args, digits, across, units);
    uint64_t items =
        max_u64(div_up(units, steps_for(limits, args->tiles)), min_u64(units, least_items));
    set_axes(args, digits, across, items);
    args->step = items << args->source.log_unit;
}

/* Chooses the kernel for a tensor that is not flat, and sets its tiles. */
static enum kernel choose_tiles(struct random_tensor_args *args, const struct limits *limits,
                                struct tile_digit *digits, int count)
{
    const struct source *source = &args->source;
    const struct run *inner = &digits[0].run;
    uint64_t unit = 1U << source->log_unit;
    int inner_dim = digits[0].dim;
    bool rows = inner->stride == 1 && inner->logical == 1;
    args->log_group = rows ? fold_groups(digits, &count, args->start, source) : 0;
    args->axis_count = count;
    uint64_t group = 1U << args->log_group;
    bool contiguous = inner->stride == group;
    uint64_t alignment =
        contiguous ? row_alignment(digits, count, args->start, unit * TILE_ROWS) / group : 1;
    if (rows && group == 1 && (source->bits > 4 || alignment > 1)) {
        args->along_axis = 0;
        set_tiles(args, limits, digits, -1,
                  div_up(inner->extent + unit - min_u64(alignment, unit), unit), ROW_ITEMS);
        return KERNEL_random_rows;
    }

    /* A dimension of one element has a logical stride of 1 too, and its padding may be an axis. */
    int along = 0;
    while (along < count &&
           (digits[along].run.logical != 1 || (group > 1 && digits[along].dim != inner_dim)))
        along++;
    bool has_across = contiguous && along != 0;
    uint64_t width = has_across ? low_bit(alignment | inner->extent | inner->padded) : 1;
    args->width = (uint32_t)min_u64(width, min_u64(TILE_ROWS, 128 / (source->bits * group)));
    if (source->bits * group * args->width == 4) {
        set_axes(args, digits, -1, 1);
        return KERNEL_random_nibbles;
    }
    if (along < count)
        args->along_axis = along;
    set_tiles(args, limits, digits, has_across ? 0 : -1,
              along < count ? div_up(digits[along].run.extent, unit) : 1, 1);
    return source->form == FORM_uniform_f16 ? KERNEL_random_tiles_uniform16 : KERNEL_random_tiles;
}

void zf_plan_random_tensor(struct plan *plan, const void *ptr, const struct shape *shape,
                           const uint64_t *logical_strides, const struct source *source,
                           const uint64_t *counter)
{
    struct tile_digit digits[MAX_DIGITS] = {{{1, 1, 1, 1, 1}, -1}};
    int count = find_digits(digits, shape, logical_strides);
    const struct run *inner = &digits[0].run;
    uint64_t offset0 = shape->layout->offset0;
    if (count <= 1 && inner->stride == 1 && inner->logical == 1 && digits[0].dim < 0) {
        const char *first = (const char *)ptr + offset0 * (source->bits / 4) / 2;
        zf_plan_random(plan, first, source->bits == 4 && offset0 % 2, inner->extent, source,
                       counter);
        return;
    }
    const struct limits *limits = plan->limits;
    struct random_tensor_args made, *args = &made;
    *args = (struct random_tensor_args){.source = *source,
                                        .start = place_of(ptr, source) + offset0,
                                        .along_axis = SCAN_AXES,
                                        .width = 1,
                                        .along = {.extent = 1, .data = 1, .padded = 1},
                                        .across = {.extent = 1, .data = 1, .padded = 1}};
    enum kernel kernel = choose_tiles(args, limits, digits, count);
    uint64_t teams =
        min_u64(div_up(args->tiles, TEAM), (uint64_t)limits->resident_teams * WAVES * 4);
    add_random(plan, kernel, min_u64(teams, MAX_TEAMS), ptr, counter, args, sizeof *args);
}
