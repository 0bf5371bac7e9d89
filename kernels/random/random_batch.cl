/* Several runs of random values in one launch. */
#include "run.cl.h"

INLINE uint fill_whole_blocks_as(const struct part *part, struct source source)
{
    return fill_whole_blocks(part, &source);
}

/* The forms that models are initialised with have loops of their own. */
INLINE uint fill_whole_blocks_by_form(const struct part *part, struct source source)
{
#define FORM_CASE(name, method, bits, kind, clamp, X)                                              \
    case FORM_##name:                                                                              \
        return fill_whole_blocks_as(part, as_##name(source));
    switch (source.form) {
        COMMON_FORMS(FORM_CASE, )
    case FORM_truncated32:
        return fill_whole_blocks_as(part, as_truncated32(source));
    default:
        return fill_whole_blocks_as(part, as_any(source));
    }
}

/* A team's run. Whole words take half as many moves as its fields would. */
struct choice {
    __global uchar *ptr;
    uint first_team;
    union {
        struct random_run run;
        ulong words[sizeof(struct random_run) / sizeof(ulong)];
    };
};

/* Chooses run `index` if it is the last, or `team` comes before the next. */
INLINE bool choose(struct choice *out, const struct random_batch_args *args, uint index,
                   __global uchar *ptr, uint team)
{
    if (index + 1 < BATCH_RUNS && team >= args->first_team[index + 1])
        return false;
    out->ptr = ptr;
    out->first_team = args->first_team[index];
    UNROLL
    for (uint i = 0; i < sizeof out->words / sizeof(ulong); i++)
        out->words[i] = ((const ulong *)&args->runs[index])[i];
    return true;
}

/* A driver makes a pointer resident only if it is an argument of its own. */
__kernel void random_batch(__global uchar *ptr0, __global uchar *ptr1, __global uchar *ptr2,
                           __global uchar *ptr3, __global uchar *ptr4, __global uchar *ptr5,
                           __global uchar *ptr6, __global uchar *ptr7, __global uchar *ptr8,
                           __global uchar *ptr9, __global const ulong *counter,
                           struct random_batch_args args)
{
    struct choice c;
    uint team = team_index();
    /* An index that is known only at run time would put the arguments in private memory. A loop
     * would turn into one, or else copy every run that it passes. */
    _Static_assert(BATCH_RUNS == 10, "each run has a branch");
    if (!choose(&c, &args, 0, ptr0, team) && !choose(&c, &args, 1, ptr1, team) &&
        !choose(&c, &args, 2, ptr2, team) && !choose(&c, &args, 3, ptr3, team) &&
        !choose(&c, &args, 4, ptr4, team) && !choose(&c, &args, 5, ptr5, team) &&
        !choose(&c, &args, 6, ptr6, team) && !choose(&c, &args, 7, ptr7, team) &&
        !choose(&c, &args, 8, ptr8, team))
        choose(&c, &args, 9, ptr9, team);
    struct source source = as_any(c.run.source);
    source.offset = first_index(&source, counter);
    struct part part = find_part(c.ptr, &c.run, &source, team - c.first_team);
    fill_units(&part, &source, fill_whole_blocks_by_form(&part, source));
}
