/* Zero-pad on a file of problems, which the command's own parser reads. */
#include "check.h"
#include "cli/problem.h"
#include "groups.h"

#include <stdio.h>

typedef struct {
    int passed, failed;
} tally_t;

/* Returns what went wrong, or NULL. */
static const char *run_case(const zefill_layout_t *layout)
{
    if (reference_bytes(layout) > gpu.properties.maxMemAllocSize - 2 * (size_t)GUARD_BYTES)
        return "the device cannot allocate it";
    buffer_t buffer = buffer_for(layout, 0, POISON_FF);
    ze_command_list_handle_t list = list_new();
    ze_result_t result = zefill_zero_pad(gpu.zefill, list, buffer.ptr, layout, NO_EVENTS);
    list_run(list);
    reference_fill_padding(buffer.expected, layout, 0);
    const char *failure = result != ZE_RESULT_SUCCESS ? zefill_last_error()
                          : buffer_matches(&buffer)   ? NULL
                                                      : "wrong bytes";
    buffer_free(&buffer);
    return failure;
}

static void run_problem(void *context, const char *tag, const zefill_layout_t *layout)
{
    tally_t *tally = context;
    const char *failure = run_case(layout);
    if (failure)
        fprintf(stderr, "%s %s %s: %s\n", zefill_dtype_name(layout->dtype), tag,
                list_text(layout->dims, layout->ndims, "x").text, failure);
    ++*(failure ? &tally->failed : &tally->passed);
    if ((tally->passed + tally->failed) % 1000 == 0)
        fprintf(stderr, "%d cases so far\n", tally->passed + tally->failed);
}

int run_problems(const char *path)
{
    tally_t tally = {0};
    read_problems(path, run_problem, &tally);
    printf("%d of %d cases passed\n", tally.passed, tally.passed + tally.failed);
    return tally.failed;
}
