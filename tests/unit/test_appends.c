/* What reaches the command list: launches, events and batches. */
#include "kernels/flat/fill.h"
#include "kernels/tensor/box.h"
#include "unit.h"

static char event_objects[3];
#define EVENT(i) ((ze_event_handle_t)(void *)&event_objects[i])
static ze_event_handle_t waits[] = {EVENT(1), EVENT(2)};

/* Bit 0 of `events` gives a signal, and bit 1 gives waits. */
static call_t call_with(int events)
{
    rig.list.count = 0;
    call_t call = call_on(&rig);
    call.signal = events & 1 ? EVENT(0) : NULL;
    call.wait_count = events & 2 ? 2 : 0;
    call.waits = waits;
    return call;
}

/* The list holds so many launches, each after the waits, and signals once, after all of them. */
static void expect_launches(const call_t *call, int launches)
{
    assert_int_equal(count_launches(&rig.list), launches);
    if (launches <= 1)
        assert_int_equal(rig.list.count, launches || call->signal || call->wait_count);
    bool is_behind_barrier = false;
    for (int i = 0; i < rig.list.count; i++) {
        const command_t *command = &rig.list.commands[i];
        bool is_barrier = !command->kernel[0], is_last = i == rig.list.count - 1;
        assert_ptr_equal(command->signal, is_last ? call->signal : NULL);
        if (command->signal && launches > 1)
            assert_true(is_barrier);
        /* A barrier with waits would wait for them alone, and not for the launches. */
        if (is_barrier && launches)
            assert_int_equal(command->wait_count, 0);
        else if (!is_behind_barrier)
            assert_int_equal(command->wait_count, call->wait_count);
        assert_memory_equal(command->waits, waits, command->wait_count * sizeof(void *));
        is_behind_barrier |= is_barrier;
    }
}

TEST(a_simple_tensor_takes_one_launch_and_events_pass_through)
{
    assert_ok(rig_open(&rig, NULL));
    for (const operation_t *op = operations; op->name; op++) {
        for (int events = 0; events < 4; events++) {
            call_t call = call_with(events);
            assert_ok(call_append(op, &call));
            assert_true(rig.list.count > 0);
            expect_launches(&call, sample_takes_one_launch(op) ? 1 : count_launches(&rig.list));
            assert_in_range(rig.list.commands[0].pointers[0], MEMORY, MEMORY + CALL_BYTES - 1);
        }
    }
}

TEST(with_nothing_to_do_nothing_is_launched_or_loaded)
{
    assert_ok(rig_open(&rig, NULL));
    for (int events = 0; events < 4; events++) {
        for (const operation_t *op = operations; op->name; op++) {
            for (work_t work = WORK_EMPTY; work <= WORK_NEEDLESS; work++) {
                call_t call = call_with(events);
                call.work = work;
                assert_ok(call_append(op, &call));
                expect_launches(&call, 0);
            }
        }
    }
    assert_int_equal(stub.modules_made, 0);
}

TEST(every_operation_refuses_a_bad_target)
{
#define REFUSE(field, value, error, cause)                                                         \
    do {                                                                                           \
        call_t call = call_with(3);                                                                \
        call.field = value;                                                                        \
        assert_refused(call_append(op, &call), error, cause);                                      \
    } while (0)
    assert_ok(rig_open(&rig, NULL));
    ze_event_handle_t with_null[] = {EVENT(1), NULL};
    for (const operation_t *op = operations; op->name; op++) {
        REFUSE(zefill, NULL, INVALID_NULL_HANDLE, "zefill is NULL");
        REFUSE(list, NULL, INVALID_NULL_HANDLE, "list is NULL");
        REFUSE(ptr, NULL, INVALID_NULL_POINTER, "is NULL");
        REFUSE(ptr, address(MEMORY - 8), INVALID_ARGUMENT, "no allocation");
        REFUSE(waits, NULL, INVALID_NULL_POINTER, "wait_count is 2");
        REFUSE(waits, with_null, INVALID_NULL_HANDLE, "waits[1]");
        if (!(op->takes & TAKES_ONE_WORD))
            REFUSE(ptr, address(MEMORY + MEMORY_BYTES - 8), INVALID_SIZE, "8 left");
        if (op->padding == EFFECT_COUNT) {
            REFUSE(words, NULL, INVALID_NULL_POINTER, "count");
            REFUSE(words, address(MEMORY + 4), UNSUPPORTED_ALIGNMENT, "count");
            REFUSE(words, address(8), INVALID_ARGUMENT, "count");
        }
    }
}

