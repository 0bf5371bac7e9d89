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

static ze_result_t add_random(struct call *call, const zefill_init_t *entry,
                              const struct shape *shape, size_t index)
{
    struct source source;
    if (entry->value != 0)
        return INVALID("value is %g, but it is used only where random is NULL", entry->value);
    TRY(zf_check_distinct(shape, ~0U));
    TRY(zf_make_source(&source, entry->layout->dtype, entry->random, shape->data_count));
    TRY(zf_check_words(call, "random.counter", entry->random->counter,
                       entry->random->counter != NULL));
    source.subsequence += entry->own_stream ? 0 : index * ZEFILL_BATCH_STEP;
    zf_plan_random_tensor(&call->plan, entry->ptr, shape, entry->layout->dims, &source,
                          entry->random->counter);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t add_constant(struct call *call, const zefill_init_t *entry,
                                const struct shape *shape)
{
    uint64_t value = 0;
    TRY(zefill_encode(&value, entry->layout->dtype, entry->value));
    zf_plan_constant(&call->plan, entry->ptr, shape, value ? PART_DATA : PART_BOTH, &value);
    if (value)
        zf_plan_constant(&call->plan, entry->ptr, shape, PART_PADDING, &(uint64_t){0});
    return ZE_RESULT_SUCCESS;
}

/* Adds a claim at `*end`, unless the tensor is empty. */
static ze_result_t add_entry(struct call *call, struct claim **end, const zefill_init_t *entry,
                             size_t index)
{
    struct shape shape;
    TRY(zf_check_reserved("entry", entry->reserved0, sizeof entry->reserved0));
    TRY(zf_check_reserved("entry", entry->reserved, sizeof entry->reserved));
    TRY(zf_check_tensor(&shape, call, entry->ptr, entry->layout));
    uint64_t count = shape.data_count + shape.padding_count, nibbles = shape.bits / 4;
    if (count) {
        bool has_gaps = (uint64_t)(shape.highest_el - shape.lowest_el) >= count;
        *(*end)++ = (struct claim){.start_nibbles = (uint64_t)(uintptr_t)entry->ptr * 2 +
                                                    shape.lowest_el * nibbles,
                                   .length_nibbles = (has_gaps ? 1 : count) * nibbles,
                                   .entry = index};
    }
    return entry->random ? add_random(call, entry, &shape, index)
                         : add_constant(call, entry, &shape);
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
    for (size_t i = 0; i < count && call.plan.result == ZE_RESULT_SUCCESS; i++)
        zf_note_entry(&call, "entries", i, add_entry(&call, &end, &entries[i], i));
    if (call.plan.result == ZE_RESULT_SUCCESS)
        call.plan.result = check_claims(claims, end - claims);
    free(claims);
    return zf_append(&call);
}
