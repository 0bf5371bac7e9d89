// What the SYCL tests share. They are C++ with exceptions, which cmocka's longjmp would cut
// through.
#ifndef TESTS_SYCL_HARNESS_HPP
#define TESTS_SYCL_HARNESS_HPP

#include <sycl/sycl.hpp>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <future>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#define EXPECT(condition) expect(condition, #condition, __LINE__)

inline void expect(bool holds, const char *condition, int line)
{
    if (!holds)
        throw std::logic_error("line " + std::to_string(line) + ": " + condition);
}

struct test {
    const char *name;
    void (*run)();
};

#define TEST(function) (test{#function, function})

// Runs the tests whose names hold the first argument, or all. It fails if none ran.
inline int run_tests(const std::vector<test> &tests, int argc, char **argv)
{
    int passed = 0, failed = 0;
    for (const test &each : tests) {
        if (argc > 1 && !std::strstr(each.name, argv[1]))
            continue;
        try {
            each.run();
            std::printf("ok      %s\n", each.name);
            passed++;
        } catch (const std::exception &error) {
            std::printf("FAILED  %s: %s\n", each.name, error.what());
            failed++;
        }
        std::fflush(stdout);
    }
    return failed || !passed;
}

inline sycl::queue new_queue(const sycl::property_list &properties = {})
{
    auto level_zero = [](const sycl::device &device) {
        return device.get_backend() == sycl::backend::ext_oneapi_level_zero ? 1 : -1;
    };
    return sycl::queue(level_zero, properties);
}

inline bool is_v2(const sycl::queue &queue)
{
    const sycl::platform platform = queue.get_device().get_platform();
    return platform.get_info<sycl::info::platform::name>().find("V2") != std::string::npos;
}

inline sycl::queue new_in_order_queue()
{
    return new_queue(sycl::property::queue::in_order());
}

// Memory that is freed once its queue has finished.
template <typename T> class memory
{
  public:
    memory(const sycl::queue &queue, size_t count, sycl::usm::alloc kind = sycl::usm::alloc::device)
        : queue_(queue), count_(count), data_(sycl::malloc<T>(count, queue, kind))
    {
        EXPECT(data_ != nullptr);
    }
    memory(const memory &) = delete;
    memory &operator=(const memory &) = delete;
    ~memory()
    {
        queue_.wait();
        sycl::free(data_, queue_);
    }

    T *get() const
    {
        return data_;
    }

    std::vector<T> read(const sycl::event &after = {})
    {
        std::vector<T> copy(count_);
        queue_.copy(data_, copy.data(), count_, after).wait();
        return copy;
    }

  private:
    sycl::queue queue_;
    size_t count_;
    T *data_;
};

template <typename T> bool all_are(const std::vector<T> &values, T expected)
{
    return values == std::vector<T>(values.size(), expected);
}

#endif
