/* What the driver code needs from OpenCL. The files in opencl/ define these functions. */
#ifndef EMULATOR_BACKEND_H
#define EMULATOR_BACKEND_H

#include "allocation.h"
#include "text.h"

#include <CL/cl.h>
#include <level_zero/ze_api.h>
#include <stdbool.h>

enum { MAX_PARAMETERS = 256, MAX_PATTERN_BYTES = 128 };

/* The device. The driver code sets stype, pNext, the UUID and the timers' members. */
struct device_description {
    ze_device_properties_t core;
    ze_device_compute_properties_t compute;
    ze_device_module_properties_t module;
    ze_device_memory_properties_t memory;
    ze_device_memory_access_properties_t access;
    size_t cache_bytes;
    /* The kinds of memory that a kernel can reach through a pointer that is not an argument. */
    ze_kernel_indirect_access_flags_t indirect_access;
    bool has_global_offset; /* otherwise every launch's is 0 */
    bool links_modules;     /* backend_load takes a ze_module_program_exp_desc_t */
};

/* Called once, before any other function, with a zeroed description. If it returns false, it has
 * said why with report(), and zeInit fails. */
bool backend_open(struct device_description *device);

/* The clock of the timestamps, in nanoseconds. Any thread may call it at any time. */
uint64_t backend_clock(void);

/* Sets the addresses and the blocks. The size, type and context are set already. `alignment` is a
 * power of two, or 0 for any. Threads may call it at once. */
bool backend_allocate(struct allocation *allocation, size_t alignment);

/* Never called while a command runs. */
void backend_free(const struct allocation *allocation);

enum parameter_kind { PARAMETER_VALUE, PARAMETER_POINTER, PARAMETER_LOCAL };

struct parameter {
    enum parameter_kind kind;
    uint32_t size; /* 8 for pointers and local memory; 0 for images and samplers */
};

/* One kernel of a program. */
struct signature {
    const char *name;
    uint32_t group_size[3];  /* required, or zeros */
    uint32_t sub_group_size; /* required, or 0 */
    uint32_t max_group_size;
    uint32_t local_bytes, private_bytes;
    uint32_t parameter_count;
    struct parameter parameters[MAX_PARAMETERS];
    cl_kernel kernel; /* all launches share it */
};

/* A loaded module. It owns all that it points to. */
struct program {
    struct signature *kernels;
    uint32_t kernel_count;
    struct spirv *parts; /* several if they are linked */
    uint32_t part_count;
    cl_program built;
};

/* Fills a zeroed program from the bytes given to zeModuleCreate, which last only for the call.
 * Messages go to `log`. backend_unload follows, also after a failure. Threads may call both at
 * once, but no command of the program is running when it is unloaded. */
ze_result_t backend_load(struct program *program, const ze_module_desc_t *desc, struct text *log);
void backend_unload(struct program *program);

struct launch {
    const struct program *program;
    const struct signature *signature;
    uint32_t group_size[3];
    uint32_t group_count[3]; /* none is 0 */
    uint32_t global_offset[3];
    char arguments[]; /* back to back and unaligned; for local memory, its size */
};

/* The work of one command, for backend_wait. It starts zeroed. */
struct span {
    cl_event first, last;
};

/* Commands. One thread at a time calls these functions, and their work is done in the order of the
 * calls, either at once or later. What they are given lasts until backend_finish. `span` is NULL
 * if nobody will wait for this command alone. On failure they say why with report() and return
 * false, and the context is lost. */
bool backend_launch(ze_context_handle_t context, const struct launch *launch, struct span *span);

/* The two ranges do not overlap. Either may lie in malloc's memory. */
bool backend_copy(void *to, const void *from, size_t size, struct span *span);

/* The pattern's size is a power of two up to MAX_PATTERN_BYTES, and need not divide `size`. The
 * pattern is given twice over, so that every rotation of it is there. */
bool backend_fill(ze_context_handle_t context, void *start, size_t size, const char *pattern,
                  size_t pattern_size, struct span *span);

/* Ends a command, which may have done no work, and lets the device start on it. */
bool backend_submit(struct span *span);

/* Waits for a submitted span, and gives the times at which its work started and ended. */
bool backend_wait(struct span *span, ze_kernel_timestamp_data_t *time);

/* Waits for all work. */
bool backend_finish(void);

#endif
