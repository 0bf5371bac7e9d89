/* Validation, views and planning. Whatever is accepted must plan just its own elements, quickly. */
#include "fuzz.h"
#include "plans.h"
#include "reference.h"

/* Strides that nest, or nearly, which chance would seldom find; some are flipped, and the others
 * may interleave. The sums may wrap. */
static void take_strides(input_t *input, zefill_layout_t *layout, int ndims, uint64_t span,
                         const uint64_t *blocks)
{
    int order[ZEFILL_MAX_DIMS] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    for (int left = ndims; left > 0; left--) {
        uint8_t choice = take_byte(input);
        int d = order[choice % left];
        order[choice % left] = order[left - 1];
        uint64_t stride = choice < 160   ? span
                          : choice < 224 ? span + take_number(input) - 1
                                         : (uint64_t)take_number(input);
        layout->strides[d] = (int64_t)(choice & 16 ? -stride : stride);
        uint64_t last = (uint64_t)layout->block_offsets[d] + (uint64_t)layout->padded_dims[d] - 1;
        if (blocks[d])
            span += last / blocks[d] * stride;
    }
}

static zefill_layout_t take_layout(input_t *input)
{
    zefill_layout_t layout = {0};
    layout.dtype = (take_byte(input) + 1) % (ZEFILL_U64 + 2);
    layout.ndims = (take_byte(input) + 2) % 15 - 1;
    layout.inner_nblks = (take_byte(input) + 1) % 15 - 1;
    uint8_t kinds = take_byte(input);
    bool is_below = kinds & 1, has_borders = kinds & 2, starts_in_blocks = kinds & 4;
    uint64_t offset0 = (uint64_t)take_number(input);
    layout.offset0 = (int64_t)(is_below ? -offset0 : offset0);
    int ndims = layout.ndims >= 0 && layout.ndims <= ZEFILL_MAX_DIMS ? layout.ndims : 1;

    uint64_t span = 1, blocks[ZEFILL_MAX_DIMS] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    for (int b = 0; b < layout.inner_nblks && b < ZEFILL_MAX_DIMS && ndims; b++) {
        uint8_t choice = take_byte(input);
        uint64_t size = (uint64_t)take_number(input) + 1;
        layout.inner_idxs[b] = choice < 250 ? choice % ndims : (int)take_number(input);
        layout.inner_blks[b] = (int64_t)size;
        blocks[choice % ndims] *= size;
        span *= size;
    }
    for (int d = 0; d < ndims; d++) {
        uint64_t size = (uint64_t)take_number(input) + 1, padding = take_number(input);
        if (padding == 7 && blocks[d])
            padding = (blocks[d] - size % blocks[d]) % blocks[d];
        layout.dims[d] = (int64_t)size;
        /* Each such dimension multiplies the boxes of a plan, and so the time of one input. */
        bool may_start_late = d < 4;
        uint64_t before = has_borders && may_start_late ? (uint64_t)take_number(input) : 0;
        layout.padded_offsets[d] = (int64_t)before;
        layout.padded_dims[d] = (int64_t)(before + size + padding);
        if (starts_in_blocks && may_start_late && blocks[d])
            layout.block_offsets[d] = (int64_t)((uint64_t)take_number(input) % (blocks[d] | 1));
    }
    take_strides(input, &layout, ndims, span, blocks);
    return layout;
}

static bool take_view(input_t *input, zefill_layout_t *layout)
{
    int64_t origin[ZEFILL_MAX_DIMS] = {0}, dims[ZEFILL_MAX_DIMS] = {0};
    for (int d = 0; d < layout->ndims; d++) {
        origin[d] = take_number(input);
        dims[d] = (int64_t)((uint64_t)layout->dims[d] - origin[d] - take_number(input));
    }
    zefill_layout_t parent = *layout;
    if (zefill_layout_view(layout, &parent, origin, dims) != ZE_RESULT_SUCCESS)
        return false;
    REQUIRE(zefill_layout_check(layout, SIZE_MAX) == ZE_RESULT_SUCCESS);
    REQUIRE(zefill_layout_bytes(layout) <= zefill_layout_bytes(&parent));
    REQUIRE(zefill_layout_bytes_below(layout) <= zefill_layout_bytes_below(&parent));
    if (!reference_is_empty(layout)) {
        int64_t last[ZEFILL_MAX_DIMS] = {0};
        for (int d = 0; d < layout->ndims; d++) {
            last[d] = layout->padded_dims[d] - 1;
            origin[d] += parent.padded_offsets[d] + last[d] - layout->padded_offsets[d];
        }
        REQUIRE(reference_offset(layout, last) == reference_offset(&parent, origin));
    }
    return true;
}

/* The last data element is found where the reference puts it. */
static void require_located(const zefill_layout_t *layout)
{
    if (!reference_has_data(layout))
        return;
    const zefill_layout_t plain = reference_plain(layout);
    int64_t last[ZEFILL_MAX_DIMS] = {0}, index = 0, found = 0;
    for (int d = 0; d < layout->ndims; d++) {
        last[d] = layout->padded_offsets[d] + plain.dims[d] - 1;
        index = index * layout->dims[d] + plain.dims[d] - 1;
    }
    REQUIRE(zefill_layout_locate(layout, reference_offset(layout, last), 1, &found) ==
            ZE_RESULT_SUCCESS);
    REQUIRE(found == index);
}

/* One of four devices, from one that reports zeros to a very large one. */
static rig_t *take_rig(input_t *input)
{
    static rig_t rigs[4];
    uint32_t n = take_byte(input) % 4;
    rig_t *rig = &rigs[n];
    if (!rig->zefill) {
        rig_init(rig);
        rig->device.core.numSlices = n * n * n << 2 * n;
        rig->device.compute.numSubGroupSizes = n;
        REQUIRE(rig_open(rig, NULL) == ZE_RESULT_SUCCESS);
    }
    return rig;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    input_t input = {data, size};
    rig_t *rig = take_rig(&input);
    uintptr_t misalignment = take_byte(&input);
    zefill_layout_t layout = take_layout(&input);
    misalignment -= misalignment % ((reference_bits(layout.dtype) + 7) / 8);
    uintptr_t room_below = (zefill_layout_bytes_below(&layout) + 255) / 256 * 256;
    void *ptr = address(MEMORY + room_below + misalignment);

    ze_result_t result = zefill_layout_check(&layout, SIZE_MAX);
    if (result != ZE_RESULT_SUCCESS) {
        REQUIRE(zefill_zero_pad(rig->zefill, &rig->list, ptr, &layout, NULL, 0, NULL) == result);
        REQUIRE(rig->list.count == 0 && zefill_layout_bytes(&layout) == 0);
        return 0;
    }
    require_located(&layout);
    require_sound_plans(rig, ptr, &layout);
    for (int depth = 0; depth < 2 && input.left && take_view(&input, &layout); depth++)
        require_sound_plans(rig, ptr, &layout);
    return 0;
}
