/* The checks of memory that several entry points share. */
#ifndef ZEFILL_API_CHECKS_H
#define ZEFILL_API_CHECKS_H

#include "layout/shape.h"

/* Validates `layout`, and checks that the device can reach all of it, below `ptr` too. */
ze_result_t zf_check_tensor(struct shape *out, zefill_handle_t zefill, const void *ptr,
                            const zefill_layout_t *layout);

/* Checks the `counter` of a zefill_random_t, which may be NULL. */
ze_result_t zf_check_counter(zefill_handle_t zefill, const uint64_t *counter);

#endif
