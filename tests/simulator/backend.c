/* The device, its memory and its transfers. Every command is done before its call returns. */
#include "platform.h"
#include "simulator.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* The multiples of 4 GiB that allocations lie across. They are clear of the program, its libraries
 * and AddressSanitizer's shadow. Every other one is used, so that a lost carry hits nothing. */
enum { FIRST_LINE = 0x1100, LINES = 0x1f00, LEAST_ALIGNMENT = 64 };

struct simulator simulator;

bool backend_open(struct device_description *device)
{
    const char *disassembler = getenv("ZEFILL_SIMULATOR_IGA");
    simulator = (struct simulator){
        .gpu = gpu_find(getenv("ZEFILL_SIMULATOR_GPU")),
        .disassembler = disassembler ? disassembler : DISASSEMBLER,
        .counts_path = getenv("ZEFILL_SIMULATOR_COUNTS"),
        .profile_path = getenv("ZEFILL_SIMULATOR_PROFILE"),
        .sample = 1,
    };
    if (!simulator.gpu)
        return false;
    uint32_t cores = simulator.gpu->cores;
    if (!read_setting("ZEFILL_SIMULATOR_CORES", 1, 1024, &cores) ||
        !read_setting("ZEFILL_SIMULATOR_SAMPLE", 1, 1024, &simulator.sample))
        return false;
    gpu_describe(simulator.gpu, cores, device);
    return true;
}

uint64_t backend_clock(void)
{
    return platform_clock();
}

static size_t bytes_into_page(uintptr_t address)
{
    return address % platform_page_bytes();
}

/* The middle of each allocation is at a multiple of 4 GiB, as some GPUs add addresses in halves. */
bool backend_allocate(struct allocation *allocation, size_t alignment)
{
    static _Atomic uint32_t turn;
    size_t below =
        allocation->size / 2 & -(alignment > LEAST_ALIGNMENT ? alignment : LEAST_ALIGNMENT);
    for (int attempt = 0; attempt < LINES; attempt++) {
        uintptr_t start = ((uintptr_t)(FIRST_LINE + turn++ % LINES * 2) << 32) - below;
        size_t lead = bytes_into_page(start);
        void *wanted = (void *)(start - lead); /* NOLINT(performance-no-int-to-ptr) */
        char *pages =
            mmap(wanted, lead + allocation->size, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1, 0);
        if (pages != MAP_FAILED) {
            allocation->base = allocation->on_device = pages + lead;
            return true;
        }
        if (errno != EEXIST)
            break;
    }
    return false;
}

void backend_free(const struct allocation *allocation)
{
    size_t lead = bytes_into_page((uintptr_t)allocation->base);
    munmap(allocation->base - lead, lead + allocation->size);
}

bool backend_copy(void *to, const void *from, size_t size, struct span *span)
{
    memcpy(to, from, size);
    return true;
}

bool backend_fill(ze_context_handle_t context, void *start, size_t size, const char *pattern,
                  size_t pattern_size, struct span *span)
{
    size_t done = size < pattern_size ? size : pattern_size;
    memcpy(start, pattern, done);
    for (; done < size; done *= 2)
        memcpy((char *)start + done, start, done < size - done ? done : size - done);
    return true;
}

bool backend_submit(struct span *span)
{
    return true;
}

/* The simulator knows nothing of a GPU's timing, so every command takes no time. */
bool backend_wait(struct span *span, ze_kernel_timestamp_data_t *time)
{
    time->kernelStart = time->kernelEnd = backend_clock();
    return true;
}

bool backend_finish(void)
{
    return true;
}
