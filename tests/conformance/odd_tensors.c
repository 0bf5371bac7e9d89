/* The odd tensors of real models: scalars, broadcasts, empty ones, and the shards of ranks that
 * have no data. */
#include "check.h"
#include "expected.h"
#include "groups.h"
#include "random_reference.h"

#include <math.h>

static const zefill_random_t normal = {ZEFILL_NORMAL, .seed = 5, .stddev = 1};

/* Runs an operation on `given`, which must write what the reference does to its plain form. */
static void check_operation(const char *name, const zefill_layout_t *given,
                            const zefill_random_t *random, arguments_t arguments)
{
    const zefill_layout_t plain = reference_plain(given);
    const uint64_t value = 0x0123456789abcdef;
    buffer_t buffer = buffer_for(&plain, 0, POISON_FF);
    zefill_init_t tensor = {buffer.ptr, given, random, .value = !random};
    arguments.zefill = gpu.zefill;
    arguments.list = list_new();
    arguments.tensors = &tensor;
    arguments.count = 1;
    arguments.value = &value;
    ASSERT_OK(operation_named(name)->append(&arguments));
    list_run(arguments.list);
    tensor.ptr = buffer.expected;
    tensor.layout = &plain;
    expect_operation(name, &arguments);
    ASSERT_BUFFER(&buffer, "%s of %s", name, layout_text(given));
    buffer_free(&buffer);
}

