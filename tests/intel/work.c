#include "work.h"

#include "cli/descriptor.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_WORDS = 24 };

/* Each is NULL once it has been taken. */
typedef struct {
    char *at[MAX_WORDS];
} words_t;

/* What follows `start` in the word that has it, or NULL. */
static const char *take(words_t *words, const char *start)
{
    for (char **word = words->at; word < words->at + MAX_WORDS; word++) {
        if (*word && strncmp(*word, start, strlen(start)) == 0) {
            const char *rest = *word + strlen(start);
            *word = NULL;
            return rest;
        }
    }
    return NULL;
}

static int64_t take_number(words_t *words, const char *key, int64_t least, int64_t most,
                           int64_t otherwise)
{
    const char *text = take(words, key);
    if (!text)
        return otherwise;
    char *end;
    long long number = strtoll(text, &end, 10);
    if (end == text || *end || number < least || number > most)
        die(EXIT_USAGE, "%s takes %lld to %lld, not '%s'", key, (long long)least, (long long)most,
            text);
    return number;
}

/* An index into `choices`, which ends with NULL. The first is the default. */
static int take_choice(words_t *words, const char *key, const char *const *choices)
{
    const char *text = take(words, key);
    text_t known = {""};
    for (int i = 0; choices[i]; i++) {
        if (!text || strcmp(text, choices[i]) == 0)
            return i;
        text_append(&known, " %s", choices[i]);
    }
    die(EXIT_USAGE, "'%s%s' is not one of:%s", key, text, known.text);
}

static ze_result_t zero_by_driver(const arguments_t *a)
{
    static const uint8_t zeros[ZEFILL_MAX_PATTERN_BYTES];
    return zeCommandListAppendMemoryFill(a->list, a->tensors->ptr, zeros, a->pattern_bytes,
                                         zefill_layout_bytes(a->tensors->layout), NULL, 0, NULL);
}

static const operation_t *find_operation(const char *name)
{
    static const operation_t peer = {"driver_fill", zero_by_driver, .takes = TAKES_FLAT,
                                     .data = EFFECT_ZERO};
    if (strcmp(name, peer.name) == 0)
        return &peer;
    text_t known = {""};
    for (const operation_t *operation = operations; operation->name; operation++) {
        if (strcmp(operation->name, name) == 0)
            return operation;
        text_append(&known, " %s", operation->name);
    }
    die(EXIT_USAGE, "'%s' is not one of: %s%s", name, peer.name, known.text);
}

static zefill_layout_t take_layout(words_t *words)
{
    zefill_dtype_t dtype = parse_dtype(take(words, ""), "");
    const char *tag = take(words, ""), *dims = take(words, "");
    const char *border = take(words, "border="), *strides = take(words, "strides=");
    zefill_layout_t layout = parse_layout(dtype, tag, dims, "");
    if (border)
        add_border(&layout, tag, border, border, "");
    if (strides)
        set_strides(&layout, strides, "strides=: ");
    return layout;
}

/* The distribution is the only word without a key, so this comes after all the others. */
static zefill_random_t take_random(words_t *words, zefill_dtype_t dtype)
{
    static const char *const names[] = {
        "default",   "bits",          "finite",           "uniform",     "normal", "integers",
        "bernoulli", "uniform_floor", "truncated_normal", "exponential", NULL};
    const double low = dtype == ZEFILL_E8M0 ? 0.125 : -1; /* it has no sign */
    const zefill_random_t parameters[] = {
        [ZEFILL_UNIFORM] = {.low = low, .high = 1},
        [ZEFILL_NORMAL] = {.stddev = 1},
        [ZEFILL_INTEGERS] = {.max = take_number(words, "max=", 0, INT64_MAX, 6)},
        [ZEFILL_BERNOULLI] = {.probability = 0.3},
        [ZEFILL_UNIFORM_FLOOR] = {.low = low, .high = 1},
        [ZEFILL_TRUNCATED_NORMAL] = {.stddev = 1, .low = -2, .high = 2},
        [ZEFILL_EXPONENTIAL] = {.mean = 1},
    };
    int64_t offset = take_number(words, "offset=", 0, INT64_MAX, 0);
    int64_t draw_bits = take_number(words, "draw_bits=", 0, 64, 0);
    zefill_distribution_t distribution = take_choice(words, "", names);
    zefill_random_t random = parameters[distribution];
    random.distribution = distribution;
    random.offset = (uint64_t)offset;
    random.draw_bits = (uint32_t)draw_bits;
    return random;
}

static void take_dims(work_t *work, words_t *words)
{
    static const char *const lengths[] = {"whole", "empty", "seeded", "causal", NULL};
    int last = work->layout.ndims - 1;
    bool is_shard = work->operation->takes & TAKES_SHARD;
    work->shard_dim = (int)take_number(words, "shard=", 0, last, is_shard ? last : -1);
    work->slice_dim = (int)take_number(words, "dim=", 0, last, 0);
    work->tail_dim = (int)take_number(words, "along=", 0, last, last);
    int64_t slices = work->layout.dims[work->slice_dim];
    work->id_count = take_number(words, "ids=", 1, slices, slices);
    work->lengths = take_choice(words, "lengths=", lengths);
}

