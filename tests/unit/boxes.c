/* All that the tests know of struct box. */
#include "footprint.h"
#include "kernels/tensor/tensor.h"

/* Returns its items. */
static wide_t add_box(footprint_t *all, const struct box *box)
{
    wide_t count = box->run, sum = count * box->start + triangle(count);
    wide_t end = (wide_t)box->start + box->run, items = box->lanes.value;
    uint64_t moves = 0;
    REQUIRE(box->run && box->steps && box->axis_count <= BOX_AXES);
    REQUIRE(box->walked < box->axis_count || (box->steps == 1 && box->stretches == 1));
    for (int i = 0; i < box->axis_count; i++) {
        wide_t extent = box->extents[i].value, stride = box->strides[i];
        REQUIRE(box->extents[i].magic == make_divisor(box->extents[i].value).magic);
        items *= extent;
        if (i == box->walked) {
            wide_t width = (wide_t)1 << box->width_log2;
            wide_t last = box->leftover < width ? box->leftover : width;
            REQUIRE(extent == box->stretches * width + last && box->leftover < width * box->steps);
            REQUIRE((wide_t)box->stretches * (box->steps - 1) <= UINT32_MAX);
            extent = box->stretches * width * box->steps + box->leftover;
            REQUIRE(extent <= width ||
                    ((wide_t)box->step * 2 == width * stride && box->step * 2 % box->unit == 0));
        }
        sum = sum * extent + count * triangle(extent) * stride;
        count *= extent;
        end += (extent - 1) * stride;
        moves |= box->strides[i];
    }
    REQUIRE(box->lanes.magic == make_divisor(box->lanes.value).magic);

    /* The lanes reach the end of a run, however far into its first unit or line it starts. */
    uint64_t line = box->flags & BOX_LONG ? BOX_LINE : box->unit;
    uint64_t grain = (moves | line) & -(moves | line);
    REQUIRE((wide_t)box->lanes.value * box->unit >= line - grain + box->start % grain + box->run);

    all->count += count;
    all->sum += sum;
    all->first = box->start < all->first ? box->start : all->first;
    all->end = end > all->end ? end : all->end;
    return items;
}

footprint_t boxes_footprint(const command_t *launch)
{
    int count = launch->args_bytes == sizeof(struct box_args) ? 1 : MAX_BOXES;
    REQUIRE(count == 1 || launch->args_bytes == sizeof(struct boxes_args));
    const struct boxes_args *args = (const void *)launch->args;
    footprint_t all = {.first = UINT64_MAX};
    uint64_t teams = (uint64_t)launch->group_count * launch->group_size / TEAM;
    REQUIRE(args->boxes[0].first_team == 0);
    for (int i = 0; i < count; i++) {
        const struct box *box = &args->boxes[i];
        uint64_t next = i + 1 < count ? box[1].first_team : teams;
        REQUIRE(next >= box->first_team);
        REQUIRE(box->run ? add_box(&all, box) <= (next - box->first_team) * TEAM
                         : next == box->first_team);
    }
    return all;
}
