/* Stands in for the embedded binaries, so that any build can test the library both with native
 * binaries (EMBED_NATIVE) and without. */
#include "device/module.h"
#include "stub.h"

#define TEXT(text) (const uint8_t *)(text), sizeof(text) - 1

#ifdef EMBED_NATIVE
#define NATIVE(name) TEXT(STUB_EMBEDDED #name)
#else
#define NATIVE(name) NULL, 0
#endif

#define X(name, ...)                                                                               \
    const struct binaries zf_binaries_##name = {TEXT(STUB_SPIRV #name), MODULE_##name,             \
                                                NATIVE(name), NULL};
MODULES(X)
