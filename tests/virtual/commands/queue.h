/* Queues of batches, and the engines' commands in them. A thread of its own plays the GPU. The
 * layouts are those of shared/source/generated, in Intel's compute-runtime 26.27. */
#ifndef VIRTUAL_QUEUE_H
#define VIRTUAL_QUEUE_H

#include "decode/descriptor.h"
#include "gpu.h"
#include "space.h"

/* A kernel driver allocates one, as the start of a struct of its own. It is freed after `finish`.
 */
struct batch {
    const struct space *space;
    uint64_t address; /* of the next command */
    void (*finish)(struct batch *batch);
    struct batch *next;
};

void queues_start(void);

/* A queue is made by its first batch. The caller holds the lock. */
void queue_submit(uint64_t id, struct batch *batch);
void queue_destroy(uint64_t id);

/* Stores 4 or 8 bytes that the host may be polling. */
void store_for_host(const struct space *space, uint64_t address, uint64_t value, uint32_t bytes);

/* ---- The rest is for this folder. ---- */

enum { MAX_COMMAND_WORDS = 257, MAX_WALKER_WORDS = 64, ENGINE_REGISTER_BYTES = 0x1000 };

/* What earlier commands have set up for a walker, which is the command that launches a kernel. */
struct state {
    uint64_t general, surface, dynamic, indirect, instruction, bindless; /* base addresses */
    uint64_t binding_tables;
    uint32_t descriptors, scratch; /* offsets from the dynamic and the surface base */
    uint32_t tile, tile_offset;    /* what this tile adds to the address of a signal */
    bool has_large_registers, has_systolic;
};

struct walker {
    struct walker *earlier;
    struct state state;
    uint32_t words[MAX_WALKER_WORDS];
};

struct queue {
    struct queue *next;
    uint64_t id;
    struct batch *batch; /* the one that runs */
    uint64_t returns[3];
    uint32_t depth;
    bool skips; /* since a predicate failed */
    uint32_t registers[ENGINE_REGISTER_BYTES / 4];
    struct state state;
    struct walker *pending; /* the last that was launched, and not yet waited for */
};

/* Runs some commands of the first batch. Returns false if it could only wait. */
bool run_commands(struct queue *queue);
void end_batch(struct queue *queue);
void run_blit(const struct space *space, const uint32_t *words);
void run_pipeline(struct queue *queue, const uint32_t *words, uint32_t count);

/* Runs the pending walkers: all of them, or only until one signals. */
void finish_walkers(struct queue *queue);
void finish_walkers_to_signal(struct queue *queue);

static inline uint64_t qword(const uint32_t *words)
{
    return words[0] | (uint64_t)words[1] << 32;
}

#endif
