/* Runs one kernel of a native binary, and writes its buffer to stdout. The kernel's parameters are
 * a buffer that starts zeroed, and two integers. It is for kernels that are not the library's. */
#include "device.h"

#include <stdio.h>
#include <stdlib.h>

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
    ze_module_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_MODULE_DESC, .pInputModule = binary};
    desc.inputSize = fread(binary, 1, sizeof binary, file);
    desc.format = binary[0] == '!' ? ZE_MODULE_FORMAT_NATIVE : ZE_MODULE_FORMAT_IL_SPIRV;
    fclose(file);

    ze_module_handle_t module;
    ze_module_build_log_handle_t log = NULL;
    ze_result_t result = zeModuleCreate(gpu.context, gpu.device, &desc, &module, &log);
    char text[2000] = "";
    zeModuleBuildLogGetString(log, &(size_t){sizeof text}, text);
    zeModuleBuildLogDestroy(log);
    if (result != ZE_RESULT_SUCCESS) {
        fprintf(stderr, "zeModuleCreate refuses %s: %s\n", path, text);
        exit(EXIT_FAILURE);
    }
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

    gpu.memory = ZE_MEMORY_TYPE_HOST;
    void *buffer = gpu_alloc(numbers[BUFFER_BYTES]);
    ASSERT_OK(zeKernelSetArgumentValue(kernel, 0, sizeof buffer, &buffer));
    ASSERT_OK(zeKernelSetArgumentValue(kernel, 1, sizeof *numbers, &numbers[FIRST]));
    ASSERT_OK(zeKernelSetArgumentValue(kernel, 2, sizeof *numbers, &numbers[SECOND]));
    ASSERT_OK(zeKernelSetGroupSize(kernel, (uint32_t)numbers[GROUP_SIZE], 1, 1));
    const ze_group_count_t groups = {
        .groupCountX = (uint32_t)numbers[GROUP_COUNT], .groupCountY = 1, .groupCountZ = 1};
    ze_command_list_handle_t list = list_new();
    ASSERT_OK(zeCommandListAppendLaunchKernel(list, kernel, &groups, NO_EVENTS));
    list_run(list);
    fwrite(buffer, 1, numbers[BUFFER_BYTES], stdout);

    gpu_free(buffer);
    ASSERT_OK(zeKernelDestroy(kernel));
    ASSERT_OK(zeModuleDestroy(module));
    gpu_close();
    return EXIT_SUCCESS;
}
