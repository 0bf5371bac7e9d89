/* Zero-pad beside a writer of the tensor's data. A kernel that read data and stored it back would
 * leave the right bytes when run alone, and lose a write here. A race cannot be forced, so a pass
 * is evidence and not proof. */
#include "check.h"
#include "groups.h"

#include <string.h>

static const struct {
    zefill_dtype_t dtype;
    const char *tag;
    int64_t channels;
} shapes[] = {
    {ZEFILL_U8, "aBc32b", 3}, {ZEFILL_F16, "aBc16b", 9},   {ZEFILL_F32, "aBc8b", 3},
    {ZEFILL_U4, "aBc16b", 6}, {ZEFILL_S8, "ABc4b2a4b", 5}, {ZEFILL_U8, "aBc5b", 2},
};

static ze_command_list_handle_t record(tensor_op_t op, void *ptr, const zefill_layout_t *layout,
                                       uint64_t value, int times)
{
    ze_command_list_handle_t list = list_new();
    for (int i = 0; i < times; i++)
        ASSERT_OK(append_tensor_op(op, list, ptr, layout, value));
    ASSERT_OK(zeCommandListClose(list));
    return list;
}

static void a_kernel_on_another_queue_keeps_its_writes(void **state)
{
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        zefill_layout_t layout =
            TAGGED(shapes[i].dtype, shapes[i].tag, 2, shapes[i].channels, 4096);
        buffer_t buffer = buffer_new(reference_bytes(&layout), 0, POISON_FF);
        reference_fill_padding(buffer.expected, &layout, 0);
        ze_command_list_handle_t padder = record(ZERO_PAD, buffer.ptr, &layout, 0, 4);
        for (uint64_t value = 1; value <= 8; value++) {
            ze_command_list_handle_t writer = record(FILL_TENSOR, buffer.ptr, &layout, value, 1);
            ze_command_queue_handle_t queue = queue_start(padder);
            list_execute(writer);
            queue_finish(queue);
            ASSERT_OK(zeCommandListDestroy(writer));
            reference_fill_data(buffer.expected, &layout, value);
            ASSERT_BUFFER(&buffer, "%s", layout_text(&layout));
        }
        ASSERT_OK(zeCommandListDestroy(padder));
        buffer_free(&buffer);
    }
}

static void a_launch_with_no_barrier_keeps_its_writes(void **state)
{
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        zefill_layout_t layout = TAGGED(shapes[i].dtype, shapes[i].tag, 2, shapes[i].channels, 512);
        buffer_t buffer = buffer_for(&layout, 0, POISON_FF);
        ze_command_list_handle_t list = list_new();
        ASSERT_OK(append_tensor_op(FILL_TENSOR, list, buffer.ptr, &layout, 7));
        ASSERT_OK(append_tensor_op(ZERO_PAD, list, buffer.ptr, &layout, 0));
        list_run(list);
        reference_fill_data(buffer.expected, &layout, 7);
        reference_fill_padding(buffer.expected, &layout, 0);
        ASSERT_BUFFER(&buffer, "%s", layout_text(&layout));
        buffer_free(&buffer);
    }
}

/* Counts upwards in every byte of data until `queue` is idle. Returns how many writes were undone.
 */
static size_t write_data_until_idle(volatile uint8_t *tensor, const uint8_t *is_data, size_t bytes,
                                    ze_command_queue_handle_t queue)
{
    size_t lost = 0;
    uint8_t value = 0xff;
    do {
        for (int round = 0; round < 1000; round++, value++)
            for (size_t i = 0; i < bytes; i++)
                if (is_data[i]) {
                    lost += tensor[i] != value;
                    tensor[i] = (uint8_t)(value + 1);
                }
    } while (zeCommandQueueSynchronize(queue, 0) == ZE_RESULT_NOT_READY);
    return lost;
}

static void the_host_keeps_its_writes(void **state)
{
    ze_host_mem_alloc_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        zefill_layout_t layout = TAGGED(shapes[i].dtype, shapes[i].tag, 1, shapes[i].channels, 4);
        uint8_t is_data[128] = {0}, *tensor = NULL;
        size_t bytes = reference_bytes(&layout);
        assert_true(bytes <= sizeof is_data);
        reference_fill_data(is_data, &layout, UINT64_MAX);
        ASSERT_OK(zeMemAllocHost(gpu.context, &desc, bytes, 64, (void **)&tensor));
        memset(tensor, 0xff, bytes);
        ze_command_list_handle_t padder = record(ZERO_PAD, tensor, &layout, 0, 500);
        ze_command_queue_handle_t queue = queue_start(padder);
        size_t lost = write_data_until_idle(tensor, is_data, bytes, queue);
        queue_finish(queue);
        if (lost)
            fail_msg("%zu writes were lost in %s", lost, layout_text(&layout));
        for (size_t j = 0; j < bytes; j++)
            assert_true(is_data[j] || tensor[j] == 0);
        ASSERT_OK(zeCommandListDestroy(padder));
        gpu_free(tensor);
    }
}

int races_tests(void)
{
    const struct CMUnitTest on_the_device[] = {
        cmocka_unit_test(a_kernel_on_another_queue_keeps_its_writes),
        cmocka_unit_test(a_launch_with_no_barrier_keeps_its_writes)};
    const struct CMUnitTest with_the_host[] = {cmocka_unit_test(the_host_keeps_its_writes)};
    int failed = cmocka_run_group_tests(on_the_device, NULL, NULL);
    ze_device_memory_access_properties_t access = {
        .stype = ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES};
    ASSERT_OK(zeDeviceGetMemoryAccessProperties(gpu.device, &access));
    if (access.hostAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT)
        return failed + cmocka_run_group_tests(with_the_host, NULL, NULL);
    print_message("No race with the host: it may not touch memory while this device runs.\n");
    return failed;
}
