/* Copies and fills. */
#include "queue.h"

#include <string.h>

/* One OpenCL fill or copy stays under 2 GiB, so that no driver's 32-bit count can wrap. */
static const size_t max_step = (size_t)2047 << 20;

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

bool backend_copy(void *to, const void *from, size_t size, struct span *span)
{
    cl_int error = CL_SUCCESS;
    for (size_t done = 0; done < size && !error; done += max_step)
        error =
            clEnqueueSVMMemcpy(opencl.queue, CL_FALSE, (char *)to + done, (const char *)from + done,
                               smaller(size - done, max_step), 0, NULL, span_event(span));
    return succeeded(error);
}

/* The markers give the host's work timestamps on the device's clock. */
static bool fill_on_host(char *start, size_t size, const char *pattern, size_t pattern_size,
                         struct span *span)
{
    if (!backend_finish() ||
        !succeeded(clEnqueueMarkerWithWaitList(opencl.queue, 0, NULL, span_event(span))) ||
        !backend_finish())
        return false;
    size_t done = smaller(pattern_size, size);
    memcpy(start, pattern, done);
    for (; done < size; done *= 2)
        memcpy(start + done, start, smaller(done, size - done));
    return succeeded(clEnqueueMarkerWithWaitList(opencl.queue, 0, NULL, span_event(span)));
}

/* OpenCL fills only whole, aligned patterns, so a ragged head and tail are copied. */
static bool fill_on_device(char *start, size_t size, const char *pattern, size_t pattern_size,
                           struct span *span)
{
    size_t head = smaller(-(uintptr_t)start % pattern_size, size);
    size_t tail = (size - head) % pattern_size;
    size_t end = size - tail;
    const char *rotated = pattern + head;

    bool ok = backend_copy(start, pattern, head, span);
    for (size_t done = head; done < end && ok; done += max_step)
        ok = succeeded(clEnqueueSVMMemFill(opencl.queue, start + done, rotated, pattern_size,
                                           smaller(end - done, max_step), 0, NULL,
                                           span_event(span)));
    return ok && backend_copy(start + end, rotated, tail, span);
}

bool backend_fill(ze_context_handle_t context, void *start, size_t size, const char *pattern,
                  size_t pattern_size, struct span *span)
{
    struct allocation allocation;
    if (allocation_find(context, start, &allocation) && allocation.base == allocation.on_device)
        return fill_on_device(start, size, pattern, pattern_size, span);
    return fill_on_host(start, size, pattern, pattern_size, span);
}