TEST(bad_arguments_are_named)
{
    assert_ok(rig_open(&rig, NULL));
    zefill_layout_t layout = tagged(ZEFILL_F32, "aB8b", DIMS(3, 3));
    const char pattern[257] = "";
#define FILL(...) zefill_fill(TARGET(MEMORY), 0, __VA_ARGS__, NO_EVENTS)
    assert_refused(FILL(NULL, 1), INVALID_NULL_POINTER, "pattern");
    assert_refused(FILL(pattern, 0), INVALID_SIZE, "pattern_bytes is 0");
    assert_refused(FILL(pattern, 257), INVALID_SIZE, "pattern_bytes is 257");
    assert_refused(zefill_zero_pad(TARGET(MEMORY), NULL, NO_EVENTS), INVALID_NULL_POINTER,
                   "layout");
    assert_refused(zefill_zero_pad(TARGET(MEMORY + 2), &layout, NO_EVENTS), UNSUPPORTED_ALIGNMENT,
                   "4 bytes");
    assert_refused(zefill_fill_tensor(TARGET(MEMORY), &layout, NULL, NO_EVENTS),
                   INVALID_NULL_POINTER, "value");
    assert_refused(zefill_fill_padding(TARGET(MEMORY), &layout, NULL, NO_EVENTS),
                   INVALID_NULL_POINTER, "value");
    assert_refused(zefill_zero_out_batch(rig.zefill, &rig.list, NULL, 1, NO_EVENTS),
                   INVALID_NULL_POINTER, "buffers");
    assert_refused(zefill_zero_pad_batch(rig.zefill, &rig.list, NULL, 1, NO_EVENTS),
                   INVALID_NULL_POINTER, "tensors");

    /* Calls that succeed leave the message. */
    assert_ok(zefill_zero_out_batch(rig.zefill, &rig.list, NULL, 0, NO_EVENTS));
    assert_ok(zefill_zero_pad_batch(rig.zefill, &rig.list, NULL, 0, NO_EVENTS));
    append_all();
    assert_string_equal(zefill_last_error(), "tensors is NULL");
}

TEST(a_counter_is_checked_and_does_not_outlive_its_launch)
{
    assert_ok(rig_open(&rig, NULL));
    zefill_layout_t layout = tagged(ZEFILL_F32, "aB8b", DIMS(3, 3));
    for (int tensor = 0; tensor < 2; tensor++) {
#define WITH_COUNTER(at)                                                                           \
    (random.counter = address(at),                                                                 \
     tensor ? zefill_fill_random_tensor(TARGET(MEMORY), &layout, &random, NO_EVENTS)               \
            : zefill_fill_random(TARGET(MEMORY), ZEFILL_F32, 9, &random, NO_EVENTS))
        zefill_random_t random = {0};
        assert_refused(WITH_COUNTER(MEMORY + 4), UNSUPPORTED_ALIGNMENT, "random.counter");
        assert_refused(WITH_COUNTER(8), INVALID_ARGUMENT, "random.counter");
        assert_ok(WITH_COUNTER(MEMORY + 800));
        assert_ptr_equal(rig_take_launch(&rig)->pointers[tensor ? SLOTS : 1], random.counter);
        assert_ok(WITH_COUNTER(0));
        assert_null(rig_take_launch(&rig)->pointers[tensor ? SLOTS : 1]);
    }
}

TEST(a_batch_packs_64_buffers_to_a_launch_and_leaves_no_stale_pointer)
{
    assert_ok(rig_open(&rig, NULL));
    zefill_buffer_t buffers[600] = {0};
    for (size_t i = 1; i < COUNT_OF(buffers); i += 2)
        buffers[i] = (zefill_buffer_t){address(MEMORY + 1000 * i), i};
    for (int count = COUNT_OF(buffers); count >= 0; count--) {
        call_t call = call_with(3);
        assert_ok(
            zefill_zero_out_batch(rig.zefill, &rig.list, buffers, count, call.signal, 2, waits));
        int launches = (count / 2 + 63) / 64;
        expect_launches(&call, launches);
        for (int slot = 0; slot < launches * 64; slot++) {
            const command_t *launch = &rig.list.commands[slot / 64];
            const struct zero_batch_args *args = (const void *)launch->args;
            zefill_buffer_t buffer = buffers[slot < count / 2 ? 2 * slot + 1 : 0];
            assert_ptr_equal(launch->pointers[slot % 64], buffer.ptr);
            assert_int_equal(args->bytes[slot % 64], buffer.bytes);
        }
    }
}

TEST(tensors_with_padding_share_launches_and_leave_no_stale_pointer)
{
    assert_ok(rig_open(&rig, NULL));
    /* The first has several boxes, which its tensors share. */
    zefill_layout_t padded = tagged(ZEFILL_F32, "ABc8b8a", DIMS(11, 11, 2));
    zefill_layout_t dense = tagged(ZEFILL_F32, "aB8b", DIMS(3, 8));
    zefill_tensor_t tensors[2 * (2 * SLOTS + 2)];
    for (size_t i = 0; i < COUNT_OF(tensors); i++)
        tensors[i] = (zefill_tensor_t){address(MEMORY + 4096 * i), i % 2 ? &padded : &dense};
    for (int count = COUNT_OF(tensors); count >= 0; count--) {
        call_t call = call_with(3);
        assert_ok(
            zefill_zero_pad_batch(rig.zefill, &rig.list, tensors, count, call.signal, 2, waits));
        int launches = (count / 2 + SLOTS - 1) / SLOTS;
        expect_launches(&call, launches);
        for (int slot = 0; slot < launches * SLOTS; slot++) {
            const command_t *launch = &rig.list.commands[slot / SLOTS];
            if (slot < count / 2 || launch->pointer_count > 1)
                assert_ptr_equal(launch->pointers[slot % SLOTS],
                                 slot < count / 2 ? tensors[2 * slot + 1].ptr : NULL);
        }
    }
}

