#include "layouts.h"

enum { MAX_BLOCK_ELEMENTS = 32768 };

static void shuffle_dims(prng_t *prng, int ndims, int *order)
{
    for (int i = 0; i < ndims; i++) {
        int j = (int)prng_range(prng, 0, i);
        order[i] = i;
        order[i] = order[j];
        order[j] = i;
    }
}

/* Returns the elements in one inner block. */
static int64_t choose_blocks(prng_t *prng, zefill_layout_t *layout, int64_t limit)
{
    static const int counts[] = {0, 0, 1, 1, 1, 2, 2, 3, 4, 6, ZEFILL_MAX_DIMS};
    static const int64_t usual[] = {2, 4, 8, 16, 16, 32, 64};
    static const int64_t unusual[] = {1, 2, 3, 3, 5, 6, 7, 12, 17, 24, 40, 48, 255, 1000};
    int count = PRNG_PICK(prng, counts);
    bool is_usual = prng_one_in(prng, 2);
    int64_t elements = 1;
    for (int i = 0; i < count; i++) {
        int64_t size = count > 4  ? prng_range(prng, 1, 3)
                       : is_usual ? PRNG_PICK(prng, usual)
                                  : PRNG_PICK(prng, unusual);
        if (elements * size > limit || elements * size > MAX_BLOCK_ELEMENTS)
            continue;
        elements *= size;
        layout->inner_blks[layout->inner_nblks] = size;
        layout->inner_idxs[layout->inner_nblks++] = (int)prng_range(prng, 0, layout->ndims - 1);
    }
    return elements;
}

/* Shares `budget` blocks among the dimensions, so that any of them may be the long one. */
static void choose_extents(prng_t *prng, int ndims, int64_t budget, int64_t *extents)
{
    int order[ZEFILL_MAX_DIMS] = {0};
    shuffle_dims(prng, ndims, order);
    for (int i = 0; i < ndims; i++) {
        int64_t even_share = 1;
        for (int64_t rest = budget; rest > 1; rest >>= ndims - i)
            even_share *= 2;
        int64_t limit = prng_one_in(prng, 3) ? 3 : even_share;
        extents[order[i]] = prng_range(prng, 1, limit < budget ? limit : budget);
        budget /= extents[order[i]];
    }
}

static void choose_dims(prng_t *prng, zefill_layout_t *layout, const int64_t *extents)
{
    int64_t unpadded_in_4 = prng_range(prng, 0, 3);
    bool has_borders = prng_one_in(prng, 3), starts_in_blocks = prng_one_in(prng, 4);
    for (int d = 0; d < layout->ndims; d++) {
        int64_t block = block_of(layout, d), padded = extents[d] * block;
        if (prng_one_in(prng, starts_in_blocks ? 2 : 6))
            padded -= prng_range(prng, 0, block - 1);
        if (starts_in_blocks && !prng_one_in(prng, 4))
            layout->block_offsets[d] = prng_range(prng, 0, (padded < block ? padded : block) - 1);
        padded -= layout->block_offsets[d];
        int64_t most = prng_one_in(prng, 3) ? padded : block > 1 ? block - 1 : 3;
        int64_t padding = prng_range(prng, 1, 4) <= unpadded_in_4 ? 0 : prng_range(prng, 1, most);
        layout->padded_dims[d] = padded;
        layout->dims[d] = padding < padded ? padded - padding : 1;
        if (has_borders && !prng_one_in(prng, 3))
            layout->padded_offsets[d] = prng_range(prng, 0, padded - layout->dims[d]);
    }
}

