/* Runs a launch: writes what a driver and the hardware would give each thread, and runs the
 * work-groups one after the other. */
#include "counts.h"
#include "execute/thread.h"
#include "kernel.h"
#include "simulator.h"

#include <fenv.h>
#include <string.h>

enum {
    MAX_THREADS = 64,
    MAX_LOCAL_BYTES = 128 << 10,
    MAX_ID_BYTES = 3 * 2 * MAX_LANES,
    PAYLOAD_SLACK_BYTES = 256, /* A kernel loads whole registers, and may pass the end. */
    NOISE_STARTS = 4093,
};

/* One launch runs at a time, so they all use the same storage. */
static struct thread threads[MAX_THREADS];
static struct group group;
static struct window resident[MAX_PARAMETERS + 2];
static uint8_t arguments[MAX_ARGUMENT_BYTES], local_memory[MAX_LOCAL_BYTES];
static uint8_t payload[MAX_ARGUMENT_BYTES + MAX_THREADS * MAX_ID_BYTES + PAYLOAD_SLACK_BYTES];

/* How a launch's threads start. */
struct start {
    const struct launch *launch;
    const struct kernel *kernel;
    struct instruction *entry;
    uint32_t items, thread_count;
    uint32_t id_bytes;         /* of each thread, in whole registers */
    uint32_t ids_offset;       /* in the payload */
    bool has_ids_in_registers; /* or else the kernel loads them */
};

static void fill_with_noise(void *to, size_t bytes)
{
    static uint64_t noise[MAX_LOCAL_BYTES / 8 + NOISE_STARTS], state = 1, turn;
    for (size_t i = 0; !turn && i < sizeof noise / sizeof *noise; i++) {
        state = state * 6364136223846793005 + 1442695040888963407;
        noise[i] = state ^ state >> 32;
    }
    memcpy(to, noise + ++turn * 61 % NOISE_STARTS, bytes);
}

static void make_resident(const struct allocation *allocation)
{
    resident[group.resident_count++] = (struct window){
        .start = (uintptr_t)allocation->base,
        .bytes = allocation->size,
        .host = (uint8_t *)allocation->base,
        .has_atomics =
            allocation->type != ZE_MEMORY_TYPE_HOST || !simulator.gpu->lacks_host_atomics,
    };
}

static void write_arguments(ze_context_handle_t context, const struct launch *launch,
                            const struct kernel *kernel)
{
    const char *values[MAX_PARAMETERS], *value = launch->arguments;
    for (uint32_t i = 0; i < launch->signature->parameter_count; i++) {
        const struct parameter *parameter = &launch->signature->parameters[i];
        struct allocation allocation;
        void *pointer;
        if (parameter->kind == PARAMETER_POINTER && memcpy(&pointer, value, sizeof pointer) &&
            allocation_find(context, pointer, &allocation))
            make_resident(&allocation);
        values[i] = value;
        value += parameter->size;
    }
    resident[group.resident_count++] = kernel->constants;
    if (kernel->has_surface)
        memcpy(&group.surface, launch->arguments, sizeof group.surface);

    fill_with_noise(arguments, sizeof arguments);
    for (const struct payload_item *item = kernel->items; item < kernel->items + kernel->item_count;
         item++) {
        uint32_t words[3] = {0};
        for (int i = 0; i < 3; i++) {
            uint32_t size = launch->group_size[i], count = launch->group_count[i];
            words[i] = item->kind == ITEM_GROUP_SIZE    ? size
                       : item->kind == ITEM_GROUP_COUNT ? count
                       : item->kind == ITEM_GLOBAL_SIZE ? size * count
                                                        : 0;
        }
        if (item->kind == ITEM_PAYLOAD)
            words[0] = PAYLOAD_ADDRESS;
        if (item->kind == ITEM_CONSTANTS)
            memcpy(words, &kernel->constants.start, sizeof kernel->constants.start);
        if (item->kind == ITEM_POINTER || item->kind == ITEM_VALUE)
            memcpy(arguments + item->offset, values[item->argument] + item->argument_offset,
                   item->bytes);
        else if (item->kind != ITEM_LOCAL_IDS)
            memcpy(arguments + item->offset, words,
                   item->bytes < sizeof words ? item->bytes : sizeof words);
    }
}

/* The payload has the arguments after their inline part, and then each thread's local ids. */
static void write_payload(struct start *start)
{
    const struct kernel *kernel = start->kernel;
    const uint32_t *size = start->launch->group_size;
    uint32_t dimension_bytes = 2 * kernel->simd_width < group.register_bytes
                                   ? group.register_bytes
                                   : 2 * kernel->simd_width;
    uint32_t dimensions = (kernel->local_id_bytes + dimension_bytes - 1) / dimension_bytes;
    start->id_bytes = dimensions * dimension_bytes;
    start->ids_offset = kernel->argument_bytes > kernel->inline_bytes
                            ? kernel->argument_bytes - kernel->inline_bytes
                            : 0;
    group.payload.bytes =
        start->ids_offset + start->thread_count * start->id_bytes + PAYLOAD_SLACK_BYTES;
    fill_with_noise(payload, group.payload.bytes);
    memcpy(payload, arguments + kernel->inline_bytes, start->ids_offset);
    for (uint32_t item = 0; item < start->items; item++) {
        uint16_t ids[3] = {item % size[0], item / size[0] % size[1], item / size[0] / size[1]};
        uint8_t *to = payload + start->ids_offset + item / kernel->simd_width * start->id_bytes +
                      item % kernel->simd_width * 2;
        for (uint32_t i = 0; i < dimensions; i++)
            memcpy(to + i * dimension_bytes, &ids[i], 2);
    }
    /* The hardware makes the ids unless it would have to divide by other than a power of two. */
    bool needs_division =
        (dimensions > 1 && size[0] & (size[0] - 1)) || (dimensions > 2 && size[1] & (size[1] - 1));
    start->has_ids_in_registers = !kernel->entry_without_ids || !needs_division;
    start->entry =
        code_at(kernel->code, start->has_ids_in_registers ? kernel->entry_without_ids : 0);
}

