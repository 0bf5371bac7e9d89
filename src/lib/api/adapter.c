#include <stdarg.h>
#include <stdio.h>
#include <zefill/adapter.h>

#include "error.h"

ze_result_t zefill_adapter_refuse(const char *format, ...)
{
    /* An argument may be the last error itself, so the new one is put together elsewhere. */
    char cause[ZEFILL_REASON_BYTES];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    return INVALID("%s", cause);
}
