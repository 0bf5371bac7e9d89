/* Makes rows from the lines of a problem file. */
#include "rows.h"

#include "../problem.h"

#include <stdio.h>
#include <string.h>

void rows_add(rows_t *rows, const char *name, job_t job)
{
    if (rows->count % 1024 == 0)
        rows->items = resize(rows->items, rows->count + 1024, sizeof *rows->items);
    row_t *row = &rows->items[rows->count++];
    *row = (row_t){.group = rows->group, .job = job};
    snprintf(row->name, sizeof row->name, "%.*s", (int)sizeof row->name - 1, name);
}

const char *const distribution_names[] = {
    [ZEFILL_DEFAULT] = "default",
    [ZEFILL_BITS] = "bits",
    [ZEFILL_FINITE] = "finite",
    [ZEFILL_UNIFORM] = "uniform",
    [ZEFILL_NORMAL] = "normal",
    [ZEFILL_INTEGERS] = "integers",
    [ZEFILL_BERNOULLI] = "bernoulli",
    [ZEFILL_UNIFORM_FLOOR] = "uniform floor",
    [ZEFILL_TRUNCATED_NORMAL] = "truncated normal",
    [ZEFILL_EXPONENTIAL] = "exponential",
    NULL,
};

zefill_random_t plain_random(zefill_distribution_t distribution, zefill_dtype_t dtype)
{
    zefill_random_t random = {.distribution = distribution};
    bool is_f8 = dtype == ZEFILL_F8_E5M2 || dtype == ZEFILL_F8_E4M3;
    switch (distribution) {
    case ZEFILL_UNIFORM:
        random.low = dtype == ZEFILL_E8M0 ? 0.125 : 0; /* it has no zero */
        random.high = 1;
        break;
    case ZEFILL_TRUNCATED_NORMAL:
        random.low = -2;
        random.high = 2;
        /* fall through */
    case ZEFILL_NORMAL:
        random.stddev = 1;
        break;
    case ZEFILL_EXPONENTIAL:
        random.mean = 1;
        break;
    case ZEFILL_INTEGERS:
        random.max = zefill_dtype_bits(dtype) > 16   ? 999
                     : dtype == ZEFILL_BOOL          ? 1
                     : is_f8                         ? 6
                     : zefill_dtype_bits(dtype) == 4 ? 3
                                                     : 99;
        break;
    case ZEFILL_BERNOULLI:
        random.probability = 0.9;
        break;
    default:
        break;
    }
    return random;
}

zefill_random_t with_draw_bits(zefill_random_t random, uint32_t draw_bits)
{
    random.draw_bits = draw_bits;
    random.max = draw_bits ? MIN(random.max, 99) : random.max;
    return random;
}

text_t random_name(const zefill_random_t *random, const char *shape)
{
    text_t name = text_of("%s %s", distribution_names[random->distribution], shape);
    if (random->draw_bits)
        text_append(&name, ", %u-bit draws", random->draw_bits);
    if (random->offset)
        text_append(&name, ", offset %llu", (unsigned long long)random->offset);
    return name;
}

bool can_draw(const zefill_random_t *random, zefill_dtype_t dtype)
{
    uint64_t element;
    return zefill_fill_random_host(&element, dtype, 1, random) == ZE_RESULT_SUCCESS;
}

bool takes_one_layout(const operation_t *operation)
{
    return (operation->takes & ~(unsigned)TAKES_SHARD) == 0;
}

const operation_t *parse_operation(const char *name, const char *where)
{
    text_t known = {""};
    for (const operation_t *operation = operations; operation->name; operation++) {
        if (!takes_one_layout(operation))
            continue;
        if (is_named(name, operation->name))
            return operation;
        text_append(&known, " %s", operation->name);
    }
    die(EXIT_USAGE, "%s'%s' is not an operation on one layout; those are%s", where, name,
        known.text);
}

static zefill_distribution_t parse_distribution(const char *name, const char *where)
{
    text_t known = {""};
    for (zefill_distribution_t kind = ZEFILL_DEFAULT; distribution_names[kind]; kind++) {
        if (is_named(name, distribution_names[kind]))
            return kind;
        text_append(&known, " %s", with_underscores(distribution_names[kind]).text);
    }
    die(EXIT_USAGE, "%s'%s' is not a distribution; those are%s", where, name, known.text);
}

/* Dimensions without blocks shrink first, and the others lose only whole blocks, so that the
 * padding keeps its form. */
static void shrink_layout(zefill_layout_t *layout, const char *tag, int64_t shrink)
{
    int64_t dims[ZEFILL_MAX_DIMS];
    for (int blocked = 0; blocked <= 1; blocked++) {
        for (int d = 0; d < layout->ndims; d++) {
            int64_t block = zefill_layout_block(layout, d), blocks = layout->dims[d] / block;
            if ((block > 1) != blocked)
                continue;
            int64_t divisor = blocks ? MIN(shrink, blocks) : 1;
            dims[d] = blocks / divisor * block + layout->dims[d] % block;
            shrink /= divisor;
        }
    }
    REQUIRE(zefill_layout_from_tag(layout, layout->dtype, layout->ndims, dims, tag));
}

