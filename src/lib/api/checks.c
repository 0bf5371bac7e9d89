#include "api/api.h"

ze_result_t zf_check_count(size_t *bytes, const char *name, zefill_dtype_t dtype, size_t count)
{
    int bits = zefill_dtype_bits(dtype);
    if (count > MAX_EXTENT / div_up(bits, 8))
        return FAIL(ZE_RESULT_ERROR_INVALID_SIZE, "%s is %zu, and that many %s overflow 2^60", name,
                    count, zefill_dtype_name(dtype));
    *bytes = div_up(count * (bits / 4), 2);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zf_check_tensor(struct shape *out, struct call *call, const void *ptr,
                            const zefill_layout_t *layout)
{
    TRY(zf_make_shape(out, layout));
    size_t alignment = div_up(out->bits, 8), below = out->bytes_below;
    if (!below)
        return zf_check_memory(call, "ptr", ptr, out->bytes, alignment);

    /* Starting from `ptr` shows that the lowest element lies in the same allocation. */
    TRY(zf_check_memory(call, "ptr", ptr, max_u64(out->bytes, 1), alignment));
    ze_result_t result = ZE_RESULT_ERROR_INVALID_SIZE;
    if ((uintptr_t)ptr > below)
        result = zf_check_memory(call, "ptr", (const char *)ptr - below, below + 1, alignment);
    if (result == ZE_RESULT_SUCCESS || zf_is_fatal(result))
        return result;
    return FAIL(ZE_RESULT_ERROR_INVALID_SIZE,
                "the layout reaches %zu bytes below ptr %p, past the start of its allocation",
                below, ptr);
}

ze_result_t zf_check_numbers(struct call *call, const char *name, const void *numbers,
                             const char *type_name, zefill_dtype_t type, size_t count)
{
    size_t bytes;
    if (!zefill_dtype_name(type))
        return FAIL(ZE_RESULT_ERROR_INVALID_ENUMERATION, "%s is %d, not ZEFILL_S32 or ZEFILL_S64",
                    type_name, (int)type);
    if (type != ZEFILL_S32 && type != ZEFILL_S64)
        return INVALID("%s is %s, not s32 or s64", type_name, zefill_dtype_name(type));
    TRY(zf_check_count(&bytes, "count", type, count));
    return zf_check_memory(call, name, numbers, bytes, zefill_dtype_bits(type) / 8);
}

ze_result_t zf_check_distinct(const struct shape *shape, unsigned dims)
{
    if (shape->data_count && shape->broadcasts & dims)
        return INVALID("layout: strides[%d] is 0, so its elements overlap and cannot differ",
                       bottom_place(shape->broadcasts & dims));
    return ZE_RESULT_SUCCESS;
}

ze_result_t zf_check_words(struct call *call, const char *name, const uint64_t *words, size_t count)
{
    return zf_check_memory(call, name, words, count * sizeof *words, sizeof *words);
}

ze_result_t zf_place_shard(uint64_t *offset, const zefill_layout_t *layout,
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
        overflows |= !multiply_within(&stride, whole_dims[d], UINT64_MAX);
        is_empty |= !whole_dims[d];
    }
    if (overflows && !is_empty)
        return FAIL(ZE_RESULT_ERROR_INVALID_SIZE, "the product of whole_dims overflows 64 bits");
    return ZE_RESULT_SUCCESS;
}
