/* A program may exit with a handle open and its modules loaded. */
#include "groups.h"
#include "job.h"

#include <stdlib.h>

int exit_open_tests(void)
{
    job_run("zero_pad", 1);
    exit(EXIT_SUCCESS);
}
