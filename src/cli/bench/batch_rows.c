/* The groups in which one call stands for many. Each row is followed by its work in single calls.
 */
#include "../problem.h"
#include "rows.h"

#include <math.h>

void add_batch(rows_t *rows)
{
    job_t job = {operation_named("zero_out_batch"), .copies = 256};
    for (size_t bytes = KIB; bytes <= 64 * KIB; bytes *= 64) {
        job.layout = flat_layout(ZEFILL_U8, bytes);
        rows_add_pair(rows, text_of("zero 256 buffers of %s", size_text(bytes).text).text, job);
    }
    job.operation = operation_named("zero_pad_batch");
    job.layout = parse_layout(ZEFILL_F16, "nChw16c", "1x3x28x28", "");
    rows_add_pair(rows, "pad 256 f16 nChw16c 1x3x28x28", job);
}

void add_models(rows_t *rows)
{
    static network_t gpt2, resnet50;
    network_gpt2(&gpt2, rows->shrink);
    network_resnet50(&resnet50, rows->shrink);
    rows_add_pair(rows, "GPT-2", (job_t){operation_named("init_batch"), .network = &gpt2});
    rows_add_pair(rows, "ResNet-50", (job_t){operation_named("init_batch"), .network = &resnet50});
}

/* A dense tensor whose last dimension shrinks, so that the counts of ids and rows never do. */
static zefill_layout_t served_layout(const rows_t *rows, zefill_dtype_t dtype, const char *tag,
                                     const char *dims)
{
    zefill_layout_t whole = parse_layout(dtype, tag, dims, ""), layout;
    int64_t *last = &whole.dims[whole.ndims - 1];
    *last = (*last + rows->shrink - 1) / rows->shrink;
    REQUIRE(zefill_layout_from_tag(&layout, dtype, whole.ndims, whole.dims, tag));
    return layout;
}

void add_serving(rows_t *rows)
{
    static const uint64_t zero = 0;
    static const float minus_infinity = -INFINITY;

    /* 512 blocks, each with keys and values for 32 layers: 16 tokens of 8 heads of 128. In memory
     * the layers are outermost. */
    job_t job = {operation_named("fill_slices"), .value = &zero, .id_count = 128};
    job.layout = served_layout(rows, ZEFILL_F16, "bac", "512x64x16384");
    rows_add_pair(rows, "128 KV blocks", job);
    job.has_ids_on_host = true;
    rows_add(rows, "128 KV blocks, ids on the host", job);
    job.has_ids_on_host = false;
    job.layout = served_layout(rows, ZEFILL_F16, "bac", "512x2x16384");
    job.copies = 32;
    rows_add(rows, "128 KV blocks, 32 allocations", job);

    job = (job_t){operation_named("fill_tails"), .value = &zero, .id_count = 64};
    job.layout = served_layout(rows, ZEFILL_F16, "abc", "64x2048x1024");
    rows_add_pair(rows, "64 tails to zero", job);
    job.layout = served_layout(rows, ZEFILL_F32, "ab", "64x32768");
    job.value = &minus_infinity;
    rows_add_pair(rows, "64 tails to minus infinity", job);

    job = (job_t){operation_named("fill_random_rows"), .id_count = 64,
                  .random = plain_random(ZEFILL_EXPONENTIAL, ZEFILL_F32)};
    job.layout = served_layout(rows, ZEFILL_F32, "ab", "64x128256");
    rows_add_pair(rows, "noise for 64 requests", job);
    job = (job_t){operation_named("advance_counters"),
                  .layout = flat_layout(ZEFILL_S64, 64 * sizeof(uint64_t))};
    rows_add_pair(rows, "advance 64 positions", job);
}
