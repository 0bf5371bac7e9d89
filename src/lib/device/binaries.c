#include "device/binaries.h"

#include <stdlib.h>
#include <zstd.h>

#include "arithmetic.h"
#include "error.h"

/* Unpacks the frame's base into `spare`, and then the frame into `out`. The two swap roles along
 * the chain, which has a few links at most: fresh memory would cost more than the unpacking. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static ze_result_t unpack_chain(uint8_t *out, uint8_t *spare, const struct frame *frame,
                                ZSTD_DCtx *zstd)
{
    if (frame->base)
        TRY(unpack_chain(spare, out, frame->base, zstd));
    size_t result = ZSTD_decompress_usingDict(zstd, out, frame->unpacked_bytes, frame->data,
                                              frame->data_bytes, frame->base ? spare : NULL,
                                              frame->base ? frame->base->unpacked_bytes : 0);
    if (result != frame->unpacked_bytes)
        return FAIL(ZE_RESULT_ERROR_UNKNOWN, "an embedded module is damaged: %s",
                    ZSTD_getErrorName(result));
    return ZE_RESULT_SUCCESS;
}

ze_result_t zf_unpack(uint8_t **out, const struct frame *frame)
{
    size_t largest = frame->unpacked_bytes;
    for (const struct frame *base = frame->base; base; base = base->base)
        largest = max_u64(largest, base->unpacked_bytes);
    uint8_t *code = malloc(largest);
    uint8_t *spare = frame->base ? malloc(largest) : NULL;
    ZSTD_DCtx *zstd = ZSTD_createDCtx();
    ze_result_t result = code && (spare || !frame->base) && zstd
                             ? unpack_chain(code, spare, frame, zstd)
                             : OUT_OF_MEMORY("unpacking a module");
    ZSTD_freeDCtx(zstd);
    free(spare);
    if (result == ZE_RESULT_SUCCESS)
        *out = code;
    else
        free(code);
    return result;
}
