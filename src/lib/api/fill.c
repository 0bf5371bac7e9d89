/* Entry points: flat buffers. */
#include "plan/fill.h"
#include "device/append.h"
#include "device/memory.h"
#include "error.h"

ze_result_t zefill_zero_out(zefill_handle_t zefill, ze_command_list_handle_t list, void *ptr,
                            size_t bytes, ze_event_handle_t signal, uint32_t wait_count,
                            ze_event_handle_t *waits)
{
    struct call call;
    TRY(zf_begin(&call, zefill, list, signal, wait_count, waits));
    TRY(zf_check_memory(&call, "ptr", ptr, bytes, 1));
    if (bytes)
        zf_plan_zero_out(&call.plan, zf_chunk_kernel(&zefill->limits), ptr, bytes);
    return zf_append(&call);
}

ze_result_t zefill_fill(zefill_handle_t zefill, ze_command_list_handle_t list, void *ptr,
                        size_t bytes, const void *pattern, size_t pattern_bytes,
                        ze_event_handle_t signal, uint32_t wait_count, ze_event_handle_t *waits)
{
    struct call call;
    TRY(zf_begin(&call, zefill, list, signal, wait_count, waits));
    NEED(pattern);
    if (pattern_bytes < 1 || pattern_bytes > ZEFILL_MAX_PATTERN_BYTES)
        return FAIL(ZE_RESULT_ERROR_INVALID_SIZE, "pattern_bytes is %zu, not 1 to %d",
                    pattern_bytes, ZEFILL_MAX_PATTERN_BYTES);
    TRY(zf_check_memory(&call, "ptr", ptr, bytes, 1));
    if (bytes)
        zf_plan_fill(&call.plan, ptr, bytes, pattern, pattern_bytes);
    return zf_append(&call);
}

ze_result_t zefill_zero_out_batch(zefill_handle_t zefill, ze_command_list_handle_t list,
                                  const zefill_buffer_t *buffers, size_t count,
                                  ze_event_handle_t signal, uint32_t wait_count,
                                  ze_event_handle_t *waits)
{
    struct call call;
    TRY(zf_begin(&call, zefill, list, signal, wait_count, waits));
    if (count)
        NEED(buffers);
    for (size_t i = 0; i < count; i++) {
        ze_result_t result = zf_check_memory(&call, "ptr", buffers[i].ptr, buffers[i].bytes, 1);
        if (result != ZE_RESULT_SUCCESS)
            return zf_refuse_entry(&call, "buffers", i, result);
    }
    zf_plan_zero_batch(&call.plan, buffers, count);
    return zf_append(&call);
}