static void check_constants(const zefill_layout_t *layout)
{
    static const char *const names[] = {"zero_pad", "zero_pad_batch", "fill_padding", "fill_tensor",
                                        "init_batch"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        check_operation(names[i], layout, NULL, (arguments_t){0});
}

static void check_random(const zefill_layout_t *layout, const zefill_random_t *random)
{
    check_operation("fill_random_tensor", layout, random, (arguments_t){0});
    check_operation("init_batch", layout, random, (arguments_t){0});
}

static void a_scalar_is_one_element(void **state)
{
    FOR_EACH_DTYPE(dtype)
    {
        const zefill_layout_t scalar = {dtype, .offset0 = dtype % 2};
        assert_int_equal(zefill_layout_bytes(&scalar), bytes_of(dtype, 1 + dtype % 2));
        check_constants(&scalar);
        check_random(&scalar, &(zefill_random_t){.seed = 4});
    }
}

static void dims_and_strides_are_enough(void **state)
{
    const zefill_layout_t strided = {ZEFILL_F16, 3, .dims = {3, 4, 5}, .strides = {50, 1, -6}};
    check_constants(&strided);
    check_random(&strided, &normal);
}

static void a_broadcast_takes_constants(void **state)
{
    check_constants(&(zefill_layout_t){ZEFILL_F32, 2, .dims = {4, 3}, .strides = {1, 0}});
    check_constants(&(zefill_layout_t){ZEFILL_U4, 2, .dims = {1LL << 30, 1LL << 30}});
    prng_t prng = {170 + extra_seed};
    for (int i = 0; i < 100; i++) {
        zefill_layout_t layout = any_layout(&prng, 400);
        if (layout.ndims == ZEFILL_MAX_DIMS)
            continue;
        int d = layout.ndims++;
        layout.dims[d] = layout.padded_dims[d] = prng_range(&prng, 2, 1000);
        check_constants(&layout);
    }
}

static void a_broadcast_takes_nothing_that_varies_along_it(void **state)
{
    const zefill_layout_t layout = {ZEFILL_F32, 2, .dims = {4, 3}, .strides = {1, 0}};
    buffer_t buffer = buffer_new(4 * sizeof(float), 0, POISON_FF), id = buffer_new(4, 0, POISON_FF);
    element_write(id.expected, 32, 0, 2);
    buffer_upload(&id);
    const zefill_slices_t row = {0, ZEFILL_S32, id.ptr, 1}, column = {1, ZEFILL_S32, id.ptr, 1};
    const zefill_tails_t tails = {1, ZEFILL_S32, id.ptr};
    const zefill_init_t entry = {buffer.ptr, &layout, &normal};
    const uint32_t value = 7;
    ze_command_list_handle_t list = list_new();
    calls = (calls_t){0};
#define TENSOR gpu.zefill, list, buffer.ptr, &layout
    ASSERT_REFUSED_WITH(zefill_fill_random_tensor(TENSOR, &normal, NO_EVENTS), "strides[1] is 0");
    ASSERT_REFUSED_WITH(zefill_init_batch(gpu.zefill, list, &entry, 1, NO_EVENTS),
                        "strides[1] is 0");
    ASSERT_REFUSED_WITH(zefill_fill_slices(TENSOR, &column, &value, NO_EVENTS), "strides[1] is 0");
    ASSERT_REFUSED_WITH(zefill_fill_tails(TENSOR, &row, &tails, &value, NO_EVENTS),
                        "strides[1] is 0");
    ASSERT_OK(zefill_fill_slices(TENSOR, &row, &value, NO_EVENTS));
    list_run(list);
    element_write(buffer.expected, 32, 2, value);
    ASSERT_BUFFER(&buffer, "a row of a broadcast");
    buffer_free(&buffer);
    buffer_free(&id);
}

/* PyTorch's FSDP cuts 9 rows into 8 parts of 2, so ranks 5 to 7 hold only padding. */
static void every_rank_gets_zero_padding(void **state)
{
    for (int64_t rank = 0; rank < 8; rank++) {
        int64_t rows = rank < 4 ? 2 : rank == 4;
        const zefill_layout_t shard = {ZEFILL_F32, 2, {rows, 6}, {2, 6}, {6, 1}};
        assert_int_equal(zefill_layout_padding_bytes(&shard), (2 - rows) * 6 * sizeof(float));
        check_operation("fill_random_shard", &shard, &normal,
                        (arguments_t){.whole_dims = {9, 6}, .origin = {2 * rank, 0}});
        check_constants(&shard);
        check_random(&shard, &normal);
    }
}

static void seeded_layouts_without_data(void **state)
{
    prng_t prng = {171 + extra_seed};
    for (int i = 0; i < 100; i++) {
        zefill_layout_t layout = any_layout(&prng, 400);
        layout.dims[prng_range(&prng, 0, layout.ndims - 1)] = 0;
        check_layout(&layout, any_misalignment(&prng, layout.dtype), prng_next(&prng));
        check_operation("init_batch", &layout, NULL, (arguments_t){0});
        check_random(&layout, &(zefill_random_t){ZEFILL_BITS});
    }
}

/* An initialiser divides by the fan, which in an empty tensor is 0. */
static void an_empty_tensor_takes_any_parameters(void **state)
{
    const zefill_random_t randoms[] = {
        {ZEFILL_NORMAL, .stddev = 0},
        {ZEFILL_NORMAL, .stddev = INFINITY},
        {ZEFILL_TRUNCATED_NORMAL, .stddev = NAN},
        {ZEFILL_UNIFORM, .low = -INFINITY, .high = INFINITY},
    };
    const zefill_layout_t empty = {ZEFILL_F32, 2, .dims = {4, 0}}, one = {ZEFILL_F32};
    for (const zefill_random_t *r = randoms; r < randoms + COUNT_OF(randoms); r++) {
        buffer_t buffer = buffer_new(sizeof(float), 0, POISON_FF);
        zefill_init_t entries[] = {{NULL, &empty, r}, {buffer.ptr, &one, r}};
        ze_command_list_handle_t list = list_new();
        calls = (calls_t){0};
        ASSERT_OK(zefill_fill_random_host(NULL, ZEFILL_F32, 0, r));
        ASSERT_OK(zefill_fill_random(gpu.zefill, list, NULL, ZEFILL_F32, 0, r, NO_EVENTS));
        ASSERT_OK(zefill_fill_random_tensor(gpu.zefill, list, NULL, &empty, r, NO_EVENTS));
        ASSERT_OK(zefill_fill_random_rows(gpu.zefill, list, NULL, ZEFILL_F32,
                                          &(zefill_rows_t){.length = 4}, r, NO_EVENTS));
        ASSERT_REFUSED_WITH(zefill_init_batch(gpu.zefill, list, entries, 2, NO_EVENTS),
                            "entries[1]");
        entries[1] = (zefill_init_t){buffer.ptr, &one, .value = 1};
        ASSERT_OK(zefill_init_batch(gpu.zefill, list, entries, 2, NO_EVENTS));
        list_run(list);
        element_write(buffer.expected, 32, 0, 0x3f800000);
        ASSERT_BUFFER(&buffer, "the entry after an empty one");
        buffer_free(&buffer);
    }
}

int odd_tensors_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scalar_is_one_element),
        cmocka_unit_test(dims_and_strides_are_enough),
        cmocka_unit_test(a_broadcast_takes_constants),
        cmocka_unit_test(a_broadcast_takes_nothing_that_varies_along_it),
        cmocka_unit_test(every_rank_gets_zero_padding),
        cmocka_unit_test(seeded_layouts_without_data),
        cmocka_unit_test(an_empty_tensor_takes_any_parameters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
