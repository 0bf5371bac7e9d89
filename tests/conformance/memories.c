/* Each family of kernels on device, host and shared memory. A planner aligns stores by the address
 * that the host sees, and drivers place each kind of memory in their own way. */
#include "groups.h"
#include "job.h"
#include "random_reference.h"

#include <string.h>

/* A range check that is off by one would refuse these. */
static void an_allocation_is_usable_to_its_last_byte(void **state)
{
    uint8_t actual[61], expected[sizeof actual], *ptr = gpu_alloc(sizeof actual);
    memset(expected, 0xff, sizeof actual);
    gpu_copy(ptr, expected, sizeof actual);
    ze_command_list_handle_t list = list_new();
    ASSERT_OK(zefill_fill(gpu.zefill, list, ptr, sizeof actual, "Z", 1, NO_EVENTS));
    list_barrier(list);
    ASSERT_OK(zefill_zero_out(gpu.zefill, list, ptr + sizeof actual - 1, 1, NO_EVENTS));
    list_run(list);
    memset(expected, 'Z', sizeof actual);
    expected[sizeof actual - 1] = 0;
    gpu_copy(actual, ptr, sizeof actual);
    assert_memory_equal(actual, expected, sizeof actual);
    gpu_free(ptr);
}

static void flat_fills_and_batches(void **state)
{
    for (size_t misalignment = 0; misalignment < 256; misalignment += 29) {
        const size_t sizes[] = {7, 300, 5000 + 9 * misalignment};
        check_flat((flat_t){0}, misalignment, sizes, COUNT_OF(sizes));
        check_flat((flat_t){(const uint8_t *)"pattern", 7, NULL}, misalignment, sizes,
                   COUNT_OF(sizes));
    }
    job_run("zero_out_batch", 1);
    job_run("zero_pad_batch", 2);
}

static void tensors(void **state)
{
    prng_t prng = {11 + extra_seed};
    for (int i = 0; i < 60; i++) {
        zefill_layout_t layout = any_layout(&prng, 8192);
        size_t misalignment = any_misalignment(&prng, layout.dtype);
        check_layout(&layout, misalignment, prng_next(&prng));
    }
}

/* The host function is the reference here; the random groups check it in turn. */
static void random_fills(void **state)
{
    enum { MAX_ELEMENTS = 4096 };
    static uint64_t values[MAX_ELEMENTS];
    prng_t prng = {12 + extra_seed};
    for (int i = 0; i < 40; i++) {
        zefill_layout_t layout = any_layout(&prng, MAX_ELEMENTS);
        const zefill_random_t random = {ZEFILL_BITS, .seed = prng_next(&prng)};
        int bits = reference_bits(layout.dtype);
        size_t misalignment = any_misalignment(&prng, layout.dtype),
               count = (size_t)prng_range(&prng, 1, MAX_ELEMENTS);
        buffer_t tensor = buffer_for(&layout, misalignment, 1);
        buffer_t flat = buffer_new(bytes_of(layout.dtype, count), misalignment, 2);
        ASSERT_OK(zefill_fill_random_host(values, layout.dtype, MAX_ELEMENTS, &random));
        for (element_t e = element_first(&layout); !e.done; element_next(&layout, &e))
            element_write(tensor.expected, bits, e.offset,
                          e.is_data ? element_read(values, bits, e.logical) : 0);
        ASSERT_OK(zefill_fill_random_host(flat.expected, layout.dtype, count, &random));

        ze_command_list_handle_t list = list_new();
        ASSERT_OK(
            zefill_fill_random_tensor(gpu.zefill, list, tensor.ptr, &layout, &random, NO_EVENTS));
        ASSERT_OK(zefill_fill_random(gpu.zefill, list, flat.ptr, layout.dtype, count, &random,
                                     NO_EVENTS));
        list_run(list);
        ASSERT_BUFFER(&tensor, "%s", layout_text(&layout));
        ASSERT_BUFFER(&flat, "%zu elements of %d bits", count, bits);
        buffer_free(&tensor);
        buffer_free(&flat);
    }
}

int memories_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_allocation_is_usable_to_its_last_byte),
        cmocka_unit_test(flat_fills_and_batches),
        cmocka_unit_test(tensors),
        cmocka_unit_test(random_fills),
    };
    static const struct {
        ze_memory_type_t type;
        const char *name;
    } kinds[] = {{ZE_MEMORY_TYPE_DEVICE, "device"},
                 {ZE_MEMORY_TYPE_HOST, "host"},
                 {ZE_MEMORY_TYPE_SHARED, "shared"}};
    int failed = 0;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        print_message("In %s memory\n", kinds[i].name);
        gpu.memory = kinds[i].type;
        failed += cmocka_run_group_tests(tests, NULL, NULL);
    }
    gpu.memory = ZE_MEMORY_TYPE_DEVICE;
    return failed;
}
