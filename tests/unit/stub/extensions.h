/* Queries with an extension. The library goes on without their answers, so they are not among the
 * steps that stub_fail_step() counts, and are made to fail here. */
#ifndef TESTS_UNIT_STUB_EXTENSIONS_H
#define TESTS_UNIT_STUB_EXTENSIONS_H

#include <level_zero/ze_api.h>

enum { STYPE_IP_VERSION = 0x1000f, STYPE_DOT_PRODUCT = 0x30013 };

typedef struct {
    uint32_t total_eus;  /* 0: the driver does not know the extension */
    ze_result_t failure; /* of a query that holds `failing_stype`, or any extension if that is 0 */
    int failing_stype;
} stub_extensions_t;

extern stub_extensions_t stub_extensions;

#endif
