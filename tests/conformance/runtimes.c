/* Tensors as OpenVINO, oneDNN and DLPack's producers hand them over, in every tensor operation. */
#include "check.h"
#include "cli/problem.h"
#include "groups.h"
#include "random_reference.h"

#if __has_include(<dlpack/dlpack.h>)
#define HAS_DLPACK
#include <zefill/dlpack.h>
#endif

#define DIMS(...) ((int64_t[ZEFILL_MAX_DIMS]){__VA_ARGS__})

static const zefill_random_t random_bits = {.distribution = ZEFILL_BITS, .seed = 13};

/* Sets `expected` to the part at `origin` of a random tensor of size `whole`. */
static void expect_random(buffer_t *buffer, const zefill_layout_t *layout, const int64_t *whole,
                          const int64_t *origin)
{
    for (element_t e = element_first(layout); !e.done; element_next(layout, &e)) {
        int64_t index = 0;
        for (int d = 0; d < layout->ndims; d++)
            index = index * whole[d] + origin[d] + e.index[d] - layout->padded_offsets[d];
        element_write(buffer->expected, reference_bits(layout->dtype), e.offset,
                      e.is_data ? random_reference(layout->dtype, &random_bits, (uint64_t)index)
                                : 0);
    }
}

static void run_shard(const buffer_t *buffer, const zefill_layout_t *layout, const int64_t *whole,
                      const int64_t *origin)
{
    ze_command_list_handle_t list = list_new();
    ASSERT_OK(zefill_fill_random_shard(gpu.zefill, list, buffer->ptr, layout, whole, origin,
                                       &random_bits, NO_EVENTS));
    list_run(list);
}

static void check_every_operation(const zefill_layout_t *layout)
{
    check_layout(layout, 0, POISON_FF);

    buffer_t buffer = buffer_for(layout, 0, POISON_FF);
    check_dirty_count(buffer.ptr, layout, padding_elements(layout));
    ze_command_list_handle_t list = list_new();
    ASSERT_OK(
        zefill_fill_random_tensor(gpu.zefill, list, buffer.ptr, layout, &random_bits, NO_EVENTS));
    list_run(list);
    expect_random(&buffer, layout, layout->dims, DIMS(0));
    ASSERT_BUFFER(&buffer, "a random tensor of %s", layout_text(layout));
    buffer_free(&buffer);

    int64_t whole[ZEFILL_MAX_DIMS] = {0}, origin[ZEFILL_MAX_DIMS] = {0};
    for (int d = 0; d < layout->ndims; d++) {
        origin[d] = d + 1;
        whole[d] = origin[d] + layout->dims[d] + 2;
    }
    buffer = buffer_for(layout, 0, POISON_FF);
    run_shard(&buffer, layout, whole, origin);
    expect_random(&buffer, layout, whole, origin);
    ASSERT_BUFFER(&buffer, "a random shard of %s", layout_text(layout));
    buffer_free(&buffer);
}

/* The bytes that `op` clears in memory of 0xFF, guards included. This needs no reference. */
static size_t count_cleared_bytes(tensor_op_t op, const zefill_layout_t *layout)
{
    buffer_t buffer = buffer_for(layout, 0, POISON_FF);
    check_tensor_op(op, &buffer, layout, 0);
    size_t count = 0;
    for (ptrdiff_t at = -(ptrdiff_t)buffer.lead; at < (ptrdiff_t)buffer.bytes + GUARD_BYTES; at++)
        count += buffer.actual[at] == 0;
    buffer_free(&buffer);
    return count;
}

static void check_border(const char *tag, const int64_t *dims, int64_t border, size_t zeros)
{
    const int64_t *sizes = DIMS(0, 0, border, border);
    zefill_layout_t layout;
    ASSERT_OK(zefill_layout_with_border(&layout, ZEFILL_F16, 4, dims, tag, sizes, sizes));
    assert_int_equal(count_cleared_bytes(ZERO_PAD, &layout), zeros * 2);
    check_every_operation(&layout);
}

static void openvinos_borders(void **state)
{
    check_border("bfyx", DIMS(1, 3, 2, 2), 2, 96);
    check_border("b_fs_yx_fsv16", DIMS(1, 19, 5, 5), 1, 1093);
}

/* In-place concatenation: 180 is no multiple of 16, so neighbours share a block. */
static void four_views_side_by_side(void **state)
{
    enum { CHANNELS = 180 };
    zefill_layout_t parent = TAGGED(ZEFILL_F16, "nChw16c", 2, INT64_C(4) * CHANNELS, 3, 5), view;
    buffer_t buffer = buffer_for(&parent, 0, POISON_FF), shards = buffer_for(&parent, 0, POISON_FF);
    for (int64_t part = 0; part < 4; part++) {
        const int64_t *origin = DIMS(0, part * CHANNELS);
        ASSERT_OK(zefill_layout_view(&view, &parent, origin, DIMS(2, CHANNELS, 3, 5)));
        check_every_operation(&view);
        run_shard(&shards, &view, parent.dims, origin);

        ze_command_list_handle_t list = list_new();
        ASSERT_OK(append_tensor_op(FILL_TENSOR, list, buffer.ptr, &view, (uint64_t)part + 1));
        ASSERT_OK(append_tensor_op(ZERO_PAD, list, buffer.ptr, &view, 0));
        list_run(list);
        for (element_t e = element_first(&parent); !e.done; element_next(&parent, &e))
            if (e.index[1] / CHANNELS == part)
                element_write(buffer.expected, 16, e.offset, (uint64_t)part + 1);
        ASSERT_BUFFER(&buffer, "view %d touched other channels than its own", (int)part);
    }
    expect_random(&shards, &parent, parent.dims, DIMS(0));
    ASSERT_BUFFER(&shards, "the four shards are not the whole random tensor");
    buffer_free(&buffer);
    buffer_free(&shards);
}

