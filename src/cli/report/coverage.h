/* Which of the library's kernels some jobs launch. The library tells that to a launcher, and the
 * driver tells which kernels each module has. */
#ifndef ZEFILL_CLI_COVERAGE_H
#define ZEFILL_CLI_COVERAGE_H

#include "../job.h"

typedef struct {
    const char *name;
    ze_module_handle_t module;
    bool is_launched;
} kernel_t;

/* It starts zeroed, and lasts no longer than the device's handle. */
typedef struct {
    kernel_t *kernels; /* all those of each module that a job has used */
    size_t kernel_count, module_count;
} coverage_t;

/* Notes the kernels that an allocated job launches on a handle with these `stores`, and returns
 * their names. It runs nothing. */
text_t coverage_add(coverage_t *coverage, const device_t *device, zefill_stores_t stores,
                    const job_t *job);

/* Prints what was launched and what was not, and frees it. True if that was everything. */
bool coverage_finish(coverage_t *coverage, const device_t *device);

#endif
