// A call must leave unrelated shared memory where it is. This needs Intel's driver and a discrete
// GPU. That driver takes the host's pages away when it migrates an allocation to the device.
#include "harness.hpp"

#include <zefill/sycl.hpp>

#include <unistd.h>

namespace
{

// A system call that reads a page which was taken away fails, and does not bring it back.
bool is_on_host(const void *ptr)
{
    int ends[2];
    EXPECT(pipe(ends) == 0);
    const bool is_readable = write(ends[1], ptr, 1) == 1;
    close(ends[0]);
    close(ends[1]);
    return is_readable;
}

void no_family_of_kernels_migrates_other_buffers()
{
    sycl::queue queue = new_in_order_queue();
    const zefill_sycl::queue fills(queue);
    memory<char> unrelated(queue, size_t{4} << 20, sycl::usm::alloc::shared), data(queue, 4096);
    memory<int *> table(queue, 1);
    unrelated.get()[0] = 1;

    const int64_t dims[] = {2, 3, 4, 4};
    zefill_layout_t layout;
    EXPECT(zefill_layout_from_tag(&layout, ZEFILL_F32, 4, dims, "nChw16c") == ZE_RESULT_SUCCESS);
    const zefill_random_t normal = {.distribution = ZEFILL_NORMAL, .stddev = 1};
    fills.zero_out(data.get(), 4096);
    fills.zero_pad(data.get(), &layout);
    fills.fill_random(data.get(), ZEFILL_F32, 100, &normal);
    fills.fill_random_tensor(data.get(), &layout, &normal).wait();
    EXPECT(is_on_host(unrelated.get()));

    // A kernel that does follow a pointer from memory shows that the check can fail.
    queue.fill(table.get(), reinterpret_cast<int *>(data.get()), 1);
    queue.single_task([pointers = table.get()] { **pointers = 1; }).wait();
    EXPECT(!is_on_host(unrelated.get()));
}

} // namespace

int main(int argc, char **argv)
{
    return run_tests({TEST(no_family_of_kernels_migrates_other_buffers)}, argc, argv);
}
