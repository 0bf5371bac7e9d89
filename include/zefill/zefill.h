/* zefill prepares buffers on Intel GPUs: it zeroes them, zeroes the padding of blocked tensors and
 * fills them with constants or random data, on the caller's own Level Zero command list.
 *
 * Rules for every call that takes a command list:
 *
 *  - It only appends. It never submits, waits, allocates device memory or initialises Level Zero,
 *    though a driver may itself wait inside an append to an immediate list.
 *    Descriptors, values and patterns are captured before it returns.
 *  - `list` is a compute list (not copy-only) of the handle's context and device, used by one
 *    thread at a time. Ordering is the caller's: events, barriers or an in-order list.
 *  - `signal`, `wait_count` and `waits` mean what they mean in Level Zero. Most calls take one
 *    launch. A call of several gives each launch the waits, and signals after all of them. With
 *    nothing to do there is no launch, and `signal` still fires after `waits`.
 *  - `ptr` is any address aligned to its element, in memory that the device can reach. It may be
 *    NULL when the buffer is empty. A range that leaves its allocation or virtual reservation is
 *    refused.
 *  - A refused call has appended nothing. A driver's error is passed on unchanged.
 *    zefill_last_error() describes both. The library never prints or aborts. If the driver
 *    fails between two launches of a call, the earlier one stays, and `signal` does not fire.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef ZEFILL_ZEFILL_H
#define ZEFILL_ZEFILL_H

#include <level_zero/ze_api.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The library's version, as "major.minor.patch". */
const char *zefill_version(void);

/* This thread's last failure, naming the argument and its value. Never NULL. A call that succeeds
 * leaves it as it is. */
const char *zefill_last_error(void);

/* ---- Element types. These functions need no device and are thread-safe. ---- */

typedef enum {
    ZEFILL_F64 = 1,
    ZEFILL_F32,
    ZEFILL_TF32, /* stored as f32; the low 13 bits are not part of the value */
    ZEFILL_F16,
    ZEFILL_BF16,
    ZEFILL_F8_E5M2,
    ZEFILL_F8_E4M3, /* no infinities; 0x7f and 0xff are NaN */
    ZEFILL_E8M0,    /* 2^(code - 127); 0xff is NaN */
    ZEFILL_F4_E2M1, /* in every 4-bit type, element 0 of a pair is the low nibble */
    ZEFILL_S64,
    ZEFILL_S32,
    ZEFILL_S8,
    ZEFILL_U8,
    ZEFILL_S4,
    ZEFILL_U4,
    ZEFILL_BOOL, /* one byte */
    ZEFILL_S16,
    ZEFILL_U16,
    ZEFILL_U32,
    ZEFILL_U64
} zefill_dtype_t;

/* The size of one element in bits, or 0 if `dtype` is not a type. */
int zefill_dtype_bits(zefill_dtype_t dtype);

/* The name in lower case, such as "f8_e4m3", or NULL if `dtype` is not a type. */
const char *zefill_dtype_name(zefill_dtype_t dtype);

/* Writes `number` to `value` as one element (a whole byte for 4-bit types). Floats round to the
 * nearest, ties to even. Refused: a number that rounds past the type's range, a fraction for an
 * integer type, and a NaN or an infinity that the type lacks. An integer type also refuses a
 * magnitude of 2^53 or more, where a double may have lost digits: use the two functions below. */
ze_result_t zefill_encode(void *value, zefill_dtype_t dtype, double number);

/* As zefill_encode(), but exact for every 64-bit integer. A float type rounds it once. */
ze_result_t zefill_encode_int(void *value, zefill_dtype_t dtype, int64_t number);
ze_result_t zefill_encode_uint(void *value, zefill_dtype_t dtype, uint64_t number);

/* ---- Layouts. These functions need no device and are thread-safe. ---- */

#define ZEFILL_MAX_DIMS 12

