// What a small zero-out costs on an in-order SYCL queue, by each route that is always right. It
// fails if the header takes more than twice as long as queue::memset, or longer than a host task.
#include "native.hpp"

#include <algorithm>
#include <chrono>
#include <functional>

namespace
{

constexpr size_t bytes = 4096;
constexpr int calls = 100, repeats = 31;

struct route {
    const char *name;
    std::function<void()> call;
    std::vector<double> submit_us = {}, total_us = {}; // for one call, in each repeat
};

void time_once(route &timed, sycl::queue &queue)
{
    using clock = std::chrono::steady_clock;
    const clock::time_point start = clock::now();
    auto so_far = [&] {
        return std::chrono::duration<double, std::micro>(clock::now() - start).count() / calls;
    };
    for (int i = 0; i < calls; i++)
        timed.call();
    timed.submit_us.push_back(so_far());
    queue.wait();
    timed.total_us.push_back(so_far());
}

double median(std::vector<double> values)
{
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

} // namespace

int main()
{
    sycl::queue queue = new_in_order_queue();
    const zefill_sycl::queue fills(queue);
    const native c(queue);
    const memory<char> data(queue, bytes);
    auto append = [&] {
        EXPECT(!zefill_zero_out(c.zefill, c.list, data.get(), bytes, nullptr, 0, nullptr));
    };
    std::vector<route> routes = {
        {"queue::memset", [&] { queue.memset(data.get(), 0, bytes); }},
        {"zefill_sycl::queue", [&] { fills.zero_out(data.get(), bytes); }},
        {"host task",
         [&] { queue.submit([&](sycl::handler &group) { group.host_task(append); }); }},
    };
    // The routes take turns, so that a busy machine slows all alike. The median drops the first
    // repeat, which loads the kernel.
    for (int repeat = 0; repeat < repeats; repeat++) {
        for (route &each : routes)
            time_once(each, queue);
    }

    const double memset_us = median(routes[0].total_us), header_us = median(routes[1].total_us);
    std::printf("%s, %s adapter\n%-20s %10s %10s %8s\n",
                queue.get_device().get_info<sycl::info::device::name>().c_str(),
                is_v2(queue) ? "v2" : "legacy", "route", "submit us", "total us", "/ memset");
    for (const route &each : routes)
        std::printf("%-20s %10.1f %10.1f %8.2f\n", each.name, median(each.submit_us),
                    median(each.total_us), median(each.total_us) / memset_us);
    return header_us > 2 * memset_us || header_us > median(routes[2].total_us);
}
