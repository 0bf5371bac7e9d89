/* The append that launches a kernel. */
#include "appends.h"
#include "device.h"
#include "list.h"
#include "module.h"

static bool run_launch(const struct run *run, const void *payload)
{
    return backend_launch(run->context, payload, run->span);
}

static ze_result_t append_launch(ze_command_list_handle_t list, ze_kernel_handle_t kernel,
                                 const ze_group_count_t *groups, ze_event_handle_t signal,
                                 uint32_t wait_count, ze_event_handle_t *waits)
{
    struct launch *launch = kernel->launch;
    if (list->ordinal == ENGINE_COPY) {
        report("kernel %s cannot run on a copy-only list", launch->signature->name);
        return ZE_RESULT_ERROR_INVALID_COMMAND_LIST_TYPE;
    }
    for (uint32_t i = 0; i < launch->signature->parameter_count; i++) {
        if (!kernel->is_set[i]) {
            report("argument %u of kernel %s is not set", i, launch->signature->name);
            return ZE_RESULT_ERROR_INVALID_ARGUMENT;
        }
    }
    launch->group_count[0] = groups->groupCountX;
    launch->group_count[1] = groups->groupCountY;
    launch->group_count[2] = groups->groupCountZ;
    bool is_empty = !groups->groupCountX || !groups->groupCountY || !groups->groupCountZ;
    const struct command command = {
        .action = is_empty ? NULL : run_launch,
        .payload = launch,
        .payload_bytes = kernel->launch_bytes,
        .events = {signal, wait_count, waits},
        .module = kernel->module,
    };
    return list_append(list, &command);
}

void add_launch_appends(ze_command_list_dditable_t *table)
{
    table->pfnAppendLaunchKernel = append_launch;
}