/* Where a tensor's elements lie, with the meaning of oneDNN's blocking descriptor. Every field
 * counts elements. It may be filled by hand, as for pitched rows: start from {0}.
 *
 * The indices of dimension d run from 0 to below padded_dims[d]:
 *
 *     0           padded_offsets[d]      padded_offsets[d] + dims[d]     padded_dims[d]
 *     |  padding  |         data         |            padding            |
 *
 * An element is data when each of its indices is, and otherwise padding. Any other memory is a gap,
 * which no operation touches. So a 0 in `dims` leaves no data, and a 0 in `padded_dims` no element.
 *
 * Strides may be negative or interleaved, but no two elements may overlap. The exception is a
 * broadcast: a dimension with a stride of 0, and no blocks or padding. It takes only constants. */
typedef struct {
    zefill_dtype_t dtype;
    int ndims;                            /* up to ZEFILL_MAX_DIMS; 0 for a single element */
    int64_t dims[ZEFILL_MAX_DIMS];        /* in logical order: nhwc too takes {N, C, H, W} */
    int64_t padded_dims[ZEFILL_MAX_DIMS]; /* with the padding; with no blocks, may be all 0 */
    int64_t strides[ZEFILL_MAX_DIMS];     /* of the outer blocks */
    int64_t offset0;                      /* from `ptr` to the first block */
    int inner_nblks;
    int64_t inner_blks[ZEFILL_MAX_DIMS];     /* block sizes, from outermost to innermost */
    int inner_idxs[ZEFILL_MAX_DIMS];         /* the dimension that each block divides */
    int64_t padded_offsets[ZEFILL_MAX_DIMS]; /* the padding before the data */
    /* For a view that starts inside a block: index i lies where i + block_offsets[d] would. Each is
     * below the product of its dimension's blocks. zefill_layout_view() sets them. */
    int64_t block_offsets[ZEFILL_MAX_DIMS];
    uint64_t reserved[8]; /* must be 0 */
} zefill_layout_t;

/* The dense layout of a tag of oneDNN ("aBcd16b", "nChw16c", "aBx16b") or a format name of OpenVINO
 * ("bfyx", "b_fs_yx_fsv16") or PyTorch ("channels_last"). `dims` are in logical order whatever the
 * tag. On failure `*out` is unchanged. */
ze_result_t zefill_layout_from_tag(zefill_layout_t *out, zefill_dtype_t dtype, int ndims,
                                   const int64_t *dims, const char *tag);

/* As zefill_layout_from_tag(), with a border of padding: `before[d]` indices before the data of
 * each dimension, and `after[d]` after it. Either array may be NULL, for no border on that side. */
ze_result_t zefill_layout_with_border(zefill_layout_t *out, zefill_dtype_t dtype, int ndims,
                                      const int64_t *dims, const char *tag, const int64_t *before,
                                      const int64_t *after);

/* The part of `parent`'s data that starts at `origin` and has size `dims`. It may start and end
 * anywhere, inside a block too, and is used with the parent's `ptr`. It inherits padding only
 * where it reaches an edge of the parent's data, so it never erases a sibling. An empty view has no
 * padding. `out` may be `parent`. On failure `*out` is unchanged. */
ze_result_t zefill_layout_view(zefill_layout_t *out, const zefill_layout_t *parent,
                               const int64_t *origin, const int64_t *dims);

/* Succeeds if `layout` is valid and lies within the `capacity_bytes` that start at `ptr`. This
 * serves memory pools, whose bounds the driver cannot see. SIZE_MAX checks validity only. */
ze_result_t zefill_layout_check(const zefill_layout_t *layout, size_t capacity_bytes);

/* The bytes from `ptr` through the highest element, `offset0` included. It is 0 for a layout
 * with no element, and for an invalid one; zefill_layout_check() tells which. */
size_t zefill_layout_bytes(const zefill_layout_t *layout);

/* The bytes that a negative stride or `offset0` reaches below `ptr`. Otherwise 0. */
size_t zefill_layout_bytes_below(const zefill_layout_t *layout);

/* Whether there is any padding element. False for an invalid layout. */
bool zefill_layout_has_padding(const zefill_layout_t *layout);

/* The size of all padding elements together, rounded up to a byte. 0 for an invalid layout. */
size_t zefill_layout_padding_bytes(const zefill_layout_t *layout);

