/* Several runs of random values in one launch. */
#include "../common/slots.cl.h"
#include "run.cl.h"

INLINE uint fill_whole_blocks_as(const struct portion *portion, struct source source)
{
    return fill_whole_blocks(portion, &source);
}

/* The forms that models are initialised with have loops of their own. */
INLINE uint fill_whole_blocks_by_form(const struct portion *portion, struct source source)
{
#define FORM_CASE(name, method, bits, kind, clamp, X)                                              \
    case FORM_##name:                                                                              \
        return fill_whole_blocks_as(portion, as_##name(source));
    switch (source.form) {
        COMMON_FORMS(FORM_CASE, )
    case FORM_truncated32:
        return fill_whole_blocks_as(portion, as_truncated32(source));
    default:
        return fill_whole_blocks_as(portion, as_any(source));
    }
}

/* A team's run. Whole words take half as many moves as its fields would. */
struct slot {
    buffer_t ptr;
    uint first_team;
    union {
        struct random_run run;
        ulong words[sizeof(struct random_run) / sizeof(ulong)];
    };
};

/* Copies slot `index` if it is the last, or `team` comes before the next. */
INLINE bool take_slot(struct slot *out, const struct random_batch_args *args,
                      const buffer_t *pointers, uint index, uint team)
{
    if (index + 1 < BATCH_RUNS && team >= args->first_team[index + 1])
        return false;
    out->ptr = pointers[index];
    out->first_team = args->first_team[index];
    UNROLL
    for (uint i = 0; i < sizeof out->words / sizeof(ulong); i++)
        out->words[i] = ((const ulong *)&args->runs[index])[i];
    return true;
}

__kernel void random_batch(POINTERS_10(PARAMETER, p), __global const ulong *counter,
                           struct random_batch_args args)
{
    const buffer_t pointers[BATCH_RUNS] = {POINTERS_10(NAME, p)};
    struct slot slot;
    uint team = team_index();
    /* An index that is known only at run time would put the arguments in private memory. A loop
     * would turn into one, or else copy every run that it passes. */
    _Static_assert(BATCH_RUNS == 10, "each run has a branch");
#define TAKE(index) take_slot(&slot, &args, pointers, index, team)
    if (!TAKE(0) && !TAKE(1) && !TAKE(2) && !TAKE(3) && !TAKE(4) && !TAKE(5) && !TAKE(6) &&
        !TAKE(7) && !TAKE(8))
        TAKE(9);
    struct source source = as_any(slot.run.source);
    source.offset = first_index(&source, counter);
    struct portion portion = find_portion(slot.ptr, &slot.run, &source, team - slot.first_team);
    fill_units(&portion, &source, fill_whole_blocks_by_form(&portion, source));
}