work_t work_parse(const char *problem)
{
    static const char *const stores[] = {"auto", "vector", "block", NULL};
    text_t copy = text_of("%s", problem);
    words_t words = {0};
    int count = 0;
    for (char *rest = NULL, *word = strtok_r(copy.text, BLANKS, &rest); word && count < MAX_WORDS;
         word = strtok_r(NULL, BLANKS, &rest))
        words.at[count++] = word;
    if (count < 4)
        die(EXIT_USAGE, "a problem starts with OPERATION TYPE TAG DIMS, unlike '%s'", problem);

    work_t work = {.operation = find_operation(take(&words, ""))};
    work.layout = take_layout(&words);
    unsigned takes = work.operation->takes;
    if ((takes & TAKES_FLAT && work.layout.ndims != 1) ||
        (takes & TAKES_ROWS && work.layout.ndims != 2))
        die(EXIT_USAGE, "%s takes the tag %s", work.operation->name,
            takes & TAKES_FLAT ? "a" : "ab");
    take_dims(&work, &words);
    work.stores = take_choice(&words, "stores=", stores);
    work.copies = take_number(&words, "copies=", 1, takes & TAKES_BATCH ? MAX_BATCH : 1, 1);
    work.misalignment_bytes = take_number(&words, "misalign=", 0, 255, 0);
    work.pattern_bytes = take_number(&words, "pattern=", 1, ZEFILL_MAX_PATTERN_BYTES,
                                     work.operation->append == zero_by_driver ? 1 : 8);
    const char *saved_path = take(&words, "save=");
    work.saved_path = text_of("%s", saved_path ? saved_path : "");
    work.random = take_random(&words, work.layout.dtype);
    const char *stray = take(&words, "");
    if (stray)
        die(EXIT_USAGE, "'%s' is not understood, or is given twice", stray);
    return work;
}

/* The slices are spread evenly over their dimension. */
int64_t work_id(const work_t *work, int64_t k)
{
    return k * work->layout.dims[work->slice_dim] / work->id_count;
}

static bool has_id(const work_t *work, int64_t id)
{
    int64_t slices = work->layout.dims[work->slice_dim];
    return work_id(work, (id * work->id_count + slices - 1) / slices) == id;
}

/* A number below `limit`. Those of 0, 1, 2 and so on spread evenly, and fall in step with nothing.
 */
static int64_t scatter(int64_t index, int64_t limit)
{
    return (int64_t)((__uint128_t)((uint64_t)index * ZEFILL_BATCH_STEP) * (uint64_t)limit >> 64);
}

int64_t work_length(const work_t *work, int64_t id)
{
    int64_t size = work->layout.dims[work->tail_dim];
    const int64_t lengths[] = {
        [LENGTHS_WHOLE] = 0,
        [LENGTHS_EMPTY] = size,
        [LENGTHS_SEEDED] = scatter(id + 1, size),
        [LENGTHS_CAUSAL] = MIN(id + 1, size),
    };
    return work->operation->takes & TAKES_TAILS ? lengths[work->lengths] : 0;
}

uint64_t work_needed_bytes(const work_t *work)
{
    const zefill_layout_t *layout = &work->layout;
    double data = work->operation->data ? zefill_dtype_bits(layout->dtype) / 8.0 : 0;
    for (int d = 0; d < layout->ndims; d++)
        data *= (double)layout->dims[d];
    if (data > 0 && work->operation->takes & TAKES_SLICES) {
        int64_t size = layout->dims[work->tail_dim], set = 0;
        for (int64_t k = 0; k < work->id_count; k++)
            set += size - work_length(work, work_id(work, k));
        data = data * (double)set / (double)(size * layout->dims[work->slice_dim]);
    }
    size_t padding = work->operation->padding ? zefill_layout_padding_bytes(layout) : 0;
    return ((uint64_t)data + padding) * (uint64_t)work->copies;
}

/* `located` is from zefill_layout_locate(). */
static bool is_needed(const work_t *work, int64_t located)
{
    if (located < 0)
        return located == ZEFILL_PADDING && work->operation->padding;
    if (!(work->operation->takes & TAKES_SLICES))
        return work->operation->data;
    int64_t index[ZEFILL_MAX_DIMS] = {0};
    for (int d = work->layout.ndims - 1; d >= 0; located /= work->layout.dims[d--])
        index[d] = located % work->layout.dims[d];
    int64_t id = index[work->slice_dim];
    return has_id(work, id) && index[work->tail_dim] >= work_length(work, id);
}

uint64_t work_line_bytes(const work_t *work)
{
    enum { LINE_BYTES = 64, SAMPLES = 1024 };
    uint64_t bytes = zefill_layout_bytes(&work->layout), hits = 0;
    int64_t per_line = LINE_BYTES * 8 / zefill_dtype_bits(work->layout.dtype);
    for (int64_t sample = 0; sample < SAMPLES; sample++) {
        int64_t located[2 * LINE_BYTES], line = scatter(sample, (int64_t)bytes / LINE_BYTES), i = 0;
        if (zefill_layout_locate(&work->layout, line * per_line, (size_t)per_line, located) !=
            ZE_RESULT_SUCCESS)
            die(EXIT_FAILURE, "%s", zefill_last_error());
        while (i < per_line && !is_needed(work, located[i]))
            i++;
        hits += i < per_line;
    }
    unsigned takes = work->operation->takes;
    uint64_t arrays = takes & TAKES_TAILS ? 2 : takes & (TAKES_SLICES | TAKES_ROWS) ? 1 : 0;
    return bytes * (uint64_t)work->copies * hits / SAMPLES +
           arrays * (uint64_t)work->id_count * sizeof(int64_t);
}
