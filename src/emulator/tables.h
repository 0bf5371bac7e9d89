/* The tables of entry points that the loader asks for. Each file exports those that it fills. */
#ifndef EMULATOR_TABLES_H
#define EMULATOR_TABLES_H

#include <level_zero/ze_ddi.h>
#include <stdbool.h>
#include <stddef.h>

typedef void (*entry_point_t)(void);

/* Points the first `bytes` of a table at a function that returns UNSUPPORTED_FEATURE. False if the
 * loader's tables are older than version 1.4, and so may be shorter. */
bool table_open(ze_api_version_t version, void *table, size_t bytes);

/* Sets an entry that came after version 1.4, which the headers at hand may not declare. */
void table_set_slot(void *table, size_t slot, entry_point_t function);

/* Starts a Get*ProcAddrTable function. `last` is the table's last member in version 1.4: sizeof
 * would overrun the table of a loader that is older than the headers. */
#define OPEN_TABLE(version, table, last)                                                           \
    if (!table_open(version, table, offsetof(__typeof__(*(table)), last) + sizeof(entry_point_t))) \
    return ZE_RESULT_ERROR_UNSUPPORTED_VERSION

/* Level Zero's two-call enumeration: sets *count, and returns how many entries to write. */
static inline uint32_t enumerate(uint32_t *count, const void *entries, uint32_t available)
{
    if (*count == 0 || !entries) {
        *count = available;
        return 0;
    }
    if (*count > available)
        *count = available;
    return *count;
}

#endif
