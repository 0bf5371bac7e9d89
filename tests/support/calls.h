/* A sample call of any operation in the table, for the tests of the rules that hold for all. */
#ifndef TESTS_SUPPORT_CALLS_H
#define TESTS_SUPPORT_CALLS_H

#include "cli/operations.h"

enum { CALL_BYTES = 1 << 15, CALL_IDS = 3, CALL_MAX_TENSORS = 65 };

/* What a call keeps in device memory beside its tensors. */
typedef struct {
    uint64_t total;
    int64_t ids[CALL_IDS], lengths[CALL_IDS]; /* rows take them as seeds and offsets */
} call_words_t;

typedef enum {
    WORK_SOME,
    WORK_EMPTY,    /* a size or a dimension of 0, and a NULL pointer */
    WORK_NEEDLESS, /* a tensor without padding, or a batch without entries */
    WORK_KINDS
} work_t;

typedef struct {
    zefill_handle_t zefill;
    ze_command_list_handle_t list;
    void *ptr;           /* aligned to 8 bytes, with CALL_BYTES behind it */
    call_words_t *words; /* on the device */
    work_t work;
    uint64_t seed; /* varies the sizes and values */
    /* These may replace the sample's own. A flat operation takes only the type of `layout`. The
     * tensors of a batch then lie back to back, and may need more than CALL_BYTES. */
    const zefill_layout_t *layout;
    const zefill_random_t *random;
    ze_event_handle_t signal;
    uint32_t wait_count;
    ze_event_handle_t *waits;
} call_t;

/* The arguments of a call, and all that they point to on the host. */
typedef struct {
    arguments_t arguments;
    zefill_init_t tensors[CALL_MAX_TENSORS];
    zefill_layout_t layouts[2];
    zefill_random_t random;
    uint8_t value[24];
} sample_t;

void sample_init(sample_t *sample, const operation_t *op, const call_t *call);

/* The operation that adds to `words->total`, and so needs atomics. */
const operation_t *counting_operation(void);

/* Whether the sample is so simple that a second launch would be a fault. */
bool sample_takes_one_launch(const operation_t *op);

/* Appends the sample, and then wipes it: the library must have captured what it needs. */
ze_result_t call_append(const operation_t *op, const call_t *call);

#endif
