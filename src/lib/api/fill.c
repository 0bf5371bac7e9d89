/* Entry points: flat buffers. */
#include "plan/fill.h"
#include "device/append.h"
#include "error.h"

ze_result_t zefill_zero_out(zefill_handle_t zefill, ze_command_list_handle_t list, void *ptr,
                            size_t bytes, ze_event_handle_t signal, uint32_t wait_count,
                            ze_event_handle_t *waits)
{
    return zefill_fill(zefill, list, ptr, bytes, &(const uint8_t){0}, 1, signal, wait_count, waits);
}

ze_result_t zefill_fill(zefill_handle_t zefill, ze_command_list_handle_t list, void *ptr,
                        size_t bytes, const void *pattern, size_t pattern_bytes,
                        ze_event_handle_t signal, uint32_t wait_count, ze_event_handle_t *waits)
{
    TRY(zf_check_target(TARGET));
    NEED(pattern);
    if (pattern_bytes < 1 || pattern_bytes > ZEFILL_MAX_PATTERN_BYTES)
        return FAIL(ZE_RESULT_ERROR_INVALID_SIZE, "pattern_bytes is %zu, not 1 to %d",
                    pattern_bytes, ZEFILL_MAX_PATTERN_BYTES);
    TRY(zf_check_memory(zefill, "ptr", ptr, bytes, 1));
    if (!bytes)
        return zf_append_nothing(TARGET);
    struct launch launch;
    zf_plan_fill(&launch, &zefill->limits, ptr, bytes, pattern, pattern_bytes);
    return zf_append(TARGET, &launch);
}

static ze_result_t check_buffer(zefill_handle_t zefill, const void *entries, size_t index)
{
    const zefill_buffer_t *buffer = (const zefill_buffer_t *)entries + index;
    return zf_check_memory(zefill, "ptr", buffer->ptr, buffer->bytes, 1);
}

static bool plan_next_buffers(struct launch *out, const struct limits *limits, const void *entries,
                              size_t count, size_t *next)
{
    if (*next == count)
        return false;
    const zefill_buffer_t *buffers = entries;
    *next += zf_plan_zero_batch(out, limits, buffers + *next, count - *next);
    return out->teams != 0;
}

ze_result_t zefill_zero_out_batch(zefill_handle_t zefill, ze_command_list_handle_t list,
                                  const zefill_buffer_t *buffers, size_t count,
                                  ze_event_handle_t signal, uint32_t wait_count,
                                  ze_event_handle_t *waits)
{
    static const struct batch_kind kind = {"buffers", check_buffer, plan_next_buffers};
    return zf_append_batch(TARGET, &kind, buffers, count);
}
