/* What a call costs the host under Intel's driver, as a multiple of a peer in the same run: the
 * driver's own fill, or for a model the same work in single calls. It fails if a target is missed.
 * Usage: on-virtual GPU host_cost */
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/networks.h"
#include "driver.h"
#include "prng.h"
#include "timing.h"

enum { ROUNDS = 201, BUFFERS = 256, BYTES = 16 << 20, SMALL_BYTES = 4096 };

static zefill_handle_t zefill;
static ze_command_list_handle_t list;
static uint8_t *ptr;
static zefill_buffer_t buffers[BUFFERS];
static zefill_layout_t simple, nested;
static network_t gpt2, resnet50, pooled_gpt2, pooled_resnet50;
static int misses;

static void driver_fill(void *to, size_t bytes)
{
    ASSERT_OK(zeCommandListAppendMemoryFill(list, to, &(uint8_t){0}, 1, bytes, NO_EVENTS));
}

static void fill_aligned(void)
{
    driver_fill(ptr, 1 << 20);
}

static void fill_unaligned(void)
{
    driver_fill(ptr + 1, (1 << 20) + 5);
}

static void fill_each(void)
{
    for (int i = 0; i < BUFFERS; i++)
        driver_fill(buffers[i].ptr, buffers[i].bytes);
}

static void zero_aligned(void)
{
    ASSERT_OK(zefill_zero_out(zefill, list, ptr, 1 << 20, NO_EVENTS));
}

static void zero_unaligned(void)
{
    ASSERT_OK(zefill_zero_out(zefill, list, ptr + 1, (1 << 20) + 5, NO_EVENTS));
}

static void pad_simple(void)
{
    ASSERT_OK(zefill_zero_pad(zefill, list, ptr, &simple, NO_EVENTS));
}

static void pad_nested(void)
{
    ASSERT_OK(zefill_zero_pad(zefill, list, ptr, &nested, NO_EVENTS));
}

static void zero_batch(void)
{
    ASSERT_OK(zefill_zero_out_batch(zefill, list, buffers, BUFFERS, NO_EVENTS));
}

static void fill_pattern(void)
{
    ASSERT_OK(zefill_fill(zefill, list, ptr, 1 << 20, "abc", 3, NO_EVENTS));
}

static void zero_in_mode(void)
{
    ASSERT_OK(zefill_zero_out_mode(zefill, list, ptr, 1 << 20, &(zefill_mode_t){0}, NO_EVENTS));
}

static void random_flat(void)
{
    ASSERT_OK(zefill_fill_random(zefill, list, ptr, ZEFILL_F32, 1 << 18, &(zefill_random_t){0},
                                 NO_EVENTS));
}

static void random_tensor(void)
{
    ASSERT_OK(
        zefill_fill_random_tensor(zefill, list, ptr, &simple, &(zefill_random_t){0}, NO_EVENTS));
}

static void init_together(const network_t *network)
{
    ASSERT_OK(zefill_init_batch(zefill, list, network->entries, network->count, NO_EVENTS));
}

/* The tensors of zeros share a call, as they could without zefill_init_batch(). */
static void init_singly(const network_t *network)
{
    zefill_buffer_t zeros[RESNET50_TENSORS];
    size_t zero_count = 0;
    for (const zefill_init_t *at = network->entries; at < network->entries + network->count; at++) {
        float value = (float)at->value;
        if (at->random)
            ASSERT_OK(zefill_fill_random_tensor(zefill, list, at->ptr, at->layout, at->random,
                                                NO_EVENTS));
        else if (value != 0)
            ASSERT_OK(zefill_fill_tensor(zefill, list, at->ptr, at->layout, &value, NO_EVENTS));
        else
            zeros[zero_count++] = (zefill_buffer_t){at->ptr, zefill_layout_bytes(at->layout)};
    }
    ASSERT_OK(zefill_zero_out_batch(zefill, list, zeros, zero_count, NO_EVENTS));
}

static void gpt2_together(void)
{
    init_together(&gpt2);
}

static void gpt2_singly(void)
{
    init_singly(&gpt2);
}

static void resnet50_together(void)
{
    init_together(&resnet50);
}

static void resnet50_singly(void)
{
    init_singly(&resnet50);
}

static void pooled_gpt2_together(void)
{
    init_together(&pooled_gpt2);
}

static void pooled_gpt2_singly(void)
{
    init_singly(&pooled_gpt2);
}

static void pooled_resnet50_together(void)
{
    init_together(&pooled_resnet50);
}

static void pooled_resnet50_singly(void)
{
    init_singly(&pooled_resnet50);
}

static size_t pooled_bytes(const zefill_init_t *entry)
{
    return (zefill_layout_bytes(entry->layout) + 255) / 256 * 256;
}

