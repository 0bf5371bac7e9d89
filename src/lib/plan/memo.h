/* The boxes of the layouts that a handle has seen lately. A runtime fills the same few layouts
 * again and again, and planning one costs the host more than Intel's driver takes for the launch.
 *
 * It is thread-safe, and never waits: a slot that another thread is using counts as a miss. */
#ifndef ZEFILL_PLAN_MEMO_H
#define ZEFILL_PLAN_MEMO_H

#include <stdatomic.h>

#include "plan/tensor.h"

#define MEMO_SLOTS 128

/* All that a recipe depends on: four words, then five for each dimension and two for each block. */
struct memo_key {
    uint32_t word_count;
    uint32_t slot;
    uint64_t words[4 + 7 * ZEFILL_MAX_DIMS];
};

/* It starts as zeros. */
struct memo {
    struct memo_slot {
        atomic_bool is_in_use;
        struct memo_key key;
        struct recipe recipe;
    } slots[MEMO_SLOTS];
};

/* The layout need not be valid. Returns false if it is too malformed to have a key. */
bool zf_make_key(struct memo_key *out, const void *ptr, const zefill_layout_t *layout,
                 enum part part, const void *value);

/* The key's recipe, or NULL. A recipe is lent, and must be returned. */
const struct recipe *zf_borrow_recipe(struct memo *memo, const struct memo_key *key);
void zf_return_recipe(struct memo *memo, const struct memo_key *key);

void zf_remember(struct memo *memo, const struct memo_key *key, const struct recipe *recipe);

#endif
