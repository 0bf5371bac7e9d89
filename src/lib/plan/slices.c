/* The boxes of one slice are planned as if it lay at position 0. The kernel moves them by each id.
 */
#include "plan/slices.h"

#include <string.h>

#include "arithmetic.h"
#include "plan/box.h"

struct slices_job {
    struct slices_args args;
    const zefill_slices_t *slices;
    const void *lengths;
};

static void take_box(const struct box_job *job, const struct box *box, const struct grid *grid,
                     bool is_late)
{
    struct slices_job *slices_job = job->context;
    struct slices_args *args = &slices_job->args;
    if (job->followed_dim != NO_DIM)
        args->tail_corner = grid->position - job->shape->data[job->followed_dim].from;
    for (int i = 0; i < BOX_AXES; i++)
        args->tail_weights[i] = i < grid->axis_count ? grid->axes[i].weight : 0;

    uint64_t pieces = zf_count_pieces(box), count = slices_job->slices->count;
    for (uint64_t first = 0; first < count && job->plan->result == ZE_RESULT_SUCCESS;
         first += args->slice_count) {
        args->first_slice = first;
        args->slice_count = (uint32_t)min_u64(count - first, MAX_PIECES / pieces);
        args->box = *box;
        uint64_t items = zf_set_steps(&args->box, job->plan->limits, pieces * args->slice_count);
        args->tail_step = args->tail_weights[box->walked_axis] << args->box.step_runs_log2;
        struct launch *launch =
            zf_add_launch(job->plan, KERNEL_fill_slices, div_up(items * args->slice_count, TEAM),
                          job->ptr, args, sizeof *args);
        launch->pointers[launch->pointer_count++] = slices_job->slices->ids;
        launch->pointers[launch->pointer_count++] = slices_job->lengths;
        launch->is_late = is_late;
    }
}

/* Returns the dimension's strides, or-ed together. */
static uint64_t set_id_digits(struct slices_args *args, const struct shape *shape, int dim)
{
    const struct digit *top = NULL;
    uint64_t strides_el = 0;
    for (const struct digit *digit = shape->digits; digit < shape->digits + shape->digit_count;
         digit++) {
        if (digit->dim != dim)
            continue;
        if (top)
            args->id_blocks[args->id_block_count++] = (struct axis){
                .stride = args->id_stride_nibbles, .extent = make_divisor((uint32_t)top->extent)};
        top = digit;
        args->id_stride_nibbles = digit->stride_el * (shape->bits / 4);
        strides_el |= (uint64_t)digit->stride_el;
    }
    return strides_el;
}

void zf_plan_slices(struct plan *plan, const void *ptr, const struct shape *shape,
                    const zefill_slices_t *slices, const zefill_tails_t *tails, const void *value)
{
    struct range ids = shape->data[slices->dim];
    struct slices_job slices_job = {
        .args = {.id_bytes = zefill_dtype_bits(slices->id_type) / 8,
                 .length_bytes = tails ? zefill_dtype_bits(tails->length_type) / 8 : 0,
                 .id_end = ids.to - ids.from,
                 .id_position = ids.from},
        .slices = slices,
        .lengths = tails ? tails->lengths : NULL,
    };
    struct box_job job = {.plan = plan,
                          .ptr = ptr,
                          .shape = shape,
                          .value = value,
                          .followed_dim = tails ? tails->dim : NO_DIM,
                          .id_strides_el = set_id_digits(&slices_job.args, shape, slices->dim),
                          .take = take_box,
                          .context = &slices_job};
    struct range ranges[ZEFILL_MAX_DIMS];
    memcpy(ranges, shape->data, shape->ndims * sizeof *ranges);
    ranges[slices->dim] = (struct range){.from = 0, .to = 1};
    zf_make_boxes(&job, ranges);
}
