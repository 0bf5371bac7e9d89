/* What the xe kernel driver tells of a GPU. */
#ifndef TESTS_INTEL_MOCK_QUERY_H
#define TESTS_INTEL_MOCK_QUERY_H

#include <drm/xe_drm.h>

#include "models.h"

/* Returns 0, or an errno. */
int answer_query(struct drm_xe_device_query *query, const model_t *model);

/* The kernel's interface passes pointers as integers. */
static inline void *as_pointer(uint64_t address)
{
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

#endif
