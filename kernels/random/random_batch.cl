/* Several runs of random values in one launch. */
#include "run.cl.h"

INLINE uint fill_whole_blocks_as(const struct part *part, struct source source)
{
    return fill_whole_blocks(part, &source);
}

INLINE uint fill_whole_blocks_by_form(const struct part *part, struct source source)
{
#define FORM_CASE(name, method, bits, kind, clamp, X)                                              \
    case FORM_##name:                                                                              \
        return fill_whole_blocks_as(part, as_##name(source));
    switch (source.form) {
        COMMON_FORMS(FORM_CASE, )
    default:
        return fill_whole_blocks_as(part, as_any(source));
    }
}

/* A driver makes a pointer resident only if it is an argument of its own. */
__kernel void random_batch(__global uchar *ptr0, __global uchar *ptr1, __global uchar *ptr2,
                           __global uchar *ptr3, __global uchar *ptr4, __global uchar *ptr5,
                           __global uchar *ptr6, __global uchar *ptr7, __global uchar *ptr8,
                           __global uchar *ptr9, __global const ulong *counter,
                           struct random_batch_args args)
{
    __global uchar *ptrs[BATCH_RUNS] = {ptr0, ptr1, ptr2, ptr3, ptr4, ptr5, ptr6, ptr7, ptr8, ptr9};
    __global uchar *ptr = ptr0;
    struct random_run run = args.runs[0];
    uint team = team_index(), first_team = 0;
    /* An index that is known only at run time would put the arguments in private memory. */
    UNROLL
    for (uint i = 1; i < BATCH_RUNS; i++) {
        if (team >= args.first_team[i]) {
            ptr = ptrs[i];
            run = args.runs[i];
            first_team = args.first_team[i];
        }
    }
    run.source.offset = first_index(&run.source, counter);
    struct part part = find_part(ptr, &run, &run.source, team - first_team);
    struct source general = as_any(run.source);
    fill_units(&part, &general, fill_whole_blocks_by_form(&part, run.source));
}
