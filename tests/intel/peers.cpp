// oneMKL's and oneDPL's generators, each in several settings, for scripts/intel-peers. All use
// Philox4x32-10, as zefill does. With no argument it lists them, as "WORK|PEER|SETTINGS". Otherwise
// it runs each argument, "LINE BYTES [FILE]" with a line of that list from 0, and reports and saves
// as zefill-workload does.
#include <oneapi/dpl/random>
#include <oneapi/mkl/rng.hpp>
#include <oneapi/mkl/rng/device.hpp>
#include <sycl/ext/oneapi/bfloat16.hpp>
#include <sycl/sycl.hpp>

#include <algorithm>
#include <fstream>
#include <functional>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#include "saved.h"

namespace
{

namespace dpl = oneapi::dpl;
namespace host = oneapi::mkl::rng;
namespace device = oneapi::mkl::rng::device;

// ---- The works. Their parameters reach the kernels at run time, as zefill's do. ----

template <class Real> struct Uniform {
    Real low = -1, high = 1;
    auto in_mkl() const
    {
        return device::uniform<Real>(low, high);
    }
    template <int width> auto in_dpl() const
    {
        return dpl::uniform_real_distribution<sycl::vec<Real, width>>(low, high);
    }
};

template <class Real> struct Normal {
    Real mean = 0, stddev = 1;
    auto in_mkl() const
    {
        return device::gaussian<Real>(mean, stddev);
    }
    template <int width> auto in_dpl() const
    {
        return dpl::normal_distribution<sycl::vec<Real, width>>(mean, stddev);
    }
};

// oneDPL's own distributions of booleans and integers compute in f64, which is slower or absent.
// So these two start from uniform floats.
struct Bernoulli {
    float probability = 0.3F;
    auto in_mkl() const
    {
        return device::bernoulli<uint8_t>(probability);
    }
    template <int width> auto in_dpl() const
    {
        return [*this](auto &engine) {
            auto uniform = Uniform<float>{0, 1}.in_dpl<width>();
            return (uniform(engine) < probability) & 1;
        };
    }
};

struct Integers {
    int8_t end = 7;
    auto in_mkl() const
    {
        return device::uniform<int8_t>(0, end);
    }
    template <int width> auto in_dpl() const
    {
        return Uniform<float>{0, float(end)}.in_dpl<width>();
    }
};

// Neither library has the narrow floats, so the kernel converts before it stores.
template <class T> struct Plain {
    using Bits = T;
    template <class From> static T encode(From value)
    {
        return T(value);
    }
};

struct Bf16 {
    using Bits = uint16_t;
    static Bits encode(float value)
    {
        return sycl::bit_cast<Bits>(sycl::ext::oneapi::bfloat16(value));
    }
};

struct E5m2 {
    using Bits = uint8_t;
    static Bits encode(float value) // the top of an f16, rounded
    {
        return Bits((sycl::bit_cast<uint16_t>(sycl::half(value)) + 0x80) >> 8);
    }
};

// ---- The libraries that a user's own kernel calls ----

template <int width> struct Mkl {
    static constexpr const char *name = "oneMKL's device API";
    device::philox4x32x10<width> engine;
    Mkl(uint32_t seed, uint64_t offset) : engine(seed, offset)
    {
    }
    template <class Work> auto draw(const Work &work)
    {
        auto distribution = work.in_mkl();
        return device::generate(distribution, engine);
    }
};

template <int width> struct Dpl {
    static constexpr const char *name = "oneDPL";
    dpl::experimental::philox4x32_vec<width> engine;
    Dpl(uint32_t seed, uint64_t offset) : engine(seed)
    {
        engine.discard(offset);
    }
    template <class Work> auto draw(const Work &work)
    {
        return work.template in_dpl<width>()(engine);
    }
};

// Neighbouring items store neighbouring vectors. An engine that is kept saves its set-up, while a
// new one for each vector lets the compiler see where in a block it stands.
template <template <int> class Library, int width, bool keeps_engine, class Type, class Work>
struct Kernel {
    using Vector = sycl::vec<typename Type::Bits, width>;
    Vector *out;
    Work work;
    uint32_t seed, turns;

    // Blocks are counted in 32 bits, so that the compiler knows the rest of Philox's counter.
    static uint64_t offset_of(uint32_t vector)
    {
        return uint64_t(vector * (width / 4)) * 4;
    }

