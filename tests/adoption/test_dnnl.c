/* Built once for each version of oneDNN. oneDNN makes the descriptors, and lays out the data. */
#include <oneapi/dnnl/dnnl_debug.h>
#include <zefill/dnnl.h>

#include "adapter.h"

#if DNNL_VERSION_MAJOR < 3
#define GET(desc) (&(desc))
#define MAKE(how) dnnl_memory_desc_init_##how
#define MAKE_BY(how) dnnl_memory_desc_init_by_##how
#define FREE(desc) (void)(desc)
#else
#define GET(desc) (desc)
#define MAKE(how) dnnl_memory_desc_create_##how
#define MAKE_BY(how) dnnl_memory_desc_create_with_##how
#define FREE(desc) dnnl_memory_desc_destroy(desc)
#endif
#define RELEASE (DNNL_VERSION_MAJOR * 100 + DNNL_VERSION_MINOR)
#define OK(call) assert_int_equal(call, dnnl_success)

static dnnl_engine_t engine;

static dnnl_memory_desc_t tagged(dnnl_data_type_t type, int ndims, const int64_t *dims,
                                 dnnl_format_tag_t tag)
{
    dnnl_memory_desc_t desc;
    OK(MAKE_BY(tag)(&desc, ndims, dims, type, tag));
    return desc;
}

/* These two use up `desc`. */
static zefill_layout_t adapted(dnnl_memory_desc_t desc)
{
    zefill_layout_t layout = {0};
    ADAPT(layout, zefill_layout_from_dnnl, GET(desc));
    FREE(desc);
    return layout;
}

static void refused(dnnl_memory_desc_t desc, const char *cause)
{
    ASSERT_REFUSED(zefill_layout_from_dnnl, GET(desc), cause);
    FREE(desc);
}

/* oneDNN copies the numbers 1, 2, ... into a 4D f32 tensor. The layout must find each of them. */
static void assert_finds_elements(dnnl_memory_desc_t desc, const int64_t *dims)
{
    static float numbers[4096], memory[65536];
    int64_t count = dims[0] * dims[1] * dims[2] * dims[3];
    for (int64_t i = 0; i < count; i++)
        numbers[i] = (float)(i + 1);
    memset(memory, 0, sizeof memory);

    dnnl_memory_desc_t plain = tagged(dnnl_f32, 4, dims, dnnl_abcd);
    dnnl_exec_arg_t args[] = {{DNNL_ARG_FROM, NULL}, {DNNL_ARG_TO, NULL}};
    dnnl_primitive_desc_t plan;
    dnnl_primitive_t reorder;
    dnnl_stream_t stream;
    OK(dnnl_memory_create(&args[0].memory, GET(plain), engine, numbers));
    OK(dnnl_memory_create(&args[1].memory, GET(desc), engine, memory));
    OK(dnnl_reorder_primitive_desc_create(&plan, GET(plain), engine, GET(desc), engine, NULL));
    OK(dnnl_primitive_create(&reorder, plan));
    OK(dnnl_stream_create(&stream, engine, dnnl_stream_default_flags));
    OK(dnnl_primitive_execute(reorder, stream, 2, args));
    OK(dnnl_stream_wait(stream));
    dnnl_stream_destroy(stream);
    dnnl_primitive_destroy(reorder);
    dnnl_primitive_desc_destroy(plan);
    dnnl_memory_destroy(args[0].memory);
    dnnl_memory_destroy(args[1].memory);
    FREE(plain);

    zefill_layout_t layout = adapted(desc);
    assert_memory_equal(layout.dims, dims, 4 * sizeof *dims);
    for (int64_t i = 0; i < count; i++) {
        int64_t index[4], rest = i;
        for (int d = 3; d >= 0; rest /= dims[d--])
            index[d] = rest % dims[d];
        assert_int_equal((int64_t)memory[offset_of(&layout, index)], i + 1);
    }
}

