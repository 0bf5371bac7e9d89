/* The compute engine's commands. It does not wait for a walker unless a command says so. So walkers
 * stay pending for as long as they may, and then run last first: a missing barrier gives wrong
 * bytes. */
#include "launch.h"

#include <stdlib.h>
#include <string.h>

/* Launches that no command orders may also overlap, so that both read a byte before either writes
 * it. To that end a launch's stores of single bytes are taken back when it ends, and made again
 * when the last of those launches has run. Two that set halves of one byte then lose a half. */
static struct {
    uint8_t *at, other_value;
} held[1 << 20];
static size_t held_count;
static bool is_holding;

void before_byte_store(uint8_t *at)
{
    if (is_holding && held_count < sizeof held / sizeof *held) {
        held[held_count].at = at;
        held[held_count++].other_value = *at;
    }
}

static void take_back_stores(size_t first)
{
    for (size_t i = held_count; i-- > first;) {
        uint8_t stored = *held[i].at;
        *held[i].at = held[i].other_value;
        held[i].other_value = stored;
    }
}

void finish_walkers_to_signal(struct queue *queue)
{
    for (bool has_signalled = false; queue->pending && !has_signalled;) {
        struct walker *walker = queue->pending;
        queue->pending = walker->earlier;
        struct launch launch = read_walker(queue->batch->space, walker);
        uint64_t start_ticks = gpu_ticks();
        size_t first = held_count;
        has_signalled = launch.signal_count;
        is_holding = queue->pending && !has_signalled;
        run_launch(&launch);
        take_back_stores(first);
        if (!is_holding) {
            for (size_t i = 0; i < held_count; i++)
                *held[i].at = held[i].other_value;
            held_count = 0;
        }
        send_signals(&launch, start_ticks);
        free(walker);
    }
}

void finish_walkers(struct queue *queue)
{
    while (queue->pending)
        finish_walkers_to_signal(queue);
}

static void add_walker(struct queue *queue, const uint32_t *w, uint32_t count)
{
    if (field(w[0], 10, 10) || field(w[0], 8, 8) || count > MAX_WALKER_WORDS)
        fault("it lacks indirect and predicated walkers, such as %08x", w[0]);
    struct walker *walker = resize(NULL, sizeof *walker);
    *walker = (struct walker){queue->pending, queue->state};
    memcpy(walker->words, w, count * sizeof *w);
    queue->pending = walker;
}

/* It waits for the walkers if it stalls, or if it stores a value or the time. */
static void run_pipe_control(struct queue *queue, const uint32_t *w)
{
    uint32_t store = field(w[1], 15, 14);
    uint64_t tile_offset = field(w[0], 14, 14) ? queue->state.tile * queue->state.tile_offset : 0;
    if (field(w[1], 20, 20) || store)
        finish_walkers(queue);
    if (store)
        store_for_host(queue->batch->space, (qword(w + 2) & ~3ULL) + tile_offset,
                       store == 1 ? qword(w + 4) : gpu_ticks(), 8);
}

static void set_base(uint64_t *base, const uint32_t *w)
{
    if (w[0] & 1)
        *base = qword(w) & ~0xfffULL;
}

void run_pipeline(struct queue *queue, const uint32_t *w, uint32_t count)
{
    struct state *state = &queue->state;
    switch (w[0] >> 16) {
    case 0x6101: /* STATE_BASE_ADDRESS */
        set_base(&state->general, w + 1);
        set_base(&state->surface, w + 4);
        set_base(&state->dynamic, w + 6);
        set_base(&state->indirect, w + 8);
        set_base(&state->instruction, w + 10);
        set_base(&state->bindless, w + 16);
        break;
    case 0x6105: /* STATE_COMPUTE_MODE: the upper half says which bits to change */
        if (field(w[1], 31, 31))
            state->has_large_registers = field(w[1], 15, 15);
        break;
    case 0x6904: /* PIPELINE_SELECT, likewise */
        if (field(w[0], 15, 15))
            state->has_systolic = field(w[0], 7, 7);
        break;
    case 0x7919: /* 3DSTATE_BINDING_TABLE_POOL_ALLOC */
        state->binding_tables = qword(w + 1) & ~0xfffULL;
        break;
    case 0x7002: /* MEDIA_INTERFACE_DESCRIPTOR_LOAD */
        state->descriptors = w[3];
        break;
    case 0x7200: /* CFE_STATE */
        state->scratch = w[1] & ~0x3ffU;
        break;
    case 0x7105: /* GPGPU_WALKER */
    case 0x7208: /* COMPUTE_WALKER */
    case 0x7220: /* COMPUTE_WALKER_2 */
        add_walker(queue, w, count);
        break;
    case 0x7a00:
        run_pipe_control(queue, w);
        break;
    case 0x6003: /* STATE_PREFETCH */
    case 0x6102: /* STATE_SIP */
    case 0x6104: /* GPGPU_CSR_BASE_ADDRESS */
    case 0x6106: /* 3DSTATE_BTD */
    case 0x6109: /* STATE_SYSTEM_MEM_FENCE_ADDRESS */
    case 0x610b: /* STATE_CONTEXT_DATA_BASE_ADDRESS */
    case 0x7000: /* MEDIA_VFE_STATE */
    case 0x7004: /* MEDIA_STATE_FLUSH */
        break;
    default:
        fault("it lacks the command %08x", w[0]);
    }
}