/* The product of the inner blocks of dimension `dim`: 1 if it has none. 0 for an invalid layout, or
 * for a dimension that the layout lacks. */
int64_t zefill_layout_block(const zefill_layout_t *layout, int dim);

enum { ZEFILL_PADDING = -1, ZEFILL_GAP = -2 };

/* Tells what lies in the `count` elements of memory that start `offset` elements from `ptr`. Each
 * of `out` becomes ZEFILL_PADDING, ZEFILL_GAP, or the data's row-major index within `dims`, which
 * in a broadcast is the lowest. */
ze_result_t zefill_layout_locate(const zefill_layout_t *layout, int64_t offset, size_t count,
                                 int64_t *out);

/* ---- Handles ---- */

/* The library on one device of one context. A handle is thread-safe, and holds no lock while it
 * appends. Handles on the same context and device share their modules, and the last close frees
 * them. So a handle must outlive every list that it recorded into, and be closed before its
 * context is destroyed. */
typedef struct zefill_handle *zefill_handle_t;

/* Families of operations, for preloading. zefill_init_batch() uses those that its entries would. A
 * build may leave some out: then preloading skips them, and their calls are refused. */
enum {
    ZEFILL_OP_ZERO_OUT = 1 << 0,      /* zefill_zero_out, zefill_zero_out_batch, zefill_fill */
    ZEFILL_OP_ZERO_PAD = 1 << 1,      /* constants in padding, data or slices; the dirty count */
    ZEFILL_OP_RANDOM = 1 << 2,        /* zefill_fill_random, its rows, and advancing counters */
    ZEFILL_OP_RANDOM_TENSOR = 1 << 3, /* zefill_fill_random_tensor, zefill_fill_random_shard */
    ZEFILL_OP_MODES = 1 << 4,         /* zefill_zero_out_mode, in every mode that the device has */
    ZEFILL_OP_ALL = (1 << 5) - 1
};

/* How flat buffers are stored. The bytes written are the same. */
typedef enum {
    ZEFILL_STORES_AUTO,   /* vector stores, since block writes are modelled as no faster */
    ZEFILL_STORES_VECTOR, /* 16 bytes for each work item */
    ZEFILL_STORES_BLOCK   /* sub-group block writes; refused without sub-groups of 16 */
} zefill_stores_t;

/* One launch of a kernel, for a host that submits kernels itself, as <zefill/sycl.hpp> does. The
 * module and the name last as long as the handle, and the rest only until the launcher returns. */
typedef struct {
    ze_module_handle_t module;
    const char *kernel_name;
    uint32_t group_size, group_count; /* in one dimension */
    uint32_t pointer_count;
    const void *const *pointers; /* the kernel's first arguments; some may be NULL */
    const void *args;            /* its last argument, a struct passed by value */
    size_t args_bytes;
    /* Not 0: neither this launch nor the call's later ones may start until all its earlier ones
     * have ended. Otherwise the launches of a call may run side by side. */
    uint32_t follows_earlier;
    uint32_t reserved[7];
} zefill_launch_t;

/* A handle that has a launcher appends nothing. Once a call's input is checked, it gives each of
 * its launches to the launcher, on the calling thread. So several threads may be in the launcher at
 * once. The call must be given no events. An error from the launcher ends the call, and is its
 * result.
 *
 * `list` is the call's. If `options.launcher_state` is set, that is the only list that calls take,
 * so the launcher always gets its owner's state. Otherwise it may be any pointer but NULL. */
typedef ze_result_t (*zefill_launcher_t)(void *list, const zefill_launch_t *launch);

/* Zero is the default for each field. */
typedef struct {
    uint32_t preload;       /* ZEFILL_OP_* to load in zefill_open(), not on first use */
    uint32_t never_compile; /* not 0: fail rather than compile SPIR-V at run time */
    zefill_stores_t stores;
    /* A blob from zefill_export_cache(), read only during zefill_open(). One that is damaged, or
     * from another device, driver or build, is never run: the open succeeds without it. */
    const void *cache;
    size_t cache_bytes;
    ze_driver_handle_t driver;  /* the device's driver; needed only with `cache` */
    zefill_launcher_t launcher; /* NULL: calls append to their list */
    void *launcher_state;       /* see zefill_launcher_t */
    uint64_t reserved[6];       /* must be 0 */
} zefill_options_t;

