/* Runs each of its arguments, a problem, once, and checks nothing, so that scripts/intel-counts can
 * count it. After each it prints the bytes that are needed and those of their cache lines, or else
 * why the library refused. */
#include "device.h"
#include "saved.h"
#include "work.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* It lasts from problem to problem, as the host is slow to give new pages. */
typedef struct {
    uint8_t *ptr;
    size_t bytes;
} pool_t;

static void *pool_reserve(pool_t *pool, size_t bytes)
{
    if (bytes > pool->bytes) {
        if (pool->ptr)
            gpu_free(pool->ptr);
        *pool = (pool_t){gpu_alloc(2 * bytes), 2 * bytes};
    }
    return pool->ptr;
}

static zefill_handle_t handle_for(zefill_stores_t stores)
{
    static zefill_handle_t handles[ZEFILL_STORES_BLOCK + 1];
    if (!handles[stores])
        ASSERT_OK(zefill_open(gpu.context, gpu.device, &(zefill_options_t){.stores = stores},
                              &handles[stores]));
    return handles[stores];
}

/* Rows take the ids as their seeds. */
static void add_arrays(arguments_t *arguments, const work_t *work)
{
    static pool_t pool;
    size_t count = (size_t)work->id_count, bytes = 2 * count * sizeof(int64_t);
    int64_t *host = resize(NULL, bytes, 1), *ids = pool_reserve(&pool, bytes);
    for (int64_t k = 0; k < work->id_count; k++) {
        host[k] = work_id(work, k);
        host[work->id_count + k] = work_length(work, host[k]);
    }
    gpu_copy(ids, host, bytes);
    free(host);
    arguments->slices = (zefill_slices_t){work->slice_dim, ZEFILL_S64, ids, .count = count};
    arguments->tails = (zefill_tails_t){work->tail_dim, ZEFILL_S64, .lengths = ids + count};
    arguments->seeds = (const uint64_t *)ids;
}

static void add_tensors(arguments_t *arguments, const work_t *work)
{
    static pool_t pool;
    static zefill_init_t tensors[MAX_BATCH];
    size_t slot_bytes = (zefill_layout_bytes(&work->layout) / GUARD_BYTES + 4) * GUARD_BYTES;
    uint8_t *memory = pool_reserve(&pool, slot_bytes * (size_t)work->copies);
    zefill_init_t tensor = {.layout = &work->layout, .random = &work->random};
    if (work->shard_dim >= 0) {
        tensor.whole_dims =
            memcpy(arguments->whole_dims, work->layout.dims, sizeof work->layout.dims);
        tensor.origin = arguments->origin;
        arguments->origin[work->shard_dim] = work->layout.dims[work->shard_dim];
        arguments->whole_dims[work->shard_dim] *= 2;
    }
    arguments->tensors = tensors;
    for (; arguments->count < (size_t)work->copies; memory += slot_bytes) {
        tensor.ptr = memory + GUARD_BYTES + work->misalignment_bytes;
        tensors[arguments->count++] = tensor;
    }
}

static void poison(uint8_t *start, size_t bytes)
{
    void *host = memset(resize(NULL, bytes, 1), POISON, bytes);
    gpu_copy(start, host, bytes);
    free(host);
}

static void save(const char *path, const uint8_t *start, size_t bytes)
{
    void *host = resize(NULL, bytes, 1);
    gpu_copy(host, start, bytes);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(host, 1, bytes, file) != bytes || fclose(file) != 0)
        die(EXIT_FAILURE, "cannot write to %s", path);
    free(host);
}

static void run(const work_t *work)
{
    static pool_t total;
    uint8_t pattern[ZEFILL_MAX_PATTERN_BYTES];
    for (size_t i = 0; i < sizeof pattern; i++)
        pattern[i] = (uint8_t)(i + 1);
    arguments_t arguments = {
        .zefill = handle_for(work->stores),
        .list = list_new(),
        .value = pattern,
        .pattern_bytes = (size_t)work->pattern_bytes,
        .amount = 1,
        .total = pool_reserve(&total, sizeof(uint64_t)),
    };
    add_tensors(&arguments, work);
    if (work->operation->takes & (TAKES_SLICES | TAKES_ROWS))
        add_arrays(&arguments, work);
    uint8_t *guarded = (uint8_t *)arguments.tensors->ptr - GUARD_BYTES;
    size_t guarded_bytes = zefill_layout_bytes(&work->layout) + 2 * GUARD_BYTES;
    if (*work->saved_path.text)
        poison(guarded, guarded_bytes);
    ze_result_t result = work->operation->append(&arguments);
    list_run(arguments.list);
    if (*work->saved_path.text)
        save(work->saved_path.text, guarded, guarded_bytes);
    if (result == ZE_RESULT_SUCCESS)
        printf("done %" PRIu64 " %" PRIu64 "\n", work_needed_bytes(work), work_line_bytes(work));
    else
        printf("refused %s\n", zefill_last_error());
    fflush(stdout);
}

int main(int argc, char **argv)
{
    if (!gpu_open(false, NULL))
        return EXIT_FAILURE;
    for (int i = 1; i < argc; i++) {
        work_t work = work_parse(argv[i]);
        run(&work);
    }
    return EXIT_SUCCESS;
}
