/* The dynamic linker prefers these definitions to the loader's. */
#include "spy.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

/* It ends inside the first binary of an archive. */
#define TRUNCATED_BYTES 1000

spy_t spy;

int spy_reset(void **state)
{
    spy = (spy_t){0};
    return 0;
}

ze_result_t zeModuleCreate(ze_context_handle_t context, ze_device_handle_t device,
                           const ze_module_desc_t *desc, ze_module_handle_t *module,
                           ze_module_build_log_handle_t *log)
{
    ze_module_desc_t passed = *desc;
    bool native = desc->format == ZE_MODULE_FORMAT_NATIVE;
    ++*(native ? &spy.natives_offered : &spy.compilations);
    if (native && spy.truncate_natives)
        passed.inputSize = TRUNCATED_BYTES;
    ze_result_t result = REAL(zeModuleCreate)(context, device, &passed, module, log);
    const char *member = memmem(passed.pInputModule, TRUNCATED_BYTES, "64.", strlen("64."));
    if (native && result == ZE_RESULT_SUCCESS && member)
        snprintf(spy.accepted_member, sizeof spy.accepted_member, "%.16s", member);
    return result;
}

ze_result_t zeDriverGetProperties(ze_driver_handle_t driver, ze_driver_properties_t *properties)
{
    ze_result_t result = REAL(zeDriverGetProperties)(driver, properties);
    properties->driverVersion += spy.driver_version_change;
    return result;
}

ze_result_t zeCommandListAppendLaunchKernel(ze_command_list_handle_t list,
                                            ze_kernel_handle_t kernel,
                                            const ze_group_count_t *groups,
                                            ze_event_handle_t signal, uint32_t wait_count,
                                            ze_event_handle_t *waits)
{
    assert_int_not_equal(groups->groupCountX, 0);
    ze_result_t result =
        REAL(zeCommandListAppendLaunchKernel)(list, kernel, groups, signal, wait_count, waits);
    char name[128];
    ASSERT_OK(zeKernelGetName(kernel, &(size_t){sizeof name}, name));
    spy.launches++;
    if (result == ZE_RESULT_SUCCESS && !was_launched(name)) {
        size_t used = strlen(spy.launched);
        snprintf(spy.launched + used, sizeof spy.launched - used, " %s ", name);
    }
    return result;
}

bool was_launched(const char *kernel)
{
    char word[160];
    snprintf(word, sizeof word, " %s ", kernel);
    return strstr(spy.launched, word);
}

zefill_module_info_t module_named(zefill_handle_t zefill, const char *name)
{
    zefill_module_info_t module;
    uint32_t index = 0;
    do
        ASSERT_OK(zefill_get_module_info(zefill, index++, &module));
    while (strcmp(module.name, name) != 0);
    return module;
}
