#include "plans.h"

#include "footprint.h"
#include "reference.h"

static void require_plan(rig_t *rig, ze_result_t result, const void *ptr,
                         const zefill_layout_t *layout, selection_t selection)
{
    REQUIRE(result == ZE_RESULT_SUCCESS);
    bool has_work = selection != SELECT_PADDING;
    for (int d = 0; d < layout->ndims; d++)
        has_work |= layout->dims[d] < layout->padded_dims[d];
    if (has_work && reference_bytes(layout)) {
        const command_t *launch = rig_take_launch(rig);
        require_footprint(launch, ptr, layout, selection);
        if (selection == SELECT_BOTH)
            require_footprint(launch, ptr, layout, SELECT_DATA);
    }
    REQUIRE(rig->list.count == 0);
}

void require_sound_plans(rig_t *rig, void *ptr, const zefill_layout_t *layout)
{
#define PLAN(selection, function, ...)                                                             \
    require_plan(rig, function(rig->zefill, &rig->list, ptr, __VA_ARGS__, NULL, 0, NULL), ptr,     \
                 layout, selection)
    uint64_t value = 0x0123456789abcdef;
    REQUIRE(zefill_layout_bytes(layout) == reference_bytes(layout));
    PLAN(SELECT_PADDING, zefill_zero_pad, layout);
    PLAN(SELECT_PADDING, zefill_fill_padding, layout, &value);
    PLAN(SELECT_DATA, zefill_fill_tensor, layout, &value);
    PLAN(SELECT_PADDING, zefill_count_dirty_padding, layout, address(MEMORY));
    /* These two take different numbers of elements from a Philox block. */
    PLAN(SELECT_BOTH, zefill_fill_random_tensor, layout, &(zefill_random_t){0});
    PLAN(SELECT_BOTH, zefill_fill_random_tensor, layout,
         &(zefill_random_t){.distribution = ZEFILL_BITS});
}
