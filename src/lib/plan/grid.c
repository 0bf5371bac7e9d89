#include <string.h>

#include "plan/plan.h"

static void merge_axes(struct grid *grid)
{
    int count = 0;
    for (int i = 0; i < grid->axis_count; i++) {
        struct digit axis = grid->axes[i], *last = count ? &grid->axes[count - 1] : NULL;
        if (!axis.weight && !last && axis.stride_el == (int64_t)grid->run_el)
            grid->run_el *= axis.extent;
        else if (!axis.weight && last && !last->weight &&
                 axis.stride_el == last->stride_el * (int64_t)last->extent)
            last->extent *= axis.extent;
        else
            grid->axes[count++] = axis;
    }
    grid->axis_count = count;
}

void zf_make_grid(struct grid *out, const struct shape *shape, const struct region *region,
                  int followed_dim)
{
    out->start_el = region->offset_el;
    out->run_el = 1;
    out->position = followed_dim == NO_DIM ? 0 : region->corner[followed_dim];
    out->axis_count = 0;
    for (int i = 0; i < shape->digit_count; i++) {
        struct digit axis = shape->digits[i];
        axis.extent = region->extents[i];
        if (axis.extent == 1)
            continue;
        if (axis.dim != followed_dim)
            axis.weight = 0;
        /* A constant is the same in either direction. */
        if (!axis.weight && axis.stride_el < 0) {
            out->start_el += (int64_t)(axis.extent - 1) * axis.stride_el;
            axis.stride_el = -axis.stride_el;
        }
        struct digit *at = out->axes + out->axis_count++;
        for (; at > out->axes && magnitude(at[-1].stride_el) > magnitude(axis.stride_el); at--)
            at[0] = at[-1];
        *at = axis;
    }
    merge_axes(out);
}

bool zf_grid_wraps_into(const struct grid *grid, const struct grid *other)
{
    if (!grid->axis_count || grid->axis_count != other->axis_count ||
        grid->position != other->position || grid->axes[0].weight)
        return false;
    for (int i = 0; i < grid->axis_count; i++) {
        const struct digit *a = &grid->axes[i], *b = &other->axes[i];
        if (a->extent != b->extent || a->stride_el != b->stride_el || a->weight != b->weight)
            return false;
    }
    return grid->start_el + (int64_t)grid->run_el == other->start_el + other->axes[0].stride_el;
}

void zf_narrow_grid(struct grid *out, const struct grid *grid, int axis, uint64_t from,
                    uint64_t extent)
{
    *out = *grid;
    struct digit *narrowed = &out->axes[axis];
    out->start_el += (int64_t)from * narrowed->stride_el;
    out->position += from * narrowed->weight;
    narrowed->extent = extent;
    if (extent == 1)
        memmove(narrowed, narrowed + 1, (--out->axis_count - axis) * sizeof *narrowed);
}

void zf_fold_grid(struct grid *grid, uint64_t run_el)
{
    memmove(grid->axes + 1, grid->axes, grid->axis_count++ * sizeof *grid->axes);
    grid->axes[0] = (struct digit){
        .extent = grid->run_el / run_el, .stride_el = (int64_t)run_el, .dim = NO_DIM};
    grid->run_el = run_el;
}
