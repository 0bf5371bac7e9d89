/* Linked into a copy of the command with --wrap, so that tests can show that its checks fail.
 * $FAULT names what goes wrong. The copy also takes the virtual GPU for hardware, so that the exit
 * code of `zefill report` depends on the fault alone. */
#include "bench/bench.h"
#include "platform.h"

#include <stdlib.h>
#include <string.h>

__typeof__(zefill_zero_out) __real_zefill_zero_out, __wrap_zefill_zero_out;
__typeof__(zefill_zero_pad) __real_zefill_zero_pad, __wrap_zefill_zero_pad;
__typeof__(zefill_zero_out_batch) __real_zefill_zero_out_batch, __wrap_zefill_zero_out_batch;
__typeof__(zeCommandQueueSynchronize) __real_zeCommandQueueSynchronize,
    __wrap_zeCommandQueueSynchronize;
__typeof__(zeKernelSetArgumentValue) __real_zeKernelSetArgumentValue,
    __wrap_zeKernelSetArgumentValue;
__typeof__(zeDeviceGetProperties) __real_zeDeviceGetProperties, __wrap_zeDeviceGetProperties;
__typeof__(settings_suit_device) __real_settings_suit_device, __wrap_settings_suit_device;
__typeof__(platform_kernel_drivers) __wrap_platform_kernel_drivers;

static bool has_fault(const char *name)
{
    const char *fault = getenv("FAULT");
    return fault && strcmp(fault, name) == 0;
}

/* Above 1 MiB it misses one byte that no sampled window holds. Below, it writes one too many. */
ze_result_t __wrap_zefill_zero_out(zefill_handle_t zefill, ze_command_list_handle_t list, void *ptr,
                                   size_t bytes, ze_event_handle_t signal, uint32_t wait_count,
                                   ze_event_handle_t *waits)
{
    const size_t missed = 16400;
    if (!has_fault("bytes"))
        return __real_zefill_zero_out(zefill, list, ptr, bytes, signal, wait_count, waits);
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
    narrower.dims[1] -= has_fault("bytes");
    return __real_zefill_zero_pad(zefill, list, ptr, &narrower, signal, wait_count, waits);
}

/* The bytes are right, but the batch's own kernel never runs. */
ze_result_t __wrap_zefill_zero_out_batch(zefill_handle_t zefill, ze_command_list_handle_t list,
                                         const zefill_buffer_t *buffers, size_t count,
                                         ze_event_handle_t signal, uint32_t wait_count,
                                         ze_event_handle_t *waits)
{
    if (!has_fault("unused kernel"))
        return __real_zefill_zero_out_batch(zefill, list, buffers, count, signal, wait_count,
                                            waits);
    for (size_t i = 0; i < count; i++)
        REQUIRE(zefill_zero_out(zefill, list, buffers[i].ptr, buffers[i].bytes, NO_EVENTS));
    return ZE_RESULT_SUCCESS;
}

/* The first wait is for a job's poison, and the second for the job. */
ze_result_t __wrap_zeCommandQueueSynchronize(ze_command_queue_handle_t queue, uint64_t timeout)
{
    static int calls;
    ze_result_t result = __real_zeCommandQueueSynchronize(queue, timeout);
    return ++calls == 2 && has_fault("lost device") ? ZE_RESULT_ERROR_DEVICE_LOST : result;
}

/* Only the gather sets arguments from the command itself. It is made to read too little. */
ze_result_t __wrap_zeKernelSetArgumentValue(ze_kernel_handle_t kernel, uint32_t index, size_t bytes,
                                            const void *value)
{
    const uint32_t few_reads = 4;
    return __real_zeKernelSetArgumentValue(kernel, index, bytes,
                                           index == 3 && has_fault("gather") ? &few_reads : value);
}

/* Intel's driver reads the clock rate from sysfs, where the virtual GPU is not. */
ze_result_t __wrap_zeDeviceGetProperties(ze_device_handle_t device, ze_device_properties_t *out)
{
    ze_result_t result = __real_zeDeviceGetProperties(device, out);
    out->coreClockRate = 2000;
    return result;
}

text_t __wrap_platform_kernel_drivers(bool *is_virtual)
{
    *is_virtual = false;
    return text_of("posing as hardware");
}

/* The sizes for hardware would take the virtual GPU many minutes. */
void __wrap_settings_suit_device(settings_t *settings, const device_t *device)
{
    __real_settings_suit_device(settings, device);
    settings->runs = 2;
    settings->shrink *= 4096;
    settings->flush_bytes /= 4096;
}