/* Borrows `context` and `device`. `options` may be NULL. On failure `*out` is NULL.
 *
 * The library does not link Level Zero. This finds the loader that the process has linked or
 * loaded, and keeps it loaded. With none it fails with ZE_RESULT_ERROR_DEPENDENCY_UNAVAILABLE. */
ze_result_t zefill_open(ze_context_handle_t context, ze_device_handle_t device,
                        const zefill_options_t *options, zefill_handle_t *out);

/* No other thread may be using `zefill`. NULL is ignored. */
void zefill_close(zefill_handle_t zefill);

#define ZEFILL_REASON_BYTES 256

typedef struct {
    uint32_t compute_units; /* Xe cores or sub-slices */
    uint32_t dpas_width;    /* sub-group size of the matrix engine: 8, 16, or 0 with none */
    uint32_t simd_widths;   /* those of 8, 16 and 32 that the device has, or-ed together */
    uint32_t max_registers; /* 128 or 256 */
    zefill_stores_t stores; /* VECTOR or BLOCK */
    uint32_t module_count;  /* for zefill_get_module_info() */
    uint32_t cache_used;    /* 1 if the open accepted `options.cache` */
    char cache_reason[ZEFILL_REASON_BYTES];
    /* 1 if zefill_export_cache() would now add something: the driver has compiled a module that is
     * neither in the blob that the open accepted nor in the last one that this handle exported. */
    uint32_t cache_outdated;
    uint64_t reserved[8];
} zefill_device_info_t;

ze_result_t zefill_get_device_info(zefill_handle_t zefill, zefill_device_info_t *out);

typedef enum {
    ZEFILL_BINARY_NONE,   /* not loaded */
    ZEFILL_BINARY_NATIVE, /* the embedded native binary */
    ZEFILL_BINARY_CACHE,  /* a native binary from `options.cache` */
    ZEFILL_BINARY_SPIRV   /* the embedded SPIR-V, compiled by the driver */
} zefill_binary_t;

typedef struct {
    const char *name;    /* a static string */
    uint32_t operations; /* the ZEFILL_OP_* that it serves; 0 if this handle has no use for it */
    zefill_binary_t binary;
    char reason[ZEFILL_REASON_BYTES]; /* why that binary */
    uint64_t reserved[4];
} zefill_module_info_t;

/* Tells which binary of module `index` is loaded, and why. It loads nothing. */
ze_result_t zefill_get_module_info(zefill_handle_t zefill, uint32_t index,
                                   zefill_module_info_t *out);

/* Exports the loaded modules that no embedded native binary serves, so that a later open with
 * `options.cache` compiles none of them. With `blob` NULL it sets `*bytes` to the size needed.
 * Otherwise `*bytes` is the capacity of `blob`, and becomes the size written. The blob holds code:
 * its checksum detects damage, not tampering. */
ze_result_t zefill_export_cache(zefill_handle_t zefill, ze_driver_handle_t driver, void *blob,
                                size_t *bytes);

/* ---- Flat buffers ---- */

ze_result_t zefill_zero_out(zefill_handle_t zefill, ze_command_list_handle_t list, void *ptr,
                            size_t bytes, ze_event_handle_t signal, uint32_t wait_count,
                            ze_event_handle_t *waits);

#define ZEFILL_MAX_PATTERN_BYTES 256

/* Sets byte j to pattern[j % pattern_bytes]. `bytes` need not be a whole number of patterns. */
ze_result_t zefill_fill(zefill_handle_t zefill, ze_command_list_handle_t list, void *ptr,
                        size_t bytes, const void *pattern, size_t pattern_bytes,
                        ze_event_handle_t signal, uint32_t wait_count, ze_event_handle_t *waits);

