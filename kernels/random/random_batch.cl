/* Several runs of random values in one launch. */

/* The forms that models are initialised with have loops of their own. */
#define LOOP_FORMS(F, X) COMMON_FORMS(F, X) F(truncated32, , , , , X)
#include "run.cl.h"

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
    RUN_MEMORY;
    fill_run(slot.ptr, &copy.run, &source, first_item() - slot.first_team * TEAM, table, ring);
}
