#ifndef ZEFILL_ERROR_H
#define ZEFILL_ERROR_H

#include <inttypes.h>
#include <zefill/zefill.h>

#include "platform.h"

/* An argument may be the last error itself. */
REPORTS_ERROR void zf_set_error(const char *format, ...);

struct result_text {
    char text[64];
};

/* For messages: the result's name in ze_api.h, if it is known, and always its number. */
struct result_text zf_describe_result(ze_result_t result);

/* Sets this thread's last error, and is `result`. */
#define FAIL(result, ...) (zf_set_error(__VA_ARGS__), (result))
#define INVALID(...) FAIL(ZE_RESULT_ERROR_INVALID_ARGUMENT, __VA_ARGS__)
#define OUT_OF_MEMORY(what) FAIL(ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY, "no memory for %s", what)

/* Returns from the caller on failure. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        ze_result_t tried = (call);                                                                \
        if (tried != ZE_RESULT_SUCCESS)                                                            \
            return tried;                                                                          \
    } while (0)

/* Returns from the caller if an argument is NULL. */
#define NEED_AS(result, argument)                                                                  \
    do {                                                                                           \
        if (!(argument))                                                                           \
            return FAIL(result, "%s is NULL", #argument);                                          \
    } while (0)
#define NEED(pointer) NEED_AS(ZE_RESULT_ERROR_INVALID_NULL_POINTER, pointer)
#define NEED_HANDLE(handle) NEED_AS(ZE_RESULT_ERROR_INVALID_NULL_HANDLE, handle)

static inline ze_result_t zf_from_driver(const char *function, ze_result_t result)
{
    if (result != ZE_RESULT_SUCCESS)
        zf_set_error("%s failed: %s", function, zf_describe_result(result).text);
    return result;
}

/* Whether a failure is the device's or the host's, so that trying another way is pointless. */
static inline bool zf_is_fatal(ze_result_t result)
{
    return result == ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY ||
           result == ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY || result == ZE_RESULT_ERROR_DEVICE_LOST;
}

/* Refuses reserved words that are not zero, so that they can be given a meaning later. */
ze_result_t zf_check_reserved(const char *name, const void *reserved, size_t bytes);

#endif
