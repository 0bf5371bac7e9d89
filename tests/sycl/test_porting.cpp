// The calls that take the place of SYCL's fills and of PyTorch's initialisers.
#include "harness.hpp"

#include <zefill/sycl.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace
{

constexpr int64_t rows = 192, columns = 320;
constexpr size_t count = rows * columns;

// One for all tests, so that each module is compiled once.
sycl::queue q = new_in_order_queue();
const zefill_sycl::queue fills(q);

// What `call` leaves in poisoned memory, with a guard after it.
template <typename T, typename Call> std::vector<T> result_of(Call call)
{
    memory<T> data(q, count + 64);
    q.memset(data.get(), 0xff, (count + 64) * sizeof(T));
    call(data.get());
    return data.read();
}

template <typename Ours, typename Theirs> void expect_same_bytes(Ours ours, Theirs theirs)
{
    const std::vector<uint8_t> bytes = result_of<uint8_t>(ours);
    EXPECT(bytes == result_of<uint8_t>(theirs) && !all_are(bytes, uint8_t{0xff}));
}

void flat_fills_equal_those_of_sycl()
{
    const size_t bytes = 1001, n = 100;
    const uint8_t byte = 7;
    const std::array<float, 3> value = {1, 2, 3};
    expect_same_bytes([&](void *ptr) { fills.zero_out(ptr, bytes); },
                      [&](void *ptr) { q.memset(ptr, 0, bytes); });
    expect_same_bytes([&](void *ptr) { fills.fill(ptr, bytes, &byte, 1); },
                      [&](void *ptr) { q.memset(ptr, byte, bytes); });
    expect_same_bytes([&](void *ptr) { fills.fill(ptr, n * sizeof value, &value, sizeof value); },
                      [&](void *ptr) { q.fill(ptr, value, n); });
}

void pitched_rows_equal_memset2d()
{
    const int64_t pitch = 128, width = 101, height = 9;
    const uint8_t byte = 7;
    auto ours = [&](void *ptr) {
        zefill_layout_t pitched = {
            .dtype = ZEFILL_U8, .ndims = 2, .dims = {height, width}, .strides = {pitch, 1}};
        fills.fill_tensor(ptr, pitched, &byte);
    };
    expect_same_bytes(ours,
                      [&](void *ptr) { q.ext_oneapi_memset2d(ptr, pitch, byte, width, height); });
}

// Poison is a NaN, so an element that was not written equals nothing.
template <typename Expected>
void expect_elements(const std::vector<float> &values, size_t size, Expected expected)
{
    for (size_t i = 0; i < values.size(); i++)
        EXPECT(i < size ? values[i] == expected(i) : std::isnan(values[i]));
}

void constants_are_those_of_torch()
{
    const float value = 1;
    expect_elements(result_of<float>([&](float *w) { fills.zero_out(w, count * sizeof *w); }),
                    count, [](size_t) { return 0; });
    expect_elements(
        result_of<float>([&](float *w) { fills.fill(w, count * sizeof *w, &value, sizeof value); }),
        count, [](size_t) { return 1; });

    auto set_ones = [&](float *w, int64_t n, int64_t step, int64_t first) {
        const float one = 1;
        zefill_layout_t ones = {
            .dtype = ZEFILL_F32, .ndims = 1, .dims = {n}, .strides = {step}, .offset0 = first};
        fills.zero_out(w, count * sizeof *w);
        fills.fill_tensor(w, ones, &one);
    };
    auto eye = [&](float *w) { set_ones(w, std::min(rows, columns), columns + 1, 0); };
    expect_elements(result_of<float>(eye), count,
                    [](size_t i) { return i / columns == i % columns; });

    constexpr int64_t out = 64, in = 80, kh = 3, kw = 4;
    static_assert(out * in * kh * kw == count);
    auto dirac = [&](float *w) {
        set_ones(w, std::min(out, in), (in + 1) * kh * kw, kh / 2 * kw + kw / 2);
    };
    expect_elements(result_of<float>(dirac), count, [](size_t i) {
        return i / (in * kh * kw) == i / (kh * kw) % in && i / kw % kh == kh / 2 &&
               i % kw == kw / 2;
    });
}

struct moments {
    double mean, deviation, low = -INFINITY, high = INFINITY;
};

void expect_moments(zefill_random_t random, moments expected)
{
    static uint64_t tensor_number;
    std::vector<float> values = result_of<float>([&](float *w) {
        random.seed = 42;
        random.subsequence = tensor_number++;
        fills.fill_random(w, ZEFILL_F32, count, random);
    });
    values.resize(count);
    double sum = 0, squares = 0;
    for (double value : values) {
        EXPECT(value >= expected.low && value <= expected.high);
        sum += value;
        squares += (value - expected.mean) * (value - expected.mean);
    }
    const double tolerance = 5 * expected.deviation / std::sqrt(count);
    EXPECT(std::abs(sum / count - expected.mean) < tolerance);
    EXPECT(std::abs(std::sqrt(squares / count) - expected.deviation) < tolerance);
}

// The expected moments are the aims of each method, and not its formula.
void distributions_have_the_moments_of_those_of_torch()
{
    using std::sqrt;
    const double a = -1, b = 3, mean = 1, std = 1, gain = 1.5;
    expect_moments({.distribution = ZEFILL_UNIFORM, .low = a, .high = b}, {1, 4 / sqrt(12), a, b});
    expect_moments({.distribution = ZEFILL_NORMAL, .mean = mean, .stddev = std}, {1, 1});
    const double cut_at_two_deviations = 0.8796;
    expect_moments(
        {.distribution = ZEFILL_TRUNCATED_NORMAL, .low = a, .high = b, .mean = mean, .stddev = std},
        {1, cut_at_two_deviations, a, b});

    const double fan_in = columns, fan_out = rows, fan = fan_in;
    const moments xavier = {0, gain / sqrt((fan_in + fan_out) / 2)},
                  kaiming = {0, gain * sqrt(1 / fan)};
    auto uniform = [](double bound) {
        return zefill_random_t{.distribution = ZEFILL_UNIFORM, .low = -bound, .high = bound};
    };
    auto normal = [](double s) {
        return zefill_random_t{.distribution = ZEFILL_NORMAL, .stddev = s};
    };
    expect_moments(uniform(gain * sqrt(6 / (fan_in + fan_out))), xavier);
    expect_moments(normal(gain * sqrt(2 / (fan_in + fan_out))), xavier);
    expect_moments(uniform(gain * sqrt(3 / fan)), kaiming);
    expect_moments(normal(gain / sqrt(fan)), kaiming);
}

} // namespace

int main(int argc, char **argv)
{
    return run_tests(
        {
            TEST(flat_fills_equal_those_of_sycl),
            TEST(pitched_rows_equal_memset2d),
            TEST(constants_are_those_of_torch),
            TEST(distributions_have_the_moments_of_those_of_torch),
        },
        argc, argv);
}
