/* From a part of a tensor to grids of runs, each of which fits in a box. */
#include <string.h>

#include "plan/plan.h"

#define SHORT_RUN_EL 1024

static int shortest_axis(const struct grid *grid)
{
    int shortest = 1;
    for (int i = 2; i < grid->count; i++)
        if (grid->digits[i].extent < grid->digits[shortest].extent)
            shortest = i;
    return shortest;
}

/* Splits grids off `*grid` until what is left fits in a box. */
static void add_grid(const struct box_job *job, struct grid *grid)
{
    while (job->plan->result == ZE_RESULT_SUCCESS) {
        struct grid first;
        zf_squeeze(grid, 1);
        int last = grid->count - 1;
        if (last > BOX_AXES) {
            zf_split(&first, grid, shortest_axis(grid), 1);
        } else if (zf_add_box(job, grid)) {
            return;
        } else {
            /* Split the outermost axis, or else the run, at a power of two. */
            zf_split(&first, grid, last, (1ULL << ceil_log2(grid->digits[last].extent)) / 2);
        }
        add_grid(job, &first);
    }
}

/* The same elements as memory sees them: runs that are as long as can be, along the fewest axes. */
static void as_runs(struct grid *out, const struct grid *grid, int followed_dim)
{
    out->corner = grid->corner;
    out->digits[0] = (struct digit){.extent = 1, .stride_el = 1};
    out->count = 1;
    for (int i = 0; i < grid->count; i++) {
        const struct digit *from = &grid->digits[i];
        if (from->extent == 1)
            continue;
        struct digit *digit = &out->digits[out->count++];
        *digit =
            (struct digit){.extent = from->extent, .stride_el = from->stride_el, .dim = from->dim};
        if (from->dim == followed_dim) {
            digit->weight = from->weight;
        } else if (from->stride_el < 0) {
            /* A constant is the same in either direction. */
            move(&out->corner, digit, (int64_t)digit->extent - 1);
            digit->stride_el = -digit->stride_el;
        }
    }
    zf_sort(out->digits, out->count);
    zf_coalesce(out);
    /* If the followed dimension continues a short run, its lowest digit becomes a run that is cut.
     * But no item walks from one cut block to the next, so that is not for many blocks. */
    const struct digit *next = &out->digits[1];
    bool is_cut = out->count > 1 && next->weight == 1 && continues(next, out->digits) &&
                  next->stride_el <= SHORT_RUN_EL;
    for (int i = 2; i < out->count; i++)
        is_cut &= !out->digits[i].weight || out->digits[i].extent < ITEM_STORES;
    if (is_cut)
        memmove(out->digits, next, --out->count * sizeof *next);
}

/* The border after a row and the border before the next are one run, and often share a cache line:
 *
 *     before [ d d d d ] after|before [ d d d d ] after|before [ d d d d ] after
 *
 * If two grids meet so, this adds the joined runs and the two that are left over. */
static bool add_joined(const struct box_job *job, struct grid *before, struct grid *after)
{
    if (after->count < 2 || after->count != before->count || job->followed_dim != NO_DIM ||
        after->corner.offset_el + (int64_t)after->digits[0].extent !=
            before->corner.offset_el + before->digits[1].stride_el)
        return false;
    for (int i = 1; i < after->count; i++)
        if (after->digits[i].extent != before->digits[i].extent ||
            after->digits[i].stride_el != before->digits[i].stride_el)
            return false;
    struct grid joined;
    zf_split(&joined, after, 1, after->digits[1].extent - 1);
    joined.digits[0].extent += before->digits[0].extent;
    before->digits[1].extent = 1;
    add_grid(job, &joined);
    add_grid(job, before);
    add_grid(job, after);
    return true;
}

/* Cuts elements into disjoint grids, in which no position needs a test. */
struct cutting {
    const struct box_job *job;
    struct range ranges[ZEFILL_MAX_DIMS]; /* of the elements */
    struct grid grid;                     /* the one being made: the shape's, with fewer values */
    struct grid runs[2];                  /* of the last two */
    struct grid *waiting;                 /* one of those, which the next may join, or NULL */
};

