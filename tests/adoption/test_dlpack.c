#include <dlpack/dlpack.h>

/* Debian 12 has DLPack 0.6. This is what the adapter needs of 1.0. */
#ifndef DLPACK_MAJOR_VERSION
#define DLPACK_MAJOR_VERSION 1
#define DLPACK_FLAG_BITMASK_READ_ONLY 1U
#define DLPACK_FLAG_BITMASK_IS_COPIED 2U
#define kDLOneAPI ((DLDeviceType)14)
struct DLManagedTensorVersioned {
    struct {
        uint32_t major;
    } version;
    uint64_t flags;
    DLTensor dl_tensor;
};
#endif

#include <zefill/dlpack.h>

#include "adapter.h"

static DLTensor f32_tensor(int ndim, int64_t *shape, int64_t *strides)
{
    return (DLTensor){.ndim = ndim, .dtype = {kDLFloat, 32, 1}, .shape = shape, .strides = strides};
}

static zefill_layout_t adapted(DLTensor tensor)
{
    zefill_layout_t layout = {0};
    ADAPT(layout, zefill_layout_from_dlpack, &tensor);
    assert_false(zefill_layout_has_padding(&layout));
    return layout;
}

static void refused(DLTensor tensor, const char *cause)
{
    ASSERT_REFUSED(zefill_layout_from_dlpack, &tensor, cause);
}

static void null_strides_are_row_major(void **state)
{
    zefill_layout_t layout = adapted(f32_tensor(3, DIMS(2, 3, 5), NULL));
    assert_int_equal(layout.ndims, 3);
    assert_memory_equal(layout.dims, DIMS(2, 3, 5), sizeof layout.dims);
    assert_memory_equal(layout.strides, DIMS(15, 5, 1), sizeof layout.strides);
    assert_int_equal(zefill_layout_bytes(&layout), 120);
}

/* a.reshape(6, 10)[1:5, 2:9:3].T */
static void a_transposed_slice(void **state)
{
    DLTensor tensor = f32_tensor(2, DIMS(3, 4), DIMS(3, 10));
    tensor.byte_offset = 12 * 4;
    zefill_layout_t layout = adapted(tensor);
    assert_int_equal(offset_of(&layout, DIMS(0, 0)), 12);
    assert_int_equal(offset_of(&layout, DIMS(2, 1)), 28);
    assert_int_equal(zefill_layout_bytes(&layout), 49 * 4);
}

static void a_scalar_is_one_element(void **state)
{
    zefill_layout_t layout = adapted(f32_tensor(0, NULL, NULL));
    assert_int_equal(zefill_layout_bytes(&layout), 4);
}

static void unused_strides_are_ignored(void **state)
{
    zefill_layout_t row = adapted(f32_tensor(3, DIMS(1, 4, 1), DIMS(-7, 1, 0)));
    assert_int_equal(zefill_layout_bytes(&row), 16);
    zefill_layout_t empty = adapted(f32_tensor(3, DIMS(5, 0, 3), DIMS(-3, 0, 0)));
    assert_int_equal(zefill_layout_bytes(&empty), 0);
}

static void lanes_are_a_last_dimension(void **state)
{
    DLTensor tensor = f32_tensor(2, DIMS(2, 3), DIMS(5, 1));
    tensor.dtype.lanes = 4;
    zefill_layout_t layout = adapted(tensor);
    assert_int_equal(layout.ndims, 3);
    assert_memory_equal(layout.dims, DIMS(2, 3, 4), sizeof layout.dims);
    assert_memory_equal(layout.strides, DIMS(20, 4, 1), sizeof layout.strides);

    /* Pairs of 4-bit floats, as PyTorch exports them. */
    DLTensor pairs = {.ndim = 1, .dtype = {17, 4, 2}, .shape = DIMS(7), .byte_offset = 3};
    layout = adapted(pairs);
    assert_int_equal(layout.offset0, 6);
    assert_int_equal(zefill_layout_bytes(&layout), 10);
    pairs.dtype.lanes = 3;
    refused(pairs, "3 lanes of 4 bits");
    pairs.dtype.lanes = 0;
    refused(pairs, "0 lanes");
}

