/* The layouts of the walkers, and their signals. */
#include "launch.h"

#include <string.h>

enum signal_kind { NO_SIGNAL, SIGNAL_VALUE, SIGNAL_ATOMIC, SIGNAL_TIMES };
enum { DESCRIPTOR_WORDS = 8, SIGNAL_WORDS = 5 };

static bool is_since(uint32_t ip)
{
    return settings.model->ip >= ip;
}

static enum signal_kind kind_of(const uint32_t *signal)
{
    return is_since(IP(35, 0)) ? field(signal[0], 17, 16) : field(signal[0], 1, 0);
}

static void add_signal(struct launch *out, const uint32_t *signal)
{
    if (kind_of(signal) != NO_SIGNAL)
        out->signals[out->signal_count++] = signal;
}

/* Returns the descriptor of the kernel. */
static const uint32_t *read_gen12lp_walker(struct launch *out, const uint32_t *w)
{
    const size_t bytes = DESCRIPTOR_WORDS * sizeof *w;
    const uint32_t *descriptor =
        space_at(out->space,
                 out->state->dynamic + out->state->descriptors + bytes * field(w[1], 5, 0), bytes);
    memcpy(out->first_group, (uint32_t[]){w[5], w[8], w[11]}, sizeof out->first_group);
    memcpy(out->end_group, (uint32_t[]){w[7], w[10], w[12]}, sizeof out->end_group);
    out->threads = field(w[4], 5, 0) + 1;
    out->last_thread_lanes = w[13];
    out->own_bytes = 32 * field(descriptor[5], 31, 16);
    out->shared_bytes = 32 * field(descriptor[7], 7, 0);
    out->local_bytes = (1U << field(descriptor[6], 20, 16)) / 2 << 10;
    out->has_barrier = field(descriptor[6], 21, 21);
    return descriptor;
}

static void read_groups(struct launch *out, const uint32_t *w)
{
    for (int i = 0; i < 3; i++) {
        out->group_size[i] = field(w[6], 10 * i + 9, 10 * i) + 1;
        out->end_group[i] = w[7 + i];
        out->first_group[i] = w[10 + i];
    }
    if (field(w[0], 9, 9) && field(w[2], 31, 30)) { /* Each tile takes a part of one dimension. */
        uint32_t i = field(w[2], 31, 30) - 1, part = w[14];
        out->first_group[i] = out->state->tile * part;
        if (out->end_group[i] > out->first_group[i] + part)
            out->end_group[i] = out->first_group[i] + part;
    }
}

static const uint32_t *read_compute_walker(struct launch *out, const uint32_t *w)
{
    static const uint16_t local_kib[16] = {0,  1,  2,  4,   8,   16,  32, 64,
                                           24, 48, 96, 128, 192, 256, 384};
    const uint32_t *descriptor = w + (is_since(IP(20, 0)) ? 19 : 18);
    const uint32_t *signal = descriptor + DESCRIPTOR_WORDS;
    read_groups(out, w);
    out->threads = field(descriptor[5], 9, 0);
    out->last_thread_lanes = w[5];
    out->local_bytes = local_kib[field(descriptor[5], 19, 16)] << 10;
    out->has_barrier = field(descriptor[5], 30, 28);
    /* Only Arc A-series and its integrated kin can turn the matrix engine off. */
    out->has_systolic = settings.model->generation->dialect.register_bytes == 64 ||
                        field(w[0], 14, 14) || out->state->has_systolic;
    if (is_since(IP(30, 0)))
        out->registers = 32 * (field(descriptor[2], 28, 26) + 1);
    out->inline_data = signal + SIGNAL_WORDS;
    out->inline_bytes = field(w[4], 25, 25) ? 32 : 0;
    out->id_dimensions = field(w[4], 29, 29) ? field(w[4], 28, 26) : 0;
    out->id_order = field(w[4], 24, 22);
    if (out->id_dimensions && field(w[4], 21, 19))
        fault("it lacks tiled local ids");
    add_signal(out, signal);
    if (is_since(IP(35, 0))) { /* The address of the other arguments is among the inline ones. */
        out->inline_bytes *= 2;
        out->payload_offset = 0;
        for (size_t i = 0; i < 3; i++)
            add_signal(out, w + 48 + SIGNAL_WORDS * i);
    }
    return descriptor;
}

struct launch read_walker(const struct space *space, const struct walker *walker)
{
    const uint32_t *w = walker->words;
    struct launch out = {space, &walker->state, .simd_width = 8 << field(w[4], 31, 30),
                         .registers = walker->state.has_large_registers ? 256 : 128,
                         .payload_offset = w[3] & ~63U};
    const uint32_t *descriptor =
        is_since(IP(12, 55)) ? read_compute_walker(&out, w) : read_gen12lp_walker(&out, w);
    out.entry = walker->state.instruction + (qword(descriptor) & ~63ULL);
    out.binding_table = descriptor[4] & 0x1fffe0;
    return out;
}

void send_signals(const struct launch *launch, uint64_t start_ticks)
{
    enum { CONTEXT_START, GLOBAL_START, CONTEXT_END, GLOBAL_END };
    const uint64_t bytes = is_since(IP(20, 0)) ? 8 : 4, end_ticks = gpu_ticks();
    for (uint32_t i = 0; i < launch->signal_count; i++) {
        const uint32_t *signal = launch->signals[i];
        uint64_t at =
            qword(signal + 1) + (uint64_t)launch->state->tile * launch->state->tile_offset;
        if (kind_of(signal) == SIGNAL_ATOMIC)
            fault("it lacks the signal %08x", signal[0]);
        if (kind_of(signal) == SIGNAL_VALUE) {
            store_for_host(launch->space, at, qword(signal + 3), 8);
            continue;
        }
        store_for_host(launch->space, at + CONTEXT_START * bytes, start_ticks, bytes);
        store_for_host(launch->space, at + GLOBAL_START * bytes, start_ticks, bytes);
        store_for_host(launch->space, at + GLOBAL_END * bytes, end_ticks, bytes);
        /* The host polls this one, and takes 1 for "not yet". */
        store_for_host(launch->space, at + CONTEXT_END * bytes, end_ticks | 2, bytes);
    }
}
