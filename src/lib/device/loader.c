#include "device/device.h"

struct loader zf_loader;

/* A tracer that is preloaded, or a loader that is linked into the program, comes first. */
static function_t find(const char *name, const char **missing)
{
    function_t function = find_function(NULL, name);
    if (!function)
        function = find_function(LOADER_NAME, name);
    if (!function)
        *missing = name;
    return function;
}

ze_result_t zf_find_loader(void)
{
    static lock_t lock = LOCK_INITIALIZER;
    struct loader found;
    const char *missing = NULL;
    /* Outside the lock: the system takes its own here, and a library's constructor holds that. */
#define X(name) found.ze##name = (ze_pfn##name##_t)find("ze" #name, &missing);
    LOADER_FUNCTIONS(X)
#undef X
    if (missing && find_function(LOADER_NAME, "zeInit"))
        return FAIL(ZE_RESULT_ERROR_DEPENDENCY_UNAVAILABLE,
                    "this process's Level Zero loader, " LOADER_NAME ", lacks %s", missing);
    if (missing)
        return FAIL(ZE_RESULT_ERROR_DEPENDENCY_UNAVAILABLE,
                    "this process has not loaded Level Zero's loader, " LOADER_NAME
                    ": link or load it, and make the context with it");

    lock_acquire(&lock);
    if (!zf_loader.zeModuleCreate)
        zf_loader = found;
    lock_release(&lock);
    return ZE_RESULT_SUCCESS;
}
