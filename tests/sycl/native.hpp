// zefill's C interface on the context and device of a SYCL queue.
#ifndef TESTS_SYCL_NATIVE_HPP
#define TESTS_SYCL_NATIVE_HPP

#include "harness.hpp"

#include <zefill/sycl.hpp>

constexpr sycl::backend level_zero = sycl::backend::ext_oneapi_level_zero;

struct native {
    zefill_handle_t zefill = nullptr;
    ze_command_list_handle_t list = nullptr; // synchronous

    explicit native(const sycl::queue &queue)
    {
        ze_context_handle_t context = sycl::get_native<level_zero>(queue.get_context());
        ze_device_handle_t device = sycl::get_native<level_zero>(queue.get_device());
        ze_command_queue_desc_t desc = {};
        desc.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC;
        desc.mode = ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS;
        EXPECT(zeCommandListCreateImmediate(context, device, &desc, &list) == ZE_RESULT_SUCCESS);
        EXPECT(zefill_open(context, device, nullptr, &zefill) == ZE_RESULT_SUCCESS);
    }
    native(const native &) = delete;
    native &operator=(const native &) = delete;
    ~native()
    {
        zeCommandListDestroy(list);
        zefill_close(zefill);
    }
};

#endif