    void operator()(sycl::nd_item<1> item) const
    {
        auto first = uint32_t(item.get_global_id(0)) * turns;
        Library<width> library(seed, offset_of(first));
        Vector *to = out + item.get_global_id(0);
        for (uint32_t turn = 0; turn < turns; turn++, to += item.get_global_range(0)) {
            if (!keeps_engine)
                library = Library<width>(seed, offset_of(first + turn));
            auto values = library.draw(work);
            Vector vector;
#pragma unroll
            for (int i = 0; i < width; i++)
                vector[i] = Type::encode(values[i]);
            *to = vector;
        }
    }
};

// ---- The list ----

constexpr uint32_t SEED = 777;
constexpr size_t GROUP_SIZE = 256;

struct Variant {
    std::string line;
    std::function<void(sycl::queue &, void *, size_t bytes)> run;
};
std::vector<Variant> variants;

template <template <int> class Library, int width, bool keeps_engine, class Type, class Work>
void add_kernel(const std::string &work, uint32_t turns)
{
    using K = Kernel<Library, width, keeps_engine, Type, Work>;
    std::ostringstream line;
    line << work << '|' << Library<width>::name << '|' << turns << " x " << width
         << " for each item, " << (keeps_engine ? "one engine" : "an engine for each");
    variants.push_back({line.str(), [turns](sycl::queue &queue, void *ptr, size_t bytes) {
                            size_t items = bytes / sizeof(typename K::Vector) / turns;
                            queue.parallel_for(sycl::nd_range<1>(items, GROUP_SIZE),
                                               K{static_cast<K::Vector *>(ptr), {}, SEED, turns});
                        }});
}

template <template <int> class Library, class Type, class Work, int... widths>
void add_widths(const std::string &work)
{
    for (uint32_t turns : {1, 16}) {
        (add_kernel<Library, widths, true, Type, Work>(work, turns), ...);
        (add_kernel<Library, widths, false, Type, Work>(work, turns), ...);
    }
}

template <class Type, class Work> void add_kernels(const std::string &work)
{
    add_widths<Mkl, Type, Work, 4, 8, 16>(work);
    add_widths<Dpl, Type, Work, 4, 8, 16>(work);
}

template <class Distribution>
void add_call(const std::string &work, const std::string &method, Distribution distribution)
{
    variants.push_back({work + "|oneMKL's host API|" + method,
                        [distribution](sycl::queue &queue, void *ptr, size_t bytes) {
                            using Real = Distribution::result_type;
                            host::philox4x32x10 engine(queue, SEED);
                            host::generate(distribution, engine, int64_t(bytes / sizeof(Real)),
                                           static_cast<Real *>(ptr))
                                .wait();
                        }});
}

template <class Real> void add_normal_calls(const std::string &work)
{
    namespace method = host::gaussian_method;
    add_call(work, "box_muller", host::gaussian<Real, method::box_muller>(0, 1));
    add_call(work, "box_muller2", host::gaussian<Real, method::box_muller2>(0, 1));
    add_call(work, "icdf", host::gaussian<Real, method::icdf>(0, 1));
}

void add_variants()
{
    add_call("uniform f32", "standard", host::uniform<float>(-1, 1));
    add_normal_calls<float>("normal f32");
    add_normal_calls<double>("normal f64");
    add_kernels<Plain<float>, Uniform<float>>("uniform f32");
    add_kernels<Bf16, Uniform<float>>("uniform bf16");
    add_kernels<Plain<float>, Normal<float>>("normal f32");
    add_kernels<Bf16, Normal<float>>("normal bf16");
    add_kernels<E5m2, Normal<float>>("normal f8_e5m2");
    add_kernels<Plain<uint8_t>, Bernoulli>("bernoulli bool");
    add_kernels<Plain<int8_t>, Integers>("integers s8");
    add_kernels<Plain<double>, Normal<double>>("normal f64");
}

// In host memory, so that the driver launches no copies, which would be counted too.
void run(sycl::queue &queue, const Variant &variant, size_t bytes, const std::string &path)
{
    size_t all_bytes = bytes + 2 * GUARD_BYTES;
    char *memory = sycl::aligned_alloc_host<char>(GUARD_BYTES, all_bytes, queue);
    std::fill_n(memory, all_bytes, POISON);
    try {
        variant.run(queue, memory + GUARD_BYTES, bytes);
        queue.wait_and_throw();
        std::cout << "done " << bytes << ' ' << bytes << std::endl;
    } catch (const std::exception &error) {
        std::cout << "refused " << error.what() << std::endl;
    }
    if (!path.empty())
        std::ofstream(path, std::ios::binary).write(memory, std::streamsize(all_bytes));
    sycl::free(memory, queue);
}

} // namespace

int main(int argc, char **argv)
{
    add_variants();
    if (argc == 1) {
        for (const Variant &variant : variants)
            std::cout << variant.line << '\n';
        return 0;
    }
    sycl::queue queue(sycl::gpu_selector_v, sycl::property::queue::in_order{});
    for (int i = 1; i < argc; i++) {
        size_t line = 0, bytes = 0;
        std::string path;
        std::istringstream(argv[i]) >> line >> bytes >> path;
        run(queue, variants.at(line), bytes, path);
    }
}
