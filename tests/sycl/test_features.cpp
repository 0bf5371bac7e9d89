// SYCL's own memory, kernels and events on the emulator. Nothing here uses zefill.
#include "harness.hpp"

#include <cmath>

namespace
{

constexpr size_t count = 256;
namespace experimental = sycl::ext::oneapi::experimental;

// Most tests share this kernel, as each kernel costs time to compile.
sycl::event add(sycl::queue &queue, int *data, int value,
                const std::vector<sycl::event> &after = {})
{
    return queue.parallel_for(sycl::range(count), after, [=](size_t i) { data[i] += value; });
}

void the_adapter_is_the_one_that_was_asked_for()
{
    const char *asked = std::getenv("UR_LOADER_USE_LEVEL_ZERO_V2");
    EXPECT(asked && is_v2(new_queue()) == (*asked == '1'));
}

void every_kind_of_memory_takes_fills_copies_and_kernels()
{
    sycl::queue queue = new_in_order_queue();
    for (auto kind : {sycl::usm::alloc::device, sycl::usm::alloc::host, sycl::usm::alloc::shared}) {
        memory<int> data(queue, count, kind);
        EXPECT(sycl::get_pointer_type(data.get(), queue.get_context()) == kind);
        queue.memset(data.get(), 1, count * sizeof(int));
        EXPECT(all_are(data.read(), 0x01010101));
        queue.fill(data.get(), 40, count);
        if (kind == sycl::usm::alloc::shared) {
            queue.prefetch(data.get(), count * sizeof(int));
            queue.mem_advise(data.get(), count * sizeof(int), 0);
        }
        add(queue, data.get(), 2);
        EXPECT(all_are(data.read(), 42));
    }
}

void large_and_aligned_allocations_are_freed()
{
    sycl::queue queue = new_queue();
    const size_t bytes = size_t{64} << 20, alignment = 65536;
    char *data = sycl::aligned_alloc_device<char>(alignment, bytes, queue), last = 0;
    EXPECT(data && reinterpret_cast<uintptr_t>(data) % alignment == 0);
    queue.copy(data + bytes - 1, &last, 1, queue.memset(data + bytes - 1, 7, 1)).wait();
    sycl::free(data, queue);
    EXPECT(last == 7);
}

void pitched_copies_and_fills_keep_to_their_rows()
{
    sycl::queue queue = new_in_order_queue();
    memory<char> data(queue, 8);
    memory<char> source(queue, 4, sycl::usm::alloc::host);
    std::memcpy(source.get(), "abcd", 4);
    queue.memset(data.get(), '.', 8);
    queue.ext_oneapi_memcpy2d(data.get(), 4, source.get(), 2, 2, 2);
    queue.ext_oneapi_memset2d(data.get() + 2, 4, '#', 1, 2);
    EXPECT(std::string(data.read().data(), 8) == "ab#.cd#.");
}

void buffers_and_offsets_work()
{
    std::vector<int> values(count, 1);
    {
        sycl::queue queue = new_queue();
        sycl::buffer<int> buffer(values);
        queue.submit([&](sycl::handler &group) {
            sycl::accessor data(buffer, group);
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-declarations" // SYCL 2020 deprecates offsets
            group.parallel_for(sycl::range(count / 2), sycl::id(count / 2),
                               [=](sycl::item<1> i) { data[i] += static_cast<int>(i[0]); });
#pragma clang diagnostic pop
        });
        EXPECT(sycl::host_accessor(buffer)[count - 1] == count);
    }
    EXPECT(values[count / 2 - 1] == 1 && values[count / 2] == count / 2 + 1);
}

void local_memory_barriers_and_atomics_work()
{
    constexpr size_t group_size = 16;
    sycl::queue queue = new_in_order_queue();
    memory<int> total(queue, 1);
    int *sum = total.get();
    queue.fill(sum, 0, 1);
    queue.submit([&](sycl::handler &group) {
        sycl::local_accessor<int> ids(group_size, group);
        group.parallel_for(sycl::nd_range<1>(count, group_size), [=](sycl::nd_item<1> item) {
            ids[item.get_local_id(0)] = static_cast<int>(item.get_global_id(0));
            sycl::group_barrier(item.get_group());
            sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device> all(
                *sum);
            all += ids[group_size - 1 - item.get_local_id(0)];
        });
    });
    EXPECT(total.read()[0] == count * (count - 1) / 2);
}

void a_reduction_may_call_the_maths_library()
{
    sycl::queue queue = new_in_order_queue();
    memory<float> total(queue, 1);
    queue.fill(total.get(), 0.0f, 1);
    queue.parallel_for(
        sycl::range(count), sycl::reduction(total.get(), sycl::plus<>()),
        [=](sycl::id<1> i, auto &sum) { sum += std::ldexp(1.0f, static_cast<int>(i[0] % 2)); });
    EXPECT(total.read()[0] == count / 2 * 3);
}

// SYCL links these conversions when it creates the module.
void a_kernel_may_use_bfloat16()
{
    using sycl::ext::oneapi::bfloat16;
    sycl::queue queue = new_in_order_queue();
    memory<float> number(queue, 1);
    queue.fill(number.get(), 1.001f, 1);
    queue.single_task([x = number.get()] { *x = bfloat16(*x); });
    EXPECT(number.read()[0] == 1.0f);
}

void events_order_kernels_copies_and_host_tasks_across_queues()
{
    sycl::queue first = new_queue(), second = new_in_order_queue();
    memory<int> data(first, count), host(first, count, sycl::usm::alloc::host);
    for (int round = 0; round < 20; round++) {
        sycl::event filled = first.submit([&](sycl::handler &group) {
            group.host_task([round, values = host.get()] { std::fill_n(values, count, round); });
        });
        sycl::event added =
            add(second, data.get(), 100, {first.copy(host.get(), data.get(), count, filled)});
        add(first, data.get(), 1000, {added});
        sycl::event done = first.ext_oneapi_submit_barrier();
        EXPECT(all_are(data.read(done), round + 1100));
    }
}

void events_have_a_status_and_times()
{
    using namespace sycl::info;
    sycl::queue queue = new_queue(sycl::property::queue::enable_profiling());
    memory<int> data(queue, count);
    sycl::event done = add(queue, data.get(), 1);
    while (done.get_info<event::command_execution_status>() != event_command_status::complete)
        continue;
    uint64_t start = done.get_profiling_info<event_profiling::command_start>();
    EXPECT(start > 0 && done.get_profiling_info<event_profiling::command_end>() > start);
}

void a_graph_replays()
{
    sycl::queue queue = new_in_order_queue();
    memory<int> data(queue, count);
    queue.fill(data.get(), 0, count).wait();
    experimental::command_graph graph(queue);
    graph.begin_recording(queue);
    add(queue, data.get(), 1);
    add(queue, data.get(), 10);
    graph.end_recording();
    auto executable = graph.finalize();
    for (int replay = 0; replay < 3; replay++)
        queue.ext_oneapi_graph(executable);
    EXPECT(all_are(data.read(), 33));
}

} // namespace

int main(int argc, char **argv)
{
    return run_tests(
        {
            TEST(the_adapter_is_the_one_that_was_asked_for),
            TEST(every_kind_of_memory_takes_fills_copies_and_kernels),
            TEST(large_and_aligned_allocations_are_freed),
            TEST(pitched_copies_and_fills_keep_to_their_rows),
            TEST(buffers_and_offsets_work),
            TEST(local_memory_barriers_and_atomics_work),
            TEST(a_reduction_may_call_the_maths_library),
            TEST(a_kernel_may_use_bfloat16),
            TEST(events_order_kernels_copies_and_host_tasks_across_queues),
            TEST(events_have_a_status_and_times),
            TEST(a_graph_replays),
        },
        argc, argv);
}
