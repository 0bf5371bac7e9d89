/* A program may exit with a handle open and its modules loaded. */
#include "groups.h"
#include "job.h"

#include <stdlib.h>

int exit_open_tests(void)
{
    job_run(JOB_ZERO_PAD, 1);
    exit(EXIT_SUCCESS);
}