typedef struct {
    rows_t *rows;
    unsigned shrink;
    const operation_t *operation; /* for a line that names none */
    line_keys_t keys;
} source_t;

/* The value of a key that only goes with a distribution, or 0. */
static uint64_t random_key(const line_keys_t *keys, int key, uint64_t max)
{
    const char *value = keys->values[key].text;
    text_t where = text_of("%s%s=", keys->where.text, key_names[key]);
    if (*value && !*keys->values[KEY_DISTRIBUTION].text)
        die(EXIT_USAGE, "%s needs a distribution=", where.text);
    return *value ? parse_number(value, max, text_of("%s: ", where.text).text) : 0;
}

/* Adds a row for each distribution of the line, or just one. The row's name starts with what the
 * line says of the operation and the distribution. */
static void add_distributions(const source_t *source, job_t job, const char *prefix,
                              const char *shape)
{
    const char *where = source->keys.where.text;
    uint32_t draw_bits = (uint32_t)random_key(&source->keys, KEY_DRAW_BITS, UINT32_MAX);
    uint64_t offset = random_key(&source->keys, KEY_OFFSET, UINT64_MAX);
    text_t names = source->keys.values[KEY_DISTRIBUTION];
    char *rest = NULL, *name = strtok_r(names.text, "," BLANKS, &rest);
    if (!name)
        rows_add(source->rows, text_of("%s%s", prefix, shape).text, job);
    else if (job.operation->data != EFFECT_RANDOM)
        die(EXIT_USAGE, "%s%s takes no distribution", where, job.operation->name);
    for (; name; name = strtok_r(NULL, "," BLANKS, &rest)) {
        zefill_distribution_t kind = parse_distribution(name, where);
        job.random = with_draw_bits(plain_random(kind, job.layout.dtype), draw_bits);
        job.random.offset = offset;
        if (!can_draw(&job.random, job.layout.dtype))
            die(EXIT_USAGE, "%s%s", where, zefill_last_error());
        rows_add(source->rows, text_of("%s%s", prefix, random_name(&job.random, shape).text).text,
                 job);
    }
}

/* Shrinks the layout and applies the line's keys. Returns such as "f16 nChw16c 1x3x8x8". */
static text_t shape_layout(const source_t *source, const char *tag, zefill_layout_t *layout)
{
    const char *where = source->keys.where.text;
    const char *strides = source->keys.values[KEY_STRIDES].text;
    const char *border = source->keys.values[KEY_BORDER].text;
    if (source->shrink > 1)
        shrink_layout(layout, tag, source->shrink);
    text_t shape = text_of("%s %s %s", zefill_dtype_name(layout->dtype), tag,
                           list_text(layout->dims, layout->ndims, "x").text);
    if (*strides) {
        set_strides(layout, strides, text_of("%sstrides=: ", where).text);
        text_append(&shape, ", strides %s", list_text(layout->strides, layout->ndims, ",").text);
    }
    if (*border) {
        add_border(layout, tag, border, border, where);
        text_append(&shape, ", border %s",
                    list_text(layout->padded_offsets, layout->ndims, ",").text);
    }
    return shape;
}

static void add_problem(void *context, const char *tag, const zefill_layout_t *layout)
{
    const source_t *source = context;
    job_t job = {source->operation, .layout = *layout};
    text_t shape = shape_layout(source, tag, &job.layout);

    text_t names = source->keys.values[KEY_OPERATION];
    char *rest = NULL, *name = strtok_r(names.text, "," BLANKS, &rest);
    if (name) {
        for (; name; name = strtok_r(NULL, "," BLANKS, &rest)) {
            job.operation = parse_operation(name, source->keys.where.text);
            add_distributions(source, job, text_of("%s ", job.operation->name).text, shape.text);
        }
        return;
    }
    /* A distribution asks for a random fill. A flat one's row is named by its type alone. */
    if (*source->keys.values[KEY_DISTRIBUTION].text && job.operation->data != EFFECT_RANDOM) {
        size_t bits = (size_t)job.layout.dims[0] * (size_t)zefill_dtype_bits(layout->dtype);
        bool is_flat = layout->ndims == 1 && zefill_layout_bytes(&job.layout) * 8 == bits;
        job.operation = operation_named(is_flat ? "fill_random" : "fill_random_tensor");
        if (is_flat)
            shape = text_of("%s", zefill_dtype_name(layout->dtype));
    }
    add_distributions(source, job, "", shape.text);
}

void rows_add_lines(rows_t *rows, const char *lines)
{
    source_t source = {rows, rows->shrink, .operation = operation_named("zero_pad")};
    read_keyed_problems(rows->group, lines, &source.keys, add_problem, &source);
}

void rows_add_file(rows_t *rows, const char *path, const operation_t *operation)
{
    source_t source = {rows, .shrink = 1, .operation = operation};
    rows->group = "problems";
    read_keyed_problems(path, NULL, &source.keys, add_problem, &source);
}
