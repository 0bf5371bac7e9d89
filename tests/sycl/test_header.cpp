// <zefill/sycl.hpp>: its operations, its order among SYCL's commands, its errors and its lifetime.
#include "native.hpp"

#include <zefill/adapter.h>

#include <array>
#include <set>

namespace
{

constexpr size_t bytes = 4096;
constexpr int rounds = 20;
constexpr uint8_t poison = 0xff;

// A host task that ends when the test opens it. A call that waited for it would never return.
class gate
{
  public:
    explicit gate(sycl::queue &queue)
    {
        passed = queue.submit([&](sycl::handler &group) {
            group.host_task([opened = promise_.get_future().share()] { opened.wait(); });
        });
    }
    void open()
    {
        promise_.set_value();
    }

    sycl::event passed;

  private:
    std::promise<void> promise_;
};

zefill_layout_t padded_layout()
{
    const int64_t dims[] = {4, 3, 2, 2};
    zefill_layout_t layout;
    EXPECT(zefill_layout_from_tag(&layout, ZEFILL_F32, 4, dims, "nChw16c") == ZE_RESULT_SUCCESS);
    return layout;
}

// Runs an operation through the header and through C, each time on poisoned memory.
class comparison
{
  public:
    sycl::queue queue = new_queue();
    memory<uint8_t> data{queue, bytes};
    std::set<std::string> checked;

    template <typename Function, typename Method, typename... Arguments>
    void check(const char *name, Function function, Method method, Arguments... arguments)
    {
        checked.insert(name);
        sycl::event poisoned = queue.memset(data.get(), poison, bytes);
        const std::vector<uint8_t> through_sycl =
            data.read((fills_.*method)(arguments..., poisoned));
        queue.memset(data.get(), poison, bytes).wait();
        expect(function(c_.zefill, c_.list, arguments..., nullptr, 0, nullptr) == ZE_RESULT_SUCCESS,
               name, __LINE__);
        expect(through_sycl == data.read() && !all_are(through_sycl, poison), name, __LINE__);
    }

