/* The stub's modules, kernels and command lists. */
#include <stdio.h>
#include <string.h>

#include "stub.h"

enum { MAX_ARGUMENTS = 65, MAX_ARGUMENT_BYTES = 2048 };

struct _ze_module_handle_t {
    context_t *context;
    device_t *device;
    code_t code;
    char name[48];
    char build_flags[128];
    _Atomic int kernels;
    size_t bytes;
    char binary[];
};

struct _ze_module_build_log_handle_t {
    const char *text;
};

struct _ze_kernel_handle_t {
    ze_module_handle_t module;
    _Atomic(const void *) user; /* the thread between its first argument and its launch */
    uint32_t argument_count;
    size_t sizes[MAX_ARGUMENTS];
    command_t launch;
};

static void *new_object(size_t bytes, _Atomic long *alive)
{
    void *object = __real_calloc(1, bytes);
    REQUIRE(object);
    ADD(*alive, 1);
    return object;
}

/* The object goes even if this step is the one that fails. */
static ze_result_t destroy(void *object, _Atomic long *alive, const char *function)
{
    REQUIRE(object);
    __real_free(object);
    ADD(*alive, -1);
    return stub_step(function);
}

static code_t kind_of(const ze_module_desc_t *desc)
{
    if (desc->format == ZE_MODULE_FORMAT_IL_SPIRV)
        return CODE_SPIRV;
    size_t length = strlen(STUB_EMBEDDED);
    return desc->inputSize > length && !memcmp(desc->pInputModule, STUB_EMBEDDED, length)
               ? CODE_EMBEDDED
               : CODE_CACHED;
}

static bool has_block_writes(const ze_module_desc_t *desc)
{
    static const char ending[] = "_block";
    size_t length = strlen(ending);
    return desc->inputSize > length &&
           !memcmp(desc->pInputModule + desc->inputSize - length, ending, length);
}

