/* The groups that fill tensors of chosen shapes. */
#include "rows.h"

static void add_shapes(rows_t *rows, int factor)
{
    static const shape_t shapes[] = {
        {ZEFILL_F32, "ABcde32a16b", "32x6x13x14x9"},
        {ZEFILL_F32, "ABcde32a16b", "256x8x25x25x25"},
        {ZEFILL_F32, "ABcde16a16b", "256x8x23x23x23"},
        {ZEFILL_F16, "aBcd16b", "1x4x1080x1920"},
        {ZEFILL_F16, "ABcd32a16b", "32x4x1080x1920"},
        {ZEFILL_S8, "aBcd32b", "1x4x360x640"},
        {ZEFILL_S8, "aBcd32b", "64x3x224x224"},
        {ZEFILL_F32, "aBcd16b", "64x3x224x224"},
        {ZEFILL_F16, "aBcd16b", "64x3x224x224"},
        {ZEFILL_F16, "aBcd16b", "32x255x80x80"},
        {ZEFILL_S8, "aBcd32b", "64x24x112x112"},
        {ZEFILL_S8, "ABcd32a32b", "50x40x112x112"},
        {ZEFILL_S8, "ABcd4a8b8a4b", "1000x1000x7x7"},
        {ZEFILL_F16, "ABcd8b16a2b", "1001x515x7x7"},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        job_t job = {operation_named("zero_pad"), .layout = scaled_layout(rows, shapes[i], factor)};
        rows_add(rows, shape_text(shapes[i].tag, &job.layout).text, job);
    }
}

void add_pad(rows_t *rows)
{
    add_shapes(rows, 1);
}

void add_pad10(rows_t *rows)
{
    add_shapes(rows, 10);
}

/* Every operation in the table that takes one layout, on the same tensor. */
void add_tensor(rows_t *rows)
{
    const shape_t image = {ZEFILL_F16, "nChw16c", "256x24x224x224"};
    job_t job = {.layout = scaled_layout(rows, image, 1)};
    for (job.operation = operations; job.operation->name; job.operation++)
        if (takes_one_layout(job.operation))
            rows_add(
                rows,
                text_of("%s %s", job.operation->name, shape_text(image.tag, &job.layout).text).text,
                job);
}

/* Rows of a matrix, of which the last `unused` elements are a gap. */
static void add_pitched(rows_t *rows, shape_t shape, int64_t unused)
{
    zefill_layout_t layout = scaled_layout(rows, shape, 1);
    int64_t pitch = layout.dims[1];
    layout.dims[1] = layout.padded_dims[1] = pitch > unused ? pitch - unused : 1;
    add_constants(
        rows, text_of("%s, pitch %lld", shape_text(shape.tag, &layout).text, (long long)pitch).text,
        &layout);
}

/* Every second index of every dimension. */
static void add_stepped(rows_t *rows, shape_t shape)
{
    zefill_layout_t layout = scaled_layout(rows, shape, 1);
    for (int d = 0; d < layout.ndims; d++) {
        layout.dims[d] = layout.padded_dims[d] = (layout.dims[d] + 1) / 2;
        layout.strides[d] *= 2;
    }
    add_constants(rows, text_of("%s, steps of 2", shape_text(shape.tag, &layout).text).text,
                  &layout);
}

/* A border around the last two dimensions. */
static void add_bordered(rows_t *rows, shape_t shape, int64_t width)
{
    const int64_t border[] = {0, 0, width, width};
    zefill_layout_t inner = scaled_layout(rows, shape, 1), layout;
    REQUIRE(
        zefill_layout_with_border(&layout, shape.dtype, 4, inner.dims, shape.tag, border, border));
    add_constants(
        rows,
        text_of("%s, border %lld", shape_text(shape.tag, &layout).text, (long long)width).text,
        &layout);
}

/* Layouts that tempt a plan to go element by element, or to cost by the whole tensor. */
void add_cliffs(rows_t *rows)
{
    static const shape_t shapes[] = {
        {ZEFILL_S8, "ABcd4a8b8a4b", "255x255x3x3"},
        {ZEFILL_S8, "ABcd4a8b8a4b", "2047x2047x3x3"},
        {ZEFILL_U4, "aBcd32b", "64x3x224x224"},
        {ZEFILL_U4, "aBcd32b", "64x24x224x224"},
        {ZEFILL_U4, "BA16a64b4a", "8191x8191"},
        /* Three nested blocks in each of three dimensions need more than eight boxes. */
        {ZEFILL_F16, "ABCd2a2b2c2a2b2c2a2b2c", "249x249x57x9"},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        zefill_layout_t layout = scaled_layout(rows, shapes[i], 1);
        add_constants(rows, shape_text(shapes[i].tag, &layout).text, &layout);
    }
    add_pitched(rows, (shape_t){ZEFILL_F32, "ab", "65536x4096"}, 96);
    add_pitched(rows, (shape_t){ZEFILL_U4, "ab", "32768x4097"}, 2);
    add_stepped(rows, (shape_t){ZEFILL_F32, "abcde", "32x32x32x64x128"});
    add_bordered(rows, (shape_t){ZEFILL_F16, "nChw16c", "64x64x112x112"}, 1);
    add_bordered(rows, (shape_t){ZEFILL_F16, "nChw16c", "64x19x112x112"}, 1);
    add_bordered(rows, (shape_t){ZEFILL_F32, "nchw", "64x64x112x112"}, 2);
    add_bordered(rows, (shape_t){ZEFILL_U4, "nhwc", "64x63x112x112"}, 1);
}

/* Random tensors whose memory order is not their logical order. */
void add_layouts(rows_t *rows)
{
    static const shape_t shapes[] = {
        {ZEFILL_F32, "ba", "16384x4096"},
        {ZEFILL_F32, "acdb", "128x64x112x112"},
        {ZEFILL_F32, "ABcd16b16a", "2048x2048x3x3"},
        {ZEFILL_BF16, "acdb", "256x64x112x112"},
        {ZEFILL_F16, "acdb", "512x3x224x224"},
        {ZEFILL_F16, "ABcd8b16a2b", "4096x2048x3x3"},
        {ZEFILL_S8, "BA16a64b4a", "28672x8192"},
        {ZEFILL_U4, "ba", "8191x8191"},
        {ZEFILL_U4, "ab", "16383x16383"},
        {ZEFILL_U4, "BA16a64b4a", "28672x8192"},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        job_t job = {operation_named("fill_random_tensor"),
                     .layout = scaled_layout(rows, shapes[i], 1)};
        text_t shape = shape_text(shapes[i].tag, &job.layout);
        rows_add(rows, text_of("default %s", shape.text).text, job);
        job.random = plain_random(ZEFILL_NORMAL, shapes[i].dtype);
        if (zefill_dtype_bits(shapes[i].dtype) > 8)
            rows_add(rows, text_of("normal %s", shape.text).text, job);
    }
}
