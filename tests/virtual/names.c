/* Notes where the code of each of the program's kernels starts, as the driver tells it. */
#include "gpu.h"
#include "program.h"

#include <level_zero/ze_api.h>
#include <stdlib.h>
#include <string.h>

static struct kernel {
    struct kernel *next;
    ze_module_handle_t module;
    uint64_t address;
    char name[];
} * kernels;

/* A launch skips the code that loads local ids if the hardware makes them. That code is shorter
 * than any kernel with its padding. */
const char *kernel_around(uint64_t *address)
{
    enum { MAX_SKIPPED_BYTES = 256 };
    for (const struct kernel *kernel = kernels; kernel; kernel = kernel->next) {
        uint64_t skipped = address_of(*address) - kernel->address;
        if (skipped <= MAX_SKIPPED_BYTES) {
            *address -= skipped;
            return kernel->name;
        }
    }
    return "";
}

/* The driver's extension is exported by no name, so it has to be asked for. */
static uint64_t find_address(ze_kernel_handle_t kernel)
{
    ze_driver_handle_t driver;
    ze_result_t (*get_address)(ze_kernel_handle_t, uint64_t *);
    uint64_t address;
    if (LOADERS(zeDriverGet)(&(uint32_t){1}, &driver) != ZE_RESULT_SUCCESS ||
        LOADERS(zeDriverGetExtensionFunctionAddress)(driver, "zexKernelGetBaseAddress",
                                                     (void **)&get_address) != ZE_RESULT_SUCCESS ||
        get_address(kernel, &address) != ZE_RESULT_SUCCESS)
        fault("the driver does not tell a kernel's address");
    return address_of(address);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
INTERPOSED ze_result_t zeKernelCreate(ze_module_handle_t module, const ze_kernel_desc_t *desc,
                                      ze_kernel_handle_t *out)
{
    ze_result_t result = LOADERS(zeKernelCreate)(module, desc, out);
    if (result != ZE_RESULT_SUCCESS)
        return result;
    size_t name_bytes = strlen(desc->pKernelName) + 1;
    struct kernel *kernel = resize(NULL, sizeof *kernel + name_bytes);
    kernel->module = module;
    kernel->address = find_address(*out);
    memcpy(kernel->name, desc->pKernelName, name_bytes);
    gpu_lock();
    kernel->next = kernels;
    kernels = kernel;
    gpu_unlock();
    return result;
}

INTERPOSED ze_result_t zeModuleDestroy(ze_module_handle_t module)
{
    gpu_lock();
    for (struct kernel **link = &kernels, *kernel; (kernel = *link);) {
        if (kernel->module == module) {
            *link = kernel->next;
            free(kernel);
        } else {
            link = &kernel->next;
        }
    }
    gpu_unlock();
    return LOADERS(zeModuleDestroy)(module);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