typedef struct {
    void *ptr;
    size_t bytes;
} zefill_buffer_t;

/* Zeroes `count` buffers, 64 to a launch. One bad entry refuses the whole batch. Every launch
 * waits for `waits`, and `signal` fires after all of them. */
ze_result_t zefill_zero_out_batch(zefill_handle_t zefill, ze_command_list_handle_t list,
                                  const zefill_buffer_t *buffers, size_t count,
                                  ze_event_handle_t signal, uint32_t wait_count,
                                  ze_event_handle_t *waits);

/* The thread state of a kernel. A GPU stalls between kernels that differ in register file size or
 * in use of the matrix engine. Zero is the default for each field. */
typedef struct {
    uint32_t simd_width;  /* 8, 16 or 32; by default the dpas width with `dpas`, and 16 without */
    uint32_t registers;   /* 128 (the default) or 256 */
    uint32_t dpas;        /* not 0: run with the matrix engine on */
    uint32_t reserved[5]; /* must be 0 */
} zefill_mode_t;

/* zefill_zero_out() by a kernel that matches its neighbour. A mode that the device lacks is
 * refused with ZE_RESULT_ERROR_UNSUPPORTED_FEATURE, as is `dpas` with a SIMD width below the
 * engine's. */
ze_result_t zefill_zero_out_mode(zefill_handle_t zefill, ze_command_list_handle_t list, void *ptr,
                                 size_t bytes, const zefill_mode_t *mode, ze_event_handle_t signal,
                                 uint32_t wait_count, ze_event_handle_t *waits);

/* ---- Tensors ----
 *
 * Each operation stores to the elements that it names and to nothing else, so zero-pad is safe
 * beside a kernel that writes the data. The one exception is a byte that holds one named 4-bit
 * element: the other nibble is kept by a read and a write, which the caller must order against
 * other writers of that byte. */

ze_result_t zefill_zero_pad(zefill_handle_t zefill, ze_command_list_handle_t list, void *ptr,
                            const zefill_layout_t *layout, ze_event_handle_t signal,
                            uint32_t wait_count, ze_event_handle_t *waits);

typedef struct {
    void *ptr;
    const zefill_layout_t *layout;
} zefill_tensor_t;

/* Zero-pads `count` tensors, many to a launch. One bad entry refuses the
 * whole batch. Every launch waits for `waits`, and `signal` fires after all of them. */
ze_result_t zefill_zero_pad_batch(zefill_handle_t zefill, ze_command_list_handle_t list,
                                  const zefill_tensor_t *tensors, size_t count,
                                  ze_event_handle_t signal, uint32_t wait_count,
                                  ze_event_handle_t *waits);

/* Sets every data element to `*value`: one element of the layout's type, as zefill_encode() writes
 * it. A 4-bit type reads the low nibble of one byte. */
ze_result_t zefill_fill_tensor(zefill_handle_t zefill, ze_command_list_handle_t list, void *ptr,
                               const zefill_layout_t *layout, const void *value,
                               ze_event_handle_t signal, uint32_t wait_count,
                               ze_event_handle_t *waits);

/* Sets every padding element to `*value`, which is as for zefill_fill_tensor(). */
ze_result_t zefill_fill_padding(zefill_handle_t zefill, ze_command_list_handle_t list, void *ptr,
                                const zefill_layout_t *layout, const void *value,
                                ze_event_handle_t signal, uint32_t wait_count,
                                ze_event_handle_t *waits);

/* Some indices of one dimension. A slice is all the data elements that have one of them. */
typedef struct {
    int dim;
    zefill_dtype_t id_type; /* ZEFILL_S32 or ZEFILL_S64 */
    const void *ids;        /* device-accessible: device, shared or host memory of Level Zero */
    size_t count;
    uint64_t reserved[4]; /* must be 0 */
} zefill_slices_t;

/* Sets the slices that `slices->ids` names to `*value`, which is as for zefill_fill_tensor(). The
 * kernel reads the ids, so a recorded list sees new ones on each replay. An id that is negative or
 * not below `dims[dim]` is skipped, and a repeated id is harmless. */
