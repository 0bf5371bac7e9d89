/* A layout that the handle remembers must give what it gave the first time, and no other may. */
#include "layouts.h"
#include "reference.h"
#include "unit.h"

static uint64_t digest;

static void add_to_digest(const command_t *command)
{
    digest = digest * 31 + (uintptr_t)command->pointers[0] + command->group_count;
    for (size_t i = 0; i < command->args_bytes; i++)
        digest = digest * 31 + command->args[i];
}

typedef struct {
    zefill_layout_t layout;
    uintptr_t ptr;
    uint64_t value;
    bool is_padding;
} fill_t;

/* Stands for the call's result and all its launches. */
static uint64_t outcome(zefill_handle_t zefill, const fill_t *fill)
{
    digest = 0;
    ze_result_t result = (fill->is_padding ? zefill_fill_padding : zefill_fill_tensor)(
        zefill, &rig.list, address(fill->ptr), &fill->layout, &fill->value, NO_EVENTS);
    return digest + result;
}

/* Changes one thing, which may make the call invalid. */
static void change(prng_t *prng, fill_t *fill)
{
    zefill_layout_t *layout = &fill->layout;
    int64_t d = prng_range(prng, 0, layout->ndims - 1);
    int64_t b = layout->inner_nblks ? prng_range(prng, 0, layout->inner_nblks - 1) : 0;
    int64_t *numbers[] = {&layout->dims[d],          &layout->padded_dims[d],
                          &layout->strides[d],       &layout->padded_offsets[d],
                          &layout->block_offsets[d], &layout->inner_blks[b],
                          &layout->offset0};
    switch (prng_range(prng, 0, 15)) {
    case 0:
        fill->ptr += 1U << prng_range(prng, 0, 9);
        break;
    case 1:
        fill->ptr = MEMORY + MEMORY_BYTES - 256 + fill->ptr % 256;
        break;
    case 2:
        fill->value ^= 1ULL << prng_range(prng, 0, reference_bits(layout->dtype) - 1);
        break;
    case 3:
        fill->is_padding = !fill->is_padding;
        break;
    case 4:
        layout->dtype = (zefill_dtype_t)prng_range(prng, 0, ZEFILL_U64);
        break;
    case 5:
        layout->inner_idxs[b] = (int)d;
        break;
    case 6:
        layout->reserved[prng_range(prng, 0, 7)] = 1;
        break;
    case 7:
        --*(prng_one_in(prng, 2) ? &layout->ndims : &layout->inner_nblks);
        break;
    default:
        *PRNG_PICK(prng, numbers) += prng_one_in(prng, 2) ? 1 : -1;
    }
}

TEST(a_used_handle_plans_as_a_new_one_does)
{
    assert_ok(rig_open(&rig, NULL));
    rig.list.observe = add_to_digest;
    prng_t prng = {12};
    for (int i = 0; i < 3000; i++) {
        fill_t fill = {.layout = any_layout(&prng, i % 4 ? 4096 : 1 << 26),
                       .value = prng_next(&prng)};
        fill.ptr = MEMORY + (1ULL << 32) + any_misalignment(&prng, fill.layout.dtype);
        fill.is_padding = prng_one_in(&prng, 2);
        uint64_t first = outcome(rig.zefill, &fill);
        assert_int_equal(outcome(rig.zefill, &fill), first);

        change(&prng, &fill);
        zefill_handle_t fresh;
        assert_ok(zefill_open(&rig.context, &rig.device, NULL, &fresh));
        assert_int_equal(outcome(rig.zefill, &fill), outcome(fresh, &fill));
        zefill_close(fresh);
    }
}

TEST(a_batch_chooses_its_own_steps_for_remembered_boxes)
{
    assert_ok(rig_open(&rig, NULL));
    rig.list.observe = add_to_digest;
    prng_t prng = {13};
    for (int i = 0; i < 300; i++) {
        zefill_layout_t layout = any_layout(&prng, 1 << 26);
        zefill_tensor_t tensors[3];
        for (size_t k = 0; k < COUNT_OF(tensors); k++)
            tensors[k] = (zefill_tensor_t){address(MEMORY + (k + 1) * (1ULL << 32)), &layout};
        /* The first time, the first tensor's boxes are planned. The second time they are recalled.
         */
        uint64_t digests[2];
        for (int time = 0; time < 2; time++) {
            digest = 0;
            assert_ok(zefill_zero_pad_batch(rig.zefill, &rig.list, tensors, 3, NO_EVENTS));
            digests[time] = digest;
        }
        assert_int_equal(digests[0], digests[1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        UNIT(a_used_handle_plans_as_a_new_one_does),
        UNIT(a_batch_chooses_its_own_steps_for_remembered_boxes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
