/* Watches and disturbs what the library asks of the driver. For one thread. */
#ifndef TESTS_INTEL_SPY_H
#define TESTS_INTEL_SPY_H

#include "device.h"

typedef struct {
    int natives_offered, compilations, launches;
    char accepted_member[17]; /* the name in the last archive that the driver took */
    char launched[16384];     /* " name " for each kernel whose launch the driver took */

    bool truncate_natives; /* the driver gets the first bytes of a native binary alone */
    uint32_t driver_version_change;
} spy_t;

extern spy_t spy;

/* Clears `spy`. It has the form of a cmocka set-up. */
int spy_reset(void **state);

bool was_launched(const char *kernel);

zefill_module_info_t module_named(zefill_handle_t zefill, const char *name);

#define ASSERT_CONTAINS(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part))                                                                   \
            fail_msg("\"%s\" lacks \"%s\"", text, part);                                           \
    } while (0)

#endif
