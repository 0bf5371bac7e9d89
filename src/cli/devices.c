/* zefill devices */
#include "device.h"

#include <stdio.h>
#include <stdlib.h>

static const char help[] = "Usage: zefill devices\n\n"
                           "Lists the Level Zero devices. It loads the kernels on each, and tells\n"
                           "whether a native binary or SPIR-V was used, and why.\n";

void device_print_features(const device_t *device)
{
    const zefill_device_info_t *info = &device->info;
    text_t widths = {""};
    for (uint32_t width = 8; width <= 32; width *= 2)
        if (info->simd_widths & width)
            text_append(&widths, "%s%u", *widths.text ? ", " : "", width);

    printf("  Hardware       %s, %u compute units, %s\n", device_is_cpu(device) ? "CPU" : "GPU",
           info->compute_units, size_text(device->memory_bytes).text);
    if (device->properties.vendorId)
        printf("  PCI id         %04x:%04x\n", device->properties.vendorId,
               device->properties.deviceId);
    printf("  SIMD widths    %s\n", *widths.text ? widths.text : "none");
    printf("  Registers      %s\n", info->max_registers > 128 ? "128 or 256" : "128");
    printf("  Matrix engine  %s\n",
           info->dpas_width ? text_of("dpas, %u wide", info->dpas_width).text : "none");
    printf("  Stores         %s\n",
           info->stores == ZEFILL_STORES_BLOCK ? "sub-group block writes" : "16-byte vectors");
}

void device_print_modules(const device_t *device)
{
    static const char *const binaries[] = {
        [ZEFILL_BINARY_NONE] = "not loaded",
        [ZEFILL_BINARY_NATIVE] = "native",
        [ZEFILL_BINARY_CACHE] = "cache",
        [ZEFILL_BINARY_SPIRV] = "SPIR-V",
    };
    printf("\n  %-25s %-11s %s\n", "Module", "Binary", "Why");
    for (uint32_t i = 0; i < device->info.module_count; i++) {
        zefill_module_info_t module;
        REQUIRE(zefill_get_module_info(device->zefill, i, &module));
        if (module.operations)
            printf("  %-25s %-11s %s\n", module.name, binaries[module.binary], module.reason);
    }
}

int devices_command(int argc, char **argv)
{
    static const struct option options[] = {{"help", no_argument, NULL, 'h'}, {0}};
    next_option(argc, argv, options, help);
    refuse_operands(argc, argv);

    device_t devices[MAX_DEVICES];
    unsigned count = device_find(devices), usable = 0;
    puts(device_origin(&devices[0]).text);
    for (unsigned i = 0; i < count; i++) {
        printf("\nDevice %u: %s\n", i, devices[i].properties.name);
        fflush(stdout); /* compiling SPIR-V takes a moment */
        zefill_options_t everything = {.preload = ZEFILL_OP_ALL};
        if (device_open(&devices[i], &everything) == ZE_RESULT_SUCCESS) {
            device_print_features(&devices[i]);
            device_print_modules(&devices[i]);
            usable++;
        } else {
            printf("  Not usable: %s\n", zefill_last_error());
        }
        device_close(&devices[i]);
    }
    return usable ? EXIT_SUCCESS : EXIT_FAILURE;
}