ze_result_t zefill_fill_slices(zefill_handle_t zefill, ze_command_list_handle_t list, void *ptr,
                               const zefill_layout_t *layout, const zefill_slices_t *slices,
                               const void *value, ze_event_handle_t signal, uint32_t wait_count,
                               ze_event_handle_t *waits);

/* The same slices of `count` tensors, such as the layers of a KV cache, up to 64 of one layout to a
 * launch. `*value` has the type of the first tensor, and the types may differ only if its bits are
 * all zero. One bad tensor refuses the whole batch, and the message names it. */
ze_result_t zefill_fill_slices_batch(zefill_handle_t zefill, ze_command_list_handle_t list,
                                     const zefill_tensor_t *tensors, size_t count,
                                     const zefill_slices_t *slices, const void *value,
                                     ze_event_handle_t signal, uint32_t wait_count,
                                     ze_event_handle_t *waits);

/* How much of each slice to keep, along another dimension. */
typedef struct {
    int dim;
    zefill_dtype_t length_type; /* ZEFILL_S32 or ZEFILL_S64 */
    const void *lengths;        /* device-accessible; one for each of the slices' `count` ids */
    uint64_t reserved[4];       /* must be 0 */
} zefill_tails_t;

/* As zefill_fill_slices(), but of slice ids[k] it sets only the tail: the elements whose index in
 * `tails->dim` is at least lengths[k]. A length may be anything: below 0 it acts as 0, and past the
 * end it sets nothing. Here `slices->ids` may be NULL, for the slices 0 to `count` - 1. */
ze_result_t zefill_fill_tails(zefill_handle_t zefill, ze_command_list_handle_t list, void *ptr,
                              const zefill_layout_t *layout, const zefill_slices_t *slices,
                              const zefill_tails_t *tails, const void *value,
                              ze_event_handle_t signal, uint32_t wait_count,
                              ze_event_handle_t *waits);

/* Adds to `*count` the number of padding elements with any bit set (so -0.0 counts). `count` is
 * aligned to 8 bytes, and the caller has initialised it. It must be in memory where the device has
 * atomics. Device memory always serves, while Arc A-series, DG1 and PVC refuse host memory. */
ze_result_t zefill_count_dirty_padding(zefill_handle_t zefill, ze_command_list_handle_t list,
                                       const void *ptr, const zefill_layout_t *layout,
                                       uint64_t *count, ze_event_handle_t signal,
                                       uint32_t wait_count, ze_event_handle_t *waits);

/* ---- Random data ----
 *
 * A value depends only on the type, the descriptor and the element's index: not on the device,
 * the address, the layout or how a fill is split. It stays the same in every later release.
 * docs/random.md defines each one. A pairing of distribution and type that makes no sense is
 * refused. If there is an element to fill, so is a parameter outside the type's range, and a
 * distribution of real numbers of which 99% or more would round to one value.
 *
 * A seed and a subsequence name a stream of bits. Fills that share both read the same bits, so
 * their values are related even if their types and distributions differ. Different subsequences
 * give unrelated values, so give each tensor, or each batch, one of its own:
 *
 *     zefill_random_t data = {ZEFILL_NORMAL, .seed = 42, .subsequence = 0, .stddev = 1};
 *     zefill_random_t mask = {ZEFILL_BERNOULLI, .seed = 42, .subsequence = 1, .probability = 0.9};
 *
 * The shards of one tensor share one descriptor. For new values in each replay of a recorded list,
 * set `counter`, and end the list by advancing it by ZEFILL_REPLAY_STEP. */

