/* A host that submits kernels itself. This one appends the launches of a call in reverse, except
 * where one must follow the earlier ones. */
#include "groups.h"
#include "job.h"

enum { MAX_WAITING = 64 };

static struct host {
    zefill_handle_t zefill;
    ze_command_list_handle_t list;
    ze_kernel_handle_t kernels[MAX_WAITING];
    ze_group_count_t groups[MAX_WAITING];
    int count, appended, follows;
} host;

static void append_waiting(struct host *self)
{
    for (int i = self->count - 1; i >= self->appended; i--)
        ASSERT_OK(zeCommandListAppendLaunchKernel(self->list, self->kernels[i], &self->groups[i],
                                                  NO_EVENTS));
    self->appended = self->count;
    list_barrier(self->list);
}

static ze_result_t take_launch(void *state, const zefill_launch_t *launch)
{
    static const zefill_launch_t zeros;
    struct host *self = state;
    assert_ptr_equal(self, &host);
    assert_true(self->count < MAX_WAITING);
    assert_memory_equal(launch->reserved, zeros.reserved, sizeof zeros.reserved);
    if (launch->follows_earlier) {
        append_waiting(self);
        self->follows++;
    }
    const ze_kernel_desc_t desc = {ZE_STRUCTURE_TYPE_KERNEL_DESC,
                                   .pKernelName = launch->kernel_name};
    ze_kernel_handle_t kernel;
    ASSERT_OK(zeKernelCreate(launch->module, &desc, &kernel));
    ASSERT_OK(zeKernelSetGroupSize(kernel, launch->group_size, 1, 1));
    for (uint32_t i = 0; i < launch->pointer_count; i++)
        ASSERT_OK(zeKernelSetArgumentValue(kernel, i, sizeof(void *),
                                           launch->pointers[i] ? &launch->pointers[i] : NULL));
    ASSERT_OK(
        zeKernelSetArgumentValue(kernel, launch->pointer_count, launch->args_bytes, launch->args));
    self->kernels[self->count] = kernel;
    self->groups[self->count++] = (ze_group_count_t){launch->group_count, 1, 1};
    return ZE_RESULT_SUCCESS;
}

static void run_launches(void)
{
    append_waiting(&host);
    list_run(host.list);
    while (host.count)
        ASSERT_OK(zeKernelDestroy(host.kernels[--host.count]));
    host = (struct host){host.zefill, list_new()};
}

static int open_host(void **state)
{
    const zefill_options_t options = {.launcher = take_launch, .launcher_state = &host};
    host = (struct host){.list = list_new()};
    return zefill_open(gpu.context, gpu.device, &options, &host.zefill);
}

static int close_host(void **state)
{
    ASSERT_OK(zeCommandListDestroy(host.list));
    zefill_close(host.zefill);
    return 0;
}

static call_t call_for(const job_t *job, void *list)
{
    return (call_t){host.zefill,     list,
                    job->buffer.ptr, (call_words_t *)(void *)(job->buffer.ptr + CALL_BYTES),
                    job->work,       job->seed};
}

static void its_launches_do_each_operation(void **state)
{
    for (const operation_t *op = operations; op->name; op++) {
        if (op->family == ZEFILL_OP_MODES && !(gpu.info.simd_widths & 16))
            continue;
        job_t job = job_new(op, WORK_SOME, 180 + extra_seed);
        const call_t call = call_for(&job, &host);
        calls = (calls_t){0};
        ASSERT_OK(call_append(op, &call));
        assert_int_equal(calls.launches, host.appended);
        run_launches();
        job_check(&job);
        job_free(&job);
    }
}

/* Each tensor is one nibble. Side by side, the launches of a byte's two halves would lose one. */
static void only_a_launch_that_must_follow_says_so(void **state)
{
    enum { COUNT = 100 };
    buffer_t buffer = buffer_new(COUNT, 0, POISON_FF);
    for (int64_t step = 2; step > 0; step--) {
        static zefill_layout_t nibbles[COUNT];
        zefill_init_t entries[COUNT];
        for (int i = 0; i < COUNT; i++) {
            nibbles[i] = (zefill_layout_t){ZEFILL_U4, .offset0 = i * step};
            entries[i] = (zefill_init_t){buffer.ptr, &nibbles[i], .value = i % 15};
            element_write(buffer.expected, 4, i * step, i % 15);
        }
        ASSERT_OK(zefill_init_batch(host.zefill, (void *)&host, entries, COUNT, NO_EVENTS));
        assert_true(host.count > 2);
        assert_int_equal(host.follows, step == 1);
        run_launches();
        ASSERT_BUFFER(&buffer, "nibbles at steps of %d", (int)step);
    }
    buffer_free(&buffer);
}

static void another_list_is_refused(void **state)
{
    for (const operation_t *op = operations; op->name; op++) {
        job_t job = job_new(op, (op - operations) % 2 ? WORK_SOME : WORK_EMPTY, 181);
        const call_t call = call_for(&job, host.list);
        calls = (calls_t){0};
        ASSERT_REFUSED_WITH(call_append(op, &call), "launcher_state");
        assert_int_equal(host.count, 0);
        job_free(&job);
    }
}

int launcher_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(its_launches_do_each_operation, open_host, close_host),
        cmocka_unit_test_setup_teardown(only_a_launch_that_must_follow_says_so, open_host,
                                        close_host),
        cmocka_unit_test_setup_teardown(another_list_is_refused, open_host, close_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