TEST(a_barrier_lies_between_the_two_nibbles_of_a_byte)
{
    assert_ok(rig_open(&rig, NULL));
    zefill_layout_t parent = tagged(ZEFILL_U4, "AB16b2a", DIMS(2, 9)), rows[2];
    zefill_tensor_t tensors[2];
    for (int i = 0; i < 2; i++) {
        assert_ok(zefill_layout_view(&rows[i], &parent, DIMS(i, 0), DIMS(1, 9)));
        tensors[i] = (zefill_tensor_t){address(MEMORY), &rows[i]};
    }
    assert_ok(zefill_zero_pad_batch(rig.zefill, &rig.list, tensors, 2, EVENT(0), 2, waits));
    assert_int_equal(rig.list.count, 4);
    for (int i = 0; i < 4; i++) {
        const command_t *command = &rig.list.commands[i];
        bool is_barrier = i % 2;
        assert_int_equal(command->kernel[0] == 0, is_barrier);
        assert_int_equal(command->wait_count, is_barrier ? 0 : 2);
        assert_ptr_equal(command->signal, i == 3 ? EVENT(0) : NULL);
    }
}

TEST(one_bad_entry_refuses_the_whole_batch)
{
    assert_ok(rig_open(&rig, NULL));
    zefill_layout_t layout = tagged(ZEFILL_F32, "aB8b", DIMS(3, 3));
    zefill_buffer_t buffers[200];
    zefill_tensor_t tensors[200];
    for (int i = 0; i < 200; i++) {
        buffers[i] = (zefill_buffer_t){address(MEMORY), 100};
        tensors[i] = (zefill_tensor_t){address(MEMORY), &layout};
    }
    buffers[199].bytes = MEMORY_BYTES + 1;
    tensors[199].layout = NULL;
    assert_refused(zefill_zero_out_batch(rig.zefill, &rig.list, buffers, 200, EVENT(0), 2, waits),
                   INVALID_SIZE, "buffers[199]: ");
    /* The allocation is known from the entries before, and still has its start. */
    buffers[199] = (zefill_buffer_t){address(MEMORY - 1), 2};
    assert_refused(zefill_zero_out_batch(rig.zefill, &rig.list, buffers, 200, EVENT(0), 2, waits),
                   INVALID_ARGUMENT, "buffers[199]: ");
    assert_refused(zefill_zero_pad_batch(rig.zefill, &rig.list, tensors, 200, EVENT(0), 2, waits),
                   INVALID_NULL_POINTER, "tensors[199]: layout is NULL");
}

/* Intel's drivers hand out addresses up to the very end. */
TEST(entries_that_overlap_are_found_just_below_2_to_the_64)
{
    const uintptr_t start = UINTPTR_MAX - 64;
    rig.context.allocations[0] = (range_t){start, 64};
    assert_ok(rig_open(&rig, NULL));
    const zefill_layout_t half = tagged(ZEFILL_U8, "a", DIMS(32));
    zefill_init_t entries[] = {{.ptr = address(start + 32), .layout = &half},
                               {.ptr = address(start + 1), .layout = &half}};
    assert_refused(zefill_init_batch(rig.zefill, &rig.list, entries, 2, NO_EVENTS),
                   INVALID_ARGUMENT, "entries[1] and entries[0] overlap");
    entries[1].ptr = address(start);
    assert_ok(zefill_init_batch(rig.zefill, &rig.list, entries, 2, NO_EVENTS));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_simple_tensor_takes_one_launch_and_events_pass_through),
        UNIT(with_nothing_to_do_nothing_is_launched_or_loaded),
        UNIT(every_operation_refuses_a_bad_target),
        UNIT(bad_arguments_are_named),
        UNIT(a_counter_is_checked_and_does_not_outlive_its_launch),
        UNIT(a_batch_packs_64_buffers_to_a_launch_and_leaves_no_stale_pointer),
        UNIT(tensors_with_padding_share_launches_and_leave_no_stale_pointer),
        UNIT(a_barrier_lies_between_the_two_nibbles_of_a_byte),
        UNIT(one_bad_entry_refuses_the_whole_batch),
        UNIT(entries_that_overlap_are_found_just_below_2_to_the_64),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
