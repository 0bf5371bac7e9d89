#include "client.h"

#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

struct client client;

ze_module_desc_t read_module(const char *file_name)
{
    static uint8_t bytes[16384];
    char program[PATH_MAX] = "", path[PATH_MAX];
    assert_true(readlink("/proc/self/exe", program, sizeof program - 1) > 0);
    snprintf(path, sizeof path, "%s/%s", dirname(program), file_name);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    return (ze_module_desc_t){.stype = ZE_STRUCTURE_TYPE_MODULE_DESC,
                              .format = ZE_MODULE_FORMAT_IL_SPIRV,
                              .inputSize = size,
                              .pInputModule = bytes,
                              .pBuildFlags = "-ze-opt-greater-than-4GB-buffer-required"};
}

int client_open(void **state)
{
    uint32_t count = 1;
    if (!client.driver) {
        OK(zeInit(ZE_INIT_FLAG_GPU_ONLY));
        OK(zeDriverGet(&count, &client.driver));
    }
    OK(zeDeviceGet(client.driver, &count, &client.device));
    const ze_context_desc_t context = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    OK(zeContextCreate(client.driver, &context, &client.context));
    const ze_module_desc_t module = read_module("kernels.spv");
    OK(zeModuleCreate(client.context, client.device, &module, &client.module, NULL));
    client.list = new_immediate_list(ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS);
    const ze_event_pool_desc_t pool = {
        .stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
        .flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE | ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP,
        .count = EVENT_COUNT,
    };
    OK(zeEventPoolCreate(client.context, &pool, 0, NULL, &client.pool));
    for (uint32_t i = 0; i < EVENT_COUNT; i++) {
        const ze_event_desc_t event = {.stype = ZE_STRUCTURE_TYPE_EVENT_DESC, .index = i};
        OK(zeEventCreate(client.pool, &event, &client.events[i]));
    }
    return 0;
}

int client_close(void **state)
{
    for (int i = 0; i < EVENT_COUNT; i++)
        OK(zeEventDestroy(client.events[i]));
    OK(zeEventPoolDestroy(client.pool));
    OK(zeCommandListDestroy(client.list));
    OK(zeModuleDestroy(client.module));
    OK(zeContextDestroy(client.context));
    return 0;
}

int reset_events(void **state)
{
    for (int i = 0; i < EVENT_COUNT; i++)
        OK(zeEventHostReset(client.events[i]));
    return 0;
}

ze_kernel_handle_t new_kernel(ze_module_handle_t module, const char *name)
{
    const ze_kernel_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC, .pKernelName = name};
    ze_kernel_handle_t kernel;
    OK(zeKernelCreate(module, &desc, &kernel));
    return kernel;
}

ze_command_list_handle_t new_list(void)
{
    const ze_command_list_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC};
    ze_command_list_handle_t list;
    OK(zeCommandListCreate(client.context, client.device, &desc, &list));
    return list;
}

static ze_command_list_handle_t create_immediate(ze_command_queue_desc_t desc)
{
    desc.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC;
    ze_command_list_handle_t list;
    OK(zeCommandListCreateImmediate(client.context, client.device, &desc, &list));
    /* The lifetime checker of loader 1.33 takes an immediate list for closed until it is reset. */
    OK(zeCommandListReset(list));
    return list;
}

ze_command_list_handle_t new_immediate_list(ze_command_queue_mode_t mode)
{
    return create_immediate((ze_command_queue_desc_t){.mode = mode});
}

ze_command_list_handle_t new_asynchronous_list(uint32_t ordinal, uint32_t flags)
{
    return create_immediate((ze_command_queue_desc_t){
        .ordinal = ordinal, .flags = flags, .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS});
}

ze_command_queue_handle_t new_queue(ze_command_queue_mode_t mode)
{
    const ze_command_queue_desc_t desc = {ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC, .mode = mode};
    ze_command_queue_handle_t queue;
    OK(zeCommandQueueCreate(client.context, client.device, &desc, &queue));
    return queue;
}

void *new_memory(ze_memory_type_t type, size_t size)
{
    const ze_device_mem_alloc_desc_t device = {.stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
    const ze_host_mem_alloc_desc_t host = {.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    void *memory;
    if (type == ZE_MEMORY_TYPE_DEVICE)
        OK(zeMemAllocDevice(client.context, &device, size, 0, client.device, &memory));
    else if (type == ZE_MEMORY_TYPE_HOST)
        OK(zeMemAllocHost(client.context, &host, size, 0, &memory));
    else
        OK(zeMemAllocShared(client.context, &device, &host, size, 0, client.device, &memory));
    OK(zeCommandListAppendMemoryFill(client.list, memory, "", 1, size, NO_EVENTS));
    return memory;
}

void set_pointer(ze_kernel_handle_t kernel, uint32_t index, const void *pointer)
{
    OK(zeKernelSetArgumentValue(kernel, index, sizeof pointer, &pointer));
}

void copy(void *to, const void *from, size_t size)
{
    OK(zeCommandListAppendMemoryCopy(client.list, to, from, size, NO_EVENTS));
}

uint32_t read_word(const uint32_t *pointer)
{
    uint32_t word;
    copy(&word, pointer, sizeof word);
    return word;
}

void append_add(ze_command_list_handle_t list, uint32_t *words, uint32_t count, uint32_t value,
                ze_event_handle_t signal, uint32_t wait_count, ze_event_handle_t *waits)
{
    ze_kernel_handle_t kernel = new_kernel(client.module, "add");
    set_pointer(kernel, 0, words);
    OK(zeKernelSetArgumentValue(kernel, 1, sizeof value, &value));
    OK(zeKernelSetGroupSize(kernel, 1, 1, 1));
    OK(zeCommandListAppendLaunchKernel(list, kernel, &(ze_group_count_t){count, 1, 1}, signal,
                                       wait_count, waits));
    OK(zeKernelDestroy(kernel));
}
