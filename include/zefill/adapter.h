/* What a header-only adapter, such as dnnl.h or dlpack.h, needs from the library.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ZEFILL_ADAPTER_H
#define ZEFILL_ADAPTER_H

#include <inttypes.h>
#include <string.h>
#include <zefill/zefill.h>

#ifdef __cplusplus
extern "C" {
#endif

/* To MinGW's GCC, `printf` means an old one of Microsoft's, which lacks %zu. */
#if defined(__MINGW32__) && !defined(__clang__)
#define ZEFILL_LIKE_PRINTF __attribute__((format(gnu_printf, 1, 2)))
#elif defined(__GNUC__)
#define ZEFILL_LIKE_PRINTF __attribute__((format(printf, 1, 2)))
#else
#define ZEFILL_LIKE_PRINTF
#endif

/* Sets zefill_last_error() as printf would, and returns ZE_RESULT_ERROR_INVALID_ARGUMENT. */
ZEFILL_LIKE_PRINTF ze_result_t zefill_adapter_refuse(const char *format, ...);

/* Copies `layout` to `out` if it is valid. */
static inline ze_result_t zefill_adapter_accept(zefill_layout_t *out, const zefill_layout_t *layout)
{
    ze_result_t result = zefill_layout_check(layout, SIZE_MAX);
    if (result == ZE_RESULT_SUCCESS)
        *out = *layout;
    return result;
}

#ifdef __cplusplus
}
#endif

#endif
