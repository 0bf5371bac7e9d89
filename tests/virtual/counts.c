#include "counts.h"

#include "gpu.h"

#include <inttypes.h>
#include <stdio.h>

static const char *const counter_names[COUNTERS] = {
    [INSTRUCTIONS] = "instructions", [INTEGER_REGISTERS] = "integer", [FLOAT_REGISTERS] = "float",
    [MATHS_REGISTERS] = "maths",     [F64_REGISTERS] = "f64",         [MESSAGES] = "messages",
    [STORE_LINES] = "store_lines",   [LOAD_LINES] = "load_lines",     [LOCAL_LINES] = "local_lines",
    [BANK_CONFLICTS] = "conflicts",  [STORED_BYTES] = "stored_bytes",
};

static void add_instruction(uint64_t sum[COUNTERS], const struct instruction *in)
{
    const struct message *message = in->message;
    sum[INSTRUCTIONS] += in->runs;
    if (in->pipe != NO_PIPE)
        sum[INTEGER_REGISTERS + in->pipe - INTEGER_PIPE] += in->runs * in->span;
    if (message && message->memory == LOCAL) {
        sum[LOCAL_LINES] += message->lines;
        sum[BANK_CONFLICTS] += message->conflicts;
    } else if (message && message->memory == GLOBAL) {
        sum[MESSAGES] += message->sent;
        sum[message->access == STORE ? STORE_LINES : LOAD_LINES] += message->lines;
        sum[STORED_BYTES] += message->access == STORE ? message->bytes : 0;
    }
}

static void add_up(uint64_t sum[COUNTERS], const struct code *code)
{
    for (size_t i = 0; settings.counts_path && i < code->count; i++)
        add_instruction(sum, &code->instructions[i]);
}

struct tally counts_start(const struct code *code, uint64_t groups)
{
    struct tally tally = {groups};
    add_up(tally.before, code);
    return tally;
}

static FILE *open_to_append(const char *path)
{
    FILE *file = fopen(path, "a");
    if (!file)
        fault("cannot write to %s", path);
    return file;
}

void counts_record(const struct code *code, const struct tally *tally, uint32_t simd_width,
                   uint32_t threads)
{
    if (!settings.counts_path || !tally->groups)
        return;
    FILE *file = open_to_append(settings.counts_path);
    fprintf(file,
            "{\"kernel\": \"%s\", \"simd\": %u, \"threads\": %u, \"groups\": %" PRIu64
            ", \"groups_run\": %" PRIu64,
            code->name, simd_width, threads, tally->groups, tally->groups_run);
    uint64_t after[COUNTERS] = {0};
    add_up(after, code);
    for (int i = 0; i < COUNTERS; i++)
        fprintf(file, ", \"%s\": %" PRIu64, counter_names[i], after[i] - tally->before[i]);
    fputs("}\n", file);
    fclose(file);
}

/* Such as "store-global-16", for 16 bytes in each lane. It is the same on every GPU. */
static void write_kind(FILE *file, const struct instruction *in)
{
    static const char *const accesses[] = {
        [LOAD] = "load", [PREFETCH] = "prefetch", [STORE] = "store", [ATOMIC] = "atomic"};
    static const char *const memories[] = {
        [GLOBAL] = "global", [LOCAL] = "local", [PAYLOAD] = "payload"};
    const struct message *message = in->message;
    if (message && message->elements)
        fprintf(file, "%s-%s-%u", accesses[message->access], memories[message->memory],
                message->elements * message->element_bytes);
    else
        fputs(in->opcode == OP_UNKNOWN ? "unknown" : "-", file);
}

/* Such as "instructions=4,integer=8". */
static void write_counts(FILE *file, const struct instruction *in)
{
    uint64_t counts[COUNTERS] = {0};
    add_instruction(counts, in);
    for (int i = 0; i < COUNTERS; i++)
        if (i == INSTRUCTIONS || counts[i])
            fprintf(file, "%s%s=%" PRIu64, i ? "," : "", counter_names[i], counts[i]);
}

/* A line has: the instruction's counts, how often it reached memory, its kind, its address and its
 * text. */
static void write_listing(FILE *file, const struct code *code)
{
    /* The compiler pads a kernel after the instruction that ends its thread. */
    size_t count = code->count;
    while (count && !code->instructions[count - 1].message &&
           !is_flow(code->instructions[count - 1].opcode))
        count--;
    fprintf(file, "kernel %s\n", code->name);
    for (const struct instruction *in = code->instructions; in < code->instructions + count; in++) {
        write_counts(file, in);
        fprintf(file, " %" PRIu64 " ", in->message ? in->message->sent : 0);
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
    FILE *file = settings.profile_path ? open_to_append(settings.profile_path) : NULL;
    if (!file)
        return;
    gpu_lock();
    for (const struct code *code = code_list(); code; code = code->next)
        if (*code->name)
            write_listing(file, code);
    gpu_unlock();
    fclose(file);
}
