/* All that the tests know of struct box. */
#include "footprint.h"
#include "kernels/tensor/box.h"

/* Spreads the starts of runs along an axis. `starts[1]` has those at odd places. */
static void add_axis(footprint_t starts[2], wide_t extent, int64_t stride)
{
    footprint_t spread[2] = {0};
    for (int odd = 0; odd < 2; odd++) {
        for (int odd_index = 0; odd_index < 2; odd_index++) {
            wide_t indices = (extent + 1 - odd_index) / 2;
            wide_t index_sum = 2 * triangle(indices) + odd_index * indices;
            footprint_t *to = &spread[odd ^ (odd_index & stride)];
            to->count += starts[odd].count * indices;
            to->sum += starts[odd].sum * indices + starts[odd].count * index_sum * (wide_t)stride;
        }
    }
    starts[0] = spread[0];
    starts[1] = spread[1];
}

static void add_runs(reach_t *reach, const struct box *box, footprint_t starts, bool is_odd)
{
    uint8_t lone = (is_odd ? HIGH_NIBBLE : 0) | ((is_odd + box->run_nibbles) % 2 ? LOW_NIBBLE : 0);
    uint8_t skipped = lone & ~box->stores.lone_nibbles;
    wide_t from = (skipped & HIGH_NIBBLE) != 0;
    wide_t to = box->run_nibbles - ((skipped & LOW_NIBBLE) != 0);
    reach->lone_sides |= starts.count ? lone ^ skipped : 0;
    reach->footprint.count += starts.count * (to - from);
    reach->footprint.sum +=
        starts.sum * (to - from) + starts.count * (triangle(to) - triangle(from));
}

/* The lanes reach the end of the body and of the tail of a run that starts at `place`. */
static void require_lanes(const struct box *box, uint64_t place)
{
    struct stores stores = box->stores;
    uint64_t end = place + box->run_nibbles, mask = stores.alignment_nibbles - 1U;
    uint64_t body = (place + mask) & ~mask, length = end > body ? (end - body) & ~mask : 0;
    uint64_t edge_bytes = (end + 1) / 2 - place / 2 - length / 2;
    uint64_t lanes = box->lanes.value, turn = lanes * stores.body_nibbles;
    bool is_along = stores.flags & STORES_ALONG;
    REQUIRE(!length || length >= stores.body_nibbles);
    REQUIRE(is_along ? box->walked_axis == BOX_AXES : length <= turn);
    REQUIRE(!edge_bytes || stores.flags & STORES_EDGES);
    /* Any number of lanes can store the edges along a run. Those that count have one byte each. */
    REQUIRE(edge_bytes <= lanes || (is_along && stores.body_nibbles == 32));
}

static void require_steps(const struct box *box)
{
    const struct axis *axis = &box->axes[box->walked_axis];
    uint64_t step_runs = 1ULL << box->step_runs_log2, last = axis->extent.value - 1;
    /* The last item starts within the axis, and one more would not. */
    REQUIRE(last / step_runs * step_runs * box->steps + last % step_runs < box->walked_runs);
    last++;
    REQUIRE(last / step_runs * step_runs * box->steps + last % step_runs >= box->walked_runs);
    REQUIRE(box->step_bytes * 2 == (int64_t)step_runs * axis->stride);
    REQUIRE(box->step_bytes * 2 % box->stores.alignment_nibbles == 0 ||
            box->run_nibbles < box->stores.alignment_nibbles);
}

/* Returns its items. */
static wide_t add_box(reach_t *reach, const void *ptr, const struct box *box)
{
    wide_t start = (wide_t)(uintptr_t)ptr * 2 + (wide_t)box->start_nibbles;
    wide_t end = start + box->run_nibbles, items = box->lanes.value;
    footprint_t starts[2] = {0};
    starts[start % 2] = (footprint_t){.count = 1, .sum = start};
    uint64_t strides = LINE_NIBBLES;
    REQUIRE(box->steps && box->axis_count <= BOX_AXES);
    REQUIRE(box->lanes.magic == make_divisor(box->lanes.value).magic);
    for (int i = 0; i < box->axis_count; i++) {
        const struct axis *axis = &box->axes[i];
        wide_t extent = i == box->walked_axis ? box->walked_runs : axis->extent.value;
        REQUIRE(axis->stride > 0 && axis->extent.magic == make_divisor(axis->extent.value).magic);
        add_axis(starts, extent, axis->stride);
        items *= axis->extent.value;
        end += (extent - 1) * axis->stride;
        strides |= axis->stride;
    }
    if (box->walked_axis < box->axis_count)
        require_steps(box);
    for (uint64_t moved = 0; moved < LINE_NIBBLES; moved += strides & -strides)
        require_lanes(box, (uint64_t)start + moved);
    add_runs(reach, box, starts[0], false);
    add_runs(reach, box, starts[1], true);
    reach->first = start < reach->first ? start : reach->first;
    reach->end = end > reach->end ? end : reach->end;
    return items;
}

static void add_some(reach_t *reach, const command_t *launch, const struct box *boxes,
                     const uint32_t *first_teams, int count)
{
    uint64_t items = (uint64_t)launch->group_count * launch->group_size;
    REQUIRE(items % TEAM == 0 && first_teams[0] == 0);
    for (int i = 0; i < count; i++) {
        uint64_t next = i + 1 < count ? first_teams[i + 1] : items / TEAM;
        REQUIRE(next >= first_teams[i]);
        uint64_t box_items = (next - first_teams[i]) * TEAM;
        if (box_items)
            REQUIRE(add_box(reach, launch->pointers[0], &boxes[i]) <= box_items);
    }
}

void add_boxes(reach_t *reach, const command_t *launch)
{
    const struct boxes_args *few = (const void *)launch->args;
    const struct tensors_args *many = (const void *)launch->args;
    if (launch->args_bytes == sizeof(struct box)) {
        add_some(reach, launch, (const void *)launch->args, &(uint32_t){0}, 1);
    } else if (launch->args_bytes == sizeof *few) {
        add_some(reach, launch, few->boxes, few->first_teams, FEW_BOXES);
    } else {
        REQUIRE(launch->args_bytes == sizeof *many && !launch->pointers[1]);
        add_some(reach, launch, many->boxes, many->first_teams, MAX_BOXES);
    }
}
