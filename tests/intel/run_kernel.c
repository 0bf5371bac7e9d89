/* Runs one kernel of a SPIR-V module, and writes its buffer to stdout. The kernel's parameters are
 * a buffer that starts zeroed, and two integers. The buffer is in device memory, unless the
 * kernel's name has "_on_host". */
#include "device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BINARY_BYTES = 1 << 20 };
enum { BINARY = 1, KERNEL, BUFFER_BYTES, GROUP_SIZE, GROUP_COUNT, FIRST, SECOND, ARGUMENT_COUNT };

static ze_module_handle_t load(const char *path)
{
    static uint8_t binary[MAX_BINARY_BYTES];
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    ze_module_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_MODULE_DESC,
                             .format = ZE_MODULE_FORMAT_IL_SPIRV,
                             .inputSize = fread(binary, 1, sizeof binary, file),
                             .pInputModule = binary,
                             .pBuildFlags = "-ze-opt-greater-than-4GB-buffer-required"};
    fclose(file);
    ze_module_handle_t module;
    ASSERT_OK(zeModuleCreate(gpu.context, gpu.device, &desc, &module, NULL));
    return module;
}

int main(int argc, char **argv)
{
    if (argc != ARGUMENT_COUNT) {
        fputs("Usage: zefill-run-kernel BINARY KERNEL BYTES GROUP-SIZE GROUPS FIRST SECOND\n",
              stderr);
        return 2;
    }
    uint64_t numbers[ARGUMENT_COUNT];
    for (int i = BUFFER_BYTES; i < ARGUMENT_COUNT; i++)
        numbers[i] = strtoull(argv[i], NULL, 0);
    if (!gpu_open(false, NULL))
        return EXIT_FAILURE;
    ze_module_handle_t module = load(argv[BINARY]);
    ze_kernel_handle_t kernel;
    const ze_kernel_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC,
                                   .pKernelName = argv[KERNEL]};
    ASSERT_OK(zeKernelCreate(module, &desc, &kernel));

    size_t bytes = numbers[BUFFER_BYTES];
    gpu.memory = ZE_MEMORY_TYPE_HOST;
    void *on_host = memset(gpu_alloc(bytes), 0, bytes);
    gpu.memory = ZE_MEMORY_TYPE_DEVICE;
    void *buffer = strstr(argv[KERNEL], "_on_host") ? on_host : gpu_alloc(bytes);
    gpu_copy(buffer, on_host, bytes);
    ASSERT_OK(zeKernelSetArgumentValue(kernel, 0, sizeof buffer, &buffer));
    ASSERT_OK(zeKernelSetArgumentValue(kernel, 1, sizeof(uint32_t), &numbers[FIRST]));
    ASSERT_OK(zeKernelSetArgumentValue(kernel, 2, sizeof(uint32_t), &numbers[SECOND]));
    ASSERT_OK(zeKernelSetGroupSize(kernel, (uint32_t)numbers[GROUP_SIZE], 1, 1));
    const ze_group_count_t groups = {
        .groupCountX = (uint32_t)numbers[GROUP_COUNT], .groupCountY = 1, .groupCountZ = 1};
    ze_command_list_handle_t list = list_new();
    ASSERT_OK(zeCommandListAppendLaunchKernel(list, kernel, &groups, NO_EVENTS));
    list_run(list);
    gpu_copy(on_host, buffer, bytes);
    fwrite(on_host, 1, bytes, stdout);

    ASSERT_OK(zeKernelDestroy(kernel));
    ASSERT_OK(zeModuleDestroy(module));
    gpu_close();
    return EXIT_SUCCESS;
}