  private:
    native c_{queue};
    zefill_sycl::queue fills_{queue};
};

#define OPERATION(name) "zefill_" #name, zefill_##name, &zefill_sycl::queue::name

// Whether a function of the library takes a command list.
template <typename Function> constexpr bool appends = false;
template <typename... Rest>
constexpr bool appends<ze_result_t(zefill_handle_t, ze_command_list_handle_t, Rest...)> = true;

void every_operation_writes_what_its_c_call_writes()
{
    comparison same;
    uint8_t *ptr = same.data.get();
    auto *words = reinterpret_cast<uint64_t *>(ptr);
    memory<uint64_t> numbers(same.queue, 2, sycl::usm::alloc::shared);
    numbers.get()[0] = 3;
    numbers.get()[1] = 1;
    const zefill_layout_t layout = padded_layout();
    const float value = 1.5f;
    const zefill_random_t random = {.distribution = ZEFILL_NORMAL, .seed = 42, .stddev = 1};
    const zefill_mode_t mode = {};
    const zefill_tensor_t tensors[] = {{ptr, &layout}, {ptr + bytes / 2, &layout}};
    const zefill_slices_t slices = {
        .dim = 0, .id_type = ZEFILL_S64, .ids = numbers.get(), .count = 2};
    const zefill_tails_t tails = {.dim = 1, .length_type = ZEFILL_S64, .lengths = numbers.get()};
    const zefill_rows_t rows = {.count = 2, .length = 9, .pitch = 16, .seeds = numbers.get()};
    const int64_t whole_dims[] = {8, 3, 2, 2}, origin[] = {4, 0, 0, 0};
    const zefill_init_t entries[] = {{.ptr = ptr, .layout = &layout, .random = &random},
                                     {.ptr = ptr + bytes / 2, .layout = &layout, .value = 2}};
    std::array<zefill_buffer_t, 200> buffers; // enough for several launches
    for (size_t i = 0; i < buffers.size(); i++)
        buffers[i] = {ptr + 20 * i, 7};

    same.check(OPERATION(zero_out), ptr + 1, 1000);
    same.check(OPERATION(fill), ptr + 1, 1000, "abc", 3);
    same.check(OPERATION(zero_out_batch), buffers.data(), buffers.size());
    same.check(OPERATION(zero_out_mode), ptr + 1, 1000, &mode);
    same.check(OPERATION(zero_pad), ptr, &layout);
    same.check(OPERATION(zero_pad_batch), tensors, 2);
    same.check(OPERATION(fill_tensor), ptr, &layout, &value);
    same.check(OPERATION(fill_padding), ptr, &layout, &value);
    same.check(OPERATION(fill_slices), ptr, &layout, &slices, &value);
    same.check(OPERATION(fill_slices_batch), tensors, 2, &slices, &value);
    same.check(OPERATION(fill_tails), ptr, &layout, &slices, &tails, &value);
    same.check(OPERATION(count_dirty_padding), ptr + bytes / 2, &layout, words);
    same.check(OPERATION(fill_random), ptr, ZEFILL_F32, 100, &random);
    same.check(OPERATION(fill_random_tensor), ptr, &layout, &random);
    same.check(OPERATION(fill_random_shard), ptr, &layout, whole_dims, origin, &random);
    same.check(OPERATION(fill_random_rows), ptr, ZEFILL_F32, &rows, &random);
    same.check(OPERATION(advance_counter), words, 5);
    same.check(OPERATION(advance_counters), words, 3, 5);
    same.check(OPERATION(init_batch), entries, 2);

#define EXPECT_CHECKED(function)                                                                   \
    expect(same.checked.contains(#function) == appends<decltype(function)>, #function, __LINE__);
    EXPORTS(EXPECT_CHECKED)
}

void narrow_draws_give_the_hosts_values()
{
    sycl::queue queue = new_queue();
    zefill_sycl::queue fills(queue);
    memory<uint8_t> data(queue, bytes);
    const std::pair<zefill_dtype_t, zefill_random_t> cases[] = {
        {ZEFILL_BF16, {.distribution = ZEFILL_NORMAL, .offset = 3, .stddev = 1, .draw_bits = 16}},
        {ZEFILL_F64, {.distribution = ZEFILL_NORMAL, .stddev = 1, .draw_bits = 32}},
        {ZEFILL_BOOL, {.distribution = ZEFILL_BERNOULLI, .probability = 0.5, .draw_bits = 8}},
    };
    for (const auto &[dtype, random] : cases) {
        const size_t count = bytes * 8 / zefill_dtype_bits(dtype);
        std::vector<uint8_t> expected(bytes);
        EXPECT(zefill_fill_random_host(expected.data(), dtype, count, &random) ==
               ZE_RESULT_SUCCESS);
        EXPECT(data.read(fills.fill_random(data.get(), dtype, count, random)) == expected);
    }
}

enum class writer { copy, host_task };

// In each round SYCL poisons a buffer, `zero` clears it, and SYCL copies it out. On an in-order
// queue no event passes between them.
template <typename Zero> int wrong_rounds(sycl::queue &queue, writer first, Zero zero)
{
    memory<uint8_t> data(queue, bytes,
                         first == writer::copy ? sycl::usm::alloc::device : sycl::usm::alloc::host);
    memory<uint8_t> source(queue, bytes, sycl::usm::alloc::host);
    std::memset(source.get(), poison, bytes);
    auto link = [&](const sycl::event &event) {
        return queue.is_in_order() ? sycl::event() : event;
    };
    int wrong = 0;
    for (int round = 0; round < rounds; round++) {
        std::promise<void> called;
        sycl::event poisoned = queue.submit([&](sycl::handler &group) {
            if (first == writer::copy)
                group.memcpy(data.get(), source.get(), bytes);
            else
                group.host_task([ptr = data.get(), after = called.get_future().share()] {
                    after.wait();
                    std::memset(ptr, poison, bytes);
                });
        });
        sycl::event zeroed = zero(data.get(), link(poisoned));
        called.set_value();
        wrong += !all_are(data.read(link(zeroed)), uint8_t{0});
        queue.wait();
    }
    return wrong;
}

void calls_keep_their_place_among_copies_and_host_tasks()
{
    const sycl::queue batching =
        new_queue({sycl::property::queue::in_order(),
                   sycl::ext::intel::property::queue::no_immediate_command_list()});
    for (sycl::queue queue : {new_in_order_queue(), new_queue(), batching}) {
        const zefill_sycl::queue fills(queue);
        auto one_launch = [&](uint8_t *ptr, const sycl::event &after) {
            return fills.zero_out(ptr, bytes, after);
        };
        auto several_launches = [&](uint8_t *ptr, const sycl::event &after) {
            std::vector<zefill_buffer_t> buffers;
            for (size_t at = 0; at < bytes; at += 16)
                buffers.push_back({ptr + at, 16});
            return fills.zero_out_batch(buffers.data(), buffers.size(), after);
        };
        auto then_no_launch = [&](uint8_t *ptr, const sycl::event &after) {
            return fills.zero_out(nullptr, 0, one_launch(ptr, after));
        };
        for (writer first : {writer::copy, writer::host_task}) {
            EXPECT(wrong_rounds(queue, first, one_launch) == 0);
            EXPECT(wrong_rounds(queue, first, several_launches) == 0);
            EXPECT(wrong_rounds(queue, first, then_no_launch) == 0);
        }
    }
}

// Waits for launches that the queue knows nothing of.
void finish(ze_command_list_handle_t list, const sycl::queue &queue)
{
    const ze_event_pool_desc_t pool_desc = {.stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
                                            .flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE,
                                            .count = 1};
    const ze_event_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_EVENT_DESC};
    ze_event_pool_handle_t pool = nullptr;
    ze_event_handle_t done = nullptr;
    EXPECT(!zeEventPoolCreate(sycl::get_native<level_zero>(queue.get_context()), &pool_desc, 0,
                              nullptr, &pool) &&
           !zeEventCreate(pool, &desc, &done));
    EXPECT(!zeCommandListAppendBarrier(list, done, 0, nullptr) &&
           !zeEventHostSynchronize(done, UINT64_MAX));
    zeEventDestroy(done);
    zeEventPoolDestroy(pool);
}

// The route that the header exists to replace. It shows that the test above can fail.
void appending_to_the_native_list_goes_wrong()
{
    sycl::queue queue = new_queue({sycl::property::queue::in_order(),
                                   sycl::ext::intel::property::queue::immediate_command_list()});
    const native c(queue);
    auto list = [&] {
        return std::get<ze_command_list_handle_t>(sycl::get_native<level_zero>(queue));
    };
    auto append = [&](uint8_t *ptr, const sycl::event &) {
        EXPECT(!zefill_zero_out(c.zefill, list(), ptr, bytes, nullptr, 0, nullptr));
        return sycl::event();
    };
    const int after_copies = wrong_rounds(queue, writer::copy, append);
    // Here the device is quicker than the host task, as a GPU would be.
    const int after_host_tasks =
        wrong_rounds(queue, writer::host_task, [&](uint8_t *ptr, const sycl::event &after) {
            append(ptr, after);
            finish(list(), queue);
            return sycl::event();
        });
    std::printf("wrong rounds of %d: %d after copies, %d after host tasks\n", rounds, after_copies,
                after_host_tasks);
    EXPECT(after_host_tasks == rounds);
    // The v2 adapter puts copies on the same in-order list, and the legacy one on a copy engine.
    EXPECT(is_v2(queue) || after_copies > rounds / 4);
}

void a_call_waits_for_events_of_other_queues()
{
    sycl::queue queue = new_in_order_queue(), other = new_queue();
    const zefill_sycl::queue fills(queue);
    memory<uint8_t> data(other, bytes);
    for (int round = 0; round < rounds; round++) {
        uint8_t *half = data.get() + bytes / 2;
        sycl::event low = other.memset(data.get(), poison, bytes / 2),
                    high = other.memset(half, poison, bytes / 2);
        EXPECT(all_are(data.read(fills.zero_out(data.get(), bytes, {low, high})), uint8_t{0}));
    }
}

// In a context of its own, the object's handle is the last one, and takes the modules with it.
void descriptors_are_captured_and_the_object_may_go_first()
{
    const sycl::device device = new_queue().get_device();
    const sycl::context context(device);
    for (sycl::queue queue : {sycl::queue(context, device, sycl::property::queue::in_order()),
                              sycl::queue(context, device)}) {
        memory<uint8_t> data(queue, bytes);
        uint8_t pattern = 7;
        zefill_buffer_t half = {data.get(), bytes / 2};
        gate held(queue);
        sycl::event done;
        {
            const zefill_sycl::queue fills(queue);
            done = fills.zero_out_batch(&half, 1,
                                        fills.fill(data.get(), bytes, &pattern, 1, held.passed));
        }
        pattern = 8;
        half.bytes = 1;
        held.open();
        std::vector<uint8_t> expected(bytes / 2, 0);
        expected.resize(bytes, 7);
        EXPECT(data.read(done) == expected);
    }
}

template <typename Call> void expect_refusal(sycl::errc code, const char *words, Call call)
{
    try {
        call();
    } catch (const sycl::exception &error) {
        expect(error.code() == code && std::strstr(error.what(), words), error.what(), __LINE__);
        return;
    }
    expect(false, words, __LINE__);
}

void bad_input_throws_at_the_call_and_writes_nothing()
{
    sycl::queue queue = new_in_order_queue();
    const zefill_sycl::queue fills(queue);
    memory<uint8_t> data(queue, bytes);
    uint8_t *ptr = data.get();
    queue.memset(ptr, poison, bytes);
    gate held(queue);
    const auto invalid = sycl::errc::invalid;
    const zefill_buffer_t buffers[] = {{ptr, 8}, {nullptr, 8}};
    expect_refusal(invalid, "pattern_bytes", [&] { fills.fill(ptr, bytes, "", 0); });
    expect_refusal(invalid, "layout is NULL", [&] { fills.zero_pad(ptr, nullptr); });
    expect_refusal(invalid, "allocation", [&] { fills.zero_out(ptr, size_t{1} << 40); });
    expect_refusal(invalid, "buffers[1]", [&] { fills.zero_out_batch(buffers, 2); });
    expect_refusal(invalid, "stddev", [&] {
        fills.fill_random(ptr, ZEFILL_F32, 8, zefill_random_t{.distribution = ZEFILL_NORMAL});
    });
    expect_refusal(sycl::errc::feature_not_supported, "mode.",
                   [&] { fills.zero_out_mode(ptr, 8, zefill_mode_t{.simd_width = 8, .dpas = 1}); });
    expect_refusal(invalid, "preload", [&] { zefill_sycl::queue(queue, {.preload = 1u << 30}); });
    const native c(queue);
    EXPECT(zefill_zero_out(fills.handle(), c.list, ptr, bytes, nullptr, 0, nullptr) ==
           ZE_RESULT_ERROR_INVALID_ARGUMENT);
    held.open();
    EXPECT(all_are(data.read(), poison));
}

// The halves of a byte are stored by different launches, which must not run side by side.
void a_launch_that_must_follow_does()
{
    constexpr size_t count = 200;
    sycl::queue queue = new_queue({sycl::property::queue::enable_profiling()});
    const zefill_sycl::queue fills(queue);
    memory<uint8_t> data(queue, count / 2);
    std::vector<zefill_layout_t> nibbles(count);
    std::vector<zefill_init_t> entries(count);
    for (size_t i = 0; i < count; i++) {
        nibbles[i] = {.dtype = ZEFILL_U4, .offset0 = static_cast<int64_t>(i)};
        entries[i] = {.ptr = data.get(), .layout = &nibbles[i], .value = i % 2 ? 5.0 : 3.0};
    }
    for (int round = 0; round < rounds; round++) {
        sycl::event done =
            fills.init_batch(entries.data(), count, queue.memset(data.get(), poison, count / 2));
        EXPECT(all_are(data.read(done), uint8_t{0x53}));
        EXPECT(done.get_profiling_info<sycl::info::event_profiling::command_end>() > 0);
    }
}

void a_queue_of_another_back_end_is_refused()
{
    const sycl::queue cpu([](const sycl::device &device) {
        return device.get_backend() == sycl::backend::opencl ? 1 : -1;
    });
    expect_refusal(sycl::errc::backend_mismatch, "Level Zero", [&] { zefill_sycl::queue{cpu}; });
}

void threads_share_an_object_on_the_last_device_of_a_context()
{
    const std::vector<sycl::device> devices = new_queue().get_device().get_platform().get_devices();
    EXPECT(devices.size() == 2 || std::getenv("ZEFILL_VIRTUAL_GPU"));
    sycl::queue queue(sycl::context(devices), devices.back());
    const zefill_sycl::queue fills(queue);
    std::vector<std::future<bool>> threads;
    for (uint8_t id = 1; id <= 4; id++) {
        threads.push_back(std::async(std::launch::async, [=] {
            memory<uint8_t> data(queue, bytes);
            sycl::event done;
            for (int round = 0; round < rounds; round++)
                done =
                    fills.fill(data.get(), bytes, &id, 1, fills.zero_out(data.get(), bytes, done));
            return all_are(data.read(done), id);
        }));
    }
    for (std::future<bool> &thread : threads)
        EXPECT(thread.get());
}

void a_graph_records_the_calls()
{
    sycl::queue queue = new_in_order_queue();
    const zefill_sycl::queue fills(queue);
    memory<uint64_t> counter(queue, 1);
    fills.zero_out(counter.get(), sizeof(uint64_t)).wait();
    sycl::ext::oneapi::experimental::command_graph graph(queue);
    graph.begin_recording(queue);
    fills.zero_out(nullptr, 0);
    fills.advance_counter(counter.get(), 5);
    graph.end_recording();
    auto executable = graph.finalize();
    for (int replay = 0; replay < 3; replay++)
        queue.ext_oneapi_graph(executable);
    EXPECT(counter.read()[0] == 15);
}

// A graph shows what each launch waits for.
void the_launches_of_a_batch_run_side_by_side()
{
    sycl::queue queue = new_queue();
    const zefill_sycl::queue fills(queue);
    memory<uint8_t> data(queue, bytes);
    std::array<zefill_buffer_t, 3 * 64> buffers;
    for (size_t i = 0; i < buffers.size(); i++)
        buffers[i] = {data.get() + 20 * i, 7};
    sycl::ext::oneapi::experimental::command_graph graph(queue);
    graph.begin_recording(queue);
    fills.zero_out(data.get(), bytes, fills.zero_out_batch(buffers.data(), buffers.size()));
    graph.end_recording();
    EXPECT(graph.get_root_nodes().size() == 3);
    for (const auto &launch : graph.get_root_nodes())
        EXPECT(launch.get_successors().size() == 1);
}

} // namespace

int main(int argc, char **argv)
{
    const native keeps_the_modules_loaded(new_queue());
    return run_tests(
        {
            TEST(every_operation_writes_what_its_c_call_writes),
            TEST(narrow_draws_give_the_hosts_values),
            TEST(calls_keep_their_place_among_copies_and_host_tasks),
            TEST(appending_to_the_native_list_goes_wrong),
            TEST(a_call_waits_for_events_of_other_queues),
            TEST(descriptors_are_captured_and_the_object_may_go_first),
            TEST(bad_input_throws_at_the_call_and_writes_nothing),
            TEST(a_launch_that_must_follow_does),
            TEST(a_queue_of_another_back_end_is_refused),
            TEST(threads_share_an_object_on_the_last_device_of_a_context),
            TEST(a_graph_records_the_calls),
            TEST(the_launches_of_a_batch_run_side_by_side),
        },
        argc, argv);
}
