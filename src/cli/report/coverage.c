#include "coverage.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    coverage_t *coverage;
    text_t names; /* each has a space on both sides */
} trace_t;

/* A native module with tables has one of these, only so that the driver can place the tables. */
static bool is_for_launching(const char *name)
{
    return strcmp(name, "Intel_Symbol_Table_Void_Program") != 0 &&
           strcmp(name, "relocate_tables") != 0;
}

static void add_module(coverage_t *coverage, ze_module_handle_t module)
{
    for (size_t i = 0; i < coverage->kernel_count; i++)
        if (coverage->kernels[i].module == module)
            return;
    uint32_t count = 0;
    REQUIRE(zeModuleGetKernelNames(module, &count, NULL));
    const char **names = resize(NULL, count, sizeof *names);
    REQUIRE(zeModuleGetKernelNames(module, &count, names));
    coverage->kernels = resize(coverage->kernels, coverage->kernel_count + count, sizeof(kernel_t));
    for (uint32_t i = 0; i < count; i++)
        if (is_for_launching(names[i]))
            coverage->kernels[coverage->kernel_count++] = (kernel_t){names[i], module, false};
    coverage->module_count++;
    free(names);
}

static ze_result_t note_launch(void *list, const zefill_launch_t *launch)
{
    trace_t *trace = list;
    coverage_t *coverage = trace->coverage;
    add_module(coverage, launch->module);
    for (size_t i = 0; i < coverage->kernel_count; i++)
        coverage->kernels[i].is_launched |= !strcmp(coverage->kernels[i].name, launch->kernel_name);
    if (!strstr(trace->names.text, text_of(" %s ", launch->kernel_name).text))
        text_append(&trace->names, "%s ", launch->kernel_name);
    return ZE_RESULT_SUCCESS;
}

text_t coverage_add(coverage_t *coverage, const device_t *device, zefill_stores_t stores,
                    const job_t *job)
{
    trace_t trace = {coverage, {" "}};
    job_t traced = *job;
    traced.arguments.list = (ze_command_list_handle_t)&trace;
    zefill_options_t options = {.stores = stores, .launcher = note_launch};
    REQUIRE(zefill_open(device->context, device->handle, &options, &traced.arguments.zefill));
    job_append(&traced, NULL); /* a failure shows when the job runs */
    zefill_close(traced.arguments.zefill);
    return text_of("%s", trace.names.text + 1);
}

bool coverage_finish(coverage_t *coverage, const device_t *device)
{
    size_t usable_modules = 0, launched = 0;
    for (uint32_t i = 0; i < device->info.module_count; i++) {
        zefill_module_info_t module;
        REQUIRE(zefill_get_module_info(device->zefill, i, &module));
        usable_modules += module.operations != 0;
    }
    for (size_t i = 0; i < coverage->kernel_count; i++) {
        launched += coverage->kernels[i].is_launched;
        if (!coverage->kernels[i].is_launched)
            printf("  No check launched %s.\n", coverage->kernels[i].name);
    }
    printf("  The checks used %zu of the %zu modules for this GPU, and launched %zu of their %zu "
           "kernels.\n",
           coverage->module_count, usable_modules, launched, coverage->kernel_count);
    free(coverage->kernels);
    return coverage->module_count == usable_modules && launched == coverage->kernel_count;
}