static void flipped_and_interleaved_strides(void **state)
{
    /* a.reshape(5, 24)[:, 10::-2], with `data` at its first element */
    DLTensor flipped = {
        .ndim = 2, .dtype = {kDLInt, 64, 1}, .shape = DIMS(5, 6), .strides = DIMS(24, -2)};
    zefill_layout_t layout = adapted(flipped);
    assert_int_equal(offset_of(&layout, DIMS(4, 5)), 86);
    assert_int_equal(zefill_layout_bytes_below(&layout), 10 * 8);
    assert_int_equal(zefill_layout_bytes(&layout), 97 * 8);
    flipped.byte_offset = UINT64_C(10) * 8;
    layout = adapted(flipped);
    assert_int_equal(zefill_layout_bytes_below(&layout), 0);
    flipped.byte_offset = -UINT64_C(8);
    assert_int_equal(adapted(flipped).offset0, -1);

    layout = adapted(f32_tensor(2, DIMS(3, 2), DIMS(2, 3)));
    assert_int_equal(offset_of(&layout, DIMS(2, 1)), 7);
}

static void complex_numbers_are_pairs(void **state)
{
    DLTensor tensor = {.ndim = 2,
                       .dtype = {kDLComplex, 128, 1},
                       .shape = DIMS(2, 3),
                       .strides = DIMS(-5, 1),
                       .byte_offset = 80};
    zefill_layout_t layout = adapted(tensor);
    assert_int_equal(layout.dtype, ZEFILL_F64);
    assert_memory_equal(layout.dims, DIMS(2, 3, 2), sizeof layout.dims);
    assert_memory_equal(layout.strides, DIMS(-10, 2, 1), sizeof layout.strides);
    assert_int_equal(layout.offset0, 10);

    layout = adapted((DLTensor){.dtype = {kDLComplex, 64, 1}});
    assert_int_equal(zefill_layout_bytes(&layout), 8);
}

/* The codes are those of DLPack 1.3. Every pair that is not listed is refused. */
static void every_code_and_width(void **state)
{
    static const char *const names[32][129] = {
        [0] = {[4] = "s4", [8] = "s8", [16] = "s16", [32] = "s32", [64] = "s64"},
        [1] = {[4] = "u4", [8] = "u8", [16] = "u16", [32] = "u32", [64] = "u64"},
        [2] = {[16] = "f16", [32] = "f32", [64] = "f64"},
        [4] = {[16] = "bf16"},
        [5] = {[32] = "f16", [64] = "f32", [128] = "f64"},
        [6] = {[8] = "bool"},
        [10] = {[8] = "f8_e4m3"},
        [12] = {[8] = "f8_e5m2"},
        [14] = {[8] = "e8m0"},
        [17] = {[4] = "f4_e2m1"},
    };
    for (size_t code = 0; code < COUNT_OF(names); code++) {
        for (size_t bits = 0; bits < COUNT_OF(*names); bits++) {
            DLTensor tensor = {.dtype = {code, bits, 1}};
            if (names[code][bits])
                assert_string_equal(zefill_dtype_name(adapted(tensor).dtype), names[code][bits]);
            else
                refused(tensor, "no type for code");
        }
    }
}

static void what_a_layout_cannot_express(void **state)
{
    refused(f32_tensor(2, DIMS(2, 3), DIMS(-2, 1)), "overlap");
    refused(f32_tensor(2, DIMS(4, 3), DIMS(2, 3)), "overlap");
    refused(f32_tensor(2, DIMS(4, 3), DIMS(2, 1)), "overlap");

    DLTensor tensor = f32_tensor(12, DIMS(2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2), NULL);
    assert_int_equal(adapted(tensor).ndims, 12);
    tensor.byte_offset = 6;
    refused(tensor, "byte_offset 6");
}

static void a_broadcast_has_its_distinct_elements(void **state)
{
    zefill_layout_t layout = adapted(f32_tensor(2, DIMS(4, 3), DIMS(1, 0)));
    assert_int_equal(zefill_layout_bytes(&layout), 4 * sizeof(float));
}

