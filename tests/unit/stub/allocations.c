/* The linker's --wrap sends allocations here, to be counted as steps. */
#include "stub.h"

void *__real_malloc(size_t bytes);
void *__wrap_malloc(size_t bytes);
void *__wrap_calloc(size_t count, size_t size);
void __wrap_free(void *ptr);

/* MinGW's start-up code has copied the program's arguments by now, and never frees them. */
__attribute__((constructor)) static void start_counting(void)
{
    stub.allocations = 0;
}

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
