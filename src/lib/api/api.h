/* The entry points, in a file for each family. Each begins a call, checks its arguments, lets a
 * planner add to the call's plan, and appends that. These are the checks that several share. */
#ifndef ZEFILL_API_H
#define ZEFILL_API_H

#include "device/device.h"

/* Gives the bytes of `count` elements of a valid type, or refuses `name` as too large. */
ze_result_t zf_check_count(size_t *bytes, const char *name, zefill_dtype_t dtype, size_t count);

/* Validates `layout`, and checks that the device can reach all of it. */
ze_result_t zf_check_tensor(struct shape *out, struct call *call, const void *ptr,
                            const zefill_layout_t *layout);

/* Checks a device array of `count` numbers, whose type must be s32 or s64. */
ze_result_t zf_check_numbers(struct call *call, const char *name, const void *numbers,
                             const char *type_name, zefill_dtype_t type, size_t count);

/* Refuses a shape that has a broadcast among `dims`, which are bits. */
ze_result_t zf_check_distinct(const struct shape *shape, unsigned dims);

/* Checks a device array of `count` 64-bit words. */
ze_result_t zf_check_words(struct call *call, const char *name, const uint64_t *words,
                           size_t count);

/* Checks that a shard lies in the whole tensor, and moves `*offset` to its first element. */
ze_result_t zf_place_shard(uint64_t *offset, const zefill_layout_t *layout,
                           const int64_t *whole_dims, const int64_t *origin);

/* ---- groups.c: batches of tensors ---- */

/* An entry of a batch that has passed its checks. */
struct member {
    const void *ptr;
    const zefill_layout_t *layout;
    uint64_t value;                /* one element, unless it is random */
    const zefill_random_t *random; /* or NULL */
    const int64_t *whole_dims;     /* these two are for `random` */
    struct stream stream;          /* of its first element */
    uint64_t hash;
    size_t index;
};

struct batch {
    const char *name; /* of the caller's array */
    const void *entries;
    size_t count;
    void *context;
    uint32_t group_size; /* the slots of its kernels */
    /* Checks one entry, and describes it in `out`, which is zeros. */
    ze_result_t (*check)(struct member *out, struct call *call, const struct batch *batch,
                         size_t index);
    void (*plan)(struct plan *plan, const struct batch *batch, const struct member *member,
                 const struct shape *shape);
};

/* Checks every entry, and then plans for the first member of each group. */
void zf_plan_batch(struct call *call, const struct batch *batch);

#endif
