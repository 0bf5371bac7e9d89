// The CUDA side of peers.py: a timer that works as `zefill bench` does, and what it times.
// Everything goes on the default stream, as cuRAND's and PyTorch's work does. Each exported
// function returns a cudaError_t.
#include <cstddef>
#include <cstdio>
#include <cuda_runtime.h>

#define TRY(call)                                                                                  \
    do {                                                                                           \
        cudaError_t error = (call);                                                                \
        if (error != cudaSuccess)                                                                  \
            return error;                                                                          \
    } while (0)

enum { GROUP_SIZE = 256, MAX_RUNS = 100 };
enum flush_kind { FLUSH_READ, FLUSH_WRITE, FLUSH_NONE };

static uint4 *flush_buffer;
static size_t flush_bytes;
static flush_kind flush_by;
static cudaEvent_t starts[MAX_RUNS], stops[MAX_RUNS];

// The store never happens, but the compiler must keep the load for it.
__global__ void read_all(uint4 *buffer)
{
    uint4 value = buffer[(size_t)blockIdx.x * GROUP_SIZE + threadIdx.x];
    if ((value.x | value.y | value.z | value.w) == 0)
        buffer->x = 1;
}

static cudaError_t flush()
{
    if (flush_by == FLUSH_WRITE)
        return cudaMemsetAsync(flush_buffer, 0, flush_bytes);
    if (flush_by == FLUSH_READ)
        read_all<<<(unsigned)(flush_bytes / sizeof(uint4) / GROUP_SIZE), GROUP_SIZE>>>(
            flush_buffer);
    return cudaGetLastError();
}

extern "C" {

const char *peer_error(int error)
{
    return cudaGetErrorString((cudaError_t)error);
}

int peer_open(int kind, size_t bytes, char name[256])
{
    cudaDeviceProp properties;
    TRY(cudaGetDeviceProperties(&properties, 0));
    snprintf(name, 256, "%s", properties.name);
    flush_by = (flush_kind)kind;
    flush_bytes = bytes;
    if (flush_by != FLUSH_NONE) {
        TRY(cudaMalloc(&flush_buffer, bytes));
        TRY(cudaMemset(flush_buffer, 0x5a, bytes));
    }
    for (int i = 0; i < MAX_RUNS; i++) {
        TRY(cudaEventCreate(&starts[i]));
        TRY(cudaEventCreate(&stops[i]));
    }
    return cudaDeviceSynchronize();
}

int peer_alloc(void **memory, size_t bytes)
{
    cudaError_t error = cudaMalloc(memory, bytes);
    cudaGetLastError(); // so that a failure here is not blamed on the next launch
    return error;
}

int peer_free(void *memory)
{
    return cudaFree(memory);
}

int peer_memset(void *memory, size_t bytes)
{
    return cudaMemsetAsync(memory, 0, bytes);
}

// The caller enqueues its work between these two while the flush is still running, so that the
// events see none of the host's latency.
int peer_begin(int run)
{
    TRY(flush());
    return cudaEventRecord(starts[run]);
}

int peer_end(int run)
{
    return cudaEventRecord(stops[run]);
}

int peer_elapsed(int run, float *milliseconds)
{
    TRY(cudaDeviceSynchronize());
    return cudaEventElapsedTime(milliseconds, starts[run], stops[run]);
}
}
