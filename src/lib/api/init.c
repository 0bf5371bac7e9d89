/* Entry point: a whole model in one call. */
#include <stdlib.h>

#include "api/api.h"
#include "random/random.h"

/* The memory that an entry is sure to write, from its lowest element on. An address in nibbles has
 * lost its top bit, which in any real address only repeats the next. */
struct claim {
    uint64_t start_nibbles, length_nibbles;
    size_t entry;
};

static ze_result_t check_random(struct member *out, struct call *call, const zefill_init_t *entry,
                                const struct shape *shape, size_t index)
{
    const zefill_random_t *random = out->random = entry->random;
    struct source source;
    if (entry->value != 0)
        return INVALID("value is %g, but it is used only where random is NULL", entry->value);
    TRY(zf_check_distinct(shape, ~0U));
    TRY(zf_make_source(&source, entry->layout->dtype, random, shape->data_count));
    TRY(zf_check_words(call, "random.counter", random->counter, random->counter != NULL));
    out->stream.seed = random->seed;
    out->stream.subsequence =
        random->subsequence + (entry->own_stream ? 0 : index * ZEFILL_BATCH_STEP);
    out->stream.offset += random->offset;
    return ZE_RESULT_SUCCESS;
}

/* The batch's context points to the end of the claims. A tensor that is not empty adds one. */
static ze_result_t check_entry(struct member *out, struct call *call, const struct batch *batch,
                               size_t index)
{
    const zefill_init_t *entry = (const zefill_init_t *)batch->entries + index;
    struct shape shape;
    TRY(zf_check_reserved("entry", entry->reserved, sizeof entry->reserved));
    TRY(zf_check_tensor(&shape, call, entry->ptr, entry->layout));
    out->ptr = entry->ptr;
    out->layout = entry->layout;
    out->whole_dims = entry->whole_dims ? entry->whole_dims : entry->layout->dims;
    if (entry->whole_dims || entry->origin)
        TRY(zf_place_shard(&out->stream.offset, entry->layout, entry->whole_dims, entry->origin));

    uint64_t count = shape.data_count + shape.padding_count, nibbles = shape.bits / 4;
    if (count) {
        struct claim **end = batch->context;
        bool has_gaps = (uint64_t)(shape.highest_el - shape.lowest_el) >= count;
        *(*end)++ = (struct claim){.start_nibbles = (uint64_t)(uintptr_t)entry->ptr * 2 +
                                                    shape.lowest_el * nibbles,
                                   .length_nibbles = (has_gaps ? 1 : count) * nibbles,
                                   .entry = index};
    }
    return entry->random ? check_random(out, call, entry, &shape, index)
                         : zefill_encode(&out->value, entry->layout->dtype, entry->value);
}

static void plan_entry(struct plan *plan, const struct batch *batch, const struct member *member,
                       const struct shape *shape)
{
    (void)batch;
    if (!member->random) {
        uint64_t value = member->value;
        zf_plan_constant(plan, member->ptr, shape, value ? PART_DATA : PART_BOTH, &value);
        if (value)
            zf_plan_constant(plan, member->ptr, shape, PART_PADDING, &(uint64_t){0});
        return;
    }
    struct source source;
    zf_make_source(&source, member->layout->dtype, member->random, shape->data_count);
    source.subsequence = member->stream.subsequence;
    source.offset = member->stream.offset;
    zf_plan_random_tensor(plan, member->ptr, shape, member->whole_dims, &source,
                          member->random->counter);
}

static int compare_starts(const void *a, const void *b)
{
    const struct claim *x = a, *y = b;
    return (x->start_nibbles > y->start_nibbles) - (x->start_nibbles < y->start_nibbles);
}

static ze_result_t check_claims(struct claim *claims, size_t count)
{
    qsort(claims, count, sizeof *claims, compare_starts);
    for (size_t i = 1; i < count; i++)
        if (claims[i].start_nibbles - claims[i - 1].start_nibbles < claims[i - 1].length_nibbles)
            return INVALID("entries[%zu] and entries[%zu] overlap: give tied tensors once",
                           claims[i - 1].entry, claims[i].entry);
    return ZE_RESULT_SUCCESS;
}

ze_result_t zefill_init_batch(zefill_handle_t zefill, ze_command_list_handle_t list,
                              const zefill_init_t *entries, size_t count, ze_event_handle_t signal,
                              uint32_t wait_count, ze_event_handle_t *waits)
{
    struct call call;
    TRY(zf_begin(&call, zefill, list, signal, wait_count, waits));
    if (count)
        NEED(entries);
    struct claim *claims = calloc(max_u64(count, 1), sizeof *claims), *end = claims;
    if (!claims)
        return OUT_OF_MEMORY("the entries");
    zf_plan_batch(&call, &(struct batch){.name = "entries",
                                         .entries = entries,
                                         .count = count,
                                         .context = &end,
                                         .group_size = SLOTS,
                                         .check = check_entry,
                                         .plan = plan_entry});
    if (call.plan.result == ZE_RESULT_SUCCESS)
        call.plan.result = check_claims(claims, end - claims);
    free(claims);
    return zf_append(&call);
}
