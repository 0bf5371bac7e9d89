/* A shared library that takes the whole of zefill in, and calls no Level Zero itself. */
#include <zefill/zefill.h>

ze_result_t (*plugin_open)(ze_context_handle_t, ze_device_handle_t, const zefill_options_t *,
                           zefill_handle_t *) = zefill_open;