/* All tensors lie in one allocation, as a runtime's pool has them. */
static void allocate_pool(network_t *network)
{
    size_t bytes = 0;
    for (size_t i = 0; i < network->count; i++)
        bytes += pooled_bytes(&network->entries[i]);
    uint8_t *next = gpu_alloc(bytes);
    for (size_t i = 0; i < network->count; i++) {
        network->entries[i].ptr = next;
        next += pooled_bytes(&network->entries[i]);
    }
}

static void allocate(network_t *network)
{
    for (size_t i = 0; i < network->count; i++)
        network->entries[i].ptr = gpu_alloc(zefill_layout_bytes(network->entries[i].layout));
}

static const struct row {
    const char *name;
    void (*call)(void), (*peer)(void);
    int calls;    /* in one timing */
    double limit; /* on the ratio, or 0 */
} rows[] = {
    {"zero-out, aligned", zero_aligned, fill_aligned, 32, 1.1},
    {"zero-out, unaligned", zero_unaligned, fill_unaligned, 32, 0.6},
    {"zero-pad, f16 nChw16c 2x9x112x112", pad_simple, fill_aligned, 32, 4},
    {"zero-pad, f16 ABcd8b16a2b 1001x515x3x3", pad_nested, fill_aligned, 32, 4},
    {"zero-out, 256 buffers of 4 KiB", zero_batch, fill_each, 1, 0.4},
    {"pattern of 3 bytes", fill_pattern, fill_aligned, 32, 0},
    {"zero-out in a launch mode", zero_in_mode, fill_aligned, 32, 0},
    {"random, f32", random_flat, fill_aligned, 32, 0},
    {"random, f16 nChw16c 2x9x112x112", random_tensor, fill_aligned, 32, 0},
    {"GPT-2, against single calls", gpt2_together, gpt2_singly, 1, 0},
    {"ResNet-50, against single calls", resnet50_together, resnet50_singly, 1, 0},
    {"GPT-2 in one allocation", pooled_gpt2_together, pooled_gpt2_singly, 1, 0},
    {"ResNet-50 in one allocation", pooled_resnet50_together, pooled_resnet50_singly, 1, 0},
};

static double time_calls(void (*call)(void), int calls)
{
    double start = now_us();
    for (int i = 0; i < calls; i++)
        call();
    double each = (now_us() - start) / calls;
    ASSERT_OK(zeCommandListReset(list));
    return each;
}

static const char *verdict(bool met)
{
    misses += !met;
    return met ? "" : " MISSED";
}

static void measure(const struct row *row)
{
    double ours[ROUNDS], theirs[ROUNDS];
    zefill = open_with((zefill_options_t){.never_compile = 1});
    time_calls(row->call, 1);
    for (int i = 0; i < ROUNDS; i++) {
        ours[i] = time_calls(row->call, row->calls);
        theirs[i] = time_calls(row->peer, row->calls);
    }
    /* One call between resets: a list that outgrows its first heap makes the driver keep more. */
    size_t held = mallinfo2().uordblks;
    for (int i = 0; i < ROUNDS; i++)
        time_calls(row->call, 1);
    long kept = (long)(mallinfo2().uordblks - held) / ROUNDS;
    zefill_close(zefill);

    double call = median(ours, ROUNDS), peer = median(theirs, ROUNDS);
    printf("| %s | %.2f | %.2f | %.2f%s | ", row->name, call, peer, call / peer,
           verdict(!row->limit || call / peer <= row->limit));
    if (row->limit)
        printf("%.1f", row->limit);
    printf(" | %ld%s |\n", kept, verdict(kept <= 0));
}

int main(void)
{
    const model_t *model = this_model();
    if (!model_has_native(model)) {
        printf("this build has no native binaries for %s\n", model->name);
        return EXIT_SKIP;
    }
    driver_open(model);
    list = list_new();
    ptr = gpu_alloc(BYTES);
    for (int i = 0; i < BUFFERS; i++)
        buffers[i] = (zefill_buffer_t){gpu_alloc(SMALL_BYTES), SMALL_BYTES};
    network_gpt2(&gpt2, 1);
    network_resnet50(&resnet50, 1);
    allocate(&gpt2);
    allocate(&resnet50);
    network_gpt2(&pooled_gpt2, 1);
    network_resnet50(&pooled_resnet50, 1);
    allocate_pool(&pooled_gpt2);
    allocate_pool(&pooled_resnet50);
    ASSERT_OK(
        zefill_layout_from_tag(&simple, ZEFILL_F16, 4, (int64_t[]){2, 9, 112, 112}, "nChw16c"));
    ASSERT_OK(zefill_layout_from_tag(&nested, ZEFILL_F16, 4, (int64_t[]){1001, 515, 3, 3},
                                     "ABcd8b16a2b"));

    printf("Intel's driver, as %s. Medians; the two calls take turns.\n\n"
           "| Call | Call, us | Peer, us | Ratio | Target | Bytes kept |\n"
           "|---|---|---|---|---|---|\n",
           model->name);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        measure(&rows[i]);

    return misses != 0;
}