ze_result_t zeModuleCreate(ze_context_handle_t context, ze_device_handle_t device,
                           const ze_module_desc_t *desc, ze_module_handle_t *out,
                           ze_module_build_log_handle_t *log)
{
    STEP();
    REQUIRE(desc->stype == ZE_STRUCTURE_TYPE_MODULE_DESC && desc->inputSize);
    code_t code = kind_of(desc);
    ADD(device->load_attempts[code], 1);
    ze_result_t result = device->load_result[code];
    if (device->block_result && has_block_writes(desc))
        result = device->block_result;
    if (log) {
        *log = new_object(sizeof **log, &stub.logs);
        (*log)->text = result == ZE_RESULT_SUCCESS ? "" : STUB_BUILD_LOG;
    }
    if (result != ZE_RESULT_SUCCESS)
        return result;

    size_t prefix = code == CODE_SPIRV ? strlen(STUB_COMPILED) : 0;
    size_t bytes = prefix + desc->inputSize;
    ze_module_handle_t module = new_object(sizeof *module + bytes + 1, &stub.modules);
    ADD(stub.modules_made, 1);
    module->context = context;
    module->device = device;
    module->code = code;
    module->bytes = bytes;
    snprintf(module->binary, prefix + 1, "%s", STUB_COMPILED);
    memcpy(module->binary + prefix, desc->pInputModule, desc->inputSize);
    const char *space = strrchr(module->binary, ' ');
    snprintf(module->name, sizeof module->name, "%s", space ? space + 1 : "");
    snprintf(module->build_flags, sizeof module->build_flags, "%s",
             desc->pBuildFlags ? desc->pBuildFlags : "");
    *out = module;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeModuleDestroy(ze_module_handle_t module)
{
    REQUIRE(module->kernels == 0);
    return destroy(module, &stub.modules, __func__);
}

/* Tells the size, or copies. */
static ze_result_t hand_out(void *out, size_t *out_bytes, const void *data, size_t bytes)
{
    if (out) {
        REQUIRE(*out_bytes >= bytes);
        memcpy(out, data, bytes);
    }
    *out_bytes = bytes;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeModuleGetNativeBinary(ze_module_handle_t module, size_t *bytes, uint8_t *out)
{
    STEP();
    return hand_out(out, bytes, module->binary, module->bytes);
}

ze_result_t zeModuleBuildLogGetString(ze_module_build_log_handle_t log, size_t *bytes, char *out)
{
    STEP();
    return hand_out(out, bytes, log->text, strlen(log->text) + 1);
}

ze_result_t zeModuleBuildLogDestroy(ze_module_build_log_handle_t log)
{
    return destroy(log, &stub.logs, __func__);
}

ze_result_t zeKernelCreate(ze_module_handle_t module, const ze_kernel_desc_t *desc,
                           ze_kernel_handle_t *out)
{
    STEP();
    REQUIRE(desc->stype == ZE_STRUCTURE_TYPE_KERNEL_DESC);
    ze_kernel_handle_t kernel = new_object(sizeof *kernel, &stub.kernels);
    ADD(stub.kernels_made, 1);
    ADD(module->kernels, 1);
    kernel->module = module;
    command_t *launch = &kernel->launch;
    snprintf(launch->kernel, sizeof launch->kernel, "%s", desc->pKernelName);
    memcpy(launch->module, module->name, sizeof launch->module);
    memcpy(launch->build_flags, module->build_flags, sizeof launch->build_flags);
    launch->code = module->code;
    *out = kernel;
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeKernelDestroy(ze_kernel_handle_t kernel)
{
    REQUIRE(!kernel->user);
    ADD(kernel->module->kernels, -1);
    return destroy(kernel, &stub.kernels, __func__);
}

static void let_go(ze_kernel_handle_t kernel)
{
    atomic_store_explicit(&kernel->user, NULL, memory_order_relaxed);
}

/* A step that changes a kernel handle. If it succeeds, the handle stays this thread's. */
static bool take(ze_kernel_handle_t kernel, const char *function)
{
    static _Thread_local char this_thread;
    const void *user = atomic_exchange_explicit(&kernel->user, &this_thread, memory_order_relaxed);
    bool one_thread_at_a_time = !user || user == &this_thread;
    REQUIRE(one_thread_at_a_time);
    if (stub_step(function) == ZE_RESULT_SUCCESS)
        return true;
    let_go(kernel);
    return false;
}

ze_result_t zeKernelSetGroupSize(ze_kernel_handle_t kernel, uint32_t x, uint32_t y, uint32_t z)
{
    if (!take(kernel, __func__))
        return stub.failure;
    REQUIRE(x && y == 1 && z == 1);
    const device_t *device = kernel->module->device;
    uint32_t limit =
        device->kernel_group_limit ? device->kernel_group_limit : device->compute.maxTotalGroupSize;
    bool fits = !limit || x <= limit;
    if (fits)
        kernel->launch.group_size = x;
    let_go(kernel);
    return fits ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION;
}

/* Arguments stay set from one launch to the next, as in a real driver. */
ze_result_t zeKernelSetArgumentValue(ze_kernel_handle_t kernel, uint32_t index, size_t bytes,
                                     const void *value)
{
    if (!take(kernel, __func__))
        return stub.failure;
    REQUIRE(index < MAX_ARGUMENTS && bytes && bytes <= MAX_ARGUMENT_BYTES);
    command_t *launch = &kernel->launch;
    kernel->sizes[index] = bytes;
    if (index + 1 >= kernel->argument_count) {
        kernel->argument_count = index + 1;
        launch->args_bytes = bytes;
        if (value)
            memcpy(launch->args, value, bytes);
    }
    if (bytes == sizeof(void *) && index + 1 < MAX_ARGUMENTS)
        launch->pointers[index] = value ? *(void *const *)value : NULL;
    return ZE_RESULT_SUCCESS;
}

static void record(list_t *list, const command_t *command, ze_event_handle_t signal,
                   uint32_t wait_count, ze_event_handle_t *waits)
{
    if (list->observe) {
        list->observe(command);
        return;
    }
    REQUIRE((size_t)list->count < sizeof list->commands / sizeof *command);
    REQUIRE(wait_count <= sizeof command->waits / sizeof(void *) && !waits == !wait_count);
    command_t *recorded = &list->commands[list->count++];
    *recorded = *command;
    recorded->signal = signal;
    recorded->wait_count = wait_count;
    for (uint32_t i = 0; i < wait_count; i++)
        recorded->waits[i] = waits[i];
}

ze_result_t zeCommandListAppendLaunchKernel(ze_command_list_handle_t list,
                                            ze_kernel_handle_t kernel,
                                            const ze_group_count_t *groups,
                                            ze_event_handle_t signal, uint32_t wait_count,
                                            ze_event_handle_t *waits)
{
    if (!take(kernel, __func__))
        return stub.failure;
    if (list->during_launch)
        list->during_launch();
    command_t *launch = &kernel->launch;
    REQUIRE(kernel->module->context == list->context && kernel->module->device == list->device);
    REQUIRE(groups->groupCountY == 1 && groups->groupCountZ == 1);
    launch->group_count = groups->groupCountX;
    uint64_t items = (uint64_t)launch->group_count * launch->group_size;
    REQUIRE(items > 0 && items < 1ULL << 31);
    launch->pointer_count = kernel->argument_count - 1;
    for (uint32_t i = 0; i < launch->pointer_count; i++)
        REQUIRE(kernel->sizes[i] == sizeof(void *));
    REQUIRE(launch->pointer_count * sizeof(void *) + launch->args_bytes <= MAX_ARGUMENT_BYTES);
    record(list, launch, signal, wait_count, waits);
    let_go(kernel);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandListAppendBarrier(ze_command_list_handle_t list, ze_event_handle_t signal,
                                       uint32_t wait_count, ze_event_handle_t *waits)
{
    STEP();
    record(list, &(command_t){0}, signal, wait_count, waits);
    return ZE_RESULT_SUCCESS;
}
