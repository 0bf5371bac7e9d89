/* What the entry points that store a constant in a tensor share. */
#ifndef ZEFILL_API_CONSTANTS_H
#define ZEFILL_API_CONSTANTS_H

#include "device/append.h"
#include "plan/tensor.h"

/* Checks the tensor, and adds the boxes of its `part` to `constants`. `value` is one element. */
ze_result_t zf_add_tensor(struct constants *constants, struct call *call, const void *ptr,
                          const zefill_layout_t *layout, enum part part, const void *value);

#endif
