/* Turns a oneDNN memory descriptor into a layout. It needs oneDNN 2 or 3, and with 3 the caller
 * links oneDNN.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ZEFILL_DNNL_H
#define ZEFILL_DNNL_H

#include <oneapi/dnnl/dnnl.h>
#include <zefill/adapter.h>

/* Sets `*out` to the same type, and returns whether zefill has it. */
static inline bool zefill_dtype_from_dnnl(zefill_dtype_t *out, dnnl_data_type_t type)
{
    /* By number where oneDNN 2.0 has no name. */
    static const struct {
        int code;
        zefill_dtype_t dtype;
    } types[] = {
        {dnnl_f16, ZEFILL_F16}, {dnnl_bf16, ZEFILL_BF16}, {dnnl_f32, ZEFILL_F32},
        {dnnl_s32, ZEFILL_S32}, {dnnl_s8, ZEFILL_S8},     {dnnl_u8, ZEFILL_U8},
        {7, ZEFILL_F64},        {8, ZEFILL_BOOL},         {9, ZEFILL_F8_E5M2},
        {10, ZEFILL_F8_E4M3},   {11, ZEFILL_S4},          {12, ZEFILL_U4},
        {13, ZEFILL_E8M0},      {14, ZEFILL_F4_E2M1},     {16, ZEFILL_S64},
    };
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (types[i].code == (int)type) {
            *out = types[i].dtype;
            return true;
        }
    }
    return false;
}

/* What follows, up to zefill_layout_from_dnnl(), hides the two versions and is not for callers. */

struct zf_dnnl_fields {
    dnnl_data_type_t type;
    int ndims, inner_nblks;
    dnnl_dim_t offset0;
    const dnnl_dim_t *dims, *padded_dims, *padded_offsets, *strides, *inner_blks, *inner_idxs;
};

#if DNNL_VERSION_MAJOR < 3

typedef const dnnl_memory_desc_t *zefill_dnnl_desc_t;

/* False unless the format is a blocked one. */
static inline bool zf_dnnl_read(struct zf_dnnl_fields *out, zefill_dnnl_desc_t desc)
{
    const dnnl_blocking_desc_t *blocking = &desc->format_desc.blocking;
    const struct zf_dnnl_fields fields = {
        desc->data_type,      desc->ndims,          blocking->inner_nblks, desc->offset0,
        desc->dims,           desc->padded_dims,    desc->padded_offsets,  blocking->strides,
        blocking->inner_blks, blocking->inner_idxs,
    };
    *out = fields;
    return desc->format_kind == dnnl_blocked;
}

static inline bool zf_dnnl_has_extra(zefill_dnnl_desc_t desc, const zefill_layout_t *layout)
{
    (void)layout;
    return (desc->extra.flags & ~(uint64_t)dnnl_memory_extra_flag_scale_adjust) != 0;
}

#else

typedef const_dnnl_memory_desc_t zefill_dnnl_desc_t;

static inline bool zf_dnnl_read(struct zf_dnnl_fields *out, zefill_dnnl_desc_t desc)
{
    dnnl_format_kind_t kind;
    return !dnnl_memory_desc_query(desc, dnnl_query_format_kind, &kind) && kind == dnnl_blocked &&
           !dnnl_memory_desc_query(desc, dnnl_query_data_type, &out->type) &&
           !dnnl_memory_desc_query(desc, dnnl_query_ndims_s32, &out->ndims) &&
           !dnnl_memory_desc_query(desc, dnnl_query_inner_nblks_s32, &out->inner_nblks) &&
           !dnnl_memory_desc_query(desc, dnnl_query_submemory_offset_s64, &out->offset0) &&
           !dnnl_memory_desc_query(desc, dnnl_query_dims, &out->dims) &&
           !dnnl_memory_desc_query(desc, dnnl_query_padded_dims, &out->padded_dims) &&
           !dnnl_memory_desc_query(desc, dnnl_query_padded_offsets, &out->padded_offsets) &&
           !dnnl_memory_desc_query(desc, dnnl_query_strides, &out->strides) &&
           !dnnl_memory_desc_query(desc, dnnl_query_inner_blks, &out->inner_blks) &&
           !dnnl_memory_desc_query(desc, dnnl_query_inner_idxs, &out->inner_idxs);
}

