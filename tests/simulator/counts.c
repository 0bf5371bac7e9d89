#include "counts.h"

#include "simulator.h"

#include <inttypes.h>
#include <string.h>

static const char *const counter_names[COUNTERS] = {
    [INSTRUCTIONS] = "instructions",     [CYCLES] = "cycles",           [MESSAGES] = "messages",
    [LOCAL_MESSAGES] = "local_messages", [STORE_LINES] = "store_lines", [LOAD_LINES] = "load_lines",
    [STORED_BYTES] = "stored_bytes",
};

struct counts counts_sum(const struct code *code)
{
    struct counts sum = {0};
    for (size_t i = 0; simulator.counts_path && i < code->count; i++) {
        const struct instruction *in = &code->instructions[i];
        const struct message *message = in->message;
        sum.of[INSTRUCTIONS] += in->runs;
        sum.of[CYCLES] += in->runs * in->cycles;
        if (!message || message->space == PAYLOAD)
            continue;
        sum.of[message->space == GLOBAL ? MESSAGES : LOCAL_MESSAGES] += message->sent;
        sum.of[message->access == STORE ? STORE_LINES : LOAD_LINES] += message->lines;
        if (message->space == GLOBAL && message->access == STORE)
            sum.of[STORED_BYTES] += message->bytes;
    }
    return sum;
}

static FILE *open_to_append(const char *path)
{
    FILE *file = fopen(path, "a");
    if (!file)
        report("cannot write to %s", path);
    return file;
}

bool counts_record(const struct launch *launch, struct counts before, uint64_t groups,
                   uint64_t groups_run)
{
    if (!simulator.counts_path)
        return true;
    FILE *file = open_to_append(simulator.counts_path);
    if (!file)
        return false;
    const struct kernel *kernel = launch->signature->state;
    const uint32_t *size = launch->group_size;
    fprintf(file,
            "{\"kernel\": \"%s\", \"simd\": %u, \"group_size\": %u, \"groups\": %" PRIu64
            ", \"groups_run\": %" PRIu64,
            kernel->name, kernel->simd_width, size[0] * size[1] * size[2], groups, groups_run);
    struct counts after = counts_sum(kernel->code);
    for (int i = 0; i < COUNTERS; i++)
        fprintf(file, ", \"%s\": %" PRIu64, counter_names[i], after.of[i] - before.of[i]);
    fputs("}\n", file);
    return fclose(file) == 0;
}

/* Such as "store-global-16", for 16 bytes in each lane. It is the same on every GPU. */
static void write_kind(FILE *file, const struct instruction *in)
{
    static const char *const accesses[] = {
        [LOAD] = "load", [PREFETCH] = "prefetch", [STORE] = "store", [ATOMIC] = "atomic"};
    static const char *const spaces[] = {
        [GLOBAL] = "global", [LOCAL] = "local", [PAYLOAD] = "payload"};
    const struct message *message = in->message;
    if (message && message->elements)
        fprintf(file, "%s-%s-%u", accesses[message->access], spaces[message->space],
                message->elements * message->element_bytes);
    else
        fputs(in->opcode == OP_UNKNOWN ? "unknown" : "-", file);
}

/* A line has: how often the instruction ran, how often it reached memory, its kind, its address
 * and its text. */
static void write_listing(FILE *file, const struct code *code)
{
    /* The compiler pads a kernel after the instruction that ends its thread. */
    size_t count = code->count;
    while (count && !code->instructions[count - 1].message &&
           !is_flow(code->instructions[count - 1].opcode))
        count--;
    fprintf(file, "kernel %s\n", code->name);
    for (const struct instruction *in = code->instructions; in < code->instructions + count; in++) {
        fprintf(file, "%" PRIu64 " %" PRIu64 " ", in->runs, in->message ? in->message->sent : 0);
        write_kind(file, in);
        fprintf(file, " %04X ", in->address);
        for (const char *at = in->text; *at; at++)
            if (*at != ' ' || (at[1] && at[1] != ' '))
                fputc(*at, file);
        fputc('\n', file);
    }
}

__attribute__((destructor)) static void write_profile(void)
{
    FILE *file = simulator.profile_path ? open_to_append(simulator.profile_path) : NULL;
    if (!file)
        return;
    for (const struct code *code = code_list(); code; code = code->next)
        write_listing(file, code);
    fclose(file);
}
