#include "unit.h"

#include "device/device.h"

rig_t rig;
static long alive_before;

int unit_setup(void **state)
{
    (void)state;
    rig_init(&rig);
    stub_fail_step(0, ZE_RESULT_SUCCESS);
    stub.modules_made = stub.kernels_made = 0;
    alive_before = stub_alive();
    return 0;
}

int unit_teardown(void **state)
{
    (void)state;
    rig_close(&rig);
    assert_int_equal(stub_alive(), alive_before);
    return 0;
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (!strstr(text, part)) {
        print_error("\"%s\" lacks \"%s\"\n", text, part);
        _fail(file, line);
    }
}

void check_result(ze_result_t result, ze_result_t expected, const char *cause, const char *file,
                  int line)
{
    if (result != expected) {
        print_error("0x%x, not 0x%x; the last error is: %s\n", result, expected,
                    zefill_last_error());
        _fail(file, line);
    }
    if (cause) {
        check_contains(zefill_last_error(), cause, file, line);
        _assert_int_equal(rig.list.count, 0, file, line);
    }
}

bool embeds_native(void)
{
    return zf_binaries[0].native_count;
}

call_t call_on(rig_t *on)
{
    return (call_t){.zefill = on->zefill,
                    .list = &on->list,
                    .ptr = address(MEMORY),
                    .words = address(MEMORY + MEMORY_BYTES / 2)};
}

int count_launches(const list_t *list)
{
    int launches = 0;
    for (int i = 0; i < list->count; i++)
        launches += list->commands[i].kernel[0] != 0;
    return launches;
}

ze_result_t append(const operation_t *op)
{
    rig.list.count = 0;
    call_t call = call_on(&rig);
    return call_append(op, &call);
}

void append_all(void)
{
    for (const operation_t *op = operations; op->name; op++)
        assert_ok(append(op));
    rig.list.count = 0;
}

zefill_module_info_t module_of(const command_t *launch)
{
    zefill_module_info_t info;
    uint32_t index = 0;
    do
        assert_ok(zefill_get_module_info(rig.zefill, index++, &info));
    while (strcmp(info.name, launch->module) != 0);
    return info;
}

zefill_layout_t tagged(zefill_dtype_t dtype, const char *tag, const int64_t *dims)
{
    zefill_layout_t layout;
    assert_ok(zefill_layout_from_tag(&layout, dtype, (int)strcspn(tag, "0123456789"), dims, tag));
    return layout;
}
