#include "rows.h"

#include "../problem.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static const struct {
    const char *name;
    group_t *add;
} groups[] = {
    {"zero", add_zero},
    {"pattern", add_patterns},
    {"random", add_random},
    {"draws", add_draws},
    {"pad", add_pad},
    {"pad10", add_pad10},
    {"tensor", add_tensor},
    {"cliffs", add_cliffs},
    {"tags", add_constant_tags},
    {"layouts", add_layouts},
    {"random-tags", add_random_tags},
    {"batch", add_batch},
    {"models", add_models},
    {"serving", add_serving},
    {"mode", add_modes},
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
        rows->group = groups[i].name;
        if (chosen >> i & 1)
            groups[i].add(rows);
    }
}

bool takes_one_layout(const operation_t *operation)
{
    return (operation->takes & ~(unsigned)TAKES_SHARD) == 0;
}

const operation_t *rows_parse_operation(const char *name)
{
    text_t plain = text_of("%s", name), known = {""};
    for (char *dash; (dash = strchr(plain.text, '-'));)
        *dash = '_';
    for (const operation_t *operation = operations; operation->name; operation++) {
        if (!takes_one_layout(operation))
            continue;
        if (strcasecmp(plain.text, operation->name) == 0 ||
            strcasecmp(plain.text, text_of("zefill_%s", operation->name).text) == 0)
            return operation;
        text_append(&known, " %s", operation->name);
    }
    die(EXIT_USAGE, "'%s' is not an operation on one layout; those are%s", name, known.text);
}

typedef struct {
    rows_t *rows;
    const operation_t *operation;
} problems_t;

static void add_problem(void *context, const char *tag, const zefill_layout_t *layout)
{
    const problems_t *problems = context;
    rows_add(problems->rows, shape_text(tag, layout).text,
             (job_t){problems->operation, .layout = *layout});
}

void rows_add_problems(rows_t *rows, const char *path, const operation_t *operation)
{
    rows->group = "problems";
    read_problems(path, add_problem, &(problems_t){rows, operation});
}

void rows_add(rows_t *rows, const char *name, job_t job)
{
    if (rows->count % 1024 == 0)
        rows->items = resize(rows->items, rows->count + 1024, sizeof *rows->items);
    row_t *row = &rows->items[rows->count++];
    *row = (row_t){.group = rows->group, .job = job};
    snprintf(row->name, sizeof row->name, "%.*s", (int)sizeof row->name - 1, name);
}

void rows_add_pair(rows_t *rows, const char *name, job_t job)
{
    rows_add(rows, name, job);
    rows_add(rows, text_of("%s, singly", name).text, job);
    rows->items[rows->count - 1].is_singly = true;
}

void add_constants(rows_t *rows, const char *name, const zefill_layout_t *layout)
{
    if (zefill_layout_has_padding(layout))
        rows_add(rows, text_of("pad %s", name).text,
                 (job_t){operation_named("zero_pad"), .layout = *layout});
    rows_add(rows, text_of("fill %s", name).text,
             (job_t){operation_named("fill_tensor"), .layout = *layout});
}

/* Dimensions without blocks shrink first, and the others lose only whole blocks, so that the
 * padding keeps its form. The first dimension without blocks grows. */
zefill_layout_t scaled_layout(const rows_t *rows, shape_t shape, int factor)
{
    zefill_layout_t layout = parse_layout(shape.dtype, shape.tag, shape.dims, "");
    int64_t dims[ZEFILL_MAX_DIMS], shrink = rows->shrink;
    for (int blocked = 0; blocked <= 1; blocked++) {
        for (int d = 0; d < layout.ndims; d++) {
            int64_t block = zefill_layout_block(&layout, d), blocks = layout.dims[d] / block;
            if ((block > 1) != blocked)
                continue;
            int64_t divisor = blocks ? MIN(shrink, blocks) : 1;
            dims[d] = (blocks / divisor * block + layout.dims[d] % block) * (blocked ? 1 : factor);
            shrink /= divisor;
            factor = 1;
        }
    }
    REQUIRE(zefill_layout_from_tag(&layout, shape.dtype, layout.ndims, dims, shape.tag));
    return layout;
}

text_t shape_text(const char *tag, const zefill_layout_t *layout)
{
    return text_of("%s %s %s", zefill_dtype_name(layout->dtype), tag,
                   list_text(layout->dims, layout->ndims, "x").text);
}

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
        random.max = zefill_dtype_bits(dtype) > 16 ? 999
                     : dtype == ZEFILL_BOOL        ? 1
                     : is_f8                       ? 6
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

const char *distribution_name(zefill_distribution_t distribution)
{
    static const char *const names[] = {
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
    };
    return names[distribution];
}
