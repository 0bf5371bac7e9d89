/* Entry points: the slices that a device array names. */
#include "plan/slices.h"
#include "api/checks.h"
#include "device/append.h"
#include "device/memory.h"
#include "error.h"

static ze_result_t check_dim(const char *name, int dim, const zefill_layout_t *layout)
{
    if (dim < 0 || dim >= layout->ndims)
        return INVALID("%s is %d, but the layout has %d dimensions", name, dim, layout->ndims);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t check_type(const char *name, zefill_dtype_t type)
{
    const char *type_name = zefill_dtype_name(type);
    if (type == ZEFILL_S32 || type == ZEFILL_S64)
        return ZE_RESULT_SUCCESS;
    return type_name ? INVALID("%s is %s, not s32 or s64", name, type_name)
                     : FAIL(ZE_RESULT_ERROR_INVALID_ENUMERATION,
                            "%s is %d, not ZEFILL_S32 or ZEFILL_S64", name, (int)type);
}

static ze_result_t check_array(struct call *call, const char *name, const void *array,
                               zefill_dtype_t type, size_t count)
{
    size_t bytes;
    TRY(zf_check_count(&bytes, "slices.count", type, count));
    return zf_check_memory(call, name, array, bytes, zefill_dtype_bits(type) / 8);
}

static ze_result_t check_slices(struct call *call, const zefill_layout_t *layout,
                                const struct shape *shape, const zefill_slices_t *slices,
                                bool needs_ids)
{
    NEED(slices);
    TRY(check_dim("slices.dim", slices->dim, layout));
    if (zf_block_size(layout, slices->dim) > 1 &&
        shape->data[slices->dim].to > MAX_BLOCKED_POSITION)
        return FAIL(ZE_RESULT_ERROR_UNSUPPORTED_SIZE,
                    "slices.dim is %d, which has both blocks and more than 2^31 indices",
                    slices->dim);
    if (!slices->ids && !needs_ids)
        return ZE_RESULT_SUCCESS;
    TRY(check_type("slices.id_type", slices->id_type));
    return check_array(call, "slices.ids", slices->ids, slices->id_type, slices->count);
}

static ze_result_t check_tails(struct call *call, const zefill_layout_t *layout,
                               const zefill_slices_t *slices, const zefill_tails_t *tails)
{
    TRY(check_dim("tails.dim", tails->dim, layout));
    if (tails->dim == slices->dim)
        return INVALID("tails.dim and slices.dim are both %d: a slice has one index there",
                       tails->dim);
    TRY(check_type("tails.length_type", tails->length_type));
    return check_array(call, "tails.lengths", tails->lengths, tails->length_type, slices->count);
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
        TRY(check_tails(call, layout, slices, tails));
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
