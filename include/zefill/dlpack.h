/* Turns a DLPack tensor into a layout. It needs DLPack's header, 0.6 or later.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ZEFILL_DLPACK_H
#define ZEFILL_DLPACK_H

#include <dlpack/dlpack.h>
#include <zefill/adapter.h>

/* Sets `*out` to the type of one lane, and returns whether zefill has it. It has no complex
 * type: zefill_layout_from_dlpack() makes pairs of those. */
static inline bool zefill_dtype_from_dlpack(zefill_dtype_t *out, DLDataType type)
{
    /* By number where DLPack 0.6 has no name, since the producer may be newer than this header. */
    static const struct {
        int code;
        zefill_dtype_t dtype;
    } types[] = {
        {kDLInt, ZEFILL_S64},     {kDLInt, ZEFILL_S32},   {kDLInt, ZEFILL_S8},
        {kDLInt, ZEFILL_S4},      {kDLUInt, ZEFILL_U8},   {kDLUInt, ZEFILL_U4},
        {kDLFloat, ZEFILL_F64},   {kDLFloat, ZEFILL_F32}, {kDLFloat, ZEFILL_F16},
        {kDLBfloat, ZEFILL_BF16}, {6, ZEFILL_BOOL},       {10, ZEFILL_F8_E4M3},
        {12, ZEFILL_F8_E5M2},     {14, ZEFILL_E8M0},      {17, ZEFILL_F4_E2M1},
        {kDLInt, ZEFILL_S16},     {kDLUInt, ZEFILL_U16},  {kDLUInt, ZEFILL_U32},
        {kDLUInt, ZEFILL_U64},
    };
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (types[i].code == type.code && zefill_dtype_bits(types[i].dtype) == type.bits) {
            *out = types[i].dtype;
            return true;
        }
    }
    return false;
}

/* Sets `*out` to `number * factor`, unless that overflows. `factor` is positive. Not for callers.
 */
static inline bool zf_dlpack_scale(int64_t *out, int64_t number, int64_t factor)
{
    if (number > INT64_MAX / factor || number < INT64_MIN / factor)
        return false;
    *out = number * factor;
    return true;
}

/* The layout of `tensor`, for use with `tensor->data` as `ptr`: `byte_offset` becomes `offset0`.
 *
 * NULL strides mean row-major. Strides may be negative or interleaved. A scalar is one element.
 * Several lanes become one more dimension, the last. So does a complex type, as pairs of floats
 * with the real part first; a constant fill sets both parts, and a view can pick one. 4-bit types
 * are taken as packed, so do not pass one whose producer set
 * DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED. `device` is not read: an operation checks `ptr`.
 *
 * Refused, with the cause in zefill_last_error() and `*out` unchanged: a type that zefill lacks, a
 * `byte_offset` inside an element, and elements that overlap, as those of a broadcast do.
 * Thread-safe. */
static inline ze_result_t zefill_layout_from_dlpack(zefill_layout_t *out, const DLTensor *tensor)
{
    if (!out || !tensor)
        return zefill_adapter_refuse("%s is NULL", out ? "tensor" : "out");
    zefill_layout_t layout;
    memset(&layout, 0, sizeof layout);

    DLDataType type = tensor->dtype;
    const bool is_complex = type.code == kDLComplex && type.bits % 2 == 0;
    if (is_complex) {
        type.code = kDLFloat;
        type.bits /= 2;
    }
    const int ndim = tensor->ndim, bits = type.bits, lanes = type.lanes * (is_complex ? 2 : 1);
    if (!zefill_dtype_from_dlpack(&layout.dtype, type))
        return zefill_adapter_refuse("DLPack: zefill has no type for code %d with %d bits",
                                     tensor->dtype.code, tensor->dtype.bits);
    if (lanes == 0 || (lanes > 1 && lanes * bits % 8))
        return zefill_adapter_refuse("DLPack: %d lanes of %d bits do not fill one or more bytes",
                                     lanes, bits);
    const int max_ndim = ZEFILL_MAX_DIMS - (lanes > 1);
    if (ndim < 0 || ndim > max_ndim)
        return zefill_adapter_refuse("DLPack: ndim is %d, not 0 to %d", ndim, max_ndim);
    if (ndim > 0 && !tensor->shape)
        return zefill_adapter_refuse("DLPack: shape is NULL");
    /* A producer may store a negative offset in this unsigned field, and the address wraps. */
    int64_t offset_bits;
    if (!zf_dlpack_scale(&offset_bits, (int64_t)tensor->byte_offset, 8) || offset_bits % bits)
        return zefill_adapter_refuse("DLPack: byte_offset %" PRIu64
                                     " is not where an element of %d bits can start",
                                     tensor->byte_offset, bits);
    layout.offset0 = offset_bits / bits;

    layout.ndims = ndim + (lanes > 1 || ndim == 0);
    bool empty = false;
    for (int d = 0; d < layout.ndims; d++) {
        layout.dims[d] = layout.padded_dims[d] = d < ndim ? tensor->shape[d] : lanes;
        empty = empty || layout.dims[d] < 1;
    }
    /* Producers leave anything in a stride that is never used. */
    int64_t dense = 1;
    for (int d = layout.ndims - 1; d >= 0 && !empty; d--) {
        layout.strides[d] = dense;
        bool given = tensor->strides && d < ndim && layout.dims[d] > 1;
        if ((given && !zf_dlpack_scale(&layout.strides[d], tensor->strides[d], lanes)) ||
            !zf_dlpack_scale(&dense, dense, layout.dims[d]))
            return zefill_adapter_refuse("DLPack: the size overflows at dimension %d", d);
    }
    return zefill_adapter_accept(out, &layout);
}

#endif
