/* What the command does in one way on Linux and in another on Windows. */
#ifndef ZEFILL_CLI_PLATFORM_H
#define ZEFILL_CLI_PLATFORM_H

/* The absolute path of a file that is given relative to this program's folder, to be freed. NULL if
 * there is no such file. */
char *platform_find_file(const char *relative_path);

void platform_set_variable(const char *name, const char *value);

/* Runs this program again in its place. It returns only if it cannot, with the cause in errno. */
void platform_restart(char **arguments);

#endif
