/* Finds the tensors of a batch that are alike, wherever they stand, and plans for them together. */
#include <stdlib.h>
#include <string.h>

#include "api/api.h"

/* All that a plan depends on. A planner looks at a pointer only for its place in a cache line. */
struct key {
    size_t count;
    uint64_t words[8 * ZEFILL_MAX_DIMS + 24];
};

static void add_words(struct key *key, const void *words, size_t count)
{
    memcpy(key->words + key->count, words, count * sizeof *key->words);
    key->count += count;
}

static void make_key(struct key *key, const struct member *member)
{
    const zefill_layout_t *layout = member->layout;
    const zefill_random_t *random = member->random;
    const uint64_t first[] = {(uintptr_t)member->ptr % LINE_BYTES,
                              layout->dtype,
                              layout->ndims,
                              layout->inner_nblks,
                              layout->offset0,
                              member->value,
                              random ? random->distribution + 1 : 0};
    const int64_t *by_dim[] = {layout->dims,           layout->padded_dims,   layout->strides,
                               layout->padded_offsets, layout->block_offsets, member->whole_dims};
    key->count = 0;
    add_words(key, first, COUNT_OF(first));
    for (size_t i = 0; i < COUNT_OF(by_dim) - !random; i++)
        add_words(key, by_dim[i], layout->ndims);
    for (int i = 0; i < layout->inner_nblks; i++)
        add_words(key, (int64_t[]){layout->inner_blks[i], layout->inner_idxs[i]}, 2);
    /* The members that come after the stream. */
    size_t from = offsetof(zefill_random_t, low);
    if (random)
        add_words(key, (const char *)random + from, (sizeof *random - from) / sizeof *key->words);
}

static uint64_t hash_of(const struct key *key)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < key->count; i++)
        hash = (hash ^ hash >> 32 ^ key->words[i]) * ZEFILL_BATCH_STEP;
    return hash;
}

static int compare_members(const void *a, const void *b)
{
    const struct member *x = a, *y = b;
    return x->hash != y->hash ? (x->hash > y->hash) - (x->hash < y->hash)
                              : (x->index > y->index) - (x->index < y->index);
}

/* Takes the first of `count` members, and those right after it that are like it. */
static void make_group(struct group *group, const struct member *members, size_t count)
{
    struct key first, key;
    make_key(&first, members);
    for (group->count = 0; group->count < count; group->count++) {
        const struct member *member = &members[group->count];
        make_key(&key, member);
        if (key.count != first.count ||
            memcmp(key.words, first.words, key.count * sizeof *key.words) != 0)
            break;
        group->distances[group->count] = (uintptr_t)member->ptr - (uintptr_t)members->ptr;
        group->streams[group->count] =
            (struct stream){member->stream.seed - members->stream.seed,
                            member->stream.subsequence - members->stream.subsequence,
                            member->stream.offset - members->stream.offset};
    }
}

void zf_plan_batch(struct call *call, const struct batch *batch)
{
    struct plan *plan = &call->plan;
    struct member *members = calloc(max_u64(batch->count, 1), sizeof *members);
    if (!members) {
        plan->result = OUT_OF_MEMORY(batch->name);
        return;
    }
    for (size_t i = 0; i < batch->count; i++) {
        zf_note_entry(call, batch->name, i, batch->check(&members[i], call, batch, i));
        if (plan->result != ZE_RESULT_SUCCESS) {
            free(members);
            return;
        }
        struct key key;
        make_key(&key, &members[i]);
        members[i].hash = hash_of(&key);
        members[i].index = i;
    }
    qsort(members, batch->count, sizeof *members, compare_members);

    struct group group;
    const struct group *alone = plan->group;
    plan->group = &group;
    for (size_t i = 0; i < batch->count && plan->result == ZE_RESULT_SUCCESS; i += group.count) {
        struct shape shape;
        group.number = i;
        make_group(&group, members + i, min_u64(batch->count - i, batch->group_size));
        zf_make_shape(&shape, members[i].layout);
        batch->plan(plan, batch, &members[i], &shape);
    }
    plan->group = alone;
    free(members);
}
