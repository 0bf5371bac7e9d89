#include "api/checks.h"

#include "arithmetic.h"
#include "device/memory.h"
#include "error.h"

ze_result_t zf_check_tensor(struct shape *out, zefill_handle_t zefill, const void *ptr,
                            const zefill_layout_t *layout)
{
    TRY(zf_make_shape(out, layout));
    size_t alignment = div_up(out->bits, 8), below = out->bytes_below;
    if (!below)
        return zf_check_memory(zefill, "ptr", ptr, out->bytes, alignment);

    /* Starting from `ptr` shows that the lowest element lies in the same allocation. */
    TRY(zf_check_memory(zefill, "ptr", ptr, max_u64(out->bytes, 1), alignment));
    ze_result_t result =
        (uintptr_t)ptr <= below
            ? ZE_RESULT_ERROR_INVALID_SIZE
            : zf_check_memory(zefill, "ptr", (const char *)ptr - below, below + 1, alignment);
    if (result == ZE_RESULT_SUCCESS || zf_is_fatal(result))
        return result;
    return FAIL(ZE_RESULT_ERROR_INVALID_SIZE,
                "the layout reaches %zu bytes below ptr %p, past the start of its allocation",
                below, ptr);
}

ze_result_t zf_check_counter(zefill_handle_t zefill, const uint64_t *counter)
{
    return zf_check_memory(zefill, "random.counter", counter, counter ? sizeof *counter : 0,
                           sizeof *counter);
}
