/* The start-up cache: modules to and from a blob. */
#ifndef ZEFILL_DEVICE_CACHE_H
#define ZEFILL_DEVICE_CACHE_H

#include "device/handle.h"

/* Loads the modules of `options->cache`, and records in `zefill` whether it could, and why. A blob
 * that cannot be used is not a failure. */
ze_result_t zf_import_cache(zefill_handle_t zefill, const zefill_options_t *options);

/* As zefill_export_cache(), whose arguments have been checked. */
ze_result_t zf_export_cache(zefill_handle_t zefill, ze_driver_handle_t driver, void *blob,
                            size_t *bytes);

/* Whether an export would hold a module that the caller's blob lacks. */
bool zf_is_cache_outdated(zefill_handle_t zefill);

#endif
