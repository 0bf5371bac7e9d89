/* The work that `zefill bench` times. */
#include "../geometry.h"
#include "../problem.h"
#include "bench.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct {
    rows_t *rows;
    const char *group;
    const device_t *device;
    unsigned shrink;
} builder_t;

static size_t counted_bytes(const job_t *job)
{
    geometry_t geometry = geometry_of(&job->layout);
    if (job->kind == JOB_FILL_TENSOR)
        return (size_t)geometry.data_elements * (size_t)zefill_dtype_bits(job->layout.dtype) / 8;
    if (job->kind >= JOB_ZERO_PAD && job->kind <= JOB_COUNT_DIRTY)
        return geometry_floor_bytes(&geometry);
    return zefill_layout_bytes(&job->layout);
}

static void add(const builder_t *builder, const char *name, job_t job)
{
    rows_t *rows = builder->rows;
    if (rows->count % 1024 == 0)
        rows->items = resize(rows->items, rows->count + 1024, sizeof *rows->items);
    row_t *row = &rows->items[rows->count++];
    *row = (row_t){.group = builder->group, .job = job};
    row->bytes = counted_bytes(&job) * job_buffers(&job);
    snprintf(row->name, sizeof row->name, "%.*s", (int)sizeof row->name - 1, name);
}

static text_t shape_text(const char *tag, const zefill_layout_t *layout)
{
    return text_of("%s %s %s", zefill_dtype_name(layout->dtype), tag,
                   list_text(layout->dims, layout->ndims, "x").text);
}

/* The layout at `factor` times its size, shrunk as the run asks. Only dimensions without blocks
 * change, so that the padding keeps its form. */
static zefill_layout_t scaled(const builder_t *builder, zefill_dtype_t dtype, const char *tag,
                              const char *dims, int factor)
{
    zefill_layout_t base = parse_layout(dtype, tag, dims, ""), layout;
    geometry_t geometry = geometry_of(&base);
    int64_t shrink = builder->shrink;
    for (int d = 0; d < base.ndims; d++) {
        if (geometry.block[d] > 1)
            continue;
        int64_t divisor = MIN(shrink, base.dims[d]);
        base.dims[d] = base.dims[d] / divisor * factor;
        shrink /= divisor;
        factor = 1;
    }
    REQUIRE(zefill_layout_from_tag(&layout, dtype, base.ndims, base.dims, tag));
    return layout;
}

/* A job on 1 GiB, or on what stands for it. */
static job_t flat_job(const builder_t *builder, job_kind_t kind, zefill_dtype_t dtype)
{
    return (job_t){.kind = kind, .layout = job_flat_layout(dtype, GIB / builder->shrink)};
}

static void add_zero(const builder_t *builder)
{
    static const size_t sizes[] = {64 * MIB, 256 * MIB, GIB, 4 * GIB, 8 * GIB};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        size_t bytes = sizes[i] / builder->shrink;
        job_t job = {.kind = JOB_ZERO_OUT, .layout = job_flat_layout(ZEFILL_U8, bytes)};
        add(builder, size_text(bytes).text, job);
        job.layout = job_flat_layout(ZEFILL_U8, bytes + 5);
        job.misalignment = 3;
        add(builder, text_of("%s unaligned", size_text(bytes).text).text, job);
    }
}

static void add_patterns(const builder_t *builder)
{
    static const size_t sizes[] = {1, 2, 4, 8, 16, 3, 5, 12, 24, 100, 255, 256};
    job_t job = flat_job(builder, JOB_FILL, ZEFILL_U8);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        job.pattern_bytes = sizes[i];
        add(builder, text_of("%zu-byte pattern", sizes[i]).text, job);
    }
}

static void add_random(const builder_t *builder)
{
    const zefill_random_t uniform = {.distribution = ZEFILL_UNIFORM, .high = 1};
    const zefill_random_t normal = {.distribution = ZEFILL_NORMAL, .stddev = 1};
    uint64_t *counter = builder->device->counter;
    const struct {
        const char *name;
        zefill_dtype_t dtype;
        zefill_random_t random;
    } fills[] = {
        {"bits", ZEFILL_S32, {.distribution = ZEFILL_BITS}},
        {"bits with a counter", ZEFILL_S32, {.distribution = ZEFILL_BITS, .counter = counter}},
        {"finite f16", ZEFILL_F16, {.distribution = ZEFILL_FINITE}},
        {"integers s32", ZEFILL_S32, {.distribution = ZEFILL_INTEGERS, .max = 999}},
        {"bernoulli bool", ZEFILL_BOOL, {.distribution = ZEFILL_BERNOULLI, .probability = 0.9}},
        {"uniform f32", ZEFILL_F32, uniform},
        {"normal f32", ZEFILL_F32, normal},
        {"uniform bf16", ZEFILL_BF16, uniform},
        {"normal bf16", ZEFILL_BF16, normal},
        {"uniform f16", ZEFILL_F16, uniform},
    };
    for (size_t i = 0; i < COUNT_OF(fills); i++) {
        job_t job = flat_job(builder, JOB_RANDOM, fills[i].dtype);
        job.random = fills[i].random;
        add(builder, fills[i].name, job);
    }
    job_t job = {.kind = JOB_RANDOM_TENSOR, .random = uniform};
    job.layout = scaled(builder, ZEFILL_F16, "nChw16c", "128x256x128x128", 1);
    add(builder, "uniform f16 nChw16c", job);
    job.kind = JOB_RANDOM_SHARD;
    add(builder, "uniform f16 nChw16c shard", job);
    add(builder, "advance a counter",
        (job_t){.kind = JOB_ADVANCE_COUNTER, .layout = job_flat_layout(ZEFILL_S64, 8)});
}

