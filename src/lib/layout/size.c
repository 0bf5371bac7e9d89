/* The queries of a layout's size. */
#include "arithmetic.h"
#include "error.h"
#include "layout/shape.h"

ze_result_t zefill_layout_check(const zefill_layout_t *layout, size_t capacity_bytes)
{
    struct shape shape;
    TRY(zf_make_shape(&shape, layout));
    if (shape.bytes > capacity_bytes)
        return FAIL(ZE_RESULT_ERROR_INVALID_SIZE,
                    "layout needs %zu bytes, but capacity_bytes is %zu", shape.bytes,
                    capacity_bytes);
    if (shape.bytes_below && capacity_bytes != SIZE_MAX)
        return FAIL(ZE_RESULT_ERROR_INVALID_SIZE,
                    "layout reaches %zu bytes below its pointer, where the capacity starts",
                    shape.bytes_below);
    return ZE_RESULT_SUCCESS;
}

size_t zefill_layout_bytes(const zefill_layout_t *layout)
{
    struct shape shape;
    return zf_make_shape(&shape, layout) == ZE_RESULT_SUCCESS ? shape.bytes : 0;
}

size_t zefill_layout_bytes_below(const zefill_layout_t *layout)
{
    struct shape shape;
    return zf_make_shape(&shape, layout) == ZE_RESULT_SUCCESS ? shape.bytes_below : 0;
}

size_t zefill_layout_padding_bytes(const zefill_layout_t *layout)
{
    struct shape shape;
    if (zf_make_shape(&shape, layout) != ZE_RESULT_SUCCESS)
        return 0;
    return div_up(shape.padding_count * (shape.bits / 4), 2);
}

bool zefill_layout_has_padding(const zefill_layout_t *layout)
{
    return zefill_layout_padding_bytes(layout) != 0;
}
