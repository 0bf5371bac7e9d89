/* Runs a launch: gives each thread what the hardware would, and runs the work-groups one after the
 * other. */
#include "counts.h"
#include "launch.h"
#include "program.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_THREADS = 128, MAX_LOCAL_BYTES = 384 << 10, NOISE_STARTS = 4093 };

/* One launch runs at a time, so they all use the same storage. */
static const struct launch *launch;
static struct code *code;
static struct group group;
static struct thread threads[MAX_THREADS];
static _Alignas(64) uint8_t local_memory[MAX_LOCAL_BYTES];
static uint16_t local_ids[MAX_THREADS][3 * MAX_LANES];

static void fill_with_noise(void *to, size_t bytes)
{
    static uint64_t noise[MAX_LOCAL_BYTES / 8 + NOISE_STARTS], state = 1, turn;
    for (size_t i = 0; !turn && i < sizeof noise / sizeof *noise; i++) {
        state = state * 6364136223846793005 + 1442695040888963407;
        noise[i] = state ^ state >> 32;
    }
    memcpy(to, noise + ++turn * 61 % NOISE_STARTS, bytes);
}

/* The driver's own kernels may use all that it has bound. */
struct window find_memory(uint64_t address)
{
    struct window window = space_find(launch->space, address);
    return *code->name ? narrow_to_allocation(window, address) : window;
}

struct surface find_surface(const struct thread *thread, enum surface_kind kind, uint32_t handle)
{
    enum { BUFFER = 4, SCRATCH = 6, STATE_BYTES = 64 };
    const struct state *state = launch->state;
    if (kind == SURFACE_SCRATCH && !(handle = state->scratch >> 4))
        fault("kernel \"%s\" spills, and has no surface for that", code->name);
    if (kind == SURFACE_IN_TABLE) {
        uint64_t tables = state->binding_tables ? state->binding_tables : state->surface;
        handle =
            *(uint32_t *)space_at(launch->space, tables + launch->binding_table + 4ULL * handle, 4);
    }
    uint64_t base = kind == SURFACE_BINDLESS ? state->bindless : state->surface;
    const uint32_t *w = space_at(launch->space, base + (handle & -STATE_BYTES), STATE_BYTES);
    uint64_t pitch_bytes = field(w[3], 17, 0) + 1;
    uint64_t last = field(w[2], 6, 0) | field(w[2], 29, 16) << 7 | field(w[3], 31, 21) << 21;
    if (w[0] >> 29 == SCRATCH)
        return (struct surface){qword(w + 8) + (thread - threads) * pitch_bytes, pitch_bytes};
    if (settings.moves_allocations) /* Those exceed 4 GiB, and driver 23.43 cuts their size. */
        last = UINT32_MAX;
    return (struct surface){qword(w + 8), w[0] >> 29 == BUFFER ? last + 1 : 0};
}

