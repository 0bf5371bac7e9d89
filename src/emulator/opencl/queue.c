/* Waiting for commands, and timing them. */
#include "queue.h"

cl_event *span_event(struct span *span)
{
    if (!span)
        return NULL;
    if (!span->first)
        return &span->first;
    if (span->last)
        clReleaseEvent(span->last);
    span->last = NULL;
    return &span->last;
}

bool succeeded(cl_int error)
{
    if (error)
        report("a command failed with OpenCL error %d", error);
    return !error;
}

static uint64_t profile(cl_event event, cl_profiling_info moment)
{
    cl_ulong time = 0;
    clGetEventProfilingInfo(event, moment, sizeof time, &time, NULL);
    return time;
}

uint64_t backend_clock(void)
{
    cl_event marker;
    if (clEnqueueMarkerWithWaitList(opencl.queue, 0, NULL, &marker) != CL_SUCCESS)
        return 0;
    clWaitForEvents(1, &marker);
    uint64_t time = profile(marker, CL_PROFILING_COMMAND_END);
    clReleaseEvent(marker);
    return time;
}

bool backend_submit(struct span *span)
{
    if (span && !span->first &&
        !succeeded(clEnqueueMarkerWithWaitList(opencl.queue, 0, NULL, span_event(span))))
        return false;
    return succeeded(clFlush(opencl.queue));
}

bool backend_wait(struct span *span, ze_kernel_timestamp_data_t *time)
{
    cl_event first = span->first, last = span->last ? span->last : span->first;
    if (!first)
        return false;
    cl_int error = clWaitForEvents(1, &last);
    time->kernelStart = profile(first, CL_PROFILING_COMMAND_START);
    time->kernelEnd = profile(last, CL_PROFILING_COMMAND_END);
    clReleaseEvent(first);
    if (span->last)
        clReleaseEvent(span->last);
    return succeeded(error);
}

bool backend_finish(void)
{
    return succeeded(clFinish(opencl.queue));
}
