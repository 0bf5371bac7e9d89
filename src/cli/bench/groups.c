/* The built-in groups of rows. What a line can say is in problems/, which the build embeds. */
#include "../problem.h"
#include "problem_texts.h"
#include "rows.h"

#include <math.h>
#include <string.h>
#include <strings.h>

job_t flat_job(const rows_t *rows, const char *operation, zefill_dtype_t dtype)
{
    return (job_t){operation_named(operation), .layout = flat_layout(dtype, GIB / rows->shrink)};
}

static void add_zero(rows_t *rows)
{
    static const size_t sizes[] = {64 * MIB, 256 * MIB, GIB, 4 * GIB, 8 * GIB};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        size_t bytes = sizes[i] / rows->shrink;
        job_t job = {operation_named("zero_out"), .layout = flat_layout(ZEFILL_U8, bytes)};
        rows_add(rows, size_text(bytes).text, job);
        job.layout = flat_layout(ZEFILL_U8, bytes + 5);
        job.misalignment = 3;
        rows_add(rows, text_of("%s unaligned", size_text(bytes).text).text, job);
    }
}

static void add_patterns(rows_t *rows)
{
    static const size_t sizes[] = {1, 2, 4, 8, 16, 3, 5, 12, 24, 100, 255, 256};
    job_t job = flat_job(rows, "fill", ZEFILL_U8);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        job.pattern_bytes = sizes[i];
        rows_add(rows, text_of("%zu-byte pattern", sizes[i]).text, job);
    }
}

static void add_counters(rows_t *rows)
{
    job_t job = flat_job(rows, "fill_random", ZEFILL_S32);
    job.random = (zefill_random_t){.distribution = ZEFILL_BITS, .counter = rows->device->counter};
    rows_add(rows, "bits with a counter", job);
    rows_add(rows, "advance a counter",
             (job_t){operation_named("advance_counter"), .layout = flat_layout(ZEFILL_S64, 8)});
}

/* Every operation in the table that takes one layout, on the same tensor. */
static void add_tensor(rows_t *rows)
{
    for (const operation_t *each = operations; each->name; each++)
        if (takes_one_layout(each))
            rows_add_lines(rows,
                           text_of("f16 nChw16c 256x24x224x224 operation=%s", each->name).text);
}

static void add_batch(rows_t *rows)
{
    job_t job = {operation_named("zero_out_batch"), .copies = 256};
    for (size_t bytes = KIB; bytes <= 64 * KIB; bytes *= 64) {
        job.layout = flat_layout(ZEFILL_U8, bytes);
        rows_add(rows, text_of("zero 256 buffers of %s", size_text(bytes).text).text, job);
    }
    job.operation = operation_named("zero_pad_batch");
    job.layout = parse_layout(ZEFILL_F16, "nChw16c", "1x3x28x28", "");
    rows_add(rows, "pad 256 f16 nChw16c 1x3x28x28", job);
}

