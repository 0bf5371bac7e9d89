/* Initialises GPT-2's 148 tensors in one call. A table of rules, matched against each tensor's
 * name, says what goes where. The rules share one seed: zefill_init_batch() gives each entry a
 * subsequence of its own, so no two tensors get related values.
 */
#include "runtime.h"

#include <string.h>

enum {
    VOCABULARY = 50257,
    CONTEXT = 1024,
    WIDTH = 768,
    LAYERS = 12,
    MAX_TENSORS = 4 + 12 * LAYERS
};
enum { CHECKED_VALUES = WIDTH };

static const zefill_random_t weights = {.distribution = ZEFILL_NORMAL, .stddev = 0.02, .seed = 42};
/* What adds to the residual stream is scaled by 1 / sqrt(2 LAYERS). */
static const zefill_random_t residual = {
    .distribution = ZEFILL_NORMAL, .stddev = 0.00408, .seed = 42};

/* The first rule whose text is in a tensor's name applies. */
static const struct rule {
    const char *text;
    const zefill_random_t *random;
    double value;
} rules[] = {
    {".bias", .value = 0},
    {"ln_", .value = 1},
    {"c_proj.weight", .random = &residual},
    {".weight", .random = &weights},
};

static struct {
    size_t count, bytes;
    char names[MAX_TENSORS][48];
    zefill_layout_t layouts[MAX_TENSORS];
    zefill_init_t entries[MAX_TENSORS];
} model;

/* A vector has 0 rows. */
static void add(const struct runtime *rt, const char *module, const char *part, int64_t rows,
                int64_t columns)
{
    size_t i = model.count++;
    snprintf(model.names[i], sizeof model.names[i], "%s.%s", module, part);
    zefill_layout_t *layout = &model.layouts[i];
    CHECK(
        zefill_layout_from_tag(layout, ZEFILL_F32, 2, (int64_t[]){rows ? rows : 1, columns}, "ab"));
    model.bytes += zefill_layout_bytes(layout);

    const struct rule *rule = rules;
    while (!strstr(model.names[i], rule->text))
        rule++;
    model.entries[i] = (zefill_init_t){.ptr = runtime_alloc(rt, zefill_layout_bytes(layout)),
                                       .layout = layout,
                                       .random = rule->random,
                                       .value = rule->value};
}

static void add_gpt2(const struct runtime *rt)
{
    static const struct {
        const char *name;
        int inputs, outputs;
    } layer[] = {
        {"ln_1", 0, WIDTH}, {"attn.c_attn", WIDTH, 3 * WIDTH}, {"attn.c_proj", WIDTH, WIDTH},
        {"ln_2", 0, WIDTH}, {"mlp.c_fc", WIDTH, 4 * WIDTH},    {"mlp.c_proj", 4 * WIDTH, WIDTH},
    };
    add(rt, "wte", "weight", VOCABULARY, WIDTH);
    add(rt, "wpe", "weight", CONTEXT, WIDTH);
    for (int h = 0; h < LAYERS; h++) {
        for (size_t m = 0; m < sizeof layer / sizeof *layer; m++) {
            char module[32];
            snprintf(module, sizeof module, "h.%d.%s", h, layer[m].name);
            add(rt, module, "weight", layer[m].inputs, layer[m].outputs);
            add(rt, module, "bias", 0, layer[m].outputs);
        }
    }
    add(rt, "ln_f", "weight", 0, WIDTH);
    add(rt, "ln_f", "bias", 0, WIDTH);
}

/* Compares the start of tensor `i` with what the host computes. */
static bool is_right(size_t i, const float *values)
{
    const zefill_init_t *entry = &model.entries[i];
    float expected[CHECKED_VALUES];
    if (entry->random) {
        zefill_random_t random = *entry->random;
        random.subsequence += i * ZEFILL_BATCH_STEP;
        CHECK(zefill_fill_random_host(expected, ZEFILL_F32, CHECKED_VALUES, &random));
    }
    bool right = true;
    for (int j = 0; j < CHECKED_VALUES; j++)
        right &= values[j] == (entry->random ? expected[j] : entry->value);
    return right;
}

int main(void)
{
    struct runtime rt = runtime_open(0);
    add_gpt2(&rt);
    CHECK(zefill_init_batch(rt.zefill, rt.list, model.entries, model.count, NULL, 0, NULL));

    /* The rest only checks. */
    static float values[MAX_TENSORS][CHECKED_VALUES];
    CHECK(zeCommandListAppendBarrier(rt.list, NULL, 0, NULL));
    for (size_t i = 0; i < model.count; i++)
        CHECK(zeCommandListAppendMemoryCopy(rt.list, values[i], model.entries[i].ptr,
                                            sizeof values[i], NULL, 0, NULL));
    CHECK(zeCommandListClose(rt.list));
    runtime_run(&rt);

    size_t wrong = 0;
    for (size_t i = 0; i < model.count; i++) {
        if (i < 8)
            printf("%-24s %8.5f %8.5f %8.5f\n", model.names[i], values[i][0], values[i][1],
                   values[i][2]);
        wrong += !is_right(i, values[i]);
        CHECK(zeMemFree(rt.context, model.entries[i].ptr));
    }
    printf("%zu tensors, %zu parameters, %zu differ from the host's\n", model.count,
           model.bytes / sizeof(float), wrong);
    runtime_close(&rt);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
