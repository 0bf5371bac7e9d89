/* Entry points: flat buffers. */
#include "api/api.h"

ze_result_t zefill_zero_out(zefill_handle_t zefill, ze_command_list_handle_t list, void *ptr,
                            size_t bytes, ze_event_handle_t signal, uint32_t wait_count,
                            ze_event_handle_t *waits)
{
    struct call call;
    TRY(zf_begin(&call, zefill, list, signal, wait_count, waits));
    TRY(zf_check_memory(&call, "ptr", ptr, bytes, 1));
    if (bytes)
        zf_plan_zero_out(&call.plan, KERNEL_fill_chunks, ptr, bytes);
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
    for (size_t i = 0; i < count && call.plan.result == ZE_RESULT_SUCCESS; i++)
        zf_note_entry(&call, "buffers", i,
                      zf_check_memory(&call, "ptr", buffers[i].ptr, buffers[i].bytes, 1));
    if (call.plan.result == ZE_RESULT_SUCCESS)
        zf_plan_zero_batch(&call.plan, buffers, count);
    return zf_append(&call);
}

#define LACKS(...) FAIL(ZE_RESULT_ERROR_UNSUPPORTED_FEATURE, __VA_ARGS__)

/* Fills in the defaults, and refuses a mode that is no mode, or that the device lacks. */
static ze_result_t find_kernel(enum kernel *out, const zefill_mode_t *mode,
                               const struct properties *device)
{
    NEED(mode);
    TRY(zf_check_reserved("mode", mode->reserved, sizeof mode->reserved));
    uint32_t width = mode->simd_width, registers = mode->registers ? mode->registers : 128;
    if (width != 0 && width != 8 && width != 16 && width != 32)
        return INVALID("mode.simd_width is %u, not 8, 16 or 32", width);
    if (registers != 128 && registers != 256)
        return INVALID("mode.registers is %u, not 128 or 256", registers);

    if (mode->dpas && !device->dpas_width)
        return LACKS("mode.dpas is %u, but the device has no matrix engine", mode->dpas);
    if (registers > device->max_registers)
        return LACKS("mode.registers is %u, but the device's threads have %u at most", registers,
                     device->max_registers);
    if (!width)
        width = mode->dpas ? device->dpas_width : 16;
    if (!(width & device->simd_widths))
        return LACKS("mode.simd_width is %u, but the device has no sub-groups of %u",
                     mode->simd_width, width);
    uint32_t dpas_width = mode->dpas ? device->dpas_width : 0;
    for (*out = 0; *out < KERNEL_COUNT; ++*out) {
        const struct mode *built = &zf_modules[zf_kernels[*out].module].mode;
        if (built->simd_width == width && built->registers == registers &&
            built->dpas_width == dpas_width)
            return ZE_RESULT_SUCCESS;
    }
    return LACKS("mode.simd_width is %u, which is narrower than the matrix engine's %u", width,
                 dpas_width);
}

ze_result_t zefill_zero_out_mode(zefill_handle_t zefill, ze_command_list_handle_t list, void *ptr,
                                 size_t bytes, const zefill_mode_t *mode, ze_event_handle_t signal,
                                 uint32_t wait_count, ze_event_handle_t *waits)
{
    enum kernel kernel;
    struct call call;
    TRY(zf_begin(&call, zefill, list, signal, wait_count, waits));
    TRY(find_kernel(&kernel, mode, &zefill->device->properties));
    TRY(zf_check_memory(&call, "ptr", ptr, bytes, 1));
    if (bytes)
        zf_plan_zero_out(&call.plan, kernel, ptr, bytes);
    return zf_append(&call);
}