static void take_grid(struct cutting *cutting)
{
    struct grid *before = cutting->waiting, *runs = &cutting->runs[before == cutting->runs];
    as_runs(runs, &cutting->grid, cutting->job->followed_dim);
    cutting->waiting = runs;
    if (before && add_joined(cutting->job, before, runs))
        cutting->waiting = NULL;
    else if (before)
        add_grid(cutting->job, before);
}

/* A stretch of positions fixes the digits above one digit, takes some values of that digit, and
 * takes every value of those below. With blocks of 4, positions 2 to 12 are three stretches:
 *
 *     | . . x x | x x x x | x x x x | x . . . |
 *           '-'   '---------------'   '
 *
 * This gives the grid the longest stretch from `at` on, and returns its length. */
static uint64_t take_stretch(struct cutting *cutting, int dim, uint64_t at)
{
    struct grid *grid = &cutting->grid;
    uint64_t length = 0, rest = at, left = cutting->ranges[dim].to - at;
    for (int i = grid->count - 1; i >= 0; i--) {
        const struct digit *digit = &cutting->job->shape->grid.digits[i];
        if (digit->dim != dim)
            continue;
        if (length) {
            grid->digits[i].extent = digit->extent;
            continue;
        }
        uint64_t value = rest / digit->weight;
        rest %= digit->weight;
        grid->corner.offset_el += (int64_t)value * digit->stride_el;
        uint64_t values = rest ? 0 : min_u64(digit->extent - value, left / digit->weight);
        grid->digits[i].extent = max_u64(values, 1);
        length = values * digit->weight;
    }
    grid->corner.positions[dim] = (int64_t)at;
    return max_u64(length, 1);
}

/* Cuts the range of `dim` into stretches, and for each one those of the later dimensions. */
static void cut_from(struct cutting *cutting, int dim)
{
    const struct shape *shape = cutting->job->shape;
    /* A dimension with no blocks and all of its positions stays as the shape has it. */
    while (dim < shape->ndims && shape->blocks[dim] == 1 && !cutting->ranges[dim].from &&
           cutting->ranges[dim].to == shape->padded[dim].to)
        dim++;
    if (dim == shape->ndims) {
        take_grid(cutting);
        return;
    }
    int64_t offset_el = cutting->grid.corner.offset_el;
    uint64_t at = cutting->ranges[dim].from;
    while (at < cutting->ranges[dim].to && cutting->job->plan->result == ZE_RESULT_SUCCESS) {
        at += take_stretch(cutting, dim, at);
        cut_from(cutting, dim + 1);
        cutting->grid.corner.offset_el = offset_el;
    }
}

/* Each dimension in turn takes its padding, and leaves only its data to the rest. Those whose
 * lowest digit is outermost go first: they take whole rows, and split no cache line. */
static void cut_padding(struct cutting *cutting, const struct shape *shape)
{
    for (int i = shape->grid.count - 1; i >= 0; i--) {
        int d = shape->grid.digits[i].dim;
        const struct range sides[] = {{shape->padded[d].from, shape->data[d].from},
                                      {shape->data[d].to, shape->padded[d].to}};
        for (int side = 0; side < 2 && shape->grid.digits[i].weight == 1; side++) {
            cutting->ranges[d] = sides[side];
            if (sides[side].from < sides[side].to)
                cut_from(cutting, 0);
            cutting->ranges[d] = shape->data[d];
        }
    }
}

void zf_make_boxes(const struct box_job *job, enum part part)
{
    const struct shape *shape = job->shape;
    if (!shape->data_count && (part == PART_DATA || !shape->padding_count))
        return;
    /* No initialiser: clearing and copying whole grids would slow a zero-pad by a tenth. */
    struct cutting cutting;
    cutting.job = job;
    cutting.waiting = NULL;
    memcpy(&cutting.grid, &shape->grid,
           offsetof(struct grid, digits) + shape->grid.count * sizeof(struct digit));
    memcpy(cutting.ranges, part == PART_DATA ? shape->data : shape->padded,
           shape->ndims * sizeof(struct range));
    if (part == PART_PADDING && shape->data_count)
        cut_padding(&cutting, shape);
    else
        cut_from(&cutting, 0);
    if (cutting.waiting)
        add_grid(job, cutting.waiting);
}
