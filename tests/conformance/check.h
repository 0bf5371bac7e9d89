/* Checks that several groups share. Each runs the library, and compares every byte. */
#ifndef TESTS_CONFORMANCE_CHECK_H
#define TESTS_CONFORMANCE_CHECK_H

#include "buffer.h"
#include "layouts.h"
#include "reference.h"
#include "spy.h"

#include <string.h>

/* A flat operation: a pattern fill, a zero-out in a mode, or with neither a plain zero-out. */
typedef struct {
    const uint8_t *pattern;
    size_t pattern_bytes;
    const zefill_mode_t *mode;
} flat_t;

ze_result_t append_flat(flat_t flat, ze_command_list_handle_t list, void *ptr, size_t bytes);

/* Runs it at each of `sizes`, at `misalignment` bytes past a multiple of 256. */
void check_flat(flat_t flat, size_t misalignment, const size_t *sizes, size_t count);

/* Sizes on and beside the multiples of the tiles that a kernel might use, up to `limit`. */
enum { MAX_TILE_SIZES = 256 };
size_t tile_sizes(size_t limit, size_t sizes[MAX_TILE_SIZES]);

typedef enum { ZERO_PAD, FILL_PADDING, FILL_TENSOR } tensor_op_t;
extern const char *const tensor_op_names[3];

/* ZERO_PAD ignores `value`. */
ze_result_t append_tensor_op(tensor_op_t op, ze_command_list_handle_t list, void *ptr,
                             const zefill_layout_t *layout, uint64_t value);
void expect_tensor_op(tensor_op_t op, void *expected, const zefill_layout_t *layout,
                      uint64_t value);

/* Runs it on the tensor at the start of `buffer`, and updates `buffer->expected`. */
void check_tensor_op(tensor_op_t op, buffer_t *buffer, const zefill_layout_t *layout,
                     uint64_t value);

uint64_t padding_elements(const zefill_layout_t *layout);

/* The tensor at `ptr` has `expected` dirty padding elements. */
void check_dirty_count(const void *ptr, const zefill_layout_t *layout, uint64_t expected);

/* The host's size queries, the three operations and the dirty count, on a new buffer. */
void check_layout(const zefill_layout_t *layout, size_t misalignment, uint64_t poison);

/* The dense layout of a tag. `dims` ends at its first 0. */
zefill_layout_t tagged(zefill_dtype_t dtype, const char *tag, const int64_t dims[ZEFILL_MAX_DIMS]);
#define TAGGED(dtype, tag, ...) tagged(dtype, tag, (int64_t[ZEFILL_MAX_DIMS]){__VA_ARGS__})

/* Two sets of many rows with gaps between them. Together the forms take every kind of store, and an
 * item repeats it from row to row. */
enum { ROW_FORMS = 8 };
zefill_layout_t many_rows(int form);

/* Skips the running test on a device that has neither block writes nor the default launch mode. */
void need_sub_groups_of_16(void);

/* `call` fails with `word` in its message, and nothing was appended since `calls` was cleared. It
 * fails otherwise first, so that a refusal cannot pass on an earlier one's message. */
#define ASSERT_REFUSED_WITH(call, word)                                                            \
    do {                                                                                           \
        assert_int_not_equal(zefill_layout_check(NULL, 0), ZE_RESULT_SUCCESS);                     \
        if ((call) == ZE_RESULT_SUCCESS || !strstr(zefill_last_error(), word))                     \
            fail_msg("expected \"%s\", got \"%s\"", word, zefill_last_error());                    \
        assert_int_equal(calls.launches + calls.barriers, 0);                                      \
    } while (0)

/* One type of each size. */
extern const zefill_dtype_t dtype_of_each_size[5];

#endif
