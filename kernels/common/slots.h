/* How one launch serves many tensors. Each has a slot: a pointer among the kernel's arguments, a
 * stretch of the launch's teams, and a few words of its own.
 *
 *     slot            0         1         2         3 (spare)
 *     first_teams     0         4         8         12        12
 *     teams           |0 1 2 3  |4 5 6 7  |8 9 10 11|
 *
 * A driver makes a pointer resident only if it is an argument of its own, and all the arguments
 * must fit in MAX_ARGUMENT_BYTES. That sets the number of slots. */
#ifndef ZEFILL_KERNELS_SLOTS_H
#define ZEFILL_KERNELS_SLOTS_H

#include "common.h"

#define SLOTS 32
#define MANY_SLOTS 64 /* for a kernel that has little else to be told */

/* The words of a slot for random values: what it adds to those members of a struct source. */
struct stream {
    uint64_t seed, subsequence, offset;
};

#ifdef __OPENCL_VERSION__
typedef __global uchar *buffer_t;

/* POINTERS_64(PARAMETER, p) declares 64 pointers, and POINTERS_64(ELEMENT, p) lists the same ones.
 */
#define PARAMETER(name) buffer_t name
#define ELEMENT(name) name
#define POINTERS_2(F, p) F(p##0), F(p##1)
#define POINTERS_4(F, p) POINTERS_2(F, p##0), POINTERS_2(F, p##1)
#define POINTERS_8(F, p) POINTERS_4(F, p##0), POINTERS_4(F, p##1)
#define POINTERS_16(F, p) POINTERS_8(F, p##0), POINTERS_8(F, p##1)
#define POINTERS_32(F, p) POINTERS_16(F, p##0), POINTERS_16(F, p##1)
#define POINTERS_64(F, p) POINTERS_32(F, p##0), POINTERS_32(F, p##1)

#define MAX_SLOT_WORDS (sizeof(struct stream) / sizeof(uint))
#define SLOT_ROW 8

struct slot {
    buffer_t ptr;
    uint first_team, end_team;
    uint words[MAX_SLOT_WORDS];
};

INLINE void copy_slot(struct slot *out, uint index, const buffer_t *pointers,
                      const uint *first_teams, const uint *words, uint slot_words)
{
    out->ptr = pointers[index];
    out->first_team = first_teams[index];
    out->end_team = first_teams[index + 1];
    UNROLL
    for (uint i = 0; i < MAX_SLOT_WORDS; i++)
        out->words[i] = i < slot_words ? words[index * slot_words + i] : 0;
}

/* Finds the one of `count` slots that this item's team works on. An index that is known only at run
 * time would move the arguments to private memory. So the loops are unrolled, and a team searches
 * one row of slots. */
INLINE void find_slot(struct slot *out, uint count, const buffer_t *pointers,
                      const uint *first_teams, const uint *words, uint slot_words)
{
    uint team = team_index();
    copy_slot(out, 0, pointers, first_teams, words, slot_words);
    if (team < first_teams[1])
        return;
    UNROLL
    for (uint row = 0; row < MANY_SLOTS; row += SLOT_ROW) {
        if (row >= count || team < first_teams[row] || team >= first_teams[row + SLOT_ROW])
            continue;
        UNROLL
        for (uint column = 0; column < SLOT_ROW; column++)
            if (team >= first_teams[row + column])
                copy_slot(out, row + column, pointers, first_teams, words, slot_words);
    }
}

/* Declares the slot `name`, in a kernel that has POINTERS_<count>(PARAMETER, p). */
#define FIND_SLOT(name, count, first_teams, words, slot_words)                                     \
    const buffer_t pointers[] = {POINTERS_##count(ELEMENT, p)};                                    \
    struct slot name;                                                                              \
    find_slot(&name, count, pointers, first_teams, (const uint *)(words), slot_words)

INLINE ulong slot_number(const struct slot *slot, uint index)
{
    return upsample(slot->words[2 * index + 1], slot->words[2 * index]);
}
#endif

#endif
