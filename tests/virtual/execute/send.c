/* Messages to memory. Every access is checked, for its range and its alignment. */
#include "gpu.h"
#include "lanes.h"

#include <inttypes.h>

enum { LINE_BYTES = 64, MAX_BLOCK_BYTES = 512, LOCAL_TAG = 0x10000000 };

static const char *const memory_names[] = {
    [GLOBAL] = "the allocations that are resident",
    [LOCAL] = "the group's local memory",
    [PAYLOAD] = "the arguments",
};

INLINE bool holds(struct window window, uint64_t address, uint64_t bytes)
{
    return address - window.start < window.bytes && address - window.start + bytes <= window.bytes;
}

/* Where each lane's bytes are. Those of one lane may lie in two windows, on two tiles or in two
 * mappings. Then they are joined in `seam` for the time of the message. */
struct places {
    uint8_t *of[MAX_LANES];
    uint8_t *seam_halves[2], seam[MAX_BLOCK_BYTES];
    size_t seam_bytes[2];
};

static struct window find_window(struct group *group, enum memory memory, uint64_t address)
{
    if (memory == GLOBAL) {
        struct window *recent = group->recent;
        if (!holds(recent[0], address, 1)) {
            struct window found = holds(recent[1], address, 1) ? recent[1] : find_memory(address);
            recent[1] = recent[0];
            recent[0] = found;
        }
        return recent[0];
    }
    struct window window = memory == LOCAL ? group->local : group->payload;
    if (memory == LOCAL) /* A local address may carry a tag, which the hardware ignores. */
        window.start = address & LOCAL_TAG;
    return window;
}

static bool join_seam(struct places *out, struct window first, uint64_t address, uint64_t bytes)
{
    uint64_t end = first.start + first.bytes;
    struct window second = find_memory(end);
    if (out->seam_halves[0] || !holds(first, address, 1) ||
        !holds(second, end, address + bytes - end))
        return false;
    out->seam_halves[0] = first.host + (address - first.start);
    out->seam_halves[1] = second.host + (end - second.start);
    out->seam_bytes[0] = end - address;
    out->seam_bytes[1] = address + bytes - end;
    memcpy(mempcpy(out->seam, out->seam_halves[0], out->seam_bytes[0]), out->seam_halves[1],
           out->seam_bytes[1]);
    return true;
}

static struct surface surface_of(struct thread *thread, const struct message *message)
{
    uint32_t handle = message->surface;
    if (message->surface_register)
        memcpy(&handle, register_at(thread, message->surface_register), sizeof handle);
    return find_surface(thread, message->surface_kind, handle);
}

static void locate(struct thread *thread, const struct instruction *in, const uint8_t *addresses,
                   uint32_t lanes, struct places *out)
{
    const struct message message = *in->message;
    uint64_t bytes = (uint64_t)message.elements * message.element_bytes;
    struct surface surface =
        message.surface_kind ? surface_of(thread, &message) : (struct surface){0};
    if (message.has_base)
        memcpy(&surface.start, &thread->registers.scalar[message.base], sizeof surface.start);
    uint64_t mask = message.memory == GLOBAL ? address_of(UINT64_MAX) : UINT32_MAX;
    struct window window = {0};
    out->seam_halves[0] = NULL;
    while (lanes) {
        size_t lane = next_lane(&lanes);
        uint64_t index = 0;
        copy_element(&index, addresses + lane * message.address_bytes, message.address_bytes);
        index = message.has_signed_indices ? (uint64_t)(int32_t)index : index;
        uint64_t offset = index * message.address_scale + (uint64_t)(int64_t)message.address_offset;
        if (message.surface_kind && (offset = (uint32_t)offset) + bytes > surface.bytes)
            thread_stop(thread, in,
                        "lane %zu reaches offset %" PRIu64 " of a surface of %" PRIu64 " bytes",
                        lane, offset, surface.bytes);
        uint64_t address = (surface.start + offset) & mask;
        if (address & (message.alignment - 1))
            thread_stop(thread, in, "lane %zu's address 0x%" PRIx64 " is no multiple of %u", lane,
                        address, message.alignment);
        if (!holds(window, address, bytes))
            window = find_window(thread->group, message.memory, address);
        if (holds(window, address, bytes))
            out->of[lane] = window.host + (address - window.start);
        else if (message.memory == GLOBAL && join_seam(out, window, address, bytes))
            out->of[lane] = out->seam;
        else
            thread_stop(thread, in,
                        "lane %zu reaches %" PRIu64 " bytes at 0x%" PRIx64 ", outside %s", lane,
                        bytes, address, memory_names[message.memory]);
        if (message.access == ATOMIC && !window.has_atomics)
            thread_stop(thread, in, "this GPU has no atomics on host memory");
    }
}

