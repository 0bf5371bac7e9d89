/* Plans for runs of random values. `counter` may be NULL. `first_nibble` is 1 if a 4-bit run starts
 * in the high half of the byte at `ptr`, and otherwise 0. */
#ifndef ZEFILL_PLAN_RANDOM_H
#define ZEFILL_PLAN_RANDOM_H

#include "plan/plan.h"

void zf_plan_random(struct plan *plan, const void *ptr, uint32_t first_nibble, uint64_t count,
                    const struct source *source, const uint64_t *counter);

void zf_plan_random_rows(struct plan *plan, const void *ptr, const zefill_rows_t *rows,
                         uint64_t pitch_bytes, const struct source *source);

void zf_plan_advance(struct plan *plan, const uint64_t *counters, uint64_t count, uint64_t amount);

/* Gathers runs into shared launches. Start it, add the runs, and finish it. */
struct random_batch {
    struct plan *plan;
    /* The runs that wait for a launch. Those of [1] are late: see zf_early_nibble(). */
    struct waiting_runs {
        uint32_t count;
        const uint64_t *counter;
        const void *ptrs[BATCH_RUNS];
        struct random_batch_args args;
    } waiting[2];
};

void zf_start_random(struct random_batch *batch, struct plan *plan);
void zf_add_random(struct random_batch *batch, const void *ptr, uint32_t first_nibble,
                   uint64_t count, const struct source *source, const uint64_t *counter);
void zf_finish_random(struct random_batch *batch);

#endif
