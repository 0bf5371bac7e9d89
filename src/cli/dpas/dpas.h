#ifndef ZEFILL_CLI_DPAS_H
#define ZEFILL_CLI_DPAS_H

/* `zefill lower-dpas`, where argv[0] is "lower-dpas". It needs no device. Returns the exit code:
 * 0 for success, 1 for failure and 2 for a mistake in the arguments. */
int lower_dpas_command(int argc, char **argv);

#endif
