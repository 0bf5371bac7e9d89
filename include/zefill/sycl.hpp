// zefill on a sycl::queue of the Level Zero back end. It needs DPC++ and C++17.
//
//     zefill_sycl::queue fills(q);
//     sycl::event done = fills.zero_out(ptr, bytes);
//
// Each operation of <zefill/zefill.h> is a method. It takes the C call's arguments without the
// handle, the list and the events, and then, optionally, the events that it depends on.
//
//  - zefill's kernels are submitted as SYCL kernels, so a call is ordered as q.memset would be. The
//    event that it returns completes when all of its work has. Its profiling times cover the work
//    only if the call is one launch.
//  - A call does not wait for the device. It captures its descriptors, values and patterns.
//  - Bad input throws sycl::exception at the call, with zefill's message, and submits nothing. Its
//    code is errc::invalid, or errc::feature_not_supported for what the device lacks.
//  - The object is thread-safe, and its copies share one handle. It may be destroyed while its work
//    is pending, but it must outlive any SYCL graph that recorded its calls.
//
// SPDX-License-Identifier: MIT
#ifndef ZEFILL_SYCL_HPP
#define ZEFILL_SYCL_HPP

#include <zefill/sycl_launcher.hpp>

#include <initializer_list>

namespace zefill_sycl
{

// What a call waits for, besides what an in-order queue implies: an event, or several.
struct dependencies {
    dependencies() = default;
    dependencies(const sycl::event &event) : events{event}
    {
    }
    dependencies(std::initializer_list<sycl::event> list) : events(list)
    {
    }
    dependencies(std::vector<sycl::event> list) : events(std::move(list))
    {
    }

    std::vector<sycl::event> events;
};

// A descriptor, given by reference or, as in C, by pointer.
template <typename T> struct descriptor {
    descriptor(const T &value) : pointer(&value)
    {
    }
    descriptor(const T *address) : pointer(address)
    {
    }

    const T *pointer;
};

class queue
{
  public:
    // Throws errc::backend_mismatch for a queue of another back end. It sets `options.driver` and
    // the launcher's options itself.
    explicit queue(const sycl::queue &target, const zefill_options_t &options = {})
        : launcher_(std::make_shared<detail::launcher>(target, options))
    {
    }

    // For the calls that take no list, such as zefill_get_device_info(). It refuses the others.
    // Do not close it.
    zefill_handle_t handle() const
    {
        return launcher_->handle();
    }

    sycl::event zero_out(void *ptr, size_t bytes, dependencies after = {}) const
    {
        return launcher_->run(zefill_zero_out, after.events, ptr, bytes);
    }

    sycl::event fill(void *ptr, size_t bytes, const void *pattern, size_t pattern_bytes,
                     dependencies after = {}) const
    {
        return launcher_->run(zefill_fill, after.events, ptr, bytes, pattern, pattern_bytes);
    }

    sycl::event zero_out_batch(const zefill_buffer_t *buffers, size_t count,
                               dependencies after = {}) const
    {
        return launcher_->run(zefill_zero_out_batch, after.events, buffers, count);
    }

    sycl::event zero_out_mode(void *ptr, size_t bytes, descriptor<zefill_mode_t> mode,
                              dependencies after = {}) const
    {
        return launcher_->run(zefill_zero_out_mode, after.events, ptr, bytes, mode.pointer);
    }

    sycl::event zero_pad(void *ptr, descriptor<zefill_layout_t> layout,
                         dependencies after = {}) const
    {
        return launcher_->run(zefill_zero_pad, after.events, ptr, layout.pointer);
    }

    sycl::event zero_pad_batch(const zefill_tensor_t *tensors, size_t count,
                               dependencies after = {}) const
    {
        return launcher_->run(zefill_zero_pad_batch, after.events, tensors, count);
    }

    sycl::event fill_tensor(void *ptr, descriptor<zefill_layout_t> layout, const void *value,
                            dependencies after = {}) const
    {
        return launcher_->run(zefill_fill_tensor, after.events, ptr, layout.pointer, value);
    }

    sycl::event fill_padding(void *ptr, descriptor<zefill_layout_t> layout, const void *value,
                             dependencies after = {}) const
    {
        return launcher_->run(zefill_fill_padding, after.events, ptr, layout.pointer, value);
    }

    sycl::event fill_slices(void *ptr, descriptor<zefill_layout_t> layout,
                            descriptor<zefill_slices_t> slices, const void *value,
                            dependencies after = {}) const
    {
        return launcher_->run(zefill_fill_slices, after.events, ptr, layout.pointer, slices.pointer,
                              value);
    }

    sycl::event fill_slices_batch(const zefill_tensor_t *tensors, size_t count,
                                  descriptor<zefill_slices_t> slices, const void *value,
                                  dependencies after = {}) const
    {
        return launcher_->run(zefill_fill_slices_batch, after.events, tensors, count,
                              slices.pointer, value);
    }

    sycl::event fill_tails(void *ptr, descriptor<zefill_layout_t> layout,
                           descriptor<zefill_slices_t> slices, descriptor<zefill_tails_t> tails,
                           const void *value, dependencies after = {}) const
    {
        return launcher_->run(zefill_fill_tails, after.events, ptr, layout.pointer, slices.pointer,
                              tails.pointer, value);
    }

    sycl::event count_dirty_padding(const void *ptr, descriptor<zefill_layout_t> layout,
                                    uint64_t *count, dependencies after = {}) const
    {
        return launcher_->run(zefill_count_dirty_padding, after.events, ptr, layout.pointer, count);
    }

    sycl::event fill_random(void *ptr, zefill_dtype_t dtype, size_t count,
                            descriptor<zefill_random_t> random, dependencies after = {}) const
    {
        return launcher_->run(zefill_fill_random, after.events, ptr, dtype, count, random.pointer);
    }

    sycl::event fill_random_tensor(void *ptr, descriptor<zefill_layout_t> layout,
                                   descriptor<zefill_random_t> random,
                                   dependencies after = {}) const
    {
        return launcher_->run(zefill_fill_random_tensor, after.events, ptr, layout.pointer,
                              random.pointer);
    }

    sycl::event fill_random_shard(void *ptr, descriptor<zefill_layout_t> layout,
                                  const int64_t *whole_dims, const int64_t *origin,
                                  descriptor<zefill_random_t> random, dependencies after = {}) const
    {
        return launcher_->run(zefill_fill_random_shard, after.events, ptr, layout.pointer,
                              whole_dims, origin, random.pointer);
    }

    sycl::event fill_random_rows(void *ptr, zefill_dtype_t dtype, descriptor<zefill_rows_t> rows,
                                 descriptor<zefill_random_t> random, dependencies after = {}) const
    {
        return launcher_->run(zefill_fill_random_rows, after.events, ptr, dtype, rows.pointer,
                              random.pointer);
    }

    sycl::event advance_counter(uint64_t *counter, uint64_t amount, dependencies after = {}) const
    {
        return launcher_->run(zefill_advance_counter, after.events, counter, amount);
    }

    sycl::event advance_counters(uint64_t *counters, size_t count, uint64_t amount,
                                 dependencies after = {}) const
    {
        return launcher_->run(zefill_advance_counters, after.events, counters, count, amount);
    }

    sycl::event init_batch(const zefill_init_t *entries, size_t count,
                           dependencies after = {}) const
    {
        return launcher_->run(zefill_init_batch, after.events, entries, count);
    }

  private:
    std::shared_ptr<detail::launcher> launcher_;
};

} // namespace zefill_sycl

#endif
