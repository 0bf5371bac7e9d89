// A layer of SYCL kernels that consume what zefill prepared on the same queue: a 1x1 convolution
// from 3 channels to 1, then dropout, then a sum.
#include <zefill/sycl.hpp>

#include <cmath>
#include <cstdio>
#include <vector>

namespace
{

constexpr int channels = 3, block = 16, side = 32, pixels = side * side;

// Each tensor draws from a subsequence of its own, so that their values are unrelated.
zefill_random_t stream(zefill_distribution_t distribution, uint64_t subsequence)
{
    zefill_random_t random = {};
    random.distribution = distribution;
    random.seed = 42;
    random.subsequence = subsequence;
    random.stddev = distribution == ZEFILL_NORMAL ? 1 : 0;
    random.probability = distribution == ZEFILL_BERNOULLI ? 0.9 : 0;
    return random;
}

const zefill_random_t input_stream = stream(ZEFILL_NORMAL, 0);
const zefill_random_t weight_stream = stream(ZEFILL_NORMAL, 1);
const zefill_random_t mask_stream = stream(ZEFILL_BERNOULLI, 2);

void check(ze_result_t result)
{
    if (result != ZE_RESULT_SUCCESS)
        throw std::runtime_error(zefill_last_error());
}

// The 3 channels lie in a block of 16, so 13 are padding.
zefill_layout_t blocked(int64_t height, int64_t width)
{
    const int64_t dims[] = {1, channels, height, width};
    zefill_layout_t layout;
    check(zefill_layout_from_tag(&layout, ZEFILL_F32, 4, dims, "nChw16c"));
    return layout;
}

float on_device(sycl::queue &q)
{
    float *input = sycl::malloc_device<float>(pixels * block, q);
    float *weights = sycl::malloc_device<float>(block, q);
    float *output = sycl::malloc_device<float>(pixels, q);
    bool *keep = sycl::malloc_device<bool>(pixels, q);
    float *total = sycl::malloc_device<float>(1, q);

    // The queue is in order, so no call needs an event.
    const zefill_sycl::queue fills(q);
    fills.fill_random_tensor(input, blocked(side, side), input_stream);
    fills.fill_random_tensor(weights, blocked(1, 1), weight_stream);
    // zefill has zeroed the padding, so the kernel can take whole blocks.
    q.parallel_for(sycl::range(pixels), [=](size_t pixel) {
        float sum = 0;
        for (int channel = 0; channel < block; channel++)
            sum += input[pixel * block + channel] * weights[channel];
        output[pixel] = sum;
    });
    fills.fill_random(keep, ZEFILL_BOOL, pixels, mask_stream);
    fills.zero_out(total, sizeof *total);
    q.parallel_for(
        sycl::range(pixels), sycl::reduction(total, sycl::plus<>()),
        [=](sycl::id<1> pixel, auto &sum) { sum += keep[pixel] ? output[pixel] : 0.0f; });

    float result;
    q.copy(total, &result, 1).wait();
    for (void *memory : std::initializer_list<void *>{input, weights, output, keep, total})
        sycl::free(memory, q);
    return result;
}

// A value depends on its logical index alone, so the host can draw the same ones with no layout.
double on_host()
{
    std::vector<float> input(channels * pixels), weights(channels);
    std::vector<uint8_t> keep(pixels);
    check(zefill_fill_random_host(input.data(), ZEFILL_F32, input.size(), &input_stream));
    check(zefill_fill_random_host(weights.data(), ZEFILL_F32, channels, &weight_stream));
    check(zefill_fill_random_host(keep.data(), ZEFILL_BOOL, pixels, &mask_stream));
    double total = 0;
    for (int i = 0; i < channels * pixels; i++)
        total += keep[i % pixels] ? input[i] * weights[i / pixels] : 0;
    return total;
}

} // namespace

int main()
try {
    sycl::queue q(sycl::gpu_selector_v, sycl::property::queue::in_order());
    const double device = on_device(q), host = on_host();
    std::printf("device %.2f, host %.2f\n", device, host);
    return std::abs(device - host) < 0.01 ? 0 : 1;
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
