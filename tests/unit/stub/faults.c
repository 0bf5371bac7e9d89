/* Counts steps and makes one fail. */
#include <stdio.h>
#include <stdlib.h>

#include "stub.h"

stub_t stub;

void stub_abort(const char *file, int line, const char *condition)
{
    fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
    abort();
}

void stub_fail_step(long n, ze_result_t failure)
{
    stub.failing_step = n ? stub.steps + n : 0;
    stub.failure = failure;
    stub.failed = NULL;
}

long stub_alive(void)
{
    return stub.modules + stub.kernels + stub.logs + stub.allocations;
}

ze_result_t stub_step(const char *function)
{
    REQUIRE(!stub.gone);
    if (ADD(stub.steps, 1) + 1 != stub.failing_step)
        return ZE_RESULT_SUCCESS;
    stub.failed = function;
    return stub.failure;
}
