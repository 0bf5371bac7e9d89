#include "plan/memo.h"

#include <string.h>

#include "arithmetic.h"

_Static_assert(sizeof(zefill_layout_t) == 712, "a new field of the layout belongs in the key");

/* The words that layouts most often differ in choose the slot. */
static uint32_t slot_of(const uint64_t *first_words, const zefill_layout_t *layout)
{
    uint64_t hash = first_words[0] + 3 * first_words[1] + 5 * first_words[2] + first_words[3];
    for (int d = 0; d < layout->ndims; d++)
        hash = hash * 1000003 + (uint64_t)layout->dims[d] * 257 + (uint64_t)layout->strides[d];
    /* Fibonacci hashing spreads the differences into the top bits. */
    return (uint32_t)(hash * 0x9e3779b97f4a7c15U / (UINT64_MAX / MEMO_SLOTS + 1));
}

bool zf_make_key(struct memo_key *out, const void *ptr, const zefill_layout_t *layout,
                 enum part part, const void *value)
{
    int bits = zefill_dtype_bits(layout->dtype);
    uint64_t reserved = 0;
    for (size_t i = 0; i < COUNT_OF(layout->reserved); i++)
        reserved |= layout->reserved[i];
    if (!bits || reserved || layout->ndims < 1 || layout->ndims > ZEFILL_MAX_DIMS ||
        (unsigned)layout->inner_nblks > ZEFILL_MAX_DIMS)
        return false;

    uint64_t *word = out->words;
    *word++ = zf_repeated(value, bits);
    *word++ = (uintptr_t)ptr % (LINE_NIBBLES / 2); /* it decides the widths of the stores */
    *word++ = (uint64_t)layout->offset0;
    *word++ = (uint64_t)(bits << 24 | (int)part << 16 | layout->ndims << 8 | layout->inner_nblks);
    for (int d = 0; d < layout->ndims; d++) {
        *word++ = (uint64_t)layout->dims[d];
        *word++ = (uint64_t)layout->padded_dims[d];
        *word++ = (uint64_t)layout->strides[d];
        *word++ = (uint64_t)layout->padded_offsets[d];
        *word++ = (uint64_t)layout->block_offsets[d];
    }
    for (int i = 0; i < layout->inner_nblks; i++) {
        *word++ = (uint64_t)layout->inner_blks[i];
        *word++ = (uint64_t)layout->inner_idxs[i];
    }
    out->word_count = (uint32_t)(word - out->words);
    out->slot = slot_of(out->words, layout);
    return true;
}

/* Returns NULL if another thread has the slot. */
static struct memo_slot *take_slot(struct memo *memo, const struct memo_key *key)
{
    struct memo_slot *slot = &memo->slots[key->slot];
    return atomic_exchange_explicit(&slot->is_in_use, true, memory_order_acquire) ? NULL : slot;
}

void zf_return_recipe(struct memo *memo, const struct memo_key *key)
{
    atomic_store_explicit(&memo->slots[key->slot].is_in_use, false, memory_order_release);
}

static size_t key_bytes(const struct memo_key *key)
{
    return offsetof(struct memo_key, words) + key->word_count * sizeof *key->words;
}

static size_t recipe_bytes(const struct recipe *recipe)
{
    int set_boxes = recipe->box_count > 1 ? FEW_BOXES : recipe->box_count;
    return offsetof(struct recipe, args.boxes) + set_boxes * sizeof(struct box);
}

const struct recipe *zf_borrow_recipe(struct memo *memo, const struct memo_key *key)
{
    struct memo_slot *slot = take_slot(memo, key);
    if (!slot)
        return NULL;
    if (memcmp(&slot->key, key, key_bytes(key)) == 0)
        return &slot->recipe;
    zf_return_recipe(memo, key);
    return NULL;
}

void zf_remember(struct memo *memo, const struct memo_key *key, const struct recipe *recipe)
{
    struct memo_slot *slot = take_slot(memo, key);
    if (!slot)
        return;
    memcpy(&slot->key, key, key_bytes(key));
    memcpy(&slot->recipe, recipe, recipe_bytes(recipe));
    zf_return_recipe(memo, key);
}
