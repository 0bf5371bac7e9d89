/* Checks that both adapters' tests use. */
#ifndef TESTS_ADAPTER_H
#define TESTS_ADAPTER_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>
#include <zefill/zefill.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define DIMS(...) ((int64_t[ZEFILL_MAX_DIMS + 1]){__VA_ARGS__})

/* Converts `input`, which must succeed. */
#define ADAPT(layout, adapter, input)                                                              \
    do {                                                                                           \
        if (adapter(&(layout), input) != ZE_RESULT_SUCCESS)                                        \
            fail_msg("refused: %s", zefill_last_error());                                          \
    } while (0)

/* The adapter fails, names `cause`, and leaves its output alone. */
#define ASSERT_REFUSED(adapter, input, cause)                                                      \
    do {                                                                                           \
        zefill_layout_t out, before;                                                               \
        memset(&out, 0xa5, sizeof out);                                                            \
        memset(&before, 0xa5, sizeof before);                                                      \
        assert_int_not_equal(adapter(&out, input), ZE_RESULT_SUCCESS);                             \
        if (!strstr(zefill_last_error(), cause))                                                   \
            fail_msg("\"%s\" does not say \"%s\"", zefill_last_error(), cause);                    \
        assert_memory_equal(&out, &before, sizeof out);                                            \
    } while (0)

/* Where a data element lies, by the definition of a blocked layout. */
static inline int64_t offset_of(const zefill_layout_t *layout, const int64_t *index)
{
    int64_t rest[ZEFILL_MAX_DIMS] = {0}, offset = layout->offset0, step = 1;
    for (int d = 0; d < layout->ndims; d++)
        rest[d] = index[d] + layout->padded_offsets[d];
    for (int i = layout->inner_nblks - 1; i >= 0; i--) {
        offset += rest[layout->inner_idxs[i]] % layout->inner_blks[i] * step;
        rest[layout->inner_idxs[i]] /= layout->inner_blks[i];
        step *= layout->inner_blks[i];
    }
    for (int d = 0; d < layout->ndims; d++)
        offset += rest[d] * layout->strides[d];
    return offset;
}

#endif
