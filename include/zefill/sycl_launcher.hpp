// How <zefill/sycl.hpp> turns zefill's launches into SYCL kernels. Nothing here is for callers.
//
// SPDX-License-Identifier: MIT
#ifndef ZEFILL_SYCL_LAUNCHER_HPP
#define ZEFILL_SYCL_LAUNCHER_HPP

#include <zefill/zefill.h>

// SYCL's Level Zero header needs ze_api.h before it.
#include <sycl/ext/oneapi/backend/level_zero.hpp>
#include <sycl/sycl.hpp>

#include <deque>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <new>
#include <string>
#include <utility>
#include <vector>

namespace zefill_sycl::detail
{

constexpr sycl::backend level_zero = sycl::backend::ext_oneapi_level_zero;

inline void check(ze_result_t result)
{
    switch (result) {
    case ZE_RESULT_SUCCESS:
        return;
    case ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY:
    case ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY:
        throw sycl::exception(sycl::errc::memory_allocation, zefill_last_error());
    case ZE_RESULT_ERROR_UNSUPPORTED_FEATURE:
        throw sycl::exception(sycl::errc::feature_not_supported, zefill_last_error());
    case ZE_RESULT_ERROR_DEVICE_LOST:
    case ZE_RESULT_ERROR_MODULE_BUILD_FAILURE:
        throw sycl::exception(sycl::errc::runtime, zefill_last_error());
    default:
        throw sycl::exception(sycl::errc::invalid, zefill_last_error());
    }
}

// A handle, and its kernels as SYCL sees them. SYCL only borrows them, and it may release a kernel
// long after its last use, which would be too late for the handle's modules.
class kernel_set
{
  public:
    kernel_set(const sycl::queue &target, const zefill_options_t &options)
        : context_(target.get_context())
    {
        check(zefill_open(sycl::get_native<level_zero>(context_),
                          sycl::get_native<level_zero>(target.get_device()), &options, &handle_));
    }
    kernel_set(const kernel_set &) = delete;
    kernel_set &operator=(const kernel_set &) = delete;
    ~kernel_set()
    {
        close();
    }

    zefill_handle_t handle() const
    {
        return handle_;
    }

    const sycl::kernel &find(const zefill_launch_t &launch)
    {
        const auto key = std::make_pair(launch.module, launch.kernel_name);
        auto found = kernels_.find(key);
        if (found == kernels_.end())
            found = kernels_.emplace(key, create(launch)).first;
        return found->second;
    }

    // None of the kernels may be pending.
    void close()
    {
        kernels_.clear();
        for (ze_kernel_handle_t native : std::exchange(natives_, {}))
            zeKernelDestroy(native);
        zefill_close(std::exchange(handle_, nullptr));
    }

  private:
    sycl::kernel create(const zefill_launch_t &launch)
    {
        ze_kernel_desc_t desc = {};
        desc.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC;
        desc.pKernelName = launch.kernel_name;
        natives_.reserve(natives_.size() + 1);
        ze_kernel_handle_t native;
        if (ze_result_t result = zeKernelCreate(launch.module, &desc, &native))
            throw sycl::exception(sycl::errc::runtime, "zeKernelCreate failed with error " +
                                                           std::to_string(result) + " for " +
                                                           launch.kernel_name);
        natives_.push_back(native);
        constexpr auto keep = sycl::ext::oneapi::level_zero::ownership::keep;
        auto bundle = sycl::make_kernel_bundle<level_zero, sycl::bundle_state::executable>(
            {launch.module, keep}, context_);
        return sycl::make_kernel<level_zero>({bundle, native, keep}, context_);
    }

    sycl::context context_;
    zefill_handle_t handle_ = nullptr;
    std::map<std::pair<ze_module_handle_t, const char *>, sycl::kernel> kernels_;
    std::vector<ze_kernel_handle_t> natives_;
};

// Takes the launches of zefill's calls, and submits them to one queue.
class launcher
{
  public:
    launcher(const sycl::queue &target, zefill_options_t options)
        : queue_(target), is_in_order_(target.is_in_order())
    {
        if (target.get_backend() != level_zero)
            throw sycl::exception(sycl::errc::backend_mismatch,
                                  "zefill needs a queue of the Level Zero back end");
        options.launcher = take_launch;
        options.launcher_state = this;
        options.driver = sycl::get_native<level_zero>(target.get_device().get_platform());
        kernels_ = std::make_shared<kernel_set>(target, options);
    }
    launcher(const launcher &) = delete;
    launcher &operator=(const launcher &) = delete;

