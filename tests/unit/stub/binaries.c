/* Stands in for the embedded binaries, so that any build can test the library both with native
 * binaries (EMBED_NATIVE) and without. */
#include "device/module.h"
#include "stub.h"

#define TEXT(text) (const uint8_t *)(text), sizeof(text) - 1

#ifdef EMBED_NATIVE
/* Packed, as a real one is: its first word is in the table, and the others are rare. */
static const uint16_t codes[8] = {1};
#define NATIVE(name)                                                                               \
    (const uint8_t *)"\2\0\0\0\0\0\0\0" STUB_EMBEDDED #name "fill-up",                             \
        sizeof(STUB_EMBEDDED #name) - 1, codes
#else
#define NATIVE(name) NULL, 0, NULL
#endif

#define X(name, ...)                                                                               \
    const struct binaries zf_binaries_##name = {TEXT(STUB_SPIRV #name), MODULE_##name,             \
                                                NATIVE(name)};
MODULES(X)
