/* The groups that fill a sample of oneDNN's tags, with seeded types and sizes. Nobody chose these
 * shapes, so they show whether the plans' rules hold in general. */
#include "rows.h"

#include <string.h>

/* Drawn once from the 512 canonical tags in oneDNN 2.6's dnnl_types.h, by Python's
 * random.Random(1).sample(). */
static const char *const tags[] = {
    "ABcde32a32b",   "ABcd16a16b",  "abdEC32e2c", "aBCde4b4c",  "AB16a16b", "aCB4c8b8c2b",
    "BAcd2b8a16b4a", "AcB16b16a4b", "BAcd16b16a", "ABcd8b8a",   "BA16a48b", "dcab",
    "AcB16b64a4b",   "ABc4a8b8a2b", "abc",        "BA4b8a8b2a", "Acb48a",   "AB4b16a4b",
    "Abcde32a",      "aBdefC32b2c", "decab",      "bacd",       "bcdea",    "abcdefghi",
};

static uint32_t next_word(zefill_random_t *stream)
{
    uint32_t word = 0;
    REQUIRE(zefill_fill_random_host(&word, ZEFILL_S32, 1, stream));
    stream->offset++;
    return word;
}

/* Dimensions start at 1 to 3, and about double one at a time until the tensor has 64 MiB or more.
 * The first three grow most, as channels do. */
static zefill_layout_t sample_layout(const rows_t *rows, size_t tag)
{
    static const zefill_dtype_t dtypes[] = {ZEFILL_F32, ZEFILL_F16, ZEFILL_BF16,
                                            ZEFILL_S8,  ZEFILL_U8,  ZEFILL_U4};
    zefill_random_t stream = {.distribution = ZEFILL_BITS, .seed = rows->seed, .subsequence = tag};
    zefill_dtype_t dtype = dtypes[next_word(&stream) % COUNT_OF(dtypes)];
    uint32_t ndims = (uint32_t)strcspn(tags[tag], "0123456789");
    int64_t dims[ZEFILL_MAX_DIMS] = {0};
    for (uint32_t d = 0; d < ndims; d++)
        dims[d] = 1 + next_word(&stream) % 3;
    zefill_layout_t layout;
    do {
        uint32_t among = next_word(&stream) % 4 ? MIN(ndims, 3) : ndims;
        int64_t *grown = &dims[(uint64_t)next_word(&stream) * among >> 32];
        *grown = 2 * *grown + next_word(&stream) % 2;
        REQUIRE(zefill_layout_from_tag(&layout, dtype, (int)ndims, dims, tags[tag]));
    } while (zefill_layout_bytes(&layout) < 64 * MIB / rows->shrink);
    return layout;
}

void add_constant_tags(rows_t *rows)
{
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        zefill_layout_t layout = sample_layout(rows, i);
        add_constants(rows, shape_text(tags[i], &layout).text, &layout);
    }
}

void add_random_tags(rows_t *rows)
{
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        job_t job = {operation_named("fill_random_tensor"), .layout = sample_layout(rows, i)};
        if (i % 2 && zefill_dtype_bits(job.layout.dtype) > 8)
            job.random = plain_random(ZEFILL_NORMAL, job.layout.dtype);
        rows_add(rows,
                 text_of("%s %s", distribution_name(job.random.distribution),
                         shape_text(tags[i], &job.layout).text)
                     .text,
                 job);
    }
}