typedef enum {
    /* Any integer, booleans 0 or 1, floats uniform in [-1, 1), E8M0 in [0.5, 2). */
    ZEFILL_DEFAULT,
    ZEFILL_BITS,   /* the raw stream */
    ZEFILL_FINITE, /* raw bits, but only values: no NaN or infinity, and booleans 0 or 1 */
    /* Floats in [low, high). Types less precise than f32 round to the nearest value in the range,
     * which must hold two. If `low` is -`high` they leave out `low` too, and so are symmetric. */
    ZEFILL_UNIFORM,
    ZEFILL_NORMAL,    /* floats with a sign: mean, stddev; it saturates, and is never infinite */
    ZEFILL_INTEGERS,  /* min to max, both included; floats too, if they hold each of them */
    ZEFILL_BERNOULLI, /* 1 with `probability`, otherwise 0 */
    /* Floats in [low, high), rounded down. It suits thresholds: in [0, 1), P(x < p) is p. */
    ZEFILL_UNIFORM_FLOOR,
    /* The part of the normal (mean, stddev) from `low` to `high`, both included. The bounds are
     * values, not deviations, and may be infinite. The range must come within five deviations of
     * the mean. */
    ZEFILL_TRUNCATED_NORMAL,
    ZEFILL_EXPONENTIAL /* floats with a sign: mean; never 0 or infinite */
} zefill_distribution_t;

/* A parameter that the distribution does not use must be 0. */
typedef struct {
    zefill_distribution_t distribution;
    uint64_t seed;
    uint64_t subsequence; /* a different one for each tensor */
    uint64_t offset;      /* in elements, modulo 2^64; it moves the stream, never the destination */
    double low, high;
    double mean, stddev;
    int64_t min, max; /* ZEFILL_U64 reads them as uint64_t, so (int64_t)UINT64_MAX is its highest */
    double probability;
    /* NULL, or device-accessible memory, aligned to 8 bytes. The kernel adds `*counter` to
     * `offset` when it runs, so that a recorded list gives new values on each replay. */
    const uint64_t *counter;
    /* 0, or fewer bits of the stream for each element. That is faster, and gives other values:
     *
     *     16       both normals, in 16 bits or fewer: 65,536 values, which reach 4.32 deviations
     *     16       at most 256 integers: a relative bias of at most 2^-8, and none for a power of 2
     *     8 or 16  Bernoulli: the nearest multiple of 2^-8 or 2^-16, if it is within 2%
     *     32       both normals and the exponential, in f64: the precision and the reach of f32 */
    uint32_t draw_bits;
    uint32_t reserved[7]; /* must be 0 */
} zefill_random_t;

/* Sets `count` elements. After an odd count of 4-bit elements the last high nibble is kept. */
ze_result_t zefill_fill_random(zefill_handle_t zefill, ze_command_list_handle_t list, void *ptr,
                               zefill_dtype_t dtype, size_t count, const zefill_random_t *random,
                               ze_event_handle_t signal, uint32_t wait_count,
                               ze_event_handle_t *waits);

/* Gives each data element the value of its row-major logical index, and zeroes the padding. */
ze_result_t zefill_fill_random_tensor(zefill_handle_t zefill, ze_command_list_handle_t list,
                                      void *ptr, const zefill_layout_t *layout,
                                      const zefill_random_t *random, ze_event_handle_t signal,
                                      uint32_t wait_count, ze_event_handle_t *waits);

/* As zefill_fill_random_tensor(), where `layout` holds the part at `origin` of a tensor of size
 * `whole_dims`. The elements get the values that they have in the whole tensor. Where `dims` has a
 * 0, the origin may lie past the end; the padding is zeroed all the same. */
ze_result_t zefill_fill_random_shard(zefill_handle_t zefill, ze_command_list_handle_t list,
                                     void *ptr, const zefill_layout_t *layout,
                                     const int64_t *whole_dims, const int64_t *origin,
                                     const zefill_random_t *random, ze_event_handle_t signal,
                                     uint32_t wait_count, ze_event_handle_t *waits);

/* Rows that each have a stream of their own, such as one for each request to a server. The arrays
 * are device-accessible, with an entry for each row. The kernel reads them when it runs. */
typedef struct {
    size_t count;            /* of rows */
    size_t length;           /* the elements in a row */
    size_t pitch;            /* the elements from one row's start to the next; 0 means `length` */
    const uint64_t *seeds;   /* added to `random->seed` */
    const uint64_t *offsets; /* NULL, or added to `random->offset`: elements, not token numbers */
    /* NULL, or step or token numbers. Different ones give unrelated values: a row's offset moves by
     * its number times ZEFILL_REPLAY_STEP. */
    const void *steps;
    zefill_dtype_t step_type; /* ZEFILL_S32 or ZEFILL_S64 */
    uint32_t reserved[7];     /* must be 0 */
} zefill_rows_t;