static int64_t gcd(int64_t a, int64_t b)
{
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Gives two dimensions strides that do not nest, such as 2 and 3 for the extents 3 and 2, in units
 * of `span`. They are coprime, so `steps_a` steps of `b` are the fewest that can meet a step of
 * `a`, and `b` has no more than that. Returns the elements spanned. */
static int64_t interleave(prng_t *prng, zefill_layout_t *layout, const int64_t *extents, int a,
                          int b, int64_t span)
{
    int64_t steps_a = extents[b] + prng_range(prng, 0, 2);
    int64_t steps_b = prng_range(prng, 2, 2 * extents[a] + 1);
    while (gcd(steps_a, steps_b) != 1)
        steps_b++;
    layout->strides[a] = steps_a * span;
    layout->strides[b] = steps_b * span;
    return ((extents[a] - 1) * steps_a + (extents[b] - 1) * steps_b + 1) * span;
}

/* Returns the elements spanned. */
static int64_t choose_strides(prng_t *prng, zefill_layout_t *layout, const int64_t *extents,
                              int64_t span)
{
    int order[ZEFILL_MAX_DIMS] = {0};
    shuffle_dims(prng, layout->ndims, order);
    bool is_dense = prng_one_in(prng, 2), is_row_major = prng_one_in(prng, 3);
    bool may_interleave = prng_one_in(prng, 5);
    for (int i = 0; i < layout->ndims && is_row_major; i++)
        order[i] = i;
    for (int i = layout->ndims - 1; i >= 0; i--) {
        int d = order[i];
        if (may_interleave && i > 0 && extents[d] > 1 && extents[order[i - 1]] > 1 &&
            !prng_one_in(prng, 3)) {
            span = interleave(prng, layout, extents, order[--i], d, span);
            may_interleave = false;
            continue;
        }
        if (extents[d] == 1) {
            layout->strides[d] = prng_one_in(prng, 2) ? span : prng_range(prng, 0, 2 * span);
            continue;
        }
        int64_t gap = 0;
        if (!is_dense && prng_one_in(prng, 3))
            gap = prng_one_in(prng, 4) ? span : prng_range(prng, 1, 17);
        layout->strides[d] = span + gap;
        /* The next dimension may start in this one's last gap. */
        span = (span + gap) * extents[d] - (prng_one_in(prng, 3) ? gap : 0);
    }
    return span;
}

/* Reverses some dimensions. Then `ptr` stays at the first block, as in DLPack, or `offset0` keeps
 * every element above it. */
static void flip_strides(prng_t *prng, zefill_layout_t *layout, const int64_t *extents)
{
    bool stays_above = prng_one_in(prng, 3);
    for (int d = 0; d < layout->ndims; d++) {
        if (prng_one_in(prng, 2))
            continue;
        layout->offset0 += stays_above ? (extents[d] - 1) * layout->strides[d] : 0;
        layout->strides[d] = -layout->strides[d];
    }
}

zefill_layout_t any_layout(prng_t *prng, int64_t max_elements)
{
    /* Each size of element is about as likely as any other. */
    static const zefill_dtype_t dtypes[] = {
        ZEFILL_F64,     ZEFILL_F64,     ZEFILL_S64,     ZEFILL_U64,  ZEFILL_F32, ZEFILL_TF32,
        ZEFILL_S32,     ZEFILL_U32,     ZEFILL_F16,     ZEFILL_BF16, ZEFILL_S16, ZEFILL_U16,
        ZEFILL_F8_E5M2, ZEFILL_F8_E4M3, ZEFILL_E8M0,    ZEFILL_S8,   ZEFILL_U8,  ZEFILL_BOOL,
        ZEFILL_S4,      ZEFILL_U4,      ZEFILL_F4_E2M1, ZEFILL_S4,   ZEFILL_U4,
    };
    for (;;) {
        zefill_layout_t layout = {.dtype = PRNG_PICK(prng, dtypes)};
        layout.ndims = (int)prng_range(prng, 1, prng_one_in(prng, 6) ? ZEFILL_MAX_DIMS : 5);
        int64_t extents[ZEFILL_MAX_DIMS] = {0};
        int64_t block = choose_blocks(prng, &layout, max_elements);
        choose_extents(prng, layout.ndims, max_elements / block, extents);
        choose_dims(prng, &layout, extents);
        int64_t span = choose_strides(prng, &layout, extents, block);
        layout.offset0 = prng_one_in(prng, 3) ? prng_range(prng, 1, 67) : 0;
        if (layout.offset0 + span > max_elements)
            continue;
        if (prng_one_in(prng, 4))
            flip_strides(prng, &layout, extents);
        else if (prng_one_in(prng, 12))
            layout.offset0 = -prng_range(prng, 1, prng_one_in(prng, 4) ? span : (span + 3) / 4);
        return layout;
    }
}

size_t any_misalignment(prng_t *prng, zefill_dtype_t dtype)
{
    int64_t element_bytes = (reference_bits(dtype) + 7) / 8;
    if (prng_one_in(prng, 3))
        return 0;
    return (size_t)(prng_range(prng, 0, 255) / element_bytes * element_bytes);
}
