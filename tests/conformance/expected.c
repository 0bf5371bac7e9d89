#include "expected.h"

#include "device.h"
#include "random_reference.h"
#include "reference.h"

#include <string.h>

/* Each function below is the work on one tensor. */
typedef void reference_t(const arguments_t *a, const zefill_init_t *tensor);

static uint64_t value_of(const arguments_t *a, const zefill_init_t *tensor)
{
    return element_read(a->value, reference_bits(tensor->layout->dtype), 0);
}

static void zero_data(const arguments_t *a, const zefill_init_t *tensor)
{
    reference_fill_data(tensor->ptr, tensor->layout, 0);
}

static void repeat_pattern(const arguments_t *a, const zefill_init_t *tensor)
{
    for (size_t i = 0, bytes = reference_bytes(tensor->layout); i < bytes; i++)
        ((uint8_t *)tensor->ptr)[i] = ((const uint8_t *)a->value)[i % a->pattern_bytes];
}

static void zero_padding(const arguments_t *a, const zefill_init_t *tensor)
{
    reference_fill_padding(tensor->ptr, tensor->layout, 0);
}

static void set_data(const arguments_t *a, const zefill_init_t *tensor)
{
    reference_fill_data(tensor->ptr, tensor->layout, value_of(a, tensor));
}

static void set_padding(const arguments_t *a, const zefill_init_t *tensor)
{
    reference_fill_padding(tensor->ptr, tensor->layout, value_of(a, tensor));
}

static int64_t number_at(const void *array, zefill_dtype_t type, size_t k)
{
    return type == ZEFILL_S32 ? ((const int32_t *)array)[k] : ((const int64_t *)array)[k];
}

/* `tails` is NULL for whole slices. */
static void set_named(const arguments_t *a, const zefill_init_t *tensor,
                      const zefill_tails_t *tails)
{
    const zefill_layout_t *layout = tensor->layout;
    const zefill_slices_t *slices = &a->slices;
    for (element_t e = element_first(layout); !e.done; element_next(layout, &e)) {
        for (size_t k = 0; k < slices->count && e.is_data; k++) {
            int64_t id = slices->ids ? number_at(slices->ids, slices->id_type, k) : (int64_t)k;
            if (e.index[slices->dim] - layout->padded_offsets[slices->dim] != id)
                continue;
            if (!tails || e.index[tails->dim] - layout->padded_offsets[tails->dim] >=
                              number_at(tails->lengths, tails->length_type, k))
                element_write(tensor->ptr, reference_bits(layout->dtype), e.offset,
                              value_of(a, tensor));
        }
    }
}

static void set_slices(const arguments_t *a, const zefill_init_t *tensor)
{
    set_named(a, tensor, NULL);
}

static void set_tails(const arguments_t *a, const zefill_init_t *tensor)
{
    set_named(a, tensor, &a->tails);
}

static void count_padding(const arguments_t *a, const zefill_init_t *tensor)
{
    const zefill_layout_t *layout = tensor->layout;
    for (element_t e = element_first(layout); !e.done; element_next(layout, &e))
        *a->total +=
            !e.is_data && element_read(tensor->ptr, reference_bits(layout->dtype), e.offset);
}

static void add_amount(const arguments_t *a, const zefill_init_t *tensor)
{
    for (int64_t i = 0; i < tensor->layout->dims[0]; i++)
        ((uint64_t *)tensor->ptr)[i] += a->amount;
}

static void draw_part(const zefill_init_t *tensor, const int64_t *whole_dims, const int64_t *origin)
{
    const zefill_layout_t *layout = tensor->layout;
    for (element_t e = element_first(layout); !e.done; element_next(layout, &e)) {
        int64_t index = 0;
        for (int d = 0; d < layout->ndims; d++)
            index = index * whole_dims[d] + origin[d] + e.index[d] - layout->padded_offsets[d];
        element_write(tensor->ptr, reference_bits(layout->dtype), e.offset,
                      e.is_data ? random_reference(layout->dtype, tensor->random, (uint64_t)index)
                                : 0);
    }
}

static void draw_whole(const arguments_t *a, const zefill_init_t *tensor)
{
    draw_part(tensor, tensor->layout->dims, (int64_t[ZEFILL_MAX_DIMS]){0});
}

static void draw_rows(const arguments_t *a, const zefill_init_t *tensor)
{
    const zefill_layout_t *matrix = tensor->layout;
    for (element_t e = element_first(matrix); !e.done; element_next(matrix, &e)) {
        zefill_random_t random = *tensor->random;
        random.seed += a->seeds[e.index[0]];
        random.offset += a->offsets[e.index[0]];
        element_write(tensor->ptr, reference_bits(matrix->dtype), e.offset,
                      random_reference(matrix->dtype, &random, (uint64_t)e.index[1]));
    }
}

static void draw_shard(const arguments_t *a, const zefill_init_t *tensor)
{
    draw_part(tensor, a->whole_dims, a->origin);
}

static void initialise(const arguments_t *a, const zefill_init_t *tensor)
{
    if (tensor->random) {
        zefill_random_t random = *tensor->random;
        if (!tensor->own_stream)
            random.subsequence += (uint64_t)(tensor - a->tensors) * 0x9e3779b97f4a7c15U;
        zefill_init_t own = {tensor->ptr, tensor->layout, &random};
        if (tensor->origin)
            draw_part(&own, tensor->whole_dims, tensor->origin);
        else
            draw_whole(a, &own);
        return;
    }
    uint64_t value = 0;
    ASSERT_OK(zefill_encode(&value, tensor->layout->dtype, tensor->value));
    reference_fill_data(tensor->ptr, tensor->layout, value);
    zero_padding(a, tensor);
}

static const struct {
    const char *name;
    reference_t *apply;
} references[] = {
    {"zero_out", zero_data},
    {"fill", repeat_pattern},
    {"zero_out_batch", zero_data},
    {"zero_out_mode", zero_data},
    {"zero_pad", zero_padding},
    {"zero_pad_batch", zero_padding},
    {"fill_tensor", set_data},
    {"fill_padding", set_padding},
    {"fill_slices", set_slices},
    {"fill_slices_batch", set_slices},
    {"fill_tails", set_tails},
    {"count_dirty_padding", count_padding},
    {"fill_random", draw_whole},
    {"advance_counter", add_amount},
    {"fill_random_rows", draw_rows},
    {"advance_counters", add_amount},
    {"fill_random_tensor", draw_whole},
    {"fill_random_shard", draw_shard},
    {"init_batch", initialise},
};

void expect_operation(const char *name, const arguments_t *arguments)
{
    for (size_t r = 0; r < COUNT_OF(references); r++) {
        if (strcmp(references[r].name, name) != 0)
            continue;
        for (size_t i = 0; i < arguments->count; i++)
            references[r].apply(arguments, &arguments->tensors[i]);
        return;
    }
    fail_msg("tests/conformance/expected.c has no reference for %s", name);
}
