#include "allocation.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct allocation *table; /* sorted by base */
static size_t count;

/* How many allocations start at or below `pointer`. */
static size_t count_up_to(const void *pointer)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if ((uintptr_t)table[middle].base <= (uintptr_t)pointer)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static struct allocation *find(ze_context_handle_t context, const void *pointer)
{
    size_t below = count_up_to(pointer);
    if (below == 0)
        return NULL;
    struct allocation *nearest = &table[below - 1];
    bool holds = (uintptr_t)pointer - (uintptr_t)nearest->base < nearest->size;
    return holds && nearest->context == context ? nearest : NULL;
}

static void take(struct allocation *entry, struct allocation *out)
{
    *out = *entry;
    count--;
    memmove(entry, entry + 1, (size_t)(table + count - entry) * sizeof *entry);
}

bool allocation_find(ze_context_handle_t context, const void *pointer, struct allocation *out)
{
    pthread_mutex_lock(&lock);
    const struct allocation *entry = find(context, pointer);
    if (entry)
        *out = *entry;
    pthread_mutex_unlock(&lock);
    return entry != NULL;
}

bool allocation_add(const struct allocation *allocation)
{
    pthread_mutex_lock(&lock);
    struct allocation *grown = realloc(table, (count + 1) * sizeof *table);
    if (grown) {
        table = grown;
        size_t at = count_up_to(allocation->base);
        memmove(table + at + 1, table + at, (count - at) * sizeof *table);
        table[at] = *allocation;
        count++;
    }
    pthread_mutex_unlock(&lock);
    return grown != NULL;
}

bool allocation_remove(ze_context_handle_t context, const void *base, struct allocation *out)
{
    pthread_mutex_lock(&lock);
    struct allocation *entry = find(context, base);
    bool found = entry && entry->base == base;
    if (found)
        take(entry, out);
    pthread_mutex_unlock(&lock);
    return found;
}

bool allocation_remove_any(ze_context_handle_t context, struct allocation *out)
{
    pthread_mutex_lock(&lock);
    size_t end = count;
    while (end && table[end - 1].context != context)
        end--;
    if (end)
        take(&table[end - 1], out);
    pthread_mutex_unlock(&lock);
    return end != 0;
}