static void add_problem(void *builder, const char *tag, const zefill_layout_t *layout)
{
    add(builder, shape_text(tag, layout).text, (job_t){.kind = JOB_ZERO_PAD, .layout = *layout});
}

static void add_shapes(const builder_t *builder, int factor)
{
    static const struct {
        zefill_dtype_t dtype;
        const char *tag, *dims;
    } shapes[] = {
        {ZEFILL_F32, "ABcde32a16b", "32x6x13x14x9"},
        {ZEFILL_F32, "ABcde32a16b", "256x8x25x25x25"},
        {ZEFILL_F32, "ABcde16a16b", "256x8x23x23x23"},
        {ZEFILL_F16, "aBcd16b", "1x4x1080x1920"},
        {ZEFILL_F16, "ABcd32a16b", "32x4x1080x1920"},
        {ZEFILL_S8, "aBcd32b", "1x4x360x640"},
        {ZEFILL_S8, "aBcd32b", "64x3x224x224"},
        {ZEFILL_F32, "aBcd16b", "64x3x224x224"},
        {ZEFILL_F16, "aBcd16b", "64x3x224x224"},
        {ZEFILL_F16, "aBcd16b", "32x255x80x80"},
        {ZEFILL_S8, "aBcd32b", "64x24x112x112"},
        {ZEFILL_S8, "ABcd32a32b", "50x40x112x112"},
        {ZEFILL_S8, "ABcd4a8b8a4b", "1000x1000x7x7"},
        {ZEFILL_F16, "ABcd8b16a2b", "1001x515x7x7"},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        zefill_layout_t layout =
            scaled(builder, shapes[i].dtype, shapes[i].tag, shapes[i].dims, factor);
        add_problem((void *)builder, shapes[i].tag, &layout);
    }
}

static void add_pad(const builder_t *builder)
{
    add_shapes(builder, 1);
}

static void add_pad10(const builder_t *builder)
{
    add_shapes(builder, 10);
}

static void add_tensor(const builder_t *builder)
{
    job_t job = {.kind = JOB_FILL_TENSOR};
    job.layout = scaled(builder, ZEFILL_F32, "ab", "65536x4096", 1);
    job.layout.dims[1] = job.layout.padded_dims[1] = 4000;
    add(builder, "fill pitched f32 rows, 4000 of 4096", job);
    job.layout = scaled(builder, ZEFILL_F16, "nChw16c", "256x24x224x224", 1);
    add(builder, text_of("fill %s", shape_text("nChw16c", &job.layout).text).text, job);
    job.kind = JOB_FILL_PADDING;
    add(builder, "fill its padding", job);
    job.kind = JOB_COUNT_DIRTY;
    add(builder, "count its dirty padding", job);
}

static void add_batch(const builder_t *builder)
{
    for (size_t bytes = KIB; bytes <= 64 * KIB; bytes *= 64)
        add(builder, text_of("zero %d buffers of %s", JOB_BATCH, size_text(bytes).text).text,
            (job_t){.kind = JOB_ZERO_OUT_BATCH, .layout = job_flat_layout(ZEFILL_U8, bytes)});
    job_t job = {.kind = JOB_ZERO_PAD_BATCH};
    job.layout = parse_layout(ZEFILL_F16, "nChw16c", "1x3x28x28", "");
    add(builder, text_of("pad %d %s", JOB_BATCH, shape_text("nChw16c", &job.layout).text).text,
        job);
}

static void add_modes(const builder_t *builder)
{
    const zefill_device_info_t *info = &builder->device->info;
    job_t job = flat_job(builder, JOB_ZERO_OUT_MODE, ZEFILL_U8);
    add(builder, "default mode", job);
    for (uint32_t width = 8; width <= 32; width *= 2) {
        if (!(info->simd_widths & width))
            continue;
        for (uint32_t registers = 128; registers <= info->max_registers; registers *= 2) {
            for (uint32_t dpas = 0; dpas <= (width == info->dpas_width); dpas++) {
                job.mode =
                    (zefill_mode_t){.simd_width = width, .registers = registers, .dpas = dpas};
                add(builder,
                    text_of("SIMD %u, %u registers%s", width, registers, dpas ? ", dpas" : "").text,
                    job);
            }
        }
    }
}

static const struct {
    const char *name;
    void (*add)(const builder_t *builder);
} groups[] = {
    {"zero", add_zero},   {"pattern", add_patterns}, {"random", add_random}, {"pad", add_pad},
    {"pad10", add_pad10}, {"tensor", add_tensor},    {"batch", add_batch},   {"mode", add_modes},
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

void rows_add_groups(rows_t *rows, unsigned chosen, const device_t *device, unsigned shrink)
{
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (chosen >> i & 1)
            groups[i].add(&(builder_t){rows, groups[i].name, device, shrink});
}

void rows_add_problems(rows_t *rows, const char *path)
{
    read_problems(path, add_problem, &(builder_t){.rows = rows, .group = "problems"});
}