static void start_thread(const struct start *start, uint32_t index, const uint32_t group_id[3])
{
    const struct kernel *kernel = start->kernel;
    struct thread *thread = &threads[index];
    struct registers *registers = &thread->registers;
    fill_with_noise(registers->general, kernel->registers * group.register_bytes);
    fill_with_noise(registers->accumulator,
                    offsetof(struct registers, control) - offsetof(struct registers, accumulator));
    uint32_t lanes = start->items - index * kernel->simd_width;
    registers->active =
        (uint32_t)((1ULL << (lanes < kernel->simd_width ? lanes : kernel->simd_width)) - 1);
    registers->state[2] = registers->active;
    registers->control[0] = 0;

    const uint32_t header[16] = {
        [14] = PAYLOAD_ADDRESS, [0] = PAYLOAD_ADDRESS, [1] = group_id[0], [2] = index,
        [6] = group_id[1],      [7] = group_id[2]};
    memcpy(registers->general, header, group.register_bytes);
    uint8_t *next = registers->general + group.register_bytes;
    if (start->has_ids_in_registers) {
        memcpy(next, payload + start->ids_offset + index * start->id_bytes, start->id_bytes);
        next += start->id_bytes;
    }
    /* Gen12LP leaves one register for the ids of a kernel that has none. */
    bool preloads = simulator.gpu->generation->preloads_arguments;
    next += preloads && !start->id_bytes ? group.register_bytes : 0;
    memcpy(next, arguments, preloads ? kernel->argument_bytes : kernel->inline_bytes);
    thread->group = &group;
    thread->next = start->entry;
    thread->parked_count = 0;
    thread->has_signalled = false;
}

/* Each thread runs up to the next barrier before another starts. Every other group takes them
 * backwards, so that a missing barrier shows whichever thread reads too early. */
static void run_group(const struct start *start, uint64_t number)
{
    const uint32_t *count = start->launch->group_count;
    const uint32_t id[3] = {number % count[0], number / count[0] % count[1],
                            number / count[0] / count[1]};
    fill_with_noise(local_memory, group.local.bytes);
    bool is_started = false;
    for (uint32_t ended = 0; ended < start->thread_count; is_started = true) {
        struct thread *waiting = NULL;
        for (uint32_t i = 0; i < start->thread_count; i++) {
            uint32_t index = number % 2 ? start->thread_count - 1 - i : i;
            if (!is_started)
                start_thread(start, index, id);
            thread_run(&threads[index]);
            ended += threads[index].state == ENDED;
            waiting = threads[index].state == AT_BARRIER ? &threads[index] : waiting;
        }
        if (waiting && ended)
            thread_stop(waiting, waiting->next - 1,
                        "some threads have ended without reaching this barrier");
    }
}

static bool run_groups(const struct start *start)
{
    if (setjmp(group.on_stop)) {
        report("kernel %s stopped at 0x%04X, as %s:\n    %s", start->kernel->name,
               group.stopped_at->address, group.stop_reason, group.stopped_at->text);
        return false;
    }
    const uint32_t *count = start->launch->group_count;
    uint64_t total = (uint64_t)count[0] * count[1] * count[2], done = 0;
    uint64_t step = total < 16ULL * simulator.sample ? 1 : simulator.sample;
    struct counts before = counts_sum(start->kernel->code);
    for (uint64_t number = step / 2; number < total; number += step, done++)
        run_group(start, number);
    return counts_record(start->launch, before, total, done);
}

bool backend_launch(ze_context_handle_t context, const struct launch *launch, struct span *span)
{
    const struct kernel *kernel = launch->signature->state;
    if (!code_decode(kernel->code))
        return false;
    group = (struct group){
        .local = {.host = local_memory,
                  .bytes = launch->signature->local_bytes,
                  .has_atomics = true},
        .payload = {.host = payload, .start = PAYLOAD_ADDRESS},
        .resident = resident,
        .register_bytes = simulator.gpu->generation->dialect.register_bytes,
        .counts_lines = simulator.counts_path,
    };
    struct start start = {.launch = launch, .kernel = kernel};
    start.items = launch->group_size[0] * launch->group_size[1] * launch->group_size[2];
    start.thread_count = (start.items + kernel->simd_width - 1) / kernel->simd_width;
    if (start.thread_count > MAX_THREADS ||
        group.local.bytes > simulator.gpu->generation->local_bytes) {
        report("a work-group of kernel %s does not fit a core", kernel->name);
        return false;
    }
    write_arguments(context, launch, kernel);
    write_payload(&start);
    if (simulator.gpu->generation->has_global_payload)
        resident[group.resident_count++] = group.payload;

    /* The caller's thread may have any rounding mode, or flush subnormal numbers. */
    fenv_t environment;
    fegetenv(&environment);
    fesetenv(FE_DFL_ENV);
    bool is_done = start.entry && run_groups(&start);
    fesetenv(&environment);
    return is_done;
}
