/* Fetches commands, and runs those that every engine has. Intel's names for them begin with MI_. */
#include "queue.h"

#include <string.h>

/* Registers, as offsets from their engine's base. There are 16 general ones, of 8 bytes. */
enum {
    TILE = 0x21c,
    TIMESTAMP = 0x358,
    CONTEXT_TIMESTAMP = 0x3a8,
    TILE_OFFSET = 0x3b4,
    PREDICATE = 0x3bc,
    GENERAL = 0x600,
    GENERAL_BYTES = 16 * 8,
};

/* clang-format off */
enum {
    NOOP = 0x00, SET_PREDICATE = 0x01, USER_INTERRUPT = 0x02, ARB_CHECK = 0x05, ARB_ON_OFF = 0x08,
    MEM_FENCE = 0x09, BATCH_BUFFER_END = 0x0a, FIRST_WITH_LENGTH = 0x10, MATH = 0x1a,
    SEMAPHORE_WAIT = 0x1c, STORE_DATA_IMM = 0x20, LOAD_REGISTER_IMM = 0x22,
    STORE_REGISTER_MEM = 0x24, FLUSH_DW = 0x26, LOAD_REGISTER_MEM = 0x29, LOAD_REGISTER_REG = 0x2a,
    ATOMIC_OP = 0x2f, BATCH_BUFFER_START = 0x31, SEMAPHORE_WAIT_64 = 0x3b,
};
/* clang-format on */

/* A register of this engine, or a dummy for one that tunes the rest of the chip. */
static uint32_t *register_of(struct queue *queue, uint32_t address)
{
    enum { RENDER_BASE = 0x2000, COPY_BASE = 0x22000 };
    static uint32_t dummy[2];
    uint32_t base = address & 0x7ff000, offset = address % ENGINE_REGISTER_BYTES;
    if (base && base != RENDER_BASE && base != COPY_BASE)
        return dummy;
    if (offset == TIMESTAMP || offset == CONTEXT_TIMESTAMP)
        memcpy(&queue->registers[offset / 4], &(uint64_t){gpu_ticks()}, sizeof(uint64_t));
    return &queue->registers[offset / 4];
}

/* An address in a command. Each tile may have a place of its own. */
static uint64_t address_in(const struct queue *queue, const uint32_t *words, bool is_for_tile)
{
    return (qword(words) & ~3ULL) +
           (is_for_tile ? queue->state.tile * queue->state.tile_offset : 0);
}

static uint64_t load(const struct queue *queue, uint64_t address, uint32_t bytes)
{
    const void *at = space_at(queue->batch->space, address, bytes);
    return bytes == 8 ? __atomic_load_n((const uint64_t *)at, __ATOMIC_ACQUIRE)
                      : __atomic_load_n((const uint32_t *)at, __ATOMIC_ACQUIRE);
}

static void run_atomic(struct queue *queue, const uint32_t *w)
{
    enum { MOVE = 4, ADD = 7, RETURN_REGISTER = GENERAL + 4 * 8 };
    uint32_t bytes = 4 << field(w[0], 20, 19), operation = field(w[0], 12, 8);
    if (operation < MOVE || operation > ADD)
        fault("it lacks the atomic command %08x", w[0]);
    if (field(w[0], 17, 17))
        finish_walkers(queue);
    uint64_t address = address_in(queue, w + 1, w[1] & 1), old = load(queue, address, bytes);
    uint64_t operand =
        field(w[0], 18, 18) ? w[3] | (uint64_t)w[5] << 32 : qword(register_of(queue, GENERAL));
    const uint64_t results[] = {operand, old + 1, old - 1, old + operand};
    store_for_host(queue->batch->space, address, results[operation - MOVE], bytes);
    if (field(w[0], 16, 16))
        memcpy(register_of(queue, RETURN_REGISTER), &old, sizeof old);
}

