/* Stands in for the command in a build without SPIRV-Tools. */
#include "cli.h"

#include <stdio.h>

int lower_dpas_command(int argc, char **argv)
{
    (void)argc;
    fprintf(stderr,
            "zefill %s: this zefill was built without SPIRV-Tools; install it and its headers "
            "(Debian: spirv-tools, spirv-headers) and build again\n",
            argv[0]);
    return 1;
}
