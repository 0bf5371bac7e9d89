#include "plans.h"

#include "footprint.h"
#include "kernels/common/common.h"
#include "reference.h"

/* Past this, a tensor takes too many launches for a quick test, and no GPU could hold it. */
#define MOST_NIBBLES ((wide_t)1 << 42)

static const reach_t nowhere = {.first = ~(wide_t)0};
static reach_t reach;
static bool is_counting;

static void observe(const command_t *command)
{
    if (!command->kernel[0]) {
        reach.lone_sides = 0;
        return;
    }
    add_boxes(&reach, command);
    /* Between two barriers, no byte may be rewritten for both of its nibbles. */
    REQUIRE(is_counting || reach.lone_sides != WHOLE_BYTE);
}

/* The call reached as many places as `wanted`, with the same sum, and none outside the layout. */
static void require_reach(ze_result_t result, const void *ptr, const zefill_layout_t *layout,
                          footprint_t wanted)
{
    REQUIRE(result == ZE_RESULT_SUCCESS);
    REQUIRE(reach.first >= ((wide_t)(uintptr_t)ptr - reference_bytes_below(layout)) * 2);
    REQUIRE(reach.end <= ((wide_t)(uintptr_t)ptr + reference_bytes(layout)) * 2);
    REQUIRE(reach.footprint.count == wanted.count);
    REQUIRE(reach.footprint.sum == wanted.sum);
    reach = nowhere;
}

void require_sound_plans(rig_t *rig, void *ptr, const zefill_layout_t *given)
{
    const zefill_layout_t plain = reference_plain(given), *layout = &plain;
    REQUIRE(zefill_layout_bytes(given) == reference_bytes(layout));
    REQUIRE(zefill_layout_bytes_below(given) == reference_bytes_below(layout));
    footprint_t data = {0}, padding = {0};
    if (!reference_is_empty(layout)) {
        data = data_footprint(ptr, layout);
        padding = padding_footprint(ptr, layout);
    }
    if (data.count + padding.count > MOST_NIBBLES)
        return;

    const uint64_t value = 0x0123456789abcdef;
    zefill_handle_t zefill = rig->zefill;
    list_t *list = &rig->list;
    list->observe = observe;
    reach = nowhere;
    is_counting = false;
    require_reach(zefill_zero_pad(zefill, list, ptr, given, NULL, 0, NULL), ptr, layout, padding);
    require_reach(zefill_fill_tensor(zefill, list, ptr, given, &value, NULL, 0, NULL), ptr, layout,
                  data);
    is_counting = true;
    require_reach(
        zefill_count_dirty_padding(zefill, list, ptr, given, address(MEMORY), NULL, 0, NULL), ptr,
        layout, padding);
    list->observe = NULL;
}
