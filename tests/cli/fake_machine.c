/* To be preloaded. The PCI bus, /dev/dri and Intel's driver are looked for under $FAKE_MACHINE. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define NEXT(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static const char *moved(char to[PATH_MAX], const char *path, const char *prefix)
{
    if (strncmp(path, prefix, strlen(prefix)) != 0)
        return path;
    snprintf(to, PATH_MAX, "%s/%s", getenv("FAKE_MACHINE"), path);
    return to;
}

int glob64(const char *pattern, int flags, int (*on_error)(const char *, int), glob64_t *out)
{
    char to[PATH_MAX];
    return NEXT(glob64)(moved(to, pattern, "/sys/bus/pci/"), flags, on_error, out);
}

/* A device file with no permissions is closed to root too. */
int open64(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    char to[PATH_MAX];
    struct stat file;
    if (moved(to, path, "/dev/dri/") != to)
        return NEXT(open64)(path, flags, mode);
    if (stat(to, &file) == 0 && !(file.st_mode & S_IRUSR))
        return errno = EACCES, -1;
    return NEXT(open64)(to, flags, mode);
}

void *dlopen(const char *path, int flags)
{
    char to[PATH_MAX];
    return NEXT(dlopen)(path ? moved(to, path, "libze_intel_gpu.") : NULL, flags);
}
