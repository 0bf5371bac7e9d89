#include "platform.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef _WIN32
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

/* GetVersionEx() tells a program with no manifest that it runs on Windows 8. */
text_t platform_system(void)
{
    char build[32] = "unknown";
    RegGetValueA(HKEY_LOCAL_MACHINE, "SOFTWARE\\Microsoft\\Windows NT\\CurrentVersion",
                 "CurrentBuildNumber", RRF_RT_REG_SZ, NULL, build, &(DWORD){sizeof build});
    return text_of("Windows, build %s", build);
}

text_t platform_kernel_drivers(bool *is_virtual)
{
    *is_virtual = false;
    return text_of("part of the graphics driver");
}

/* An adapter is listed once for each of its outputs. */
unsigned platform_intel_gpus(platform_gpu_t *gpus, unsigned capacity)
{
    DISPLAY_DEVICEA adapter = {.cb = sizeof adapter};
    unsigned count = 0, id;
    for (DWORD i = 0; count < capacity && EnumDisplayDevicesA(NULL, i, &adapter, 0); i++)
        if (sscanf(adapter.DeviceID, "PCI\\VEN_8086&DEV_%x", &id) == 1 &&
            (count == 0 || gpus[count - 1].device_id != id))
            gpus[count++] = (platform_gpu_t){
                id, text_of("Level Zero does not list it. Install Intel's graphics driver.")};
    return count;
}
#else
#include <dlfcn.h>
#include <glob.h>
#include <libgen.h>
#include <sys/ioctl.h>
#include <sys/utsname.h>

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

/* The value in a file of KEY=VALUE lines, without its quotes, or "". `key` includes the sign. */
static text_t value_in(const char *path, const char *key)
{
    text_t line, value = {""};
    FILE *file = fopen(path, "r");
    if (!file)
        return value;
    while (fgets(line.text, sizeof line.text, file)) {
        if (strncmp(line.text, key, strlen(key)) != 0)
            continue;
        const char *start = line.text + strlen(key);
        start += *start == '"';
        value = text_of("%.*s", (int)strcspn(start, "\"\n"), start);
    }
    fclose(file);
    return value;
}

text_t platform_system(void)
{
    struct utsname kernel;
    uname(&kernel);
    text_t name = value_in("/etc/os-release", "PRETTY_NAME=");
    return text_of("%s%s%s %s on %s", name.text, *name.text ? ", " : "", kernel.sysname,
                   kernel.release, kernel.machine);
}

/* DRM_IOCTL_VERSION, which is not worth a dependency on libdrm's headers. */
struct drm_version {
    int major, minor, patch;
    struct {
        size_t length;
        char *text;
    } name, date, description;
};
#define DRM_IOCTL_VERSION _IOWR('d', 0, struct drm_version)

text_t platform_kernel_drivers(bool *is_virtual)
{
    enum { FIRST_NODE = 128, NODES = 64 };
    text_t drivers = {""};
    *is_virtual = false;
    for (int number = FIRST_NODE; number < FIRST_NODE + NODES; number++) {
        int node = open(text_of("/dev/dri/renderD%d", number).text, O_RDWR | O_CLOEXEC);
        if (node < 0)
            continue;
        char name[32] = "", description[64] = "";
        struct drm_version version = {.name = {sizeof name - 1, name},
                                      .description = {sizeof description - 1, description}};
        if (ioctl(node, DRM_IOCTL_VERSION, &version) == 0)
            text_append(&drivers, "%s%s %d.%d.%d (%s)", *drivers.text ? ", " : "", name,
                        version.major, version.minor, version.patch, description);
        *is_virtual |= strcmp(description, "zefill's virtual GPU") == 0;
        close(node);
    }
    return *drivers.text ? drivers : text_of("none within reach");
}

/* The device file of the GPU that has this folder in sysfs, or "". */
static text_t render_node(const char *folder)
{
    text_t path = {""};
    glob_t nodes;
    if (glob(text_of("%s/drm/renderD*", folder).text, 0, NULL, &nodes) == 0)
        path = text_of("/dev/dri/%s", basename(nodes.gl_pathv[0]));
    globfree(&nodes);
    return path;
}

/* Follows the way from the hardware up to Level Zero, as far as the first thing that is amiss. */
static text_t find_obstacle(const char *folder)
{
    text_t driver = value_in(text_of("%s/uevent", folder).text, "DRIVER=");
    text_t path = render_node(folder);
    if (!*driver.text)
        return text_of("no kernel driver has taken it. It needs i915 or xe, and so perhaps a newer "
                       "kernel or Intel's firmware.");
    if (!*path.text)
        return text_of("its kernel driver, %s, offers no render node. It needs i915 or xe.",
                       driver.text);

    int node = open(path.text, O_RDWR | O_CLOEXEC);
    if (node < 0 && errno == EACCES)
        return text_of("this user has no permission to open %s. Join that file's group, usually "
                       "'render', and log in again.",
                       path.text);
    if (node < 0)
        return text_of("%s cannot be opened: %s. A container needs --device /dev/dri.", path.text,
                       strerror(errno));
    close(node);

    if (!dlopen("libze_intel_gpu.so.1", RTLD_LAZY))
        return text_of("Intel's Level Zero driver is not installed, or does not load. Its package "
                       "is libze-intel-gpu1, or on Debian 12 intel-opencl-icd.");
    return text_of("Intel's Level Zero driver does not list it. The driver may be too old for this "
                   "GPU or its kernel driver, %s, or the GPU too old for it.",
                   driver.text);
}

unsigned platform_intel_gpus(platform_gpu_t *gpus, unsigned capacity)
{
    enum { DISPLAY_CLASS = 3 };
    unsigned count = 0;
    glob_t files = {0};
    glob("/sys/bus/pci/devices/*/uevent", 0, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc && count < capacity; i++) {
        char *file = files.gl_pathv[i];
        unsigned id;
        if (sscanf(value_in(file, "PCI_ID=").text, "8086:%x", &id) == 1 &&
            strtoul(value_in(file, "PCI_CLASS=").text, NULL, 16) >> 16 == DISPLAY_CLASS)
            gpus[count++] = (platform_gpu_t){id, find_obstacle(dirname(file))};
    }
    globfree(&files);
    return count;
}
#endif
