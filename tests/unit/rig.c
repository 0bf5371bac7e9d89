#include "rig.h"

void rig_init(rig_t *rig)
{
    *rig = (rig_t){.driver = {0x1030000},
                   .context = {.allocations = {{MEMORY, MEMORY_BYTES}}},
                   .device = stub_arc(),
                   .list = {.context = &rig->context, .device = &rig->device}};
}

ze_result_t rig_open(rig_t *rig, const zefill_options_t *options)
{
    REQUIRE(!rig->zefill);
    return zefill_open(rig->list.context, rig->list.device, options, &rig->zefill);
}

void rig_close(rig_t *rig)
{
    zefill_close(rig->zefill);
    rig->zefill = NULL;
    rig->list.count = 0;
}

const command_t *rig_take_launch(rig_t *rig)
{
    REQUIRE(rig->list.count == 1 && rig->list.commands[0].kernel[0]);
    rig->list.count = 0;
    return &rig->list.commands[0];
}

size_t rig_export(rig_t *rig, uint8_t blob[BLOB_CAPACITY])
{
    size_t bytes = BLOB_CAPACITY;
    REQUIRE(zefill_export_cache(rig->zefill, &rig->driver, blob, &bytes) == ZE_RESULT_SUCCESS);
    return bytes;
}

zefill_device_info_t rig_info(const rig_t *rig)
{
    zefill_device_info_t info;
    REQUIRE(zefill_get_device_info(rig->zefill, &info) == ZE_RESULT_SUCCESS);
    return info;
}

void *address(uintptr_t value)
{
    return (void *)value; /* NOLINT(performance-no-int-to-ptr): nothing is behind it */
}
