/* Counts steps and makes one fail. The linker's --wrap sends allocations here. */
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

void *__real_malloc(size_t bytes);
void *__wrap_malloc(size_t bytes);
void *__wrap_calloc(size_t count, size_t size);
void __wrap_free(void *ptr);

static bool may_allocate(void)
{
    if (stub_step("malloc") != ZE_RESULT_SUCCESS)
        return false;
    ADD(stub.allocations, 1);
    return true;
}

void *__wrap_malloc(size_t bytes)
{
    return may_allocate() ? __real_malloc(bytes) : NULL;
}

void *__wrap_calloc(size_t count, size_t size)
{
    return may_allocate() ? __real_calloc(count, size) : NULL;
}

void __wrap_free(void *ptr)
{
    /* Memory from a function that is not wrapped could not be made to fail. */
    if (ptr)
        REQUIRE(ADD(stub.allocations, -1) > 0);
    __real_free(ptr);
}