static void blocks_strides_views_and_permutations(void **state)
{
    const int64_t *dims = DIMS(18, 21, 2, 3), *part = DIMS(2, 5, 1, 3);
    assert_finds_elements(tagged(dnnl_f32, 4, dims, dnnl_nhwc), dims);
    assert_finds_elements(tagged(dnnl_f32, 4, dims, dnnl_OIhw4i16o4i), dims);

    dnnl_memory_desc_t parent = tagged(dnnl_f32, 4, dims, dnnl_nChw16c), desc;
    OK(MAKE(submemory)(&desc, GET(parent), part, DIMS(3, 16, 1, 0)));
    assert_finds_elements(desc, part);
    OK(dnnl_memory_desc_permute_axes(&desc, GET(parent), (int[]){1, 0, 3, 2}));
    assert_finds_elements(desc, DIMS(21, 18, 3, 2));
    assert_finds_elements(parent, dims);
    OK(MAKE_BY(strides)(&desc, 4, part, dnnl_f32, DIMS(100, 8, 8, 2)));
    assert_finds_elements(desc, part);
}

static void a_sub_memory_has_padding_only_at_the_edge(void **state)
{
    dnnl_memory_desc_t parent = tagged(dnnl_f16, 4, DIMS(2, 40, 3, 3), dnnl_nChw16c), desc;
    OK(MAKE(submemory)(&desc, GET(parent), DIMS(2, 16, 3, 3), DIMS(0, 16)));
    zefill_layout_t layout = adapted(desc);
    assert_false(zefill_layout_has_padding(&layout));
    OK(MAKE(submemory)(&desc, GET(parent), DIMS(1, 8, 3, 3), DIMS(1, 32)));
    layout = adapted(desc);
    assert_int_equal(zefill_layout_padding_bytes(&layout), 8 * 3 * 3 * 2);
    assert_int_equal(zefill_layout_bytes(&layout), 2 * 48 * 3 * 3 * 2);
    FREE(parent);
}

/* Only oneDNN 2 lets a program write the field. */
#if DNNL_VERSION_MAJOR < 3
static void padding_before_the_data(void **state)
{
    const int64_t *dims = DIMS(1, 19, 2, 3);
    dnnl_memory_desc_t desc = tagged(dnnl_f32, 4, DIMS(1, 32, 5, 4), dnnl_nChw16c);
    memcpy(desc.dims, dims, sizeof desc.dims);
    memcpy(desc.padded_offsets, DIMS(0, 2, 1, 1), sizeof desc.padded_offsets);
    zefill_layout_t layout = adapted(desc);
    assert_memory_equal(layout.padded_offsets, desc.padded_offsets, sizeof desc.padded_offsets);
    assert_int_equal(zefill_layout_padding_bytes(&layout), (32 * 5 * 4 - 19 * 2 * 3) * 4);
    assert_finds_elements(desc, dims);
    desc.dims[1] = 0;
    layout = adapted(desc);
    assert_int_equal(zefill_layout_bytes(&layout), dnnl_memory_desc_get_size(&desc));
}
#endif

/* Each has oneDNN's size, which for an empty tensor is 0. */
static void every_tag(void **state)
{
    const int64_t *sizes[] = {DIMS(3, 17, 5, 2, 3, 1, 2, 1, 2, 1, 2, 3),
                              DIMS(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1), DIMS(0)};
    int count = 0;
    for (int tag = dnnl_a; tag < dnnl_format_tag_last; tag++) {
        int ndims = (int)strcspn(dnnl_fmt_tag2str(tag), "0123456789");
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            dnnl_memory_desc_t desc;
            if (MAKE_BY(tag)(&desc, ndims, sizes[i], dnnl_s8, tag) != dnnl_success)
                continue;
            size_t bytes = dnnl_memory_desc_get_size(GET(desc));
            zefill_layout_t layout = adapted(desc);
            assert_int_equal(zefill_layout_bytes(&layout), bytes);
            count += i == 0;
        }
    }
    print_message("%d tags\n", count);
    assert_true(count > 300);
}

static void every_type(void **state)
{
    int count = 0;
    for (int type = dnnl_f16; type <= (DNNL_VERSION_MAJOR < 3 ? dnnl_u8 : 16); type++) {
        dnnl_memory_desc_t desc;
        if (MAKE_BY(tag)(&desc, 2, DIMS(4, 6), type, dnnl_ab) != dnnl_success)
            continue;
        const char *name = dnnl_dt2str(type);
        if (!strcmp(name, "f4_e3m0")) {
            refused(desc, "no type for data type 15");
            continue;
        }
        assert_string_equal(zefill_dtype_name(adapted(desc).dtype),
                            strcmp(name, "boolean") ? name : "bool");
        count++;
    }
    assert_true(count >= (RELEASE < 307 ? 6 : RELEASE < 313 ? 13 : 14));
}

