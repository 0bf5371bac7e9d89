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

/* Sets the dimensions of `layout`, from the last to the first. Not for callers. */
static inline ze_result_t zf_dlpack_dims(zefill_layout_t *layout, const DLTensor *tensor, int lanes)
{
    const int ndim = tensor->ndim, last = lanes > 1 || ndim == 0 ? ndim : ndim - 1;
    bool is_empty = false;
    for (int d = 0; d < ndim; d++) {
        if (tensor->shape[d] < 0)
            return zefill_adapter_refuse("DLPack: shape[%d] is negative: %" PRId64, d,
                                         tensor->shape[d]);
        is_empty = is_empty || tensor->shape[d] == 0;
    }
    int64_t sizes[ZEFILL_MAX_DIMS], strides[ZEFILL_MAX_DIMS], dense = 1, end = 0;
    int count = 0;
    for (int d = last; d >= 0; d--) {
        int64_t size = d < ndim ? tensor->shape[d] : lanes, stride = is_empty ? 0 : dense;
        /* Producers leave anything in a stride that is never used. */
        const bool is_given = tensor->strides && d < ndim && size > 1;
        if (!is_empty && ((is_given && !zf_dlpack_scale(&stride, tensor->strides[d], lanes)) ||
                          !zf_dlpack_scale(&dense, dense, size)))
            return zefill_adapter_refuse("DLPack: the size overflows at dimension %d", d);

        const int inner = count - 1;
        if (last >= ZEFILL_MAX_DIMS && count > 0 &&
            (is_empty || size == 1 || sizes[inner] == 1 ||
             (zf_dlpack_scale(&end, strides[inner], sizes[inner]) && end == stride))) {
            strides[inner] = sizes[inner] == 1 ? stride : strides[inner];
            sizes[inner] = is_empty ? 0 : sizes[inner] * size;
        } else if (count < ZEFILL_MAX_DIMS) {
            sizes[count] = size;
            strides[count++] = stride;
        } else {
            return zefill_adapter_refuse("DLPack: ndim is %d, and more than %d dimensions remain "
                                         "when contiguous ones are merged",
                                         ndim, ZEFILL_MAX_DIMS);
        }
    }
    layout->ndims = count;
    for (int d = 0; d < count; d++) {
        layout->dims[d] = layout->padded_dims[d] = sizes[count - 1 - d];
        layout->strides[d] = strides[count - 1 - d];
    }
    return ZE_RESULT_SUCCESS;
}

/* The layout of `tensor`, for use with `tensor->data` as `ptr`: `byte_offset` becomes `offset0`. It
 * reads neither the device nor any flags, and takes 4-bit types as packed. So where you have a
 * DLManagedTensorVersioned, use the function below.
 *
 * NULL strides mean row-major. Strides may be negative, interleaved, or 0 for a broadcast. A scalar
 * is one element. Several lanes become one more dimension, the last. So does a complex type, as
 * pairs of floats with the real part first; a constant fill sets both parts, and a view can pick
 * one. If that makes more than ZEFILL_MAX_DIMS, contiguous neighbours are merged, which keeps each
 * element's row-major index.
 *
 * Refused, with the cause in zefill_last_error() and `*out` unchanged: a type that zefill lacks, a
 * `byte_offset` inside an element, and elements that overlap in any other way. Thread-safe. */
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
    if (ndim < 0)
        return zefill_adapter_refuse("DLPack: ndim is %d", ndim);
    if (ndim > 0 && !tensor->shape)
        return zefill_adapter_refuse("DLPack: shape is NULL");
    /* A producer may store a negative offset in this unsigned field, and the address wraps. */
    int64_t offset_bits;
    if (!zf_dlpack_scale(&offset_bits, (int64_t)tensor->byte_offset, 8) || offset_bits % bits)
        return zefill_adapter_refuse("DLPack: byte_offset %" PRIu64
                                     " is not where an element of %d bits can start",
                                     tensor->byte_offset, bits);
    layout.offset0 = offset_bits / bits;
    const ze_result_t result = zf_dlpack_dims(&layout, tensor, lanes);
    return result == ZE_RESULT_SUCCESS ? zefill_adapter_accept(out, &layout) : result;
}

#ifdef DLPACK_MAJOR_VERSION /* from DLPack 1.0 on */

/* As zefill_layout_from_dlpack() of `managed->dl_tensor`. It also refuses what a fill would get
 * wrong: another major version, a tensor that is read-only or a copy, 4-bit elements that each
 * take a byte, and memory that is neither oneAPI's nor the host's. The tensor stays the caller's.
 */
static inline ze_result_t
zefill_layout_from_dlpack_versioned(zefill_layout_t *out,
                                    const struct DLManagedTensorVersioned *managed)
{
    /* By number where DLPack 1.0 has no name. */
    const uint64_t subbyte_type_is_padded = 4;
    if (!managed)
        return zefill_adapter_refuse("managed is NULL");
    if (managed->version.major != DLPACK_MAJOR_VERSION)
        return zefill_adapter_refuse("DLPack: the major version is %" PRIu32 ", not %d",
                                     managed->version.major, DLPACK_MAJOR_VERSION);
    const DLTensor *tensor = &managed->dl_tensor;
    if (managed->flags & DLPACK_FLAG_BITMASK_READ_ONLY)
        return zefill_adapter_refuse("DLPack: the tensor is read-only");
    if (managed->flags & DLPACK_FLAG_BITMASK_IS_COPIED)
        return zefill_adapter_refuse("DLPack: the tensor is a copy, so a fill would not reach the "
                                     "original");
    if (managed->flags & subbyte_type_is_padded && tensor->dtype.bits < 8)
        return zefill_adapter_refuse("DLPack: elements of %d bits are padded, not packed",
                                     tensor->dtype.bits);
    if (tensor->device.device_type != kDLOneAPI && tensor->device.device_type != kDLCPU)
        return zefill_adapter_refuse("DLPack: the device type is %d, not kDLOneAPI or kDLCPU",
                                     (int)tensor->device.device_type);
    return zefill_layout_from_dlpack(out, tensor);
}

#endif

#endif
