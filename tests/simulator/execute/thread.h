/* A hardware thread: up to 32 lanes of a work-group. */
#ifndef SIMULATOR_THREAD_H
#define SIMULATOR_THREAD_H

#include "decode/instruction.h"

#include <setjmp.h>

enum { PAYLOAD_ADDRESS = 0x10000 };

/* The host's bytes behind a range of a kernel's addresses. */
struct window {
    uint64_t start, bytes;
    uint8_t *host;
    bool has_atomics;
};

/* What the threads of a work-group share. */
struct group {
    struct window local, payload;
    /* A driver makes resident only the allocations that the kernel's arguments point into. */
    struct window *resident;
    uint32_t resident_count;
    uint64_t surface; /* for the fill of Intel's driver; our kernels use plain addresses */
    uint32_t register_bytes;
    bool counts_lines;
    jmp_buf on_stop;
    const struct instruction *stopped_at;
    char stop_reason[200];
};

enum thread_state { RUNNING, AT_BARRIER, ENDED };

struct thread {
    struct registers registers;
    struct group *group;
    struct instruction *next;
    enum thread_state state;
    bool has_signalled; /* the barrier that it has not passed yet */
    uint32_t parked_count;
    struct {
        const struct instruction *until;
        uint32_t lanes;
    } parked[MAX_LANES];
};

/* Chooses how to execute a decoded instruction. */
void prepare_instruction(struct instruction *instruction);

/* Runs until the thread ends or waits at a barrier. It changes the host's rounding mode. */
void thread_run(struct thread *thread);

/* Gives up the launch, by a jump to on_stop. */
__attribute__((format(printf, 3, 4))) _Noreturn void
thread_stop(struct thread *thread, const struct instruction *at, const char *format, ...);

#endif
