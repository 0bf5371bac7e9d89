/* The table of operations: every call of the library that appends, behind one signature. The
 * command, the benchmark and the unit, conformance and Intel suites all loop over it. It uses the
 * public header alone. */
#ifndef ZEFILL_CLI_OPERATIONS_H
#define ZEFILL_CLI_OPERATIONS_H

#include <zefill/zefill.h>

enum { MAX_BATCH = 512 };

/* The arguments of any operation. Each takes those that it needs. */
typedef struct {
    zefill_handle_t zefill;
    ze_command_list_handle_t list;
    /* A batch takes `count` tensors: MAX_BATCH at most, but for init_batch. Others take the first.
     */
    const zefill_init_t *tensors;
    size_t count;
    const void *value; /* one element, or a pattern of `pattern_bytes` */
    size_t pattern_bytes;
    zefill_mode_t mode;
    int64_t whole_dims[ZEFILL_MAX_DIMS], origin[ZEFILL_MAX_DIMS]; /* of a shard */
    zefill_slices_t slices;
    zefill_tails_t tails;
    const uint64_t *seeds, *offsets; /* of rows */
    uint64_t amount;
    uint64_t *total; /* where a count goes */
    ze_event_handle_t signal;
    uint32_t wait_count;
    ze_event_handle_t *waits;
} arguments_t;

/* What an operation does to an element. */
typedef enum {
    EFFECT_NONE,
    EFFECT_ZERO,
    EFFECT_VALUE,
    EFFECT_PATTERN,
    EFFECT_RANDOM, /* or the tensor's `value`, if it has no `random` */
    EFFECT_ADD,    /* adds `amount` */
    EFFECT_COUNT   /* adds 1 to `*total` if any bit is set */
} effect_t;

/* How an operation reads its arguments. */
enum {
    TAKES_FLAT = 1 << 0, /* the layout is from flat_layout(), and gives only a type and a size */
    TAKES_BATCH = 1 << 1,
    TAKES_SHARD = 1 << 2,
    TAKES_SLICES = 1 << 3,
    TAKES_TAILS = 1 << 4,
    TAKES_ROWS = 1 << 5, /* the layout is a matrix without padding, whose rows may have a pitch */
    TAKES_ONE_WORD = 1 << 6 /* the flat layout has one element of 64 bits */
};

typedef ze_result_t append_t(const arguments_t *arguments);

typedef struct {
    const char *name; /* of the function, without "zefill_" */
    append_t *append;
    uint32_t family; /* ZEFILL_OP_* */
    unsigned takes;  /* TAKES_* */
    effect_t data, padding;
    zefill_dtype_t dtype; /* the only type that it takes, or 0 */
} operation_t;

/* It ends with a NULL name. */
extern const operation_t operations[];

/* Aborts if the table has no such name. */
const operation_t *operation_named(const char *name);

/* The dense layout of one dimension that fills `bytes`. */
zefill_layout_t flat_layout(zefill_dtype_t dtype, size_t bytes);

#endif
