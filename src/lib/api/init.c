/* Entry point: a whole model in one call. */
#include "api/checks.h"
#include "api/constants.h"
#include "device/append.h"
#include "error.h"
#include "plan/random.h"
#include "plan/random_tensor.h"
#include "random/distribution.h"

struct init {
    struct call *call;
    struct constants constants;
    struct random_batch random_batch;
    /* Entries often share a descriptor, so the last one's source is kept. */
    const zefill_random_t *random;
    zefill_dtype_t dtype;
    struct source source;
};

static ze_result_t add_constant(struct init *init, const zefill_init_t *entry)
{
    const zefill_layout_t *layout = entry->layout;
    uint64_t value;
    NEED(layout);
    TRY(zefill_encode(&value, layout->dtype, entry->value));
    return zf_add_tensor(&init->constants, init->call, entry->ptr, layout,
                         PART_DATA_AND_ZERO_PADDING, &value);
}

static ze_result_t add_random(struct init *init, const zefill_init_t *entry, size_t index)
{
    const zefill_random_t *random = entry->random;
    struct shape shape;
    TRY(zf_check_tensor(&shape, init->call, entry->ptr, entry->layout));
    if (entry->value != 0)
        return INVALID("value is %g, but it is used only where random is NULL", entry->value);
    if (random != init->random || entry->layout->dtype != init->dtype) {
        TRY(zf_make_source(&init->source, entry->layout->dtype, random));
        TRY(zf_check_counter(init->call, random->counter));
        init->random = random;
        init->dtype = entry->layout->dtype;
    }
    init->source.subsequence = random->subsequence + index;
    if (shape.data_count)
        zf_add_random_tensor(&init->random_batch, entry->ptr, &shape, &init->source,
                             random->counter);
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
    struct init init = {.call = &call};
    zf_start_constants(&init.constants, &call.plan, false);
    zf_start_random(&init.random_batch, &call.plan);
    for (size_t i = 0; i < count; i++) {
        const zefill_init_t *entry = &entries[i];
        ze_result_t result =
            entry->random ? add_random(&init, entry, i) : add_constant(&init, entry);
        if (result != ZE_RESULT_SUCCESS)
            return zf_refuse_entry(&call, "entries", i, result);
    }
    zf_finish_random(&init.random_batch);
    zf_finish_constants(&init.constants);
    return zf_append(&call);
}
