/* A hardware thread: up to 32 lanes of a work-group. */
#ifndef VIRTUAL_THREAD_H
#define VIRTUAL_THREAD_H

#include "decode/instruction.h"
#include "space.h"

enum { MAX_CALL_DEPTH = 16 };

/* What the threads of a work-group share. */
struct group {
    const char *kernel_name;
    struct window local, payload;
    struct window recent[2]; /* the last answers of find_memory() */
    uint32_t register_bytes;
    bool counts_lines;
};

enum thread_state { RUNNING, AT_BARRIER, ENDED };

struct thread {
    struct registers registers;
    struct group *group;
    struct instruction *next;
    enum thread_state state;
    bool has_signalled; /* the barrier that it has not passed yet */
    uint32_t parked_count, call_depth;
    struct {
        const struct instruction *until;
        uint32_t lanes;
    } parked[MAX_LANES];
    struct {
        struct instruction *return_to;
        uint32_t lanes;
    } calls[MAX_CALL_DEPTH];
};

/* Chooses how to execute a decoded instruction. */
void prepare_instruction(struct instruction *instruction);

/* Runs until the thread ends or waits at a barrier. It changes the host's rounding mode. */
void thread_run(struct thread *thread);

/* Ends the process with a fault that shows the instruction. */
__attribute__((format(printf, 3, 4))) _Noreturn void
thread_stop(struct thread *thread, const struct instruction *at, const char *format, ...);

/* ---- What a thread needs of the GPU around it ---- */

/* A buffer that a kernel reaches by offsets. Ours use plain addresses, but the driver's do not. */
struct surface {
    uint64_t start, bytes;
};

/* What the running kernel may reach around an address. It is empty where that is nothing. */
struct window find_memory(uint64_t address);
struct surface find_surface(const struct thread *thread, enum surface_kind kind, uint32_t handle);
void before_byte_store(uint8_t *at);

#endif