static void a_flipped_tensor_stays_within_its_allocation(void **state)
{
    const zefill_layout_t flipped = {ZEFILL_S64, 2, .dims = {5, 6}, .padded_dims = {5, 7},
                                     .strides = {24, -2}};
    uint64_t *start = gpu_alloc(1024);
    ze_command_list_handle_t list = list_new();
    calls = (calls_t){0};
    for (tensor_op_t op = ZERO_PAD; op <= FILL_TENSOR; op++)
        assert_int_not_equal(append_tensor_op(op, list, start + 11, &flipped, 0),
                             ZE_RESULT_SUCCESS);
    assert_int_not_equal(
        zefill_fill_random_tensor(gpu.zefill, list, start + 11, &flipped, &random_bits, NO_EVENTS),
        ZE_RESULT_SUCCESS);
    assert_int_equal(calls.launches, 0);
    ASSERT_OK(append_tensor_op(ZERO_PAD, list, start + 12, &flipped, 0));
    list_run(list);
    gpu_free(start);
}

static void check_name(zefill_layout_t named, zefill_dtype_t dtype, const char *canonical)
{
    zefill_layout_t expected = tagged(dtype, canonical, named.dims);
    assert_int_equal(named.dtype, dtype);
    assert_string_equal(text_of("%s", layout_text(&named)).text, layout_text(&expected));
    check_every_operation(&named);
}

static void names_from_onednn_and_openvino(void **state)
{
    check_name(TAGGED(ZEFILL_F32, "abx", 2, 3, 4, 5), ZEFILL_F32, "abcd");
    check_name(TAGGED(ZEFILL_S8, "aBCx4b4c", 2, 5, 7, 3, 2), ZEFILL_S8, "aBCde4b4c");
    check_name(TAGGED(ZEFILL_BF16, "xcab", 2, 5, 7, 3, 2), ZEFILL_BF16, "decab");
    check_name(TAGGED(ZEFILL_F16, "bs_fs_yx_bsv16_fsv16", 3, 19, 2, 3), ZEFILL_F16, "ABcd16a16b");
    check_name(TAGGED(ZEFILL_F16, "os_is_yx_isv16_osv16", 19, 3, 2, 3), ZEFILL_F16, "ABcd16b16a");
}

static void descriptors_from_onednns_verbose_output(void **state)
{
    check_name(parse_layout(0, "src:f16:a:blocked:aBcd16b::f0", "2x19x3x5", ""), ZEFILL_F16,
               "aBcd16b");
    check_name(parse_layout(0, "src_f32::blocked:acdb:f0", "2x19x3x5", ""), ZEFILL_F32, "acdb");
}

#ifdef HAS_DLPACK

/* `bytes` are those of all its elements. */
static void check_dlpack(DLTensor tensor, size_t bytes)
{
    zefill_layout_t layout;
    ASSERT_OK(zefill_layout_from_dlpack(&layout, &tensor));
    assert_int_equal(count_cleared_bytes(FILL_TENSOR, &layout), bytes);
    check_every_operation(&layout);
}

static void dlpack_tensors(void **state)
{
    const DLDataType s64 = {.code = kDLInt, .bits = 64, .lanes = 1};
    const DLDataType u8 = {.code = kDLUInt, .bits = 8, .lanes = 1};
    check_dlpack((DLTensor){.ndim = 2, .dtype = s64, .shape = DIMS(5, 6), .strides = DIMS(24, -2)},
                 240);
    /* An image with its channels reversed: with `data` at its first element, and at its start. */
    DLTensor image = {.ndim = 3, .dtype = u8, .shape = DIMS(4, 4, 3), .strides = DIMS(12, 3, -1)};
    check_dlpack(image, 48);
    image.byte_offset = 2;
    check_dlpack(image, 48);

    DLTensor interleaved = {.ndim = 2, .dtype = s64, .shape = DIMS(3, 2), .strides = DIMS(2, 3)};
    check_dlpack(interleaved, 48);
    zefill_layout_t layout;
    interleaved.shape = DIMS(4, 3);
    assert_int_equal(zefill_layout_from_dlpack(&layout, &interleaved),
                     ZE_RESULT_ERROR_INVALID_ARGUMENT);

    static const DLDataType types[] = {
        {.code = kDLInt, .bits = 16, .lanes = 1},     {.code = kDLUInt, .bits = 16, .lanes = 1},
        {.code = kDLUInt, .bits = 32, .lanes = 1},    {.code = kDLUInt, .bits = 64, .lanes = 1},
        {.code = kDLComplex, .bits = 64, .lanes = 1}, {.code = kDLComplex, .bits = 128, .lanes = 1},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++)
        check_dlpack(
            (DLTensor){.ndim = 2, .dtype = types[i], .shape = DIMS(3, 7), .strides = DIMS(9, 1)},
            (size_t)3 * 7 * types[i].bits / 8);
}

#else

static void dlpack_tensors(void **state)
{
    print_message("DLPack's header is not installed.\n");
    skip();
}

#endif

int runtimes_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(openvinos_borders),
        cmocka_unit_test(four_views_side_by_side),
        cmocka_unit_test(a_flipped_tensor_stays_within_its_allocation),
        cmocka_unit_test(names_from_onednn_and_openvino),
        cmocka_unit_test(descriptors_from_onednns_verbose_output),
        cmocka_unit_test(dlpack_tensors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
