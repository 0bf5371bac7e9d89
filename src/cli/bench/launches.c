/* Counts launches, for which Level Zero has no query. An ELF program's own definition takes the
 * place of the loader's, in the library too. */
#include "bench.h"

unsigned launches_so_far;

#ifndef _WIN32
#include <dlfcn.h>

ze_result_t zeCommandListAppendLaunchKernel(ze_command_list_handle_t list,
                                            ze_kernel_handle_t kernel,
                                            const ze_group_count_t *groups,
                                            ze_event_handle_t signal, uint32_t wait_count,
                                            ze_event_handle_t *waits)
{
    static __typeof__(zeCommandListAppendLaunchKernel) *loaders;
    if (!loaders)
        loaders = (__typeof__(loaders))dlsym(RTLD_NEXT, __func__);
    launches_so_far++;
    return loaders(list, kernel, groups, signal, wait_count, waits);
}
#endif