/* Each word is an operation and two operands: general registers, or those of the calculator. */
static void run_math(struct queue *queue, const uint32_t *w, uint32_t count)
{
    enum { LEFT = 0x20, RIGHT, RESULT = 0x31, IS_ZERO, CARRY };
    enum { LAST_FENCE = 2, GET = 0x80, GET_ZERO, GET_MEMORY, PUT = 0x180, PUT_MEMORY };
    enum { ADD = 0x100, SUBTRACT, AND, OR, XOR, SHIFT_LEFT, SHIFT_RIGHT };
    uint64_t r[0x40] = {0};
    memcpy(r, register_of(queue, GENERAL), GENERAL_BYTES);
    for (uint32_t i = 1; i < count; i++) {
        uint32_t code = field(w[i], 29, 20), x = field(w[i], 15, 10), y = field(w[i], 5, 0);
        uint64_t a = r[LEFT], b = r[RIGHT], inversion = -(uint64_t)field(w[i], 30, 30);
        if (code == GET || code == PUT || code == GET_ZERO) {
            r[x] = (code == GET_ZERO ? 0 : r[y]) ^ inversion;
        } else if (code == GET_MEMORY) {
            r[x] = load(queue, r[y], 8);
        } else if (code == PUT_MEMORY) {
            store_for_host(queue->batch->space, r[x], r[y], 8);
        } else if (code >= ADD && code <= SHIFT_RIGHT) {
            r[RESULT] = (uint64_t[]){
                a + b, a - b, a & b, a | b, a ^ b, a << b % 64, a >> b % 64}[code - ADD];
            r[IS_ZERO] = -(uint64_t)(r[RESULT] == 0);
            r[CARRY] = -(uint64_t)(code == ADD ? a + b < a : a < b);
        } else if (code > LAST_FENCE) {
            fault("it lacks the arithmetic %08x", w[i]);
        }
    }
    memcpy(register_of(queue, GENERAL), r, GENERAL_BYTES);
}

/* Xe3P's form is longer, and has a value of 64 bits in the command. */
static bool is_semaphore_open(struct queue *queue, const uint32_t *w, uint32_t count)
{
    bool is_long = count == 7, value_is_in_register = field(w[0], 17, 17);
    uint32_t bytes = (is_long ? !field(w[0], 19, 19) : value_is_in_register) ? 8 : 4;
    const uint32_t *place = w + 2 + is_long;
    uint64_t mask = UINT64_MAX >> (64 - 8 * bytes);
    uint64_t a = field(w[0], 16, 16)
                     ? qword(register_of(queue, *place)) & mask
                     : load(queue, address_in(queue, place, field(w[0], 18, 18)), bytes);
    uint64_t b = qword(value_is_in_register ? register_of(queue, GENERAL) : w + 1) & mask;
    return (bool[8]){(a > b), a >= b, (a < b), a <= b, a == b, a != b}[field(w[0], 14, 12)];
}

static void set_predicate(struct queue *queue, uint32_t word)
{
    enum { NEVER, IF_CLEAR, IF_SET, ALWAYS_SKIP = 15 };
    uint32_t mode = field(word, 5, 0), is_set = *register_of(queue, PREDICATE) & 1;
    if (mode > IF_SET && mode != ALWAYS_SKIP)
        fault("it lacks the predicate %08x", word);
    queue->skips = mode == ALWAYS_SKIP || mode == (is_set ? IF_SET : IF_CLEAR);
}

static void jump(struct queue *queue, const uint32_t *w)
{
    if (field(w[0], 15, 15) && !(*register_of(queue, PREDICATE) & 1))
        return;
    if (field(w[0], 22, 22))
        queue->returns[queue->depth++] = queue->batch->address;
    queue->batch->address =
        field(w[0], 18, 18) ? qword(register_of(queue, GENERAL)) : qword(w + 1) & ~3ULL;
}

