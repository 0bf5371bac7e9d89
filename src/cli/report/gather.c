/* The rate of a gather from L1. It bounds the normal distributions, and is the least certain input
 * of the model by which the kernels are tuned. */
#include "report.h"

#include <stdlib.h>

/* The table fits any L1, and has so many lines that the 16 lanes of a read rarely share one. The
 * items fill an Xe core. */
enum { TABLE_LOG2 = 10, TABLE_WORDS = 4 << TABLE_LOG2, GROUP_ITEMS = 256, CORE_ITEMS = 4096 };
enum { FULL_READS = 2048, LEAST_READS = 8, CHECKED_EVERY = 61 };

static const _Alignas(4) uint8_t spirv[] = {
#include "gather_bytes.h"
};

typedef struct {
    ze_kernel_handle_t kernel;
    uint32_t items, reads;
    uint32_t table[TABLE_WORDS];
    uint32_t *device_table, *device_sums;
} gather_t;

static void append_gather(const device_t *device, const void *what, ze_event_handle_t signal)
{
    const gather_t *gather = what;
    ze_group_count_t groups = {gather->items / GROUP_ITEMS, 1, 1};
    REQUIRE(
        zeCommandListAppendLaunchKernel(device->list, gather->kernel, &groups, signal, 0, NULL));
}

static void prepare(gather_t *gather, const device_t *device, ze_module_handle_t module)
{
    for (uint32_t i = 0; i < TABLE_WORDS; i++)
        gather->table[i] = i * i + 1;
    gather->device_table =
        device_alloc(device, sizeof gather->table + gather->items * sizeof(uint32_t));
    if (!gather->device_table)
        device_fail(text_of("%s has no free memory", device->properties.name));
    gather->device_sums = gather->device_table + TABLE_WORDS;
    REQUIRE(zeCommandListAppendMemoryCopy(device->list, gather->device_table, gather->table,
                                          sizeof gather->table, NO_EVENTS));
    device_run(device);

    ze_kernel_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC, .pKernelName = "gather"};
    uint32_t shift = 32 - TABLE_LOG2;
    REQUIRE(zeKernelCreate(module, &desc, &gather->kernel));
    REQUIRE(zeKernelSetGroupSize(gather->kernel, GROUP_ITEMS, 1, 1));
    REQUIRE(zeKernelSetArgumentValue(gather->kernel, 0, sizeof(void *), &gather->device_sums));
    REQUIRE(zeKernelSetArgumentValue(gather->kernel, 1, sizeof(void *), &gather->device_table));
    REQUIRE(zeKernelSetArgumentValue(gather->kernel, 2, sizeof shift, &shift));
    REQUIRE(zeKernelSetArgumentValue(gather->kernel, 3, sizeof gather->reads, &gather->reads));
}

/* A time is worth something only if the reads took place. */
static bool are_sums_right(const gather_t *gather, const device_t *device)
{
    uint32_t *sums = resize(NULL, gather->items, sizeof *sums);
    REQUIRE(zeCommandListAppendMemoryCopy(device->list, sums, gather->device_sums,
                                          gather->items * sizeof *sums, NO_EVENTS));
    device_run(device);
    bool are_right = true;
    for (uint32_t item = 0; item < gather->items; item += CHECKED_EVERY) {
        uint32_t state = item * item * 0x9e3779b9U + item, sum = 0;
        for (uint32_t i = 0; i < gather->reads; i++) {
            state = state * 0x915dU + 1;
            const uint32_t *entry = &gather->table[4 * (state >> (32 - TABLE_LOG2))];
            sum += entry[0] + entry[1] + entry[2] + entry[3];
        }
        are_right &= sums[item] == sum;
    }
    free(sums);
    return are_right;
}

static void print_rate(const gather_t *gather, const device_t *device, double us)
{
    double reads_per_us = (double)gather->items * gather->reads / us;
    uint32_t megahertz = device->properties.coreClockRate;
    printf(
        "  %u items each read %u entries of 16 bytes from a table of %s, in %.1f us: %.1f GB/s.\n",
        gather->items, gather->reads, size_text(sizeof gather->table).text, us,
        reads_per_us * 16 / 1e3);
    if (megahertz)
        printf(
            "  At %u MHz that is %.2f entries in each cycle of an Xe core. The model assumes 1.\n",
            megahertz, reads_per_us / megahertz / device->info.compute_units);
}

bool report_gather(const bench_timer_t *timer)
{
    const device_t *device = timer->device;
    ze_module_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_MODULE_DESC,
                             .format = ZE_MODULE_FORMAT_IL_SPIRV,
                             .inputSize = sizeof spirv,
                             .pInputModule = spirv,
                             /* for the same kind of reads as the library's */
                             .pBuildFlags = "-ze-opt-greater-than-4GB-buffer-required"};
    ze_module_handle_t module;
    ze_result_t built = zeModuleCreate(device->context, device->handle, &desc, &module, NULL);
    if (built != ZE_RESULT_SUCCESS) {
        printf("  Not measured: the driver's compiler failed with 0x%x.\n", (unsigned)built);
        return true;
    }

    uint32_t reads = FULL_READS / timer->settings->shrink;
    gather_t gather = {.items = device->info.compute_units * CORE_ITEMS,
                       .reads = reads < LEAST_READS ? LEAST_READS : reads};
    prepare(&gather, device, module);
    double us = timer_measure(timer, append_gather, &gather, true).median_us;
    bool is_right = are_sums_right(&gather, device);
    if (is_right)
        print_rate(&gather, device, us);
    else
        puts("  FAILED: the sums are wrong.");
    REQUIRE(zeMemFree(device->context, gather.device_table));
    REQUIRE(zeKernelDestroy(gather.kernel));
    REQUIRE(zeModuleDestroy(module));
    return is_right;
}
