/* Entry points: a constant in the slices of tensors, or in their tails. */
#include <string.h>

#include "api/api.h"

static ze_result_t check_dim(const char *name, int dim, const struct shape *shape)
{
    if (dim < 0 || dim >= shape->ndims)
        return INVALID("%s is %d, but the layout has %d dimensions", name, dim, shape->ndims);
    return zf_check_distinct(shape, 1U << dim);
}

static ze_result_t check_sliced(struct shape *shape, struct call *call, const void *ptr,
                                const zefill_layout_t *layout, const zefill_slices_t *slices)
{
    TRY(zf_check_tensor(shape, call, ptr, layout));
    TRY(check_dim("slices.dim", slices->dim, shape));
    if (shape->blocks[slices->dim] > 1 && shape->data[slices->dim].to > MAX_BLOCKED_POSITION)
        return FAIL(ZE_RESULT_ERROR_UNSUPPORTED_SIZE,
                    "slices.dim is %d, which has both blocks and more than 2^31 indices",
                    slices->dim);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t check_slices(struct call *call, const zefill_slices_t *slices, bool needs_ids)
{
    TRY(zf_check_reserved("slices", slices->reserved, sizeof slices->reserved));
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
static ze_result_t fill_slices(struct call *call, void *ptr, const zefill_layout_t *layout,
                               const zefill_slices_t *slices, const zefill_tails_t *tails,
                               const void *value)
{
    struct shape shape;
    NEED(value);
    NEED(slices);
    TRY(check_sliced(&shape, call, ptr, layout, slices));
    TRY(check_slices(call, slices, !tails));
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
    return fill_slices(&call, ptr, layout, slices, NULL, value);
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
    return fill_slices(&call, ptr, layout, slices, tails, value);
}

struct slices_and_value {
    const zefill_slices_t *slices;
    const void *value;
};

static ze_result_t check_layer(struct member *out, struct call *call, const struct batch *batch,
                               size_t index)
{
    const struct slices_and_value *job = batch->context;
    const zefill_tensor_t *first = batch->entries, *tensor = first + index;
    struct shape shape;
    TRY(check_sliced(&shape, call, tensor->ptr, tensor->layout, job->slices));
    out->ptr = tensor->ptr;
    out->layout = tensor->layout;

    /* `value` has the first tensor's type. Bits that are all zero serve any other. */
    zefill_dtype_t dtype = first->layout->dtype;
    memcpy(&out->value, job->value, div_up(zefill_dtype_bits(dtype), 8));
    if (out->value && tensor->layout->dtype != dtype)
        return INVALID("its type is %s, but value is of the first tensor's, %s, and is not zero",
                       zefill_dtype_name(tensor->layout->dtype), zefill_dtype_name(dtype));
    return ZE_RESULT_SUCCESS;
}

static void plan_layer(struct plan *plan, const struct batch *batch, const struct member *member,
                       const struct shape *shape)
{
    const struct slices_and_value *job = batch->context;
    if (shape->data_count && job->slices->count)
        zf_plan_slices(plan, member->ptr, shape, job->slices, NULL, &member->value);
}

ze_result_t zefill_fill_slices_batch(zefill_handle_t zefill, ze_command_list_handle_t list,
                                     const zefill_tensor_t *tensors, size_t count,
                                     const zefill_slices_t *slices, const void *value,
                                     ze_event_handle_t signal, uint32_t wait_count,
                                     ze_event_handle_t *waits)
{
    struct call call;
    TRY(zf_begin(&call, zefill, list, signal, wait_count, waits));
    if (count)
        NEED(tensors);
    NEED(value);
    NEED(slices);
    TRY(check_slices(&call, slices, true));
    zf_plan_batch(&call, &(struct batch){.name = "tensors",
                                         .entries = tensors,
                                         .count = count,
                                         .context = &(struct slices_and_value){slices, value},
                                         .group_size = MANY_SLOTS,
                                         .check = check_layer,
                                         .plan = plan_layer});
    return zf_append(&call);
}
