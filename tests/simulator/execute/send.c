/* Messages to memory. Every access is checked, for its range and its alignment. */
#include "lanes.h"

#include <inttypes.h>

enum { LINE_BYTES = 64, LOCAL_TAG = 0x10000000 };

static const char *const space_names[] = {
    [GLOBAL] = "the allocations that the kernel was given",
    [LOCAL] = "the group's local memory",
    [PAYLOAD] = "the arguments",
};

INLINE bool holds(struct window window, uint64_t address, uint64_t bytes)
{
    return address - window.start < window.bytes && address - window.start + bytes <= window.bytes;
}

static struct window find_window(const struct group *group, enum space space, uint64_t address)
{
    struct window window = space == LOCAL ? group->local : group->payload;
    if (space == LOCAL) /* A local address may carry a tag, which the hardware ignores. */
        window.start = address & LOCAL_TAG;
    for (uint32_t i = 0; space == GLOBAL && i < group->resident_count; i++)
        if (holds(group->resident[i], address, 1))
            return group->resident[i];
    return space == GLOBAL ? (struct window){0} : window;
}

/* Finds each enabled lane's bytes. */
static void locate(struct thread *thread, const struct instruction *in, const uint8_t *addresses,
                   uint32_t lanes, uint8_t **out)
{
    const struct message message = *in->message;
    uint64_t bytes = (uint64_t)message.elements * message.element_bytes;
    uint64_t base = message.is_in_surface ? thread->group->surface : 0;
    if (message.has_base)
        memcpy(&base, &thread->registers.scalar[message.base], sizeof base);
    base += (uint64_t)(int64_t)message.address_offset;
    struct window window = {0};
    while (lanes) {
        size_t lane = next_lane(&lanes);
        uint64_t index = 0;
        copy_element(&index, addresses + lane * message.address_bytes, message.address_bytes);
        index = message.has_signed_indices ? (uint64_t)(int32_t)index : index;
        uint64_t address = base + index * message.address_scale;
        address = message.space == GLOBAL ? address : (uint32_t)address;
        if (!holds(window, address, bytes)) {
            window = find_window(thread->group, message.space, address);
            if (!holds(window, address, bytes))
                thread_stop(thread, in,
                            "lane %zu reaches %" PRIu64 " bytes at 0x%" PRIx64 ", outside %s", lane,
                            bytes, address, space_names[message.space]);
            if (message.access == ATOMIC && !window.has_atomics)
                thread_stop(thread, in, "this GPU has no atomics on host memory");
        }
        if (address & (message.alignment - 1))
            thread_stop(thread, in, "lane %zu's address 0x%" PRIx64 " is no multiple of %u", lane,
                        address, message.alignment);
        out[lane] = window.host + (address - window.start);
    }
}

/* How many different cache lines one message touches. */
static uint32_t count_lines(const struct message *message, uint32_t lanes, uint8_t *const *memory)
{
    uintptr_t lines[MAX_LANES * 9], bytes = (uintptr_t)message->elements * message->element_bytes;
    uint32_t count = 0;
    while (lanes) {
        uintptr_t start = (uintptr_t)memory[next_lane(&lanes)];
        for (uintptr_t line = start / LINE_BYTES; line <= (start + bytes - 1) / LINE_BYTES;
             line++) {
            uint32_t i = count;
            while (i && lines[i - 1] != line)
                i--;
            if (!i)
                lines[count++] = line;
        }
    }
    return count;
}

static uint32_t combine(enum atomic atomic, uint32_t old, uint32_t operand)
{
    switch (atomic) {
    case ATOMIC_ADD:
        return old + operand;
    case ATOMIC_SUB:
        return old - operand;
    case ATOMIC_INC:
        return old + 1;
    case ATOMIC_AND:
        return old & operand;
    case ATOMIC_OR:
        return old | operand;
    default:
        return old ^ operand;
    }
}

static void run_atomic(const struct message *message, uint32_t lanes, uint8_t *const *memory,
                       const uint8_t *data, uint8_t *result)
{
    while (lanes) {
        size_t lane = next_lane(&lanes);
        uint32_t *at = (uint32_t *)memory[lane], old = __atomic_load_n(at, __ATOMIC_RELAXED),
                 operand;
        memcpy(&operand, data + lane * 4, 4);
        while (!__atomic_compare_exchange_n(at, &old, combine(message->atomic, old, operand), false,
                                            __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            continue;
        memcpy(result + lane * 4, &old, 4);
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
                memcpy(at, data + slot, bytes);
                continue;
            }
            if (bytes < 4)
                memset(result + slot, 0, 4);
            memcpy(result + slot, at, bytes);
        }
    }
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

    uint8_t *memory[MAX_LANES];
    lanes = message->is_block ? 1 : lanes;
    locate(thread, in, sources + message->addresses, lanes, memory);
    message->sent++;
    message->bytes +=
        (uint64_t)__builtin_popcount(lanes) * message->elements * message->element_bytes;
    if (thread->group->counts_lines && message->space == GLOBAL)
        message->lines += count_lines(message, lanes, memory);

    const uint8_t *data = sources + message->data;
    uint8_t *result = register_at(thread, message->result);
    if (message->access == PREFETCH)
        return;
    if (message->access == ATOMIC)
        run_atomic(message, lanes, memory, data, result);
    else if (message->element_bytes == 4)
        move_elements(*message, 4, lanes, memory, data, result);
    else if (message->element_bytes == 2)
        move_elements(*message, 2, lanes, memory, data, result);
    else if (message->element_bytes == 1)
        move_elements(*message, 1, lanes, memory, data, result);
    else
        move_elements(*message, message->element_bytes, lanes, memory, data, result);
}
