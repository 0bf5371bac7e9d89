/* Entry points: random data in a tensor. */
#include "plan/random_tensor.h"
#include "api/checks.h"
#include "device/append.h"
#include "error.h"
#include "random/distribution.h"

/* Checks that the shard lies in the whole tensor, and moves `*offset` to its first element. */
static ze_result_t place_shard(uint64_t *offset, const zefill_layout_t *layout,
                               const int64_t *whole_dims, const int64_t *origin)
{
    uint64_t stride = 1;
    bool overflows = false, is_empty = false;
    for (int d = layout->ndims - 1; d >= 0; d--) {
        NEED(whole_dims);
        NEED(origin);
        if (origin[d] < 0 || whole_dims[d] < 0 ||
            (layout->dims[d] && whole_dims[d] - origin[d] < layout->dims[d]))
            return INVALID("the shard leaves the whole tensor: origin[%d] is %" PRId64
                           " and dims[%d] is %" PRId64 ", but whole_dims[%d] is %" PRId64,
                           d, origin[d], d, layout->dims[d], d, whole_dims[d]);
        *offset += origin[d] * stride;
        overflows |= __builtin_mul_overflow(stride, whole_dims[d], &stride);
        is_empty |= !whole_dims[d];
    }
    if (overflows && !is_empty)
        return FAIL(ZE_RESULT_ERROR_INVALID_SIZE, "the product of whole_dims overflows 64 bits");
    return ZE_RESULT_SUCCESS;
}

ze_result_t zefill_fill_random_shard(zefill_handle_t zefill, ze_command_list_handle_t list,
                                     void *ptr, const zefill_layout_t *layout,
                                     const int64_t *whole_dims, const int64_t *origin,
                                     const zefill_random_t *random, ze_event_handle_t signal,
                                     uint32_t wait_count, ze_event_handle_t *waits)
{
    struct shape shape;
    struct source source;
    struct call call;
    TRY(zf_begin(&call, zefill, list, signal, wait_count, waits));
    TRY(zf_check_tensor(&shape, &call, ptr, layout));
    TRY(zf_check_distinct(&shape, ~0U));
    TRY(zf_make_source(&source, layout->dtype, random, shape.data_count));
    TRY(place_shard(&source.offset, layout, whole_dims, origin));
    TRY(zf_check_counter(&call, random->counter));
    if (!shape.data_count)
        return zefill_zero_pad(zefill, list, ptr, layout, signal, wait_count, waits);
    zf_plan_random_shard(&call.plan, ptr, &shape, whole_dims, &source, random->counter);
    return zf_append(&call);
}

ze_result_t zefill_fill_random_tensor(zefill_handle_t zefill, ze_command_list_handle_t list,
                                      void *ptr, const zefill_layout_t *layout,
                                      const zefill_random_t *random, ze_event_handle_t signal,
                                      uint32_t wait_count, ze_event_handle_t *waits)
{
    static const int64_t origin[ZEFILL_MAX_DIMS];
    NEED(layout);
    return zefill_fill_random_shard(zefill, list, ptr, layout, layout->dims, origin, random, signal,
                                    wait_count, waits);
}
