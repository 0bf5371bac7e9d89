/* An LLM server records the fills of one decoding step, and replays them for every token. Between
 * replays the scheduler only rewrites a few numbers, which the kernels read when they run:
 *
 *   - the KV-cache blocks that were just given to a request are zeroed, in each layer's allocation;
 *   - each request's attention scores become minus infinity from its length on;
 *   - each request gets sampling noise from its own seed and its length, which is the token's
 * number.
 *
 * Fills with 1 stand in for the server's own kernels, and copies to the host for those that follow.
 */
#include "runtime.h"

#include <math.h>

enum { LAYERS = 4, BLOCKS = 64, BLOCK_ELEMENTS = 256, MAX_NEW_BLOCKS = 4 };
enum { REQUESTS = 3, MAX_TOKENS = 48, VOCABULARY = 1000 };

/* What the scheduler decides. It lies in host memory of Level Zero, which kernels can read. */
struct schedule {
    int32_t new_blocks[MAX_NEW_BLOCKS]; /* -1 where there is none */
    int32_t lengths[REQUESTS];
    uint64_t seeds[REQUESTS];
};

typedef float layer_t[2][BLOCKS][BLOCK_ELEMENTS]; /* keys and values */

struct tensors {
    float scores[REQUESTS][MAX_TOKENS];
    float noise[REQUESTS][VOCABULARY];
};

static const zefill_random_t noise = {.distribution = ZEFILL_EXPONENTIAL, .mean = 1};

static void record_step(const struct runtime *rt, void *const *layers, struct tensors *tensors,
                        const struct schedule *schedule)
{
    const float zero = 0, minus_infinity = -INFINITY;
    zefill_layout_t cache, scores;
    CHECK(zefill_layout_from_tag(&cache, ZEFILL_F32, 3, (int64_t[]){2, BLOCKS, BLOCK_ELEMENTS},
                                 "abc"));
    CHECK(zefill_layout_from_tag(&scores, ZEFILL_F32, 2, (int64_t[]){REQUESTS, MAX_TOKENS}, "ab"));

    zefill_tensor_t caches[LAYERS];
    for (int layer = 0; layer < LAYERS; layer++)
        caches[layer] = (zefill_tensor_t){layers[layer], &cache};
    zefill_slices_t blocks = {
        .dim = 1, .id_type = ZEFILL_S32, .ids = schedule->new_blocks, .count = MAX_NEW_BLOCKS};
    CHECK(zefill_fill_slices_batch(rt->zefill, rt->list, caches, LAYERS, &blocks, &zero, NULL, 0,
                                   NULL));

    zefill_slices_t every_request = {.dim = 0, .count = REQUESTS};
    zefill_tails_t tails = {.dim = 1, .length_type = ZEFILL_S32, .lengths = schedule->lengths};
    CHECK(zefill_fill_tails(rt->zefill, rt->list, tensors->scores, &scores, &every_request, &tails,
                            &minus_infinity, NULL, 0, NULL));

    zefill_rows_t rows = {.count = REQUESTS,
                          .length = VOCABULARY,
                          .seeds = schedule->seeds,
                          .steps = schedule->lengths,
                          .step_type = ZEFILL_S32};
    CHECK(zefill_fill_random_rows(rt->zefill, rt->list, tensors->noise, ZEFILL_F32, &rows, &noise,
                                  NULL, 0, NULL));
}

static bool is_cache_right(layer_t *cache, const struct schedule *schedule)
{
    bool right = true;
    for (int block = 0; block < BLOCKS; block++) {
        bool is_new = false;
        for (int k = 0; k < MAX_NEW_BLOCKS; k++)
            is_new |= schedule->new_blocks[k] == block;
        for (int half = 0; half < 2 * LAYERS; half++)
            for (int i = 0; i < BLOCK_ELEMENTS; i++)
                right &= cache[half / 2][half % 2][block][i] == (is_new ? 0.0F : 1.0F);
    }
    return right;
}

static bool are_requests_right(const struct tensors *tensors, const struct schedule *schedule)
{
    bool right = true;
    for (int request = 0; request < REQUESTS; request++) {
        for (int i = 0; i < MAX_TOKENS; i++)
            right &=
                tensors->scores[request][i] == (i < schedule->lengths[request] ? 1 : -INFINITY);
        float expected[VOCABULARY];
        zefill_random_t own = noise;
        own.seed = schedule->seeds[request];
        own.offset = (uint64_t)schedule->lengths[request] * ZEFILL_REPLAY_STEP;
        CHECK(zefill_fill_random_host(expected, ZEFILL_F32, VOCABULARY, &own));
        for (int i = 0; i < VOCABULARY; i++)
            right &= tensors->noise[request][i] == expected[i];
    }
    return right;
}

int main(void)
{
    static const struct schedule steps[] = {
        {.new_blocks = {5, 40, 17, -1}, .lengths = {1, 16, 31}, .seeds = {7, 8, 9}},
        {.new_blocks = {63, -1, -1, -1}, .lengths = {2, 17, 32}, .seeds = {7, 8, 9}},
        {.new_blocks = {0, -1, -1, -1}, .lengths = {3, 18, 33}, .seeds = {7, 8, 9}},
    };
    static struct tensors on_host;
    static layer_t cache_on_host[LAYERS];
    struct runtime rt = runtime_open(0);
    struct tensors *tensors = runtime_alloc(&rt, sizeof *tensors);
    struct schedule *schedule;
    ze_host_mem_alloc_desc_t host = {.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    CHECK(zeMemAllocHost(rt.context, &host, sizeof *schedule, 8, (void **)&schedule));

    const float one = 1;
    CHECK(
        zefill_fill(rt.zefill, rt.list, tensors, sizeof *tensors, &one, sizeof one, NULL, 0, NULL));
    void *layers[LAYERS];
    for (int layer = 0; layer < LAYERS; layer++) {
        layers[layer] = runtime_alloc(&rt, sizeof(layer_t));
        CHECK(zefill_fill(rt.zefill, rt.list, layers[layer], sizeof(layer_t), &one, sizeof one,
                          NULL, 0, NULL));
    }
    CHECK(zeCommandListAppendBarrier(rt.list, NULL, 0, NULL));
    record_step(&rt, layers, tensors, schedule);
    CHECK(zeCommandListAppendBarrier(rt.list, NULL, 0, NULL));
    for (int layer = 0; layer < LAYERS; layer++)
        CHECK(zeCommandListAppendMemoryCopy(rt.list, cache_on_host[layer], layers[layer],
                                            sizeof(layer_t), NULL, 0, NULL));
    CHECK(zeCommandListAppendMemoryCopy(rt.list, &on_host, tensors, sizeof on_host, NULL, 0, NULL));
    CHECK(zeCommandListClose(rt.list));

    bool right = true;
    for (unsigned step = 0; step < sizeof steps / sizeof *steps && right; step++) {
        *schedule = steps[step];
        runtime_run(&rt);
        right = is_cache_right(cache_on_host, schedule) && are_requests_right(&on_host, schedule);
        printf("step %u: noise %.4f %.4f %.4f, %s\n", step, on_host.noise[0][0],
               on_host.noise[1][0], on_host.noise[2][0], right ? "as on the host" : "WRONG");
    }

    for (int layer = 0; layer < LAYERS; layer++)
        CHECK(zeMemFree(rt.context, layers[layer]));
    CHECK(zeMemFree(rt.context, schedule));
    CHECK(zeMemFree(rt.context, tensors));
    runtime_close(&rt);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
