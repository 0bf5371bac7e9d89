#include "networks.h"

#include <math.h>

/* Adds a dense tensor of zeros. A 0 ends its dimensions. */
static zefill_init_t *add(network_t *network, zefill_dtype_t dtype, const int64_t dims[4])
{
    zefill_layout_t *layout = &network->layouts[network->count];
    *layout = (zefill_layout_t){.dtype = dtype};
    while (layout->ndims < 4 && dims[layout->ndims])
        layout->ndims++;
    int64_t stride = 1;
    for (int d = layout->ndims - 1; d >= 0; d--) {
        layout->dims[d] = d ? dims[d] : (dims[d] + network->shrink - 1) / network->shrink;
        layout->padded_dims[d] = layout->dims[d];
        layout->strides[d] = stride;
        stride *= dims[d];
    }
    network->entries[network->count] = (zefill_init_t){.layout = layout};
    return &network->entries[network->count++];
}

static void add_constant(network_t *network, int64_t length, double value)
{
    add(network, ZEFILL_F32, (int64_t[4]){length})->value = value;
}

static void add_random(network_t *network, const int64_t dims[4], zefill_random_t random)
{
    zefill_random_t *kept = &network->randoms[network->count];
    *kept = random;
    kept->seed = 42;
    add(network, ZEFILL_F32, dims)->random = kept;
}

static zefill_random_t normal(double stddev)
{
    return (zefill_random_t){.distribution = ZEFILL_NORMAL, .stddev = stddev};
}

static void add_layer_norm(network_t *network, int64_t width)
{
    add_constant(network, width, 1);
    add_constant(network, width, 0);
}

static void add_linear(network_t *network, int64_t inputs, int64_t outputs, double stddev)
{
    add_random(network, (int64_t[4]){inputs, outputs}, normal(stddev));
    add_constant(network, outputs, 0);
}

void network_gpt2(network_t *network, unsigned shrink)
{
    const int64_t vocabulary = 50257, context = 1024, width = 768, layers = 12;
    const double stddev = 0.02, residual_stddev = stddev / sqrt(2.0 * (double)layers);
    network->shrink = shrink;
    network->count = 0;
    add_random(network, (int64_t[4]){vocabulary, width}, normal(stddev));
    add_random(network, (int64_t[4]){context, width}, normal(stddev));
    for (int layer = 0; layer < layers; layer++) {
        add_layer_norm(network, width);
        add_linear(network, width, 3 * width, stddev);
        add_linear(network, width, width, residual_stddev);
        add_layer_norm(network, width);
        add_linear(network, width, 4 * width, stddev);
        add_linear(network, 4 * width, width, residual_stddev);
    }
    add_layer_norm(network, width);
}

/* A convolution, then its batch norm: scale, shift, running mean, running variance and a count. */
static void add_convolution(network_t *network, int64_t inputs, int64_t outputs, int64_t side,
                            double scale)
{
    add_random(network, (int64_t[4]){outputs, inputs, side, side},
               normal(sqrt(2 / (double)(outputs * side * side))));
    add_constant(network, outputs, scale);
    add_constant(network, outputs, 0);
    add_constant(network, outputs, 0);
    add_constant(network, outputs, 1);
    add(network, ZEFILL_S64, (int64_t[4]){0});
}

void network_resnet50(network_t *network, unsigned shrink)
{
    static const int blocks_in_stage[] = {3, 4, 6, 3};
    const int64_t classes = 1000;
    int64_t channels = 64;
    network->shrink = shrink;
    network->count = 0;
    add_convolution(network, 3, channels, 7, 1);
    for (int stage = 0; stage < 4; stage++) {
        int64_t width = 64 << stage;
        for (int block = 0; block < blocks_in_stage[stage]; block++) {
            add_convolution(network, channels, width, 1, 1);
            add_convolution(network, width, width, 3, 1);
            add_convolution(network, width, 4 * width, 1, 0); /* a residual starts at zero */
            if (block == 0)
                add_convolution(network, channels, 4 * width, 1, 1);
            channels = 4 * width;
        }
    }
    double bound = 1 / sqrt((double)channels);
    zefill_random_t uniform = {.distribution = ZEFILL_UNIFORM, .low = -bound, .high = bound};
    add_random(network, (int64_t[4]){classes, channels}, uniform);
    add_random(network, (int64_t[4]){classes}, uniform);
}

static void add_transposed(network_t *network, zefill_dtype_t dtype, const int64_t dims[4],
                           const zefill_random_t *random)
{
    zefill_layout_t *layout = &network->layouts[network->count];
    add(network, dtype, dims)->random = random;
    layout->strides[0] = 1;
    layout->strides[1] = layout->dims[0];
}

void network_int4_experts(network_t *network, unsigned shrink)
{
    static const zefill_random_t bits = {.distribution = ZEFILL_BITS, .seed = 42};
    static const zefill_random_t scales = {ZEFILL_UNIFORM, .seed = 42, .low = 0.001, .high = 0.01};
    const int64_t outputs = 2048, inputs = 7168, groups = inputs / 128;
    network->shrink = shrink;
    network->count = 0;
    for (int expert = 0; expert < 96; expert++) {
        add(network, ZEFILL_U4, (int64_t[4]){outputs, inputs})->random = &bits;
        add_transposed(network, ZEFILL_BF16, (int64_t[4]){outputs, groups}, &scales);
        add_transposed(network, ZEFILL_U4, (int64_t[4]){outputs, groups}, &bits);
    }
}
