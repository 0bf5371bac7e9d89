/* Several runs of random values in one launch. */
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

/* Whole words take half as many moves as the run's fields would. */
union run_copy {
    struct random_run run;
    ulong words[sizeof(struct random_run) / sizeof(ulong)];
};

/* Copies run `index` if it is the last, or the team comes before the next. */
INLINE bool take_run(union run_copy *out, const struct random_batch_args *args, uint index)
{
    if (index + 1 < BATCH_RUNS && team_index() >= args->run_teams[index + 1])
        return false;
    UNROLL
    for (uint i = 0; i < sizeof out->words / sizeof(ulong); i++)
        out->words[i] = ((const ulong *)&args->runs[index])[i];
    return true;
}

__kernel void random_batch(POINTERS_32(PARAMETER, p), __global const ulong *counter,
                           struct random_batch_args args)
{
    FIND_SLOT(slot, 32, args.first_teams, args.streams, MAX_SLOT_WORDS);
    union run_copy copy;
    /* A loop would index the arguments at run time, or else copy every run that it passes. */
    _Static_assert(BATCH_RUNS == 6, "each run has a branch");
#define TAKE(index) take_run(&copy, &args, index)
    if (!TAKE(0) && !TAKE(1) && !TAKE(2) && !TAKE(3) && !TAKE(4))
        TAKE(5);
    struct source source = in_slot(as_any(copy.run.source), &slot);
    source.offset = first_index(&source, counter);
    struct portion portion =
        find_portion(slot.ptr, &copy.run, &source, team_index() - slot.first_team);
    fill_units(&portion, &source, fill_whole_blocks_by_form(&portion, source));
}
