/* A test program that defines a function of Level Zero gets the library's calls to it, as ze_api.h
 * marks those for export. This finds the loader's own. */
#ifdef _WIN32
#include "dlfcn.h"

#include <windows.h>

void *dlsym(void *next, const char *name)
{
    (void)next;
    return (void *)GetProcAddress(GetModuleHandleA("ze_loader.dll"), name);
}
#endif