static void add_models(rows_t *rows)
{
    static network_t gpt2, resnet50, int4_experts;
    network_gpt2(&gpt2, rows->shrink);
    network_resnet50(&resnet50, rows->shrink);
    rows_add(rows, "GPT-2", (job_t){operation_named("init_batch"), .network = &gpt2});
    rows_add(rows, "ResNet-50", (job_t){operation_named("init_batch"), .network = &resnet50});
    network_int4_experts(&int4_experts, rows->shrink);
    rows_add(rows, "96 int4 experts",
             (job_t){operation_named("init_batch"), .network = &int4_experts});

    /* As many as DeepSeek-V3 has, but far smaller. Each has half of the columns. */
    job_t job = {operation_named("init_batch"), .copies = 44544 / MIN(rows->shrink, 696),
                 .is_shard = true, .random = plain_random(ZEFILL_NORMAL, ZEFILL_BF16)};
    job.layout = parse_layout(ZEFILL_BF16, "ab", rows->shrink > 1 ? "8x64" : "256x256", "");
    rows_add(rows, text_of("%zu shards of experts", job.copies).text, job);
    job.copies = 512;
    job.is_shard = false;
    job.layout = flat_layout(ZEFILL_BF16, 1536);
    rows_add(rows, "512 random tensors of 1.5 KiB", job);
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

static void add_serving(rows_t *rows)
{
    static const uint64_t zero = 0;
    static const float minus_infinity = -INFINITY;

    /* 512 blocks, each with keys and values for 32 layers: 16 tokens of 8 heads of 128. In memory
     * the layers are outermost. */
    job_t job = {operation_named("fill_slices"), .value = &zero, .id_count = 128};
    job.layout = served_layout(rows, ZEFILL_F16, "bac", "512x64x16384");
    rows_add(rows, "128 KV blocks", job);
    job.has_ids_on_host = true;
    rows_add(rows, "128 KV blocks, ids on the host", job);
    job.has_ids_on_host = false;
    job.layout = served_layout(rows, ZEFILL_F16, "bac", "512x2x16384");
    job.operation = operation_named("fill_slices_batch");
    job.copies = 80;
    rows_add(rows, "128 KV blocks, 80 layers apart", job);

    job = (job_t){operation_named("fill_tails"), .value = &zero, .id_count = 64};
    job.layout = served_layout(rows, ZEFILL_F16, "abc", "64x2048x1024");
    rows_add(rows, "64 tails to zero", job);
    job.layout = served_layout(rows, ZEFILL_F32, "ab", "64x32768");
    job.value = &minus_infinity;
    rows_add(rows, "64 tails to minus infinity", job);
    job.layout = served_layout(rows, ZEFILL_F32, "acb", "64x2048x1024");
    rows_add(rows, "64 innermost tails, in every head", job);

    job = (job_t){operation_named("fill_random_rows"), .id_count = 64,
                  .random = plain_random(ZEFILL_EXPONENTIAL, ZEFILL_F32)};
    job.layout = served_layout(rows, ZEFILL_F32, "ab", "64x128256");
    rows_add(rows, "noise for 64 requests", job);
    job = (job_t){operation_named("advance_counters"),
                  .layout = flat_layout(ZEFILL_S64, 64 * sizeof(uint64_t))};
    rows_add(rows, "advance 64 positions", job);
}

static void add_modes(rows_t *rows)
{
    const zefill_device_info_t *info = &rows->device->info;
    job_t job = flat_job(rows, "zero_out_mode", ZEFILL_U8);
    rows_add(rows, "default mode", job);
    for (uint32_t width = 8; width <= 32; width *= 2) {
        if (!(info->simd_widths & width))
            continue;
        for (uint32_t registers = 128; registers <= info->max_registers; registers *= 2) {
            for (uint32_t dpas = 0; dpas <= (info->dpas_width && width >= info->dpas_width);
                 dpas++) {
                job.mode =
                    (zefill_mode_t){.simd_width = width, .registers = registers, .dpas = dpas};
                rows_add(
                    rows,
                    text_of("SIMD %u, %u registers%s", width, registers, dpas ? ", dpas" : "").text,
                    job);
            }
        }
    }
}

static const struct {
    const char *name;
    const char *lines;         /* or NULL */
    void (*add)(rows_t *rows); /* or NULL */
} groups[] = {
    {"zero", .add = add_zero},
    {"pattern", .add = add_patterns},
    {"random", .lines = random_txt, .add = add_counters},
    {"draws", .lines = draws_txt},
    {"pad", .lines = pad_txt},
    {"tensor", .add = add_tensor},
    {"cliffs", .lines = cliffs_txt},
    {"layouts", .lines = layouts_txt},
    {"batch", .add = add_batch},
    {"models", .add = add_models},
    {"serving", .add = add_serving},
    {"mode", .add = add_modes},
};

unsigned rows_parse_groups(const char *names)
{
    unsigned chosen = 0;
    do {
        size_t length = strcspn(names, ", "), i = 0;
        text_t name = text_of("%.*s", (int)length, names), known = {""};
        for (; i < COUNT_OF(groups) && strcasecmp(name.text, groups[i].name) != 0; i++)
            text_append(&known, " %s", groups[i].name);
        if (i == COUNT_OF(groups))
            die(EXIT_USAGE, "'%s' is not a group; the groups are%s", name.text, known.text);
        chosen |= 1U << i;
        names += length + strspn(names + length, ", ");
    } while (*names);
    return chosen;
}

void rows_add_groups(rows_t *rows, unsigned chosen)
{
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        if (!(chosen >> i & 1))
            continue;
        rows->group = groups[i].name;
        if (groups[i].lines)
            rows_add_lines(rows, groups[i].lines);
        if (groups[i].add)
            groups[i].add(rows);
    }
}
