/* All that the tests know of struct box. */
#include "footprint.h"
#include "kernels/tensor.h"

static void add_box(footprint_t *all, const struct box *box)
{
    wide_t count = box->run, sum = count * box->start + triangle(count);
    wide_t end = (wide_t)box->start + box->run, items = box->lanes.value;
    uint64_t moves = 0;
    REQUIRE(box->run && box->steps && box->axis_count <= BOX_AXES);
    REQUIRE(box->walked < box->axis_count || (box->steps == 1 && !box->longer));
    for (int i = 0; i < box->axis_count; i++) {
        wide_t extent = box->extents[i].value, stride = box->strides[i];
        REQUIRE(box->extents[i].magic == make_divisor(box->extents[i].value).magic);
        items *= extent;
        if (i == box->walked && (box->steps > 1 || box->longer)) {
            REQUIRE(box->longer < extent && (wide_t)box->step * 2 == extent * stride);
            REQUIRE(box->step * 2 % box->unit == 0);
            extent = extent * box->steps + box->longer;
        }
        sum = sum * extent + count * triangle(extent) * stride;
        count *= extent;
        end += (extent - 1) * stride;
        moves |= box->strides[i];
    }
    REQUIRE(items == box->items && box->lanes.magic == make_divisor(box->lanes.value).magic);

    /* The lanes reach the end of a run, however far into its first unit or line it starts. */
    uint64_t line = box->flags & BOX_LONG ? BOX_LINE : box->unit;
    uint64_t grain = (moves | line) & -(moves | line);
    REQUIRE((wide_t)box->lanes.value * box->unit >= line - grain + box->start % grain + box->run);

    all->count += count;
    all->sum += sum;
    all->first = box->start < all->first ? box->start : all->first;
    all->end = end > all->end ? end : all->end;
}

footprint_t boxes_footprint(const command_t *launch)
{
    REQUIRE(launch->args_bytes == sizeof(struct boxes_args));
    const struct boxes_args *args = (const void *)launch->args;
    footprint_t all = {.first = UINT64_MAX};
    uint64_t teams = (uint64_t)launch->group_count * launch->group_size / TEAM;
    REQUIRE(args->boxes[0].first_team == 0);
    for (int i = 0; i < MAX_BOXES; i++) {
        const struct box *box = &args->boxes[i];
        uint64_t next = i + 1 < MAX_BOXES ? box[1].first_team : teams;
        REQUIRE(next >= box->first_team && (next - box->first_team) * TEAM >= box->items);
        if (box->items)
            add_box(&all, box);
    }
    return all;
}
