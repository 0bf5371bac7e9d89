#include "platform.h"

#include <errno.h>

#ifdef _WIN32
#include <windows.h>

/* Keeps this DLL loaded until the process ends, as -z nodelete does on Linux. */
__attribute__((constructor)) static void pin_module(void)
{
    static HMODULE self;
    GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       (const char *)&self, &self);
}

size_t platform_page_bytes(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwPageSize;
}

uint64_t platform_clock(void)
{
    LARGE_INTEGER ticks, per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (uint64_t)((__uint128_t)ticks.QuadPart * 1000000000 / (uint64_t)per_second.QuadPart);
}

/* Only an OpenCL runtime that takes no SPIR-V needs another program. None is supported here. */
int platform_run(char *const arguments[], FILE *const files[3])
{
    return ENOSYS;
}
#else
#include <spawn.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

size_t platform_page_bytes(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

uint64_t platform_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

int platform_run(char *const arguments[], FILE *const files[3])
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++)
        posix_spawn_file_actions_adddup2(&actions, fileno(files[i]), i);
    pid_t child;
    int error = posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error)
        return error;
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status ? -1 : 0;
}
#endif
