/* On Linux, a test program that defines a Level Zero function gets the library's calls to it. This
 * makes the same true on Windows, by rewriting the import table of the library's DLL. */
#ifdef _WIN32
#include "dlfcn.h"

#include <stdint.h>
#include <windows.h>

void *dlsym(void *next, const char *name)
{
    (void)next;
    return (void *)GetProcAddress(GetModuleHandleA("ze_loader.dll"), name);
}

static void redirect(char *dll, const IMAGE_IMPORT_DESCRIPTOR *imports)
{
    const IMAGE_THUNK_DATA *name = (void *)(dll + imports->OriginalFirstThunk);
    IMAGE_THUNK_DATA *slot = (void *)(dll + imports->FirstThunk);
    for (; name->u1.AddressOfData; name++, slot++) {
        /* ze_api.h marks its functions for export, so the program exports those that it defines. */
        const IMAGE_IMPORT_BY_NAME *import = (void *)(dll + name->u1.AddressOfData);
        FARPROC own = GetProcAddress(GetModuleHandleA(NULL), (const char *)import->Name);
        DWORD protection;
        if (own && VirtualProtect(slot, sizeof *slot, PAGE_READWRITE, &protection))
            slot->u1.Function = (uintptr_t)own;
    }
}

__attribute__((constructor)) static void interpose(void)
{
    /* With a static library, the linker has done it. */
    char *dll = (char *)GetModuleHandleA("libzefill-2.dll");
    if (!dll)
        return;
    const IMAGE_NT_HEADERS *headers = (void *)(dll + ((IMAGE_DOS_HEADER *)dll)->e_lfanew);
    const IMAGE_DATA_DIRECTORY *tables = headers->OptionalHeader.DataDirectory;
    const IMAGE_IMPORT_DESCRIPTOR *imports =
        (void *)(dll + tables[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress);
    for (; imports->Name; imports++)
        redirect(dll, imports);
}
#endif