static void what_a_layout_cannot_express(void **state)
{
    ASSERT_REFUSED(zefill_layout_from_dnnl, NULL, "desc is NULL");
    refused(tagged(dnnl_f32, 2, DIMS(3, 5), dnnl_format_tag_any), "not dnnl_blocked");
    refused(tagged(dnnl_f32, 0, DIMS(0), dnnl_format_tag_undef), "not dnnl_blocked");
    refused(tagged(dnnl_f32, 2, DIMS(DNNL_RUNTIME_DIM_VAL, 5), dnnl_ab), "0 is left for run time");

    dnnl_memory_desc_t desc;
    OK(MAKE_BY(strides)(&desc, 2, DIMS(3, 5), dnnl_f32, DIMS(DNNL_RUNTIME_DIM_VAL, 1)));
    refused(desc, "0 is left for run time");
    OK(MAKE_BY(strides)(&desc, 2, DIMS(3, 5), dnnl_f32, DIMS(0, 1)));
    zefill_layout_t broadcast = adapted(desc);
    assert_int_equal(zefill_layout_bytes(&broadcast), 5 * sizeof(float));
#if RELEASE >= 313 || defined DNNL_EXPERIMENTAL_SPARSE
    OK(dnnl_memory_desc_create_with_csr_encoding(&desc, 2, DIMS(3, 5), dnnl_f32, 4, dnnl_s32,
                                                 dnnl_s32));
    refused(desc, "not dnnl_blocked");
#endif
}

/* Without AMX, a convolution wants a compensation buffer after its weights if its input is signed.
 */
static void weights_with_compensation(void **state)
{
    for (dnnl_data_type_t type = dnnl_s8; type <= dnnl_u8; type++) {
        dnnl_memory_desc_t input = tagged(type, 4, DIMS(1, 32, 8, 8), dnnl_nhwc);
        dnnl_memory_desc_t any = tagged(dnnl_s8, 4, DIMS(32, 32, 3, 3), dnnl_format_tag_any);
        dnnl_memory_desc_t output = tagged(dnnl_s32, 4, DIMS(1, 32, 6, 6), dnnl_nhwc);
        dnnl_primitive_desc_t plan;
#if DNNL_VERSION_MAJOR < 3
        dnnl_convolution_desc_t convolution;
        OK(dnnl_convolution_forward_desc_init(&convolution, dnnl_forward_inference,
                                              dnnl_convolution_direct, &input, &any, NULL, &output,
                                              DIMS(1, 1), DIMS(0), DIMS(0)));
        OK(dnnl_primitive_desc_create(&plan, &convolution, NULL, engine, NULL));
#else
        OK(dnnl_convolution_forward_primitive_desc_create(
            &plan, engine, dnnl_forward_inference, dnnl_convolution_direct, input, any, NULL,
            output, DIMS(1, 1), DIMS(0), DIMS(0), DIMS(0), NULL));
#endif
        zefill_dnnl_desc_t weights = dnnl_primitive_desc_query_md(plan, dnnl_query_weights_md, 0);
        zefill_layout_t layout;
        ADAPT(layout, zefill_layout_from_dnnl, weights);
        assert_int_equal(zefill_layout_bytes(&layout), 32 * 32 * 3 * 3);
        assert_int_equal(dnnl_memory_desc_get_size(weights) > zefill_layout_bytes(&layout),
                         type == dnnl_s8);
        dnnl_primitive_desc_destroy(plan);
        FREE(input);
        FREE(any);
        FREE(output);
    }
}

int main(void)
{
    dnnl_set_max_cpu_isa(dnnl_cpu_isa_avx2);
    if (dnnl_engine_create(&engine, dnnl_cpu, 0) != dnnl_success)
        return 1;
    print_message("oneDNN %d.%d\n", dnnl_version()->major, dnnl_version()->minor);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_strides_views_and_permutations),
        cmocka_unit_test(a_sub_memory_has_padding_only_at_the_edge),
#if DNNL_VERSION_MAJOR < 3
        cmocka_unit_test(padding_before_the_data),
#endif
        cmocka_unit_test(every_tag),
        cmocka_unit_test(every_type),
        cmocka_unit_test(what_a_layout_cannot_express),
        cmocka_unit_test(weights_with_compensation),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    dnnl_engine_destroy(engine);
    return failures;
}