/* Each element keeps its row-major index and its place. */
static void too_many_dimensions_are_merged(void **state)
{
    enum { NDIM = 15 };
    int64_t shape[NDIM] = {2, 3, 1, 2, 2, 2, 1, 2, 2, 2, 2, 2, 2, 3, 1}, strides[NDIM], span = 2;
    for (int d = NDIM - 1; d >= 0; span *= shape[d--]) {
        span += d == 4;
        strides[d] = shape[d] > 1 ? span : 99;
    }
    zefill_layout_t layout = adapted(f32_tensor(NDIM, shape, strides));
    assert_int_equal(layout.ndims, 2);
    assert_memory_equal(layout.dims, DIMS(24, 384), sizeof layout.dims);
    assert_memory_equal(layout.strides, DIMS(769, 2), sizeof layout.strides);

    DLTensor pairs = {.ndim = 12, .dtype = {kDLComplex, 64, 1}, .shape = shape};
    assert_int_equal(adapted(pairs).dims[0], 2 * 1536);
    for (int d = 0; d < NDIM; d++) {
        shape[d] = 2;
        strides[d] = 1 << d;
    }
    refused(f32_tensor(NDIM, shape, strides), "more than 12 dimensions remain");
    shape[3] = 0;
    layout = adapted(f32_tensor(NDIM, shape, strides));
    assert_int_equal(zefill_layout_bytes(&layout), 0);
}

static void a_versioned_tensor_must_be_ours_to_write(void **state)
{
    struct DLManagedTensorVersioned good = {.version.major = 1,
                                            .dl_tensor = f32_tensor(1, DIMS(6), NULL)},
                                    bad;
    zefill_layout_t layout = {0};
    good.dl_tensor.device.device_type = kDLCPU;
    ADAPT(layout, zefill_layout_from_dlpack_versioned, &good);
    good.dl_tensor.device.device_type = kDLOneAPI;
    good.dl_tensor.dtype = (DLDataType){kDLInt, 4, 1};
    ADAPT(layout, zefill_layout_from_dlpack_versioned, &good);
    assert_int_equal(zefill_layout_bytes(&layout), 3);
#define REFUSE(field, value, cause)                                                                \
    bad = good, bad.field = value;                                                                 \
    ASSERT_REFUSED(zefill_layout_from_dlpack_versioned, &bad, cause)
    REFUSE(version.major, 2, "major version is 2");
    REFUSE(flags, 1, "read-only");
    REFUSE(flags, 2, "is a copy");
    REFUSE(flags, 4, "padded, not packed");
    REFUSE(dl_tensor.device.device_type, kDLCUDA, "device type is 2");
    ASSERT_REFUSED(zefill_layout_from_dlpack_versioned, NULL, "managed is NULL");
}

static void damaged_tensors(void **state)
{
    ASSERT_REFUSED(zefill_layout_from_dlpack, NULL, "tensor is NULL");
    refused(f32_tensor(-1, NULL, NULL), "ndim is -1");
    refused(f32_tensor(1, NULL, NULL), "shape is NULL");
    refused(f32_tensor(2, DIMS(2, -3), NULL), "shape[1] is negative");
    refused(f32_tensor(2, DIMS(INT64_MAX, 2), NULL), "overflows");

    DLTensor tensor = f32_tensor(1, DIMS(2), DIMS(INT64_MAX / 2 + 2));
    assert_int_not_equal(zefill_layout_from_dlpack(NULL, &tensor), ZE_RESULT_SUCCESS);
    tensor.dtype.lanes = 4;
    refused(tensor, "overflows");
    tensor.byte_offset = UINT64_C(1) << 61;
    refused(tensor, "byte_offset");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(null_strides_are_row_major),
        cmocka_unit_test(a_transposed_slice),
        cmocka_unit_test(a_scalar_is_one_element),
        cmocka_unit_test(unused_strides_are_ignored),
        cmocka_unit_test(lanes_are_a_last_dimension),
        cmocka_unit_test(flipped_and_interleaved_strides),
        cmocka_unit_test(complex_numbers_are_pairs),
        cmocka_unit_test(every_code_and_width),
        cmocka_unit_test(what_a_layout_cannot_express),
        cmocka_unit_test(damaged_tensors),
        cmocka_unit_test(a_broadcast_has_its_distinct_elements),
        cmocka_unit_test(too_many_dimensions_are_merged),
        cmocka_unit_test(a_versioned_tensor_must_be_ours_to_write),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
