/* Linked into a copy of the command with --wrap, so that tests can show that its checks fail. */
#include <zefill/zefill.h>

__typeof__(zefill_zero_out) __real_zefill_zero_out, __wrap_zefill_zero_out;
__typeof__(zefill_zero_pad) __real_zefill_zero_pad, __wrap_zefill_zero_pad;

/* Above 1 MiB it misses one byte that no sampled window holds. Below, it writes one too many. */
ze_result_t __wrap_zefill_zero_out(zefill_handle_t zefill, ze_command_list_handle_t list, void *ptr,
                                   size_t bytes, ze_event_handle_t signal, uint32_t wait_count,
                                   ze_event_handle_t *waits)
{
    const size_t missed = 16400;
    if (bytes <= 1 << 20)
        return __real_zefill_zero_out(zefill, list, ptr, bytes + 1, signal, wait_count, waits);
    ze_result_t result = __real_zefill_zero_out(zefill, list, ptr, missed, NULL, wait_count, waits);
    return result ? result
                  : __real_zefill_zero_out(zefill, list, (char *)ptr + missed + 1,
                                           bytes - missed - 1, signal, wait_count, waits);
}

/* It takes the last index of dimension 1 for padding. */
ze_result_t __wrap_zefill_zero_pad(zefill_handle_t zefill, ze_command_list_handle_t list, void *ptr,
                                   const zefill_layout_t *layout, ze_event_handle_t signal,
                                   uint32_t wait_count, ze_event_handle_t *waits)
{
    zefill_layout_t narrower = *layout;
    narrower.dims[1]--;
    return __real_zefill_zero_pad(zefill, list, ptr, &narrower, signal, wait_count, waits);
}
