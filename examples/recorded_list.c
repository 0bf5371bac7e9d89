/* A runtime records one step and replays it. Events order the commands, and a counter in device
 * memory gives each replay new random values:
 *
 *   zero-out(sums) ------------------------- use the sums
 *   fill-random(input) -+- zero-pad(input) - use the input
 *                       '- advance the counter
 *
 * Copies to the host stand in for the runtime's own kernels.
 */
#include "runtime.h"

enum { PIXELS = 7 * 7, CHANNELS = 3, BLOCK = 16, COUNT = PIXELS * BLOCK, SUMS = 1000 };
enum { ZEROED, FILLED, PADDED, EVENT_COUNT };

static float host_input[COUNT], host_sums[SUMS];

/* Replay n holds the values from n steps into the stream, with zeros over its padding. */
static bool is_right(zefill_random_t random, uint64_t replay)
{
    static float stream[COUNT];
    random.counter = NULL;
    random.offset = replay * ZEFILL_REPLAY_STEP;
    CHECK(zefill_fill_random_host(stream, ZEFILL_F32, COUNT, &random));
    bool right = true;
    for (int i = 0; i < COUNT; i++)
        right &= host_input[i] == (i % BLOCK < CHANNELS ? stream[i] : 0);
    for (int i = 0; i < SUMS; i++)
        right &= host_sums[i] == 0;
    return right;
}

int main(void)
{
    struct runtime rt = runtime_open(0);
    float *input = runtime_alloc(&rt, sizeof host_input);
    float *sums = runtime_alloc(&rt, sizeof host_sums);
    uint64_t *counter = runtime_alloc(&rt, sizeof *counter);

    ze_event_pool_handle_t pool;
    ze_event_handle_t events[EVENT_COUNT];
    ze_event_pool_desc_t pool_desc = {.stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
                                      .flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE,
                                      .count = EVENT_COUNT};
    CHECK(zeEventPoolCreate(rt.context, &pool_desc, 1, &rt.device, &pool));
    for (uint32_t i = 0; i < EVENT_COUNT; i++) {
        ze_event_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_EVENT_DESC,
                                .index = i,
                                .signal = ZE_EVENT_SCOPE_FLAG_DEVICE,
                                .wait = ZE_EVENT_SCOPE_FLAG_DEVICE};
        CHECK(zeEventCreate(pool, &desc, &events[i]));
    }

    /* Once: the counter starts at 0. */
    CHECK(zefill_zero_out(rt.zefill, rt.list, counter, sizeof *counter, NULL, 0, NULL));
    CHECK(zeCommandListClose(rt.list));
    runtime_run(&rt);
    CHECK(zeCommandListReset(rt.list));

    /* The step. */
    zefill_layout_t layout;
    zefill_random_t noise = {
        .distribution = ZEFILL_NORMAL, .stddev = 1, .seed = 42, .counter = counter};
    ze_event_handle_t *filled = &events[FILLED];
    CHECK(
        zefill_layout_from_tag(&layout, ZEFILL_F32, 4, (int64_t[]){1, CHANNELS, 7, 7}, "nChw16c"));
    CHECK(zefill_zero_out(rt.zefill, rt.list, sums, sizeof host_sums, events[ZEROED], 0, NULL));
    CHECK(
        zefill_fill_random(rt.zefill, rt.list, input, ZEFILL_F32, COUNT, &noise, *filled, 0, NULL));
    CHECK(zefill_zero_pad(rt.zefill, rt.list, input, &layout, events[PADDED], 1, filled));
    CHECK(zefill_advance_counter(rt.zefill, rt.list, counter, ZEFILL_REPLAY_STEP, NULL, 1, filled));
    CHECK(zeCommandListAppendMemoryCopy(rt.list, host_input, input, sizeof host_input, NULL, 1,
                                        &events[PADDED]));
    CHECK(zeCommandListAppendMemoryCopy(rt.list, host_sums, sums, sizeof host_sums, NULL, 1,
                                        &events[ZEROED]));
    /* Like a real kernel, this leaves the sums dirty for the next replay. */
    CHECK(zeCommandListAppendBarrier(rt.list, NULL, 0, NULL));
    CHECK(zeCommandListAppendMemoryCopy(rt.list, sums, input, sizeof host_input, NULL, 0, NULL));
    CHECK(zeCommandListClose(rt.list));

    bool right = true;
    for (int replay = 0; replay < 3 && right; replay++) {
        runtime_run(&rt);
        for (int i = 0; i < EVENT_COUNT; i++)
            CHECK(zeEventHostReset(events[i]));
        right = is_right(noise, replay);
        printf("replay %d: %6.3f %6.3f %6.3f, %s\n", replay, host_input[0], host_input[1],
               host_input[2], right ? "as on the host" : "WRONG");
    }

    for (int i = 0; i < EVENT_COUNT; i++)
        CHECK(zeEventDestroy(events[i]));
    CHECK(zeEventPoolDestroy(pool));
    CHECK(zeMemFree(rt.context, counter));
    CHECK(zeMemFree(rt.context, sums));
    CHECK(zeMemFree(rt.context, input));
    runtime_close(&rt);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
