/* Only when a launch fills the device does a work item walk over several runs. Each kernel for
 * constants has its own unrolled walk over lone nibbles, which the small layouts do not reach. */
#include "check.h"
#include "expected.h"
#include "groups.h"

enum { STEPS = 5, SLICES = 2, MOST_ROWS = 1 << 19 };

/* Every byte has one nibble of data and one of padding. A further slice is padding if `is_padded`.
 */
static zefill_layout_t lone_nibbles(bool is_padded)
{
    const ze_device_properties_t *device = &gpu.properties;
    int64_t rows = (int64_t)STEPS * gpu.info.compute_units * device->numEUsPerSubslice *
                   device->numThreadsPerEU * device->physicalEUSimdWidth / SLICES;
    rows = rows < MOST_ROWS ? rows + 1 : MOST_ROWS;
    return (zefill_layout_t){
        .dtype = ZEFILL_U4,
        .ndims = 3,
        .dims = {SLICES, rows, 1},
        .padded_dims = {SLICES + is_padded, rows, 2},
        .strides = {2 * rows, 2, 1},
    };
}

static void check_operation(const char *name, zefill_layout_t layout, size_t count)
{
    const uint64_t value = 9;
    const int32_t ids[SLICES] = {1, 0};
    int32_t *device_ids = gpu_alloc(sizeof ids);
    gpu_copy(device_ids, ids, sizeof ids);
    size_t bytes = reference_bytes(&layout);
    buffer_t buffer = buffer_new(count * bytes, 0, count);
    zefill_init_t tensors[] = {{buffer.ptr, &layout}, {buffer.ptr + bytes, &layout}};
    arguments_t arguments = {
        .zefill = gpu.zefill,
        .list = list_new(),
        .tensors = tensors,
        .count = count,
        .value = &value,
        .slices = {.id_type = ZEFILL_S32, .ids = device_ids, .count = SLICES},
    };
    ASSERT_OK(operation_named(name)->append(&arguments));
    list_run(arguments.list);

    tensors[0].ptr = buffer.expected;
    tensors[1].ptr = buffer.expected + bytes;
    arguments.slices.ids = ids;
    expect_operation(name, &arguments);
    ASSERT_BUFFER(&buffer, "%s of %s", name, layout_text(&layout));
    buffer_free(&buffer);
    gpu_free(device_ids);
}

static void items_walk_over_many_lone_nibbles(void **state)
{
    check_operation("zero_pad", lone_nibbles(false), 1);
    check_operation("zero_pad", lone_nibbles(true), 1);
    check_operation("zero_pad_batch", lone_nibbles(false), 2);
    check_operation("fill_slices", lone_nibbles(false), 1);
}

int long_walks_tests(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(items_walk_over_many_lone_nibbles)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
