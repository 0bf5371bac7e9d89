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

struct init {
    struct call *call;
    /* Entries often share a descriptor, so the last one's source is kept. */
    const zefill_random_t *random;
    zefill_dtype_t dtype;
    struct source source;
    struct claim *claims;
    size_t claim_count;
};

static ze_result_t add_random(struct init *init, const zefill_init_t *entry,
                              const struct shape *shape, size_t index)
{
    const zefill_random_t *random = entry->random;
    if (entry->value != 0)
        return INVALID("value is %g, but it is used only where random is NULL", entry->value);
    TRY(zf_check_distinct(shape, ~0U));
    if (random != init->random || entry->layout->dtype != init->dtype) {
        TRY(zf_make_source(&init->source, entry->layout->dtype, random, shape->data_count));
        TRY(zf_check_counter(init->call, random->counter));
        init->random = shape->data_count ? random : NULL;
        init->dtype = entry->layout->dtype;
    }
    init->source.subsequence =
        random->subsequence + (entry->own_stream ? 0 : index * ZEFILL_BATCH_STEP);
    struct random_job job = {.plan = &init->call->plan,
                             .ptr = entry->ptr,
                             .source = &init->source,
                             .counter = random->counter,
                             .is_in_batch = true};
    if (shape->data_count)
        zf_plan_random_tensor(&job, shape, entry->layout->dims);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t add_entry(struct init *init, const zefill_init_t *entry, size_t index)
{
    struct plan *plan = &init->call->plan;
    struct shape shape;
    uint64_t value = 0;
    TRY(zf_check_reserved("entry", entry->reserved0, sizeof entry->reserved0));
    TRY(zf_check_reserved("entry", entry->reserved, sizeof entry->reserved));
    TRY(zf_check_tensor(&shape, init->call, entry->ptr, entry->layout));
    TRY(entry->random ? add_random(init, entry, &shape, index)
                      : zefill_encode(&value, entry->layout->dtype, entry->value));
    uint64_t count = shape.data_count + shape.padding_count, nibbles = shape.bits / 4;
    if (!count)
        return ZE_RESULT_SUCCESS;
    if (!entry->random || !shape.data_count)
        zf_plan_constant(plan, entry->ptr, &shape, value ? PART_DATA : PART_BOTH, &value);
    if (value)
        zf_plan_constant(plan, entry->ptr, &shape, PART_PADDING, &(uint64_t){0});
    bool has_gaps = (uint64_t)(shape.highest_el - shape.lowest_el) >= count;
    init->claims[init->claim_count++] = (struct claim){
        .start_nibbles = (uint64_t)(uintptr_t)entry->ptr * 2 + shape.lowest_el * nibbles,
        .length_nibbles = (has_gaps ? 1 : count) * nibbles,
        .entry = index};
    return ZE_RESULT_SUCCESS;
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
    struct init init = {.call = &call, .claims = calloc(max_u64(count, 1), sizeof *init.claims)};
    if (!init.claims)
        return OUT_OF_MEMORY("the entries");
    for (size_t i = 0; i < count; i++) {
        ze_result_t result = add_entry(&init, &entries[i], i);
        if (result != ZE_RESULT_SUCCESS) {
            free(init.claims);
            return zf_refuse_entry(&call, "entries", i, result);
        }
    }
    if (call.plan.result == ZE_RESULT_SUCCESS)
        call.plan.result = check_claims(init.claims, init.claim_count);
    free(init.claims);
    return zf_append(&call);
}
