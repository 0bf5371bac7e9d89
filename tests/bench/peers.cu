// The CUDA side of peers.py: a timer that works as `zefill bench` does, and what it times.
// Everything goes on the default stream, as cuRAND's and PyTorch's work does. Each exported
// function returns a cudaError_t.
#include <cstddef>
#include <cstdio>
#include <cstring>
#include <cuda_bf16.h>
#include <cuda_runtime.h>
#include <curand_kernel.h>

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
static int multiprocessors;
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

// What a user would write on cuRAND's device functions. Each of these makes 16 bytes.
using philox = curandStatePhilox4_32_10_t;

template <class T> __device__ uint4 as_words(T values)
{
    uint4 words;
    static_assert(sizeof values == sizeof words, "one store");
    memcpy(&words, &values, sizeof words);
    return words;
}

__device__ unsigned two_bf16(float first, float second)
{
    __nv_bfloat162 pair = __floats2bfloat162_rn(first, second);
    unsigned word;
    memcpy(&word, &pair, sizeof word);
    return word;
}

__device__ uint4 uniform_f32(philox *state)
{
    return as_words(curand_uniform4(state));
}

__device__ uint4 normal_f32(philox *state)
{
    return as_words(curand_normal4(state));
}

__device__ uint4 normal_f64(philox *state)
{
    return as_words(curand_normal2_double(state));
}

__device__ uint4 normal_bf16(philox *state)
{
    float4 a = curand_normal4(state), b = curand_normal4(state);
    return {two_bf16(a.x, a.y), two_bf16(a.z, a.w), two_bf16(b.x, b.y), two_bf16(b.z, b.w)};
}

// From 16 bits for each element, as zefill's.
__device__ uint4 uniform_bf16(philox *state)
{
    auto two = [](unsigned u) { return two_bf16((u & 0xffff) / 65536.f, (u >> 16) / 65536.f); };
    uint4 u = curand4(state);
    return {two(u.x), two(u.y), two(u.z), two(u.w)};
}

// From 32 bits for each element, with the probability of the benchmark's rows.
__device__ uint4 bernoulli_bool(philox *state)
{
    auto four = [state]() -> unsigned {
        const unsigned bound = (unsigned)(0.9 * 4294967296.0);
        uint4 u = curand4(state);
        return (u.x < bound) | (u.y < bound) << 8 | (u.z < bound) << 16 | (u.w < bound) << 24;
    };
    return {four(), four(), four(), four()};
}

template <uint4 make(philox *)> __global__ void fill(uint4 *out, size_t count, size_t seed)
{
    size_t thread = (size_t)blockIdx.x * GROUP_SIZE + threadIdx.x;
    philox state;
    curand_init(seed, thread, 0, &state);
    for (size_t i = thread; i < count; i += (size_t)gridDim.x * GROUP_SIZE)
        out[i] = make(&state);
}

static const struct {
    const char *name;
    void (*kernel)(uint4 *, size_t, size_t);
} own_kernels[] = {
    {"uniform f32", fill<uniform_f32>}, {"uniform bf16", fill<uniform_bf16>},
    {"normal f32", fill<normal_f32>},   {"normal bf16", fill<normal_bf16>},
    {"normal f64", fill<normal_f64>},   {"bernoulli bool", fill<bernoulli_bool>},
};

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
    multiprocessors = properties.multiProcessorCount;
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

// `groups` is the number for each multiprocessor.
int peer_fill(const char *name, void *memory, size_t bytes, int groups)
{
    for (const auto &each : own_kernels) {
        if (strcmp(each.name, name) != 0)
            continue;
        each.kernel<<<multiprocessors * groups, GROUP_SIZE>>>((uint4 *)memory,
                                                              bytes / sizeof(uint4), 42);
        return cudaGetLastError();
    }
    return cudaErrorInvalidValue;
}

int peer_read(void *host, const void *memory, size_t bytes)
{
    return cudaMemcpy(host, memory, bytes, cudaMemcpyDeviceToHost);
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