/* Each dimension's ids take whole registers. Returns the bytes of one thread's. */
static size_t make_local_ids(void)
{
    static const uint8_t orders[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                         {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    if (!launch->id_dimensions)
        return 0;
    uint32_t width = launch->simd_width;
    size_t pitch = 2 * width < group.register_bytes ? group.register_bytes / 2 : width;
    for (uint32_t item = 0; item < launch->threads * width; item++) {
        for (uint32_t i = 0, rest = item; i < 3; i++) {
            uint32_t dimension = orders[launch->id_order][i], size = launch->group_size[dimension];
            local_ids[item / width][dimension * pitch + item % width] = rest % size;
            rest /= size;
        }
    }
    return (32 - __builtin_clz(launch->id_dimensions)) * pitch * sizeof **local_ids;
}

static void start_thread(uint32_t index, const uint32_t group_id[3], size_t id_bytes)
{
    struct thread *thread = &threads[index];
    struct registers *registers = &thread->registers;
    fill_with_noise(registers->general, (size_t)launch->registers * group.register_bytes);
    fill_with_noise(registers->accumulator,
                    offsetof(struct registers, control) - offsetof(struct registers, accumulator));
    registers->active = (index + 1 == launch->threads ? launch->last_thread_lanes : ~0U) &
                        (uint32_t)((1ULL << launch->simd_width) - 1);
    registers->state[2] = registers->active;
    registers->control[0] = 0;

    /* Xe3P's kernels find the first 8 inline bytes at the header's end too. */
    uint32_t header[16] = {launch->payload_offset,
                           group_id[0],
                           index | launch->threads << 24,
                           [4] = launch->binding_table,
                           launch->state->scratch,
                           group_id[1],
                           group_id[2]};
    if (launch->inline_bytes == 64)
        memcpy(header + 14, launch->inline_data, 8);
    uint8_t *next = mempcpy(registers->general, header, group.register_bytes);
    next = mempcpy(next, local_ids[index], id_bytes);
    if (launch->inline_data) {
        memcpy(next, launch->inline_data, launch->inline_bytes);
    } else { /* The shared part is first in memory, and last in the registers. */
        size_t shared = launch->shared_bytes, own = launch->own_bytes;
        const uint8_t *data =
            space_at(launch->space, launch->state->indirect + launch->payload_offset,
                     shared + launch->threads * own);
        memcpy(mempcpy(next, data + shared + index * own, own), data, shared);
    }
    thread->group = &group;
    thread->next = code_at(code, (int64_t)(launch->entry - code->address));
    thread->parked_count = thread->call_depth = 0;
    thread->has_signalled = false;
}

/* Each thread runs up to the next barrier before another starts. Every other group takes them
 * backwards, so that a missing barrier shows whichever thread reads too early. */
static void run_group(const uint32_t id[3], bool is_backwards, size_t id_bytes)
{
    fill_with_noise(local_memory, group.local.bytes);
    bool is_started = false;
    for (uint32_t ended = 0; ended < launch->threads; is_started = true) {
        struct thread *waiting = NULL;
        for (uint32_t i = 0; i < launch->threads; i++) {
            uint32_t index = is_backwards ? launch->threads - 1 - i : i;
            if (!is_started)
                start_thread(index, id, id_bytes);
            thread_run(&threads[index]);
            ended += threads[index].state == ENDED;
            waiting = threads[index].state == AT_BARRIER ? &threads[index] : waiting;
        }
        if (waiting && (ended || !launch->has_barrier))
            thread_stop(waiting, waiting->next - 1,
                        ended ? "some threads have ended without reaching this barrier"
                              : "the launch has no barrier");
    }
}

/* One from each of `shares` equal shares, at a place that falls in step with no layout. */
static uint64_t pick_group(uint64_t share, uint64_t shares, uint64_t groups)
{
    uint64_t first = (__uint128_t)share * groups / shares;
    uint64_t end = (__uint128_t)(share + 1) * groups / shares;
    return first + ((share + 1) * 0x9e3779b97f4a7c15 >> 32) % (end - first);
}

void run_launch(const struct launch *next)
{
    launch = next;
    code = code_find(launch->space, launch->entry);
    if (launch->threads > MAX_THREADS || code->registers > launch->registers ||
        (code->has_dpas && !launch->has_systolic))
        fault("kernel \"%s\" cannot run in groups of %u threads, with %u registers and the matrix "
              "engine %s",
              code->name, launch->threads, launch->registers, launch->has_systolic ? "on" : "off");
    group = (struct group){
        .kernel_name = code->name,
        .local = {.host = local_memory, .bytes = launch->local_bytes, .has_atomics = true},
        .payload = space_find(launch->space, launch->state->general + launch->payload_offset),
        .register_bytes = settings.model->generation->dialect.register_bytes,
        .counts_lines = settings.counts_path,
    };
    group.payload.start -= address_of(launch->state->general);

    uint64_t counts[3];
    for (int i = 0; i < 3; i++) {
        if (launch->end_group[i] <= launch->first_group[i]) /* The other tile has all the work. */
            return;
        counts[i] = launch->end_group[i] - launch->first_group[i];
    }
    struct tally tally = counts_start(code, counts[0] * counts[1] * counts[2]);
    bool is_sampled = *code->name && settings.sample && settings.sample < tally.groups;
    uint64_t groups_to_run = is_sampled ? settings.sample : tally.groups;
    size_t id_bytes = make_local_ids();
    for (; tally.groups_run < groups_to_run; tally.groups_run++) {
        uint64_t number = pick_group(tally.groups_run, groups_to_run, tally.groups);
        const uint32_t id[3] = {launch->first_group[0] + number % counts[0],
                                launch->first_group[1] + number / counts[0] % counts[1],
                                launch->first_group[2] + number / counts[0] / counts[1]};
        run_group(id, number % 2, id_bytes);
    }
    counts_record(code, &tally, launch->simd_width, launch->threads);
}
