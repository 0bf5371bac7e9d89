/* Entry points: the slices that a device array names. */
#include "plan/slices.h"
#include "api/checks.h"
#include "device/append.h"
#include "error.h"

static ze_result_t check_dim(const char *name, int dim, const struct shape *shape)
{
    if (dim < 0 || dim >= shape->ndims)
        return INVALID("%s is %d, but the layout has %d dimensions", name, dim, shape->ndims);
    return zf_check_distinct(shape, 1U << dim);
}

static ze_result_t check_slices(struct call *call, const zefill_layout_t *layout,
                                const struct shape *shape, const zefill_slices_t *slices,
                                bool needs_ids)
{
    NEED(slices);
    TRY(zf_check_reserved("slices", slices->reserved, sizeof slices->reserved));
    TRY(check_dim("slices.dim", slices->dim, shape));
    if (zf_block_size(layout, slices->dim) > 1 &&
        shape->data[slices->dim].to > MAX_BLOCKED_POSITION)
        return FAIL(ZE_RESULT_ERROR_UNSUPPORTED_SIZE,
                    "slices.dim is %d, which has both blocks and more than 2^31 indices",
                    slices->dim);
    if (!slices->ids && !needs_ids)
        return ZE_RESULT_SUCCESS;
    return zf_check_numbers(call, "slices.ids", slices->ids, "slices.id_type", slices->id_type,
                            slices->count);
}

static ze_result_t check_tails(struct call *call, const struct shape *shape,
                               const zefill_slices_t *slices, const zefill_tails_t *tails)
{
    TRY(zf_check_reserved("tails", tails->reserved, sizeof tails->reserved));
    TRY(check_dim("tails.dim", tails->dim, shape));
    if (tails->dim == slices->dim)
        return INVALID("tails.dim and slices.dim are both %d: a slice has one index there",
                       tails->dim);
    return zf_check_numbers(call, "tails.lengths", tails->lengths, "tails.length_type",
                            tails->length_type, slices->count);
}

/* `tails` is NULL for whole slices. */
static ze_result_t fill(struct call *call, void *ptr, const zefill_layout_t *layout,
                        const zefill_slices_t *slices, const zefill_tails_t *tails,
                        const void *value)
{
    struct shape shape;
    NEED(value);
    TRY(zf_check_tensor(&shape, call, ptr, layout));
    TRY(check_slices(call, layout, &shape, slices, !tails));
    if (tails)
        TRY(check_tails(call, &shape, slices, tails));
    if (shape.data_count && slices->count)
        zf_plan_slices(&call->plan, ptr, &shape, slices, tails, value);
    return zf_append(call);
}

ze_result_t zefill_fill_slices(zefill_handle_t zefill, ze_command_list_handle_t list, void *ptr,
                               const zefill_layout_t *layout, const zefill_slices_t *slices,
                               const void *value, ze_event_handle_t signal, uint32_t wait_count,
                               ze_event_handle_t *waits)
{
    struct call call;
    TRY(zf_begin(&call, zefill, list, signal, wait_count, waits));
    return fill(&call, ptr, layout, slices, NULL, value);
}

ze_result_t zefill_fill_tails(zefill_handle_t zefill, ze_command_list_handle_t list, void *ptr,
                              const zefill_layout_t *layout, const zefill_slices_t *slices,
                              const zefill_tails_t *tails, const void *value,
                              ze_event_handle_t signal, uint32_t wait_count,
                              ze_event_handle_t *waits)
{
    struct call call;
    TRY(zf_begin(&call, zefill, list, signal, wait_count, waits));
    NEED(tails);
    return fill(&call, ptr, layout, slices, tails, value);
}