/* Returns the set's new size. */
INLINE uint32_t add_if_new(uintptr_t *set, uint32_t size, uintptr_t value)
{
    for (uint32_t i = size; i; i--)
        if (set[i - 1] == value)
            return size;
    set[size] = value;
    return size + 1;
}

/* How many different cache lines one message touches. */
static uint32_t count_lines(const struct message *message, uint32_t lanes, uint8_t *const *memory)
{
    uintptr_t lines[MAX_LANES * 9], bytes = (uintptr_t)message->elements * message->element_bytes;
    uint32_t count = 0;
    while (lanes) {
        uintptr_t start = (uintptr_t)memory[next_lane(&lanes)];
        for (uintptr_t line = start / LINE_BYTES; line * LINE_BYTES < start + bytes; line++)
            count = add_if_new(lines, count, line);
    }
    return count;
}

/* Local memory has 16 banks, each of which gives one word of 4 bytes in a cycle, to any number of
 * lanes. This is the most different words that one message takes from a bank. */
static uint32_t count_deepest_bank(const struct message *message, uint32_t lanes,
                                   uint8_t *const *memory)
{
    enum { WORD_BYTES = 4, BANKS = LINE_BYTES / WORD_BYTES };
    uintptr_t words[BANKS][MAX_LANES * 9];
    uintptr_t bytes = (uintptr_t)message->elements * message->element_bytes;
    uint32_t depths[BANKS] = {0}, deepest = 0;
    while (lanes) {
        uintptr_t start = (uintptr_t)memory[next_lane(&lanes)];
        for (uintptr_t word = start / WORD_BYTES; word * WORD_BYTES < start + bytes; word++) {
            uint32_t *depth = &depths[word % BANKS];
            *depth = add_if_new(words[word % BANKS], *depth, word);
            deepest = *depth > deepest ? *depth : deepest;
        }
    }
    return deepest;
}

static void count_message(const struct group *group, struct message *message, uint32_t lanes,
                          uint8_t *const *memory)
{
    uint32_t bytes = __builtin_popcount(lanes) * message->elements * message->element_bytes;
    message->sent++;
    message->bytes += bytes;
    if (group->counts_lines && message->memory == GLOBAL)
        message->lines += count_lines(message, lanes, memory);
    if (group->counts_lines && message->memory == LOCAL) {
        uint32_t lines = (bytes + LINE_BYTES - 1) / LINE_BYTES;
        uint32_t depth = count_deepest_bank(message, lanes, memory);
        message->lines += lines;
        message->conflicts += depth > lines ? depth - lines : 0;
    }
}

/* Values of 4 bytes come with their sign extended, which keeps both of their orders. */
static int64_t combine(enum atomic atomic, int64_t old, int64_t operand, int64_t second)
{
    uint64_t a = (uint64_t)old, b = (uint64_t)operand;
    union {
        uint32_t bits;
        float value;
    } x = {(uint32_t)a}, y = {(uint32_t)b}, sum = {.value = x.value + y.value};
    const uint64_t results[] = {
        [ATOMIC_READ] = a,
        [ATOMIC_SET] = b,
        [ATOMIC_SET_IF] = a == b ? (uint64_t)second : a,
        [ATOMIC_INC] = a + 1,
        [ATOMIC_DEC] = a - 1,
        [ATOMIC_ADD] = a + b,
        [ATOMIC_SUB] = a - b,
        [ATOMIC_MIN] = old < operand ? a : b,
        [ATOMIC_MAX] = old > operand ? a : b,
        [ATOMIC_UMIN] = a < b ? a : b,
        [ATOMIC_UMAX] = a > b ? a : b,
        [ATOMIC_AND] = a & b,
        [ATOMIC_OR] = a | b,
        [ATOMIC_XOR] = a ^ b,
        [ATOMIC_FADD] = sum.bits,
    };
    return (int64_t)results[atomic];
}

