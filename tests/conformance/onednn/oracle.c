#include "oracle.h"

#include "device.h"
#include "prng.h"

#include <oneapi/dnnl/dnnl.h>

#define TAG(name) {#name, dnnl_##name, false},
#define ALIAS(name) {#name, dnnl_##name, true},
const oracle_tag_t oracle_tags[] = {
#include TAG_LIST
};
const size_t oracle_tag_count = COUNT_OF(oracle_tags);

/* oneDNN exports this for its benchdnn, and declares it in no header. */
dnnl_status_t dnnl_impl_zero_pad(dnnl_memory_t memory, dnnl_stream_t stream);

#if DNNL_VERSION_MAJOR >= 3

#define REFERENCE(desc) (desc)
#define CREATE_WITH_TAG dnnl_memory_desc_create_with_tag
#define CREATE_VIEW dnnl_memory_desc_create_submemory
#define DESTROY dnnl_memory_desc_destroy

static const int64_t *query_array(dnnl_memory_desc_t desc, dnnl_query_t what)
{
    const int64_t *array = NULL;
    assert_int_equal(dnnl_memory_desc_query(desc, what, &array), dnnl_success);
    return array;
}

#define ARRAY(desc, query, field) query_array(desc, dnnl_query_##query)
#define NUMBER(out, desc, query, field)                                                            \
    assert_int_equal(dnnl_memory_desc_query(desc, dnnl_query_##query, &(out)), dnnl_success)

#else

#define REFERENCE(desc) (&(desc))
#define CREATE_WITH_TAG dnnl_memory_desc_init_by_tag
#define CREATE_VIEW dnnl_memory_desc_init_submemory
#define DESTROY(desc) (void)(desc)
#define ARRAY(desc, query, field) (desc).field
#define NUMBER(out, desc, query, field) (out) = (desc).field

#endif

static bool describe(const oracle_tensor_t *tensor, dnnl_memory_desc_t *out, size_t *bytes)
{
    dnnl_data_type_t type = tensor->dtype == ZEFILL_S8    ? dnnl_s8
                            : tensor->dtype == ZEFILL_F16 ? dnnl_f16
                                                          : dnnl_f32;
    dnnl_memory_desc_t dense;
    if (CREATE_WITH_TAG(&dense, tensor->ndims, tensor->dims, type, tensor->tag->value) !=
        dnnl_success)
        return false;
    *bytes = dnnl_memory_desc_get_size(REFERENCE(dense));
    *out = dense;
    if (!tensor->origin)
        return true;
    dnnl_status_t status = CREATE_VIEW(out, REFERENCE(dense), tensor->view_dims, tensor->origin);
    DESTROY(dense);
    return status == dnnl_success;
}

bool oracle_layout(const oracle_tensor_t *tensor, zefill_layout_t *out, size_t *bytes)
{
    dnnl_memory_desc_t desc;
    if (!describe(tensor, &desc, bytes))
        return false;
    *out = (zefill_layout_t){.dtype = tensor->dtype, .ndims = tensor->ndims};
    NUMBER(out->offset0, desc, submemory_offset_s64, offset0);
    NUMBER(out->inner_nblks, desc, inner_nblks_s32, format_desc.blocking.inner_nblks);
    for (int d = 0; d < out->ndims; d++) {
        out->dims[d] = ARRAY(desc, dims, dims)[d];
        out->padded_dims[d] = ARRAY(desc, padded_dims, padded_dims)[d];
        out->strides[d] = ARRAY(desc, strides, format_desc.blocking.strides)[d];
    }
    for (int b = 0; b < out->inner_nblks; b++) {
        out->inner_blks[b] = ARRAY(desc, inner_blks, format_desc.blocking.inner_blks)[b];
        out->inner_idxs[b] = (int)ARRAY(desc, inner_idxs, format_desc.blocking.inner_idxs)[b];
    }
    DESTROY(desc);
    return true;
}

void oracle_zero_pad(const oracle_tensor_t *tensor, void *data)
{
    dnnl_memory_desc_t desc = {0};
    dnnl_engine_t engine = NULL;
    dnnl_stream_t stream = NULL;
    dnnl_memory_t memory = NULL;
    assert_true(describe(tensor, &desc, &(size_t){0}));
    assert_int_equal(dnnl_engine_create(&engine, dnnl_cpu, 0), dnnl_success);
    assert_int_equal(dnnl_stream_create(&stream, engine, dnnl_stream_default_flags), dnnl_success);
    assert_int_equal(dnnl_memory_create(&memory, REFERENCE(desc), engine, data), dnnl_success);
    assert_int_equal(dnnl_impl_zero_pad(memory, stream), dnnl_success);
    assert_int_equal(dnnl_stream_wait(stream), dnnl_success);
    dnnl_memory_destroy(memory);
    dnnl_stream_destroy(stream);
    dnnl_engine_destroy(engine);
    DESTROY(desc);
}