    // Pending work may wait for something that the caller does later, so this must not block.
    ~launcher()
    {
        try {
            forget_finished(0);
            if (!pending_.empty())
                queue_.submit([&](sycl::handler &group) {
                    group.depends_on(std::vector<sycl::event>(pending_.begin(), pending_.end()));
                    group.host_task([kernels = kernels_] { kernels->close(); });
                });
        } catch (...) {
            // Closing under pending kernels could fault the GPU. A leak is the lesser harm.
            new (std::nothrow) std::shared_ptr<kernel_set>(kernels_);
        }
    }

    zefill_handle_t handle() const
    {
        return kernels_->handle();
    }

    template <typename Operation, typename... Arguments>
    sycl::event run(Operation operation, std::vector<sycl::event> &after, Arguments... arguments)
    {
        const std::lock_guard<std::mutex> guard(mutex_);
        call_ = {std::move(after), {}, nullptr};
        ze_result_t result = operation(handle(), reinterpret_cast<ze_command_list_handle_t>(this),
                                       arguments..., nullptr, 0, nullptr);
        const call ended = std::move(call_);
        if (ended.failure)
            std::rethrow_exception(ended.failure);
        check(result);
        if (ended.launched.size() == 1)
            return ended.launched[0];
        // One event for several launches. With none, it must still follow the dependencies.
        return queue_.submit([&](sycl::handler &group) {
            group.depends_on(ended.launched.empty() ? ended.after : ended.launched);
        });
    }

  private:
    struct call {
        std::vector<sycl::event> after;    // what its next launch waits for
        std::vector<sycl::event> launched; // once these are complete, so is its work so far
        std::exception_ptr failure;        // an exception must not pass through C
    };

    static ze_result_t take_launch(void *state, const zefill_launch_t *launch) noexcept
    {
        launcher &self = *static_cast<launcher *>(state);
        try {
            self.submit(*launch);
            return ZE_RESULT_SUCCESS;
        } catch (...) {
            self.call_.failure = std::current_exception();
            return ZE_RESULT_ERROR_UNKNOWN;
        }
    }

    void submit(const zefill_launch_t &launch)
    {
        namespace experimental = sycl::ext::oneapi::experimental;
        if (!call_.launched.empty() && (launch.follows_earlier || is_in_order_))
            call_.after = std::exchange(call_.launched, {});
        const sycl::kernel &kernel = kernels_->find(launch);
        sycl::event done = queue_.submit([&](sycl::handler &group) {
            group.depends_on(call_.after);
            int index = 0;
            for (; index < static_cast<int>(launch.pointer_count); index++)
                group.set_arg(index, const_cast<void *>(launch.pointers[index]));
            group.set_arg(index, experimental::raw_kernel_arg(launch.args, launch.args_bytes));
            const size_t items = size_t{launch.group_count} * launch.group_size;
            group.parallel_for(sycl::nd_range<1>(items, launch.group_size), kernel);
        });
        // An event that a graph has recorded stands for no work.
        if (queue_.ext_oneapi_get_state() == experimental::queue_state::executing) {
            if (is_in_order_)
                pending_.clear();
            pending_.push_back(done);
            forget_finished(events_kept);
        }
        call_.launched.push_back(std::move(done));
    }

    void forget_finished(size_t keep)
    {
        while (pending_.size() > keep &&
               pending_.front().get_info<sycl::info::event::command_execution_status>() ==
                   sycl::info::event_command_status::complete)
            pending_.pop_front();
    }

    // The newest launches are seldom finished, so asking about them would be wasted.
    static constexpr size_t events_kept = 32;

    sycl::queue queue_;
    bool is_in_order_;
    std::shared_ptr<kernel_set> kernels_;
    std::mutex mutex_; // one call at a time
    call call_;
    std::deque<sycl::event> pending_; // once these are complete, so is every launch
};

} // namespace zefill_sycl::detail

#endif