static int64_t read_signed(const uint8_t *at, size_t bytes)
{
    return bytes == 8 ? *(const int64_t *)at : *(const int32_t *)at;
}

/* One thread runs at a time, so these are atomic among kernels, though not against the host. */
static void run_atomic(const struct message *message, uint32_t lanes, uint8_t *const *memory,
                       const uint8_t *data, uint8_t *result)
{
    size_t bytes = message->element_bytes;
    while (lanes) {
        size_t lane = next_lane(&lanes), slot = lane * bytes;
        int64_t old = read_signed(memory[lane], bytes);
        int64_t next = combine(message->atomic, old, read_signed(data + slot, bytes),
                               read_signed(data + message->run_bytes + slot, bytes));
        memcpy(memory[lane], &next, bytes);
        memcpy(result + slot, &old, bytes);
    }
}

INLINE void move_elements(struct message message, size_t bytes, uint32_t lanes,
                          uint8_t *const *memory, const uint8_t *data, uint8_t *result)
{
    while (lanes) {
        size_t lane = next_lane(&lanes), slot = lane * message.slot_bytes;
        uint8_t *at = memory[lane];
        for (size_t i = 0; i < message.elements; i++, at += bytes, slot += message.run_bytes) {
            if (message.access == STORE) {
                if (bytes == 1 && message.memory == GLOBAL)
                    before_byte_store(at);
                memcpy(at, data + slot, bytes);
                continue;
            }
            if (bytes < 4)
                memset(result + slot, 0, 4);
            memcpy(result + slot, at, bytes);
        }
    }
}

/* Unlike other blocks, a spill leaves out the dwords of the lanes that are off. */
static void move_spill(const struct instruction *in, uint32_t enabled, uint8_t *to,
                       const uint8_t *from)
{
    for (size_t i = 0; i < in->message->element_bytes / 4; i++)
        if (enabled >> i % in->lanes & 1)
            memcpy(to + 4 * i, from + 4 * i, 4);
}

void execute_send(struct thread *thread, const struct instruction *in)
{
    struct message *message = in->message;
    uint32_t lanes = enabled_lanes(thread, in);
    if (!lanes || message->access == ACCESS_NONE)
        return;
    if (message->access == SIGNAL_BARRIER) {
        thread->has_signalled = true;
        return;
    }
    const uint8_t *sources = register_at(thread, 0);
    uint8_t gathered[MAX_GATHERED_REGISTERS][MAX_REGISTER_BYTES];
    for (uint32_t i = 0; i < message->gathered_registers; i++) {
        ptrdiff_t number = thread->registers.scalar[message->gather_list + i];
        memcpy(gathered[i], register_at(thread, number * MAX_REGISTER_BYTES), MAX_REGISTER_BYTES);
        sources = (const uint8_t *)gathered;
    }

    struct places places;
    uint8_t *const *memory = places.of;
    lanes = message->is_block ? 1 : lanes;
    locate(thread, in, sources + message->addresses, lanes, &places);
    count_message(thread->group, message, lanes, memory);

    const uint8_t *data = sources + message->data;
    uint8_t *result = register_at(thread, message->result);
    if (message->access == PREFETCH)
        return;
    if (message->access == ATOMIC)
        run_atomic(message, lanes, memory, data, result);
    else if (message->surface_kind == SURFACE_SCRATCH)
        move_spill(in, enabled_lanes(thread, in), message->access == STORE ? *memory : result,
                   message->access == STORE ? data : *memory);
    else if (message->element_bytes == 4)
        move_elements(*message, 4, lanes, memory, data, result);
    else if (message->element_bytes == 2)
        move_elements(*message, 2, lanes, memory, data, result);
    else if (message->element_bytes == 1)
        move_elements(*message, 1, lanes, memory, data, result);
    else
        move_elements(*message, message->element_bytes, lanes, memory, data, result);
    if (places.seam_halves[0] && message->access == STORE) {
        memcpy(places.seam_halves[0], places.seam, places.seam_bytes[0]);
        memcpy(places.seam_halves[1], places.seam + places.seam_bytes[0], places.seam_bytes[1]);
    }
}