/* No query tells of an extra buffer. It shows as a size that the strides do not explain:
 * without one, oneDNN's size is that of the inner block, or of the widest dimension's strides. */
static inline bool zf_dnnl_has_extra(zefill_dnnl_desc_t desc, const zefill_layout_t *layout)
{
    /* oneDNN 3.7 packs this type, yet counts a byte for each element. It has no compensation. */
    if (layout->dtype == ZEFILL_F4_E2M1)
        return false;
    uint64_t span = 1;
    for (int d = 0; d < layout->ndims; d++)
        span *= (uint64_t)zefill_layout_block(layout, d);
    for (int d = 0; d < layout->ndims; d++) {
        const int64_t blocks = (layout->padded_dims[d] - 1) / zefill_layout_block(layout, d) + 1;
        const uint64_t reach = (uint64_t)blocks * (uint64_t)layout->strides[d];
        span = reach > span ? reach : span;
    }
    const uint64_t nibbles = (uint64_t)zefill_dtype_bits(layout->dtype) / 4;
    return dnnl_memory_desc_get_size(desc) > ((span + (uint64_t)layout->offset0) * nibbles + 1) / 2;
}

#endif

/* The layout of `desc`, for use with the memory's data handle as `ptr`. In C++, pass `&md.data`
 * with oneDNN 2 and `md.get()` with oneDNN 3. A sub-memory view gives a view, and
 * `padded_offsets` give padding before the data.
 *
 * Refused, with the cause in zefill_last_error() and `*out` unchanged: a format that is not blocked
 * (any, opaque, sparse), a type that zefill lacks, values left for run time, and int8 weights
 * followed by a compensation buffer, which a fill would leave stale. Thread-safe. */
static inline ze_result_t zefill_layout_from_dnnl(zefill_layout_t *out, zefill_dnnl_desc_t desc)
{
    if (!out || !desc)
        return zefill_adapter_refuse("%s is NULL", out ? "desc" : "out");
    zefill_layout_t layout;
    memset(&layout, 0, sizeof layout);

    struct zf_dnnl_fields md;
    if (!zf_dnnl_read(&md, desc))
        return zefill_adapter_refuse("oneDNN: the format kind is not dnnl_blocked, so the "
                                     "descriptor does not tell where elements lie");
    if (!zefill_dtype_from_dnnl(&layout.dtype, md.type))
        return zefill_adapter_refuse("oneDNN: zefill has no type for data type %d", (int)md.type);
    layout.ndims = md.ndims;
    layout.inner_nblks = md.inner_nblks;
    layout.offset0 = md.offset0;
    for (int d = 0; d < md.ndims && d < ZEFILL_MAX_DIMS; d++) {
        if (md.dims[d] == DNNL_RUNTIME_DIM_VAL || md.strides[d] == DNNL_RUNTIME_DIM_VAL)
            return zefill_adapter_refuse(
                "oneDNN: the size or stride of dimension %d is left for run time", d);
        layout.dims[d] = md.dims[d];
        layout.padded_dims[d] = md.padded_dims[d];
        layout.padded_offsets[d] = md.padded_offsets[d];
        layout.strides[d] = md.strides[d];
    }
    for (int i = 0; i < md.inner_nblks && i < ZEFILL_MAX_DIMS; i++) {
        layout.inner_blks[i] = md.inner_blks[i];
        layout.inner_idxs[i] = (int)md.inner_idxs[i];
    }
    if (zefill_layout_bytes(&layout) && zf_dnnl_has_extra(desc, &layout))
        return zefill_adapter_refuse("oneDNN: a compensation buffer follows the tensor");
    return zefill_adapter_accept(out, &layout);
}

#endif
