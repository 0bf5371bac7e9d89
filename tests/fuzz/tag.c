/* The tag parser. The input is a type, a count, sizes, then the tag. */
#include <ctype.h>
#include <stdlib.h>

#include "fuzz.h"
#include "layouts.h"
#include "reference.h"

static void require_dense(const zefill_layout_t *layout, const int64_t *dims, const char *tag)
{
    REQUIRE(zefill_layout_check(layout, SIZE_MAX) == ZE_RESULT_SUCCESS && layout->offset0 == 0);
    __uint128_t bits = reference_bits(layout->dtype);
    for (int d = 0; d < layout->ndims; d++) {
        int64_t block = block_of(layout, d), padded = layout->padded_dims[d];
        REQUIRE(layout->dims[d] == dims[d] && padded % block == 0 && padded - dims[d] < block);
        bits *= padded;
    }
    REQUIRE(zefill_layout_bytes(layout) == (bits + 7) / 8);

    /* No part of the tag was dropped: each number in it is a block. */
    int blocks = 0;
    if (strcmp(tag, "channels_last_3d") == 0)
        return;
    for (char *end; *tag;) {
        REQUIRE(isalnum((unsigned char)*tag) || *tag == '_');
        if (!isdigit((unsigned char)*tag)) {
            tag++;
            continue;
        }
        REQUIRE(blocks < layout->inner_nblks &&
                strtoll(tag, &end, 10) == layout->inner_blks[blocks++]);
        tag = end;
    }
    REQUIRE(blocks == layout->inner_nblks);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    input_t input = {data, size};
    zefill_dtype_t dtype = take_byte(&input) % (ZEFILL_U64 + 2);
    int ndims = take_byte(&input) % 15 - 1;
    int64_t dims[ZEFILL_MAX_DIMS] = {0};
    for (int d = 0; d < ndims && d < ZEFILL_MAX_DIMS; d++)
        dims[d] = take_number(&input);
    char *tag = calloc(input.left + 1, 1);
    REQUIRE(tag);
    memcpy(tag, input.data, input.left);

    zefill_layout_t layout = {.ndims = -1};
    if (zefill_layout_from_tag(&layout, dtype, ndims, dims, tag) == ZE_RESULT_SUCCESS)
        require_dense(&layout, dims, tag);
    else
        REQUIRE(layout.ndims == -1 && zefill_last_error()[0]);
    free(tag);
    return 0;
}