/* Gives each row the values of zefill_fill_random() with its own seed and offset, whichever other
 * rows there are. Memory between rows is kept. `random->counter` must be NULL, and 4-bit rows need
 * an even pitch, so that each starts on a byte. */
ze_result_t zefill_fill_random_rows(zefill_handle_t zefill, ze_command_list_handle_t list,
                                    void *ptr, zefill_dtype_t dtype, const zefill_rows_t *rows,
                                    const zefill_random_t *random, ze_event_handle_t signal,
                                    uint32_t wait_count, ze_event_handle_t *waits);

/* The amount by which to advance a counter or an offset after each replay, whatever the sizes,
 * types and shards of the fills. Its multiples spread evenly modulo 2^64, so no value repeats while
 * the replays times the elements of the largest whole tensor stay below 2^60. */
#define ZEFILL_REPLAY_STEP UINT64_C(0x9e3779b97f4a6b00)

/* Adds `amount` to `*counter`, modulo 2^64. Order it after the fills that read the counter. */
ze_result_t zefill_advance_counter(zefill_handle_t zefill, ze_command_list_handle_t list,
                                   uint64_t *counter, uint64_t amount, ze_event_handle_t signal,
                                   uint32_t wait_count, ze_event_handle_t *waits);

/* The same for `count` counters in one launch, such as the offsets of zefill_rows_t. */
ze_result_t zefill_advance_counters(zefill_handle_t zefill, ze_command_list_handle_t list,
                                    uint64_t *counters, size_t count, uint64_t amount,
                                    ze_event_handle_t signal, uint32_t wait_count,
                                    ze_event_handle_t *waits);

/* The values of zefill_fill_random(), computed at once into host memory, with no device.
 * `random->counter` must be NULL. Thread-safe. */
ze_result_t zefill_fill_random_host(void *ptr, zefill_dtype_t dtype, size_t count,
                                    const zefill_random_t *random);

/* ---- Whole models ---- */

/* One tensor. Its data becomes random, or `value` if `random` is NULL. Its padding becomes zero. */
typedef struct {
    void *ptr;
    const zefill_layout_t *layout;
    const zefill_random_t *random;
    double value; /* as for zefill_encode(); must be 0 with `random` */
    /* Both NULL, or the tensor is a shard, as for zefill_fill_random_shard(). */
    const int64_t *whole_dims, *origin;
    /* Not 0: draw from `random->subsequence` itself, whatever the entry's place. This serves ranks
     * that hold different tensors of one model. */
    uint32_t own_stream;
    uint32_t reserved[7]; /* must be 0 */
} zefill_init_t;

/* Its multiples spread evenly modulo 2^64. So batches of up to 2^20 entries share no stream with
 * each other or with single fills, while their subsequences differ and stay below 2^40. */
#define ZEFILL_BATCH_STEP UINT64_C(0x9e3779b97f4a7c15)

/* Initialises `count` tensors, many to a launch. Entry i draws from the subsequence
 * `random->subsequence` + i * ZEFILL_BATCH_STEP, modulo 2^64, so entries may share a descriptor.
 * One bad entry refuses the whole batch, and the message names it.
 *
 * Entries that differ only in `ptr`, `origin` and their seed, subsequence and offset share a plan,
 * and 32 of them a launch, wherever they stand. Their `ptr` must be equal modulo 64 for that.
 *
 * The tensors must not overlap: give tied weights once. Two entries are refused if they start at
 * the same element, or if one starts within another that has no gaps. */
ze_result_t zefill_init_batch(zefill_handle_t zefill, ze_command_list_handle_t list,
                              const zefill_init_t *entries, size_t count, ze_event_handle_t signal,
                              uint32_t wait_count, ze_event_handle_t *waits);

#ifdef __cplusplus
}
#endif

#endif
