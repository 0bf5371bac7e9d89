/* A program may exit with a handle open and its modules loaded. */
#include "groups.h"
#include "job.h"

static void the_handle_stays_open_with_a_module(void **state)
{
    job_run("zero_pad", 1);
    leaves_handle_open = true;
}

int exit_open_tests(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_handle_stays_open_with_a_module)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
