/* Flags and extension structs. The emulator refuses those that it does not know, so that no program
 * passes a test while a part of what it asked for is ignored. */
#ifndef EMULATOR_EXTENSIONS_H
#define EMULATOR_EXTENSIONS_H

#include <level_zero/ze_api.h>
#include <stdbool.h>

/* Extension structs that the oldest headers lack. Each has one member, of 32 bits. */
enum {
    STYPE_IP_VERSION = 0x1000f,
    STYPE_MAX_GROUP_SIZE = 0x10013,
    STYPE_COUNTER_BASED_POOL = 0x20014,
    STYPE_DOT_PRODUCT = 0x30013,
    STYPE_COPY_OFFLOAD_HINT = 0x3001b,
};

struct word_extension {
    uint32_t stype;
    void *pNext;
    uint32_t value;
};

/* Checks the chain behind a descriptor or a properties struct against `known`, a list of stypes
 * that ends with 0, or NULL for none. Reports the first other struct, and returns false. */
bool knows_extensions(const char *call, const void *head, const uint32_t *known);

/* Reports the flags that are not among `known`, and returns false. */
bool knows_flags(const char *call, uint32_t flags, uint32_t known);

/* The struct of that type in the chain behind `head`, or NULL. */
void *find_extension(const void *head, uint32_t stype);

/* Answers a word_extension, if the chain behind `head` has one of that type. */
void set_extension(void *head, uint32_t stype, uint32_t value);

#endif
