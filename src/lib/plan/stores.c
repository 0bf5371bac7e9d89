#include "plan/plan.h"

#define WIDEST_NIBBLES 32U
#define DWORD_NIBBLES 8U

/* A run of more lanes than this is long: its lanes are laid along cache lines. */
#define SHORT_LANES 64U

/* The lanes that a run needs, and what each of them stores. */
struct lanes {
    struct stores stores;
    uint64_t count; /* 0 if the stores cannot serve these runs */
};

uint8_t zf_lone_sides(struct runs runs)
{
    if (runs.grain_nibbles == 1)
        return WHOLE_BYTE;
    return (runs.address_nibbles % 2 ? HIGH_NIBBLE : 0) |
           ((runs.address_nibbles + runs.length_nibbles) % 2 ? LOW_NIBBLE : 0);
}

static uint64_t body_of(struct runs runs, uint64_t head, uint64_t alignment)
{
    return runs.length_nibbles > head ? (runs.length_nibbles - head) & -alignment : 0;
}

static struct lanes with_stores(struct runs runs, uint8_t body, uint8_t alignment)
{
    /* Where the runs differ in alignment, a head or a tail can be `spread` longer than its least.
     */
    uint64_t grain = min_u64(runs.grain_nibbles, alignment), spread = alignment - grain;
    uint64_t head = -runs.address_nibbles & (grain - 1);
    uint64_t tail = (runs.address_nibbles + runs.length_nibbles) & (grain - 1);
    uint64_t edge_bytes =
        min_u64(div_up(head + spread, 2) + div_up(tail + spread, 2), runs.length_nibbles / 2 + 1);
    struct lanes lanes = {
        .stores = {.body_nibbles = body,
                   .alignment_nibbles = alignment,
                   .flags = edge_bytes ? STORES_EDGES : 0},
        .count = max_u64(div_up(body_of(runs, head, alignment), body), edge_bytes),
    };
    if (alignment < body && body_of(runs, head + spread, alignment) < body)
        lanes.count = 0;
    return lanes;
}

/* A power of two keeps a run inside one sub-group. */
static uint64_t whole_lanes(uint64_t lanes)
{
    return lanes <= 32 ? 1ULL << ceil_log2(lanes) : round_up(lanes, 16);
}

/* The lanes that a run occupies in store instructions. */
static uint64_t cost_of(struct lanes lanes)
{
    uint64_t instructions = lanes.stores.flags & STORES_EDGES ? 2 : 1;
    return lanes.count ? whole_lanes(lanes.count) * instructions : UINT64_MAX;
}

static struct lanes cheaper(struct lanes a, struct lanes b)
{
    return cost_of(b) < cost_of(a) ? b : a;
}

static struct lanes for_long_runs(struct runs runs)
{
    struct lanes lanes = with_stores(runs, WIDEST_NIBBLES, WIDEST_NIBBLES);
    uint64_t lead = runs.grain_nibbles == LINE_NIBBLES
                        ? round_up(runs.address_nibbles % LINE_NIBBLES, WIDEST_NIBBLES)
                        : LINE_NIBBLES - WIDEST_NIBBLES;
    lanes.count += lead / WIDEST_NIBBLES;
    lanes.stores.flags |= STORES_LONG;
    return lanes;
}

/* The widest store that fits both ends of every run. */
static uint8_t exact_nibbles(struct runs runs)
{
    return (uint8_t)low_bit(runs.address_nibbles | runs.grain_nibbles | runs.length_nibbles |
                            WIDEST_NIBBLES);
}

/* Xe GPUs are short of instructions, so the stores that take the fewest win. A store of 16 bytes is
 * one instruction even if it is aligned only to 4. */
static struct lanes for_short_runs(struct runs runs)
{
    uint8_t exact = exact_nibbles(runs);
    struct lanes lanes = exact > 1 ? with_stores(runs, exact, exact) : (struct lanes){0};
    if (exact < DWORD_NIBBLES)
        lanes = cheaper(lanes, with_stores(runs, DWORD_NIBBLES, DWORD_NIBBLES));
    lanes = cheaper(lanes, with_stores(runs, WIDEST_NIBBLES, WIDEST_NIBBLES));
    return cheaper(lanes, with_stores(runs, WIDEST_NIBBLES, DWORD_NIBBLES));
}

static uint8_t choose_prefetch(struct runs runs)
{
    uint64_t starts = runs.address_nibbles | runs.grain_nibbles, length = runs.length_nibbles;
    /* Fetching a sector that is about to be stored whole would double the traffic. A lone nibble is
     * read anyway. */
    if ((starts | length) % SECTOR_NIBBLES == 0 || zf_lone_sides(runs))
        return 0;
    /* For runs of a store or two, or of a few bytes, the request costs more than it saves. */
    if (length <= 2U * exact_nibbles(runs) || length < SECTOR_NIBBLES / 4)
        return 0;
    /* So it does if most of the line that it fetches is left alone. */
    if (length < LINE_NIBBLES / 2 && runs.pitch_nibbles >= length + SECTOR_NIBBLES)
        return 0;
    return starts % SECTOR_NIBBLES ? STORES_PREFETCH_START : STORES_PREFETCH_END;
}

static void apply(struct box *box, struct lanes lanes)
{
    box->stores = lanes.stores;
    box->lanes = make_divisor((uint32_t)whole_lanes(lanes.count));
}

void zf_choose_stores(struct box *box, struct runs runs)
{
    bool is_long = runs.length_nibbles > SHORT_LANES * WIDEST_NIBBLES;
    apply(box, is_long ? for_long_runs(runs) : for_short_runs(runs));
    box->stores.flags |= choose_prefetch(runs);
}

void zf_choose_reads(struct box *box, struct runs runs, uint32_t element_nibbles)
{
    uint8_t nibbles = (uint8_t)max_u64(element_nibbles, 2);
    apply(box, with_stores(runs, nibbles, nibbles));
}
