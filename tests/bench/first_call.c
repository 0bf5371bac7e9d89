/* The time of zefill_open() and of one operation's first call, each in a new process that has only
 * set up Intel's driver. It fails if a target is missed. Usage: on-virtual GPU first_call */
#include <stdio.h>
#include <sys/mman.h>

#include "calls.h"
#include "driver.h"
#include "timing.h"

enum { STARTS = 5, LIMIT_MS = 5 };

typedef struct {
    const model_t *model;
    const operation_t *op;
    double *ms, *cpu_ms; /* shared with the parent */
} start_t;

static void time_start(const void *argument)
{
    const start_t *start = argument;
    driver_open(start->model);
    call_t call = {
        .list = list_new(), .ptr = gpu_alloc(CALL_BYTES), .words = gpu_alloc(sizeof(call_words_t))};
    double before_us = now_us();
    clock_t before_cpu = clock();
    call.zefill = open_with((zefill_options_t){.never_compile = 1});
    ASSERT_OK(call_append(start->op, &call));
    *start->ms = (now_us() - before_us) / 1e3;
    *start->cpu_ms = (double)(clock() - before_cpu) * 1e3 / CLOCKS_PER_SEC;
}

int main(void)
{
    const model_t *model = this_model();
    if (!model_has_native(model)) {
        printf("this build has no native binaries for %s\n", model->name);
        return EXIT_SKIP;
    }
    double *ms = mmap(NULL, 2 * STARTS * sizeof *ms, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(ms, MAP_FAILED);
    double *cpu_ms = ms + STARTS;

    /* On a busy machine, only the processor time means much. */
    printf("Intel's driver, as %s. Open and first call: medians of %d processes.\n\n"
           "| Operation | Processor time, ms | Elapsed, ms (target: %d) |\n|---|---|---|\n",
           model->name, STARTS, LIMIT_MS);
    int misses = 0;
    for (const operation_t *op = operations; op->name; op++) {
        for (int i = 0; i < STARTS; i++) {
            int status = run_in_child(time_start, &(start_t){model, op, &ms[i], &cpu_ms[i]});
            if (status != EXIT_SUCCESS)
                return status;
        }
        double typical_ms = median(ms, STARTS);
        misses += typical_ms >= LIMIT_MS;
        printf("| %s | %.2f | %.2f%s |\n", op->name, median(cpu_ms, STARTS), typical_ms,
               typical_ms < LIMIT_MS ? "" : " MISSED");
    }
    return misses != 0;
}