/* Returns false if the command must wait. */
static bool run_common(struct queue *queue, const uint32_t *w, uint32_t count)
{
    const struct space *space = queue->batch->space;
    switch (field(w[0], 28, 23)) {
    case NOOP:
    case USER_INTERRUPT:
    case ARB_CHECK:
    case ARB_ON_OFF:
    case MEM_FENCE:
        break;
    case SET_PREDICATE:
        set_predicate(queue, w[0]);
        break;
    case BATCH_BUFFER_START:
        jump(queue, w);
        break;
    case BATCH_BUFFER_END:
        if (queue->depth)
            queue->batch->address = queue->returns[--queue->depth];
        else
            end_batch(queue);
        break;
    case MATH:
        run_math(queue, w, count);
        break;
    case ATOMIC_OP:
        run_atomic(queue, w);
        break;
    case SEMAPHORE_WAIT:
    case SEMAPHORE_WAIT_64:
        return is_semaphore_open(queue, w, count);
    case STORE_DATA_IMM:
        store_for_host(space, address_in(queue, w + 1, field(w[0], 11, 11)), qword(w + 3),
                       4 << field(w[0], 21, 21));
        break;
    case FLUSH_DW: /* It may store a value, or the time. */
        if (field(w[0], 15, 14))
            store_for_host(space, qword(w + 1) & ~7ULL,
                           field(w[0], 15, 14) == 1 ? qword(w + 3) : gpu_ticks(), 8);
        break;
    case STORE_REGISTER_MEM:
        store_for_host(space, address_in(queue, w + 2, field(w[0], 16, 16)),
                       *register_of(queue, w[1]), 4);
        break;
    case LOAD_REGISTER_IMM:
        for (uint32_t i = 1; i < count; i += 2)
            *register_of(queue, w[i]) = w[i + 1];
        break;
    case LOAD_REGISTER_MEM:
        *register_of(queue, w[1]) =
            (uint32_t)load(queue, address_in(queue, w + 2, field(w[0], 16, 16)), 4);
        break;
    case LOAD_REGISTER_REG:
        *register_of(queue, w[2]) = *register_of(queue, w[1]);
        break;
    default:
        fault("it lacks the command %08x", w[0]);
    }
    queue->state.tile = queue->registers[TILE / 4];
    queue->state.tile_offset = queue->registers[TILE_OFFSET / 4];
    return true;
}

static uint32_t count_words(uint32_t header)
{
    enum { PIPELINE_SELECT = 0x6904 };
    uint32_t code = header >> 23;
    if (code < FIRST_WITH_LENGTH || header >> 16 == PIPELINE_SELECT)
        return 1;
    return field(header, code == SEMAPHORE_WAIT || code == SEMAPHORE_WAIT_64 ? 3 : 7, 0) + 2;
}

bool run_commands(struct queue *queue)
{
    enum { COMMON = 0, BLIT = 2, PIPELINE = 3, RESOURCE_BARRIER = 5, COMMANDS_IN_A_TURN = 1000 };
    for (int done = 0; done < COMMANDS_IN_A_TURN && queue->batch; done++) {
        struct batch *batch = queue->batch;
        uint32_t w[MAX_COMMAND_WORDS],
            count = count_words((uint32_t)load(queue, batch->address, 4));
        size_t bytes = count * sizeof *w;
        memcpy(w, space_at(batch->space, batch->address, bytes), bytes);
        batch->address += bytes;
        uint32_t type = w[0] >> 29;
        if (queue->skips && w[0] >> 23 != SET_PREDICATE)
            continue;
        if (type == BLIT) {
            run_blit(batch->space, w);
        } else if (type == PIPELINE) {
            run_pipeline(queue, w, count);
        } else if (type == RESOURCE_BARRIER) {
            finish_walkers(queue);
        } else if (type != COMMON) {
            fault("it lacks the command %08x", w[0]);
        } else if (!run_common(queue, w, count)) {
            bool has_moved = done || queue->pending;
            batch->address -= bytes;
            finish_walkers_to_signal(queue);
            return has_moved;
        }
    }
    return true;
}
