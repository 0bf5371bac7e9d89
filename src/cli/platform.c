#include "platform.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef _WIN32
#include <fcntl.h>
#include <sys/stat.h>
#include <windows.h>

char *platform_real_path(const char *path)
{
    return access(path, F_OK) == 0 ? _fullpath(NULL, path, 0) : NULL;
}

char *platform_find_file(const char *relative_path)
{
    char program[PATH_MAX], path[2 * PATH_MAX];
    if (GetModuleFileNameA(NULL, program, sizeof program) % sizeof program == 0)
        return NULL;
    /* Windows resolves ".." in the text, so it may follow the name of a file. */
    snprintf(path, sizeof path, "%s/../%s", program, relative_path);
    return platform_real_path(path);
}

FILE *platform_create_file(const char *path)
{
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_BINARY, S_IREAD | S_IWRITE);
    return file < 0 ? NULL : fdopen(file, "wb");
}

bool platform_replace_file(const char *from, const char *to)
{
    errno = EACCES;
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING);
}

void platform_set_variable(const char *name, const char *value)
{
    _putenv_s(name, value);
}

/* Windows cannot replace a process, so this one waits for its copy. The command line is passed on
 * as it was typed, because the C runtime would not quote `arguments` again. */
void platform_restart(char **arguments)
{
    (void)arguments;
    wchar_t program[PATH_MAX];
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION copy;
    DWORD exit_code = EXIT_FAILURE;
    GetModuleFileNameW(NULL, program, PATH_MAX);
    if (!CreateProcessW(program, GetCommandLineW(), NULL, NULL, TRUE, 0, NULL, NULL, &startup,
                        &copy)) {
        errno = ENOEXEC;
        return;
    }
    WaitForSingleObject(copy.hProcess, INFINITE);
    GetExitCodeProcess(copy.hProcess, &exit_code);
    exit((int)exit_code);
}
#else
char *platform_real_path(const char *path)
{
    return realpath(path, NULL);
}

char *platform_find_file(const char *relative_path)
{
    char program[PATH_MAX], path[2 * PATH_MAX];
    if (!realpath("/proc/self/exe", program))
        return NULL;
    *strrchr(program, '/') = '\0';
    snprintf(path, sizeof path, "%s/%s", program, relative_path);
    return platform_real_path(path);
}

FILE *platform_create_file(const char *path)
{
    return fopen(path, "wbx");
}

bool platform_replace_file(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

void platform_set_variable(const char *name, const char *value)
{
    setenv(name, value, 1);
}

void platform_restart(char **arguments)
{
    /* The real path, so that the process keeps its name. */
    char program[PATH_MAX];
    if (realpath("/proc/self/exe", program))
        execv(program, arguments);
}
#endif
