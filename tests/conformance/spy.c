/* The dynamic linker prefers these definitions to the loader's. Each counts, and passes on. */
#include "spy.h"

#include <dlfcn.h>
#include <level_zero/ze_api.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

_Thread_local calls_t calls;

static ze_result_t count_success(int *count, ze_result_t result)
{
    *count += result == ZE_RESULT_SUCCESS;
    return result;
}

ze_result_t zeCommandListAppendLaunchKernel(ze_command_list_handle_t list,
                                            ze_kernel_handle_t kernel,
                                            const ze_group_count_t *groups,
                                            ze_event_handle_t signal, uint32_t wait_count,
                                            ze_event_handle_t *waits)
{
    calls.launches++;
    return REAL(zeCommandListAppendLaunchKernel)(list, kernel, groups, signal, wait_count, waits);
}

ze_result_t zeCommandListAppendBarrier(ze_command_list_handle_t list, ze_event_handle_t signal,
                                       uint32_t wait_count, ze_event_handle_t *waits)
{
    calls.barriers++;
    return REAL(zeCommandListAppendBarrier)(list, signal, wait_count, waits);
}

ze_result_t zeModuleCreate(ze_context_handle_t context, ze_device_handle_t device,
                           const ze_module_desc_t *desc, ze_module_handle_t *module,
                           ze_module_build_log_handle_t *log)
{
    ze_result_t result = REAL(zeModuleCreate)(context, device, desc, module, log);
    if (desc->format == ZE_MODULE_FORMAT_NATIVE)
        count_success(&calls.natives_created, result);
    return count_success(&calls.modules_created, result);
}

ze_result_t zeModuleDestroy(ze_module_handle_t module)
{
    return count_success(&calls.modules_destroyed, REAL(zeModuleDestroy)(module));
}

ze_result_t zeKernelCreate(ze_module_handle_t module, const ze_kernel_desc_t *desc,
                           ze_kernel_handle_t *kernel)
{
    return count_success(&calls.kernels_created, REAL(zeKernelCreate)(module, desc, kernel));
}

ze_result_t zeKernelDestroy(ze_kernel_handle_t kernel)
{
    return count_success(&calls.kernels_destroyed, REAL(zeKernelDestroy)(kernel));
}
