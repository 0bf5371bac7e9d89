/* The start-up cache: modules to and from a blob. */
#ifndef ZEFILL_DEVICE_CACHE_H
#define ZEFILL_DEVICE_CACHE_H

#include "device/handle.h"

/* Loads the modules of `options->cache`, and records in `zefill` whether it could, and why. A blob
 * that cannot be used is not a failure. */
ze_result_t zf_import_cache(zefill_handle_t zefill, const zefill_options_t *options);

#endif
