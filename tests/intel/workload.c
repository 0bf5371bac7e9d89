/* Runs one operation once, and checks nothing, so that scripts/intel-counts can count it. It
 * prints how many bytes the operation sets, and how many the tensor has. */
#include "cli/descriptor.h"
#include "cli/operations.h"
#include "device.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Noreturn void refuse(const char *what, const char *text)
{
    fprintf(stderr, "zefill-workload: %s: %s\n", what, text);
    exit(2);
}

static ze_result_t fill_by_driver(const arguments_t *arguments)
{
    return zeCommandListAppendMemoryFill(arguments->list, arguments->tensors->ptr, arguments->value,
                                         1, zefill_layout_bytes(arguments->tensors->layout),
                                         NO_EVENTS);
}

static const operation_t *find_operation(const char *name)
{
    static const operation_t peer = {"driver_fill", .append = fill_by_driver, .data = EFFECT_ZERO};
    if (strcmp(name, peer.name) == 0)
        return &peer;
    for (const operation_t *operation = operations; operation->name; operation++)
        if (strcmp(operation->name, name) == 0 && !(operation->takes & ~(TAKES_FLAT | TAKES_BATCH)))
            return operation;
    refuse("no operation that needs only a layout has this name", name);
}

static zefill_random_t find_distribution(const char *name)
{
    static const struct {
        const char *name;
        zefill_random_t random;
    } distributions[] = {
        {"default", {.distribution = ZEFILL_DEFAULT}},
        {"bits", {.distribution = ZEFILL_BITS}},
        {"finite", {.distribution = ZEFILL_FINITE}},
        {"uniform", {.distribution = ZEFILL_UNIFORM, .low = -1, .high = 1}},
        {"uniform_floor", {.distribution = ZEFILL_UNIFORM_FLOOR, .low = -1, .high = 1}},
        {"normal", {.distribution = ZEFILL_NORMAL, .stddev = 1}},
        {"truncated_normal",
         {.distribution = ZEFILL_TRUNCATED_NORMAL, .stddev = 1, .low = -2, .high = 2}},
        {"exponential", {.distribution = ZEFILL_EXPONENTIAL, .mean = 1}},
        {"integers", {.distribution = ZEFILL_INTEGERS, .max = 6}},
        {"bernoulli", {.distribution = ZEFILL_BERNOULLI, .probability = 0.3}},
    };
    for (size_t i = 0; i < sizeof distributions / sizeof *distributions; i++)
        if (strcmp(distributions[i].name, name) == 0)
            return distributions[i].random;
    refuse("no such distribution", name);
}

/* What the operation must write, or for a count must read. A kernel may store some bytes twice. */
static uint64_t needed_bytes(const operation_t *operation, const zefill_layout_t *layout)
{
    uint64_t data = 1, padded = 1;
    for (int i = 0; i < layout->ndims; i++) {
        data *= (uint64_t)layout->dims[i];
        padded *= (uint64_t)layout->padded_dims[i];
    }
    uint64_t elements = (operation->data ? data : 0) + (operation->padding ? padded - data : 0);
    return elements * (uint64_t)zefill_dtype_bits(layout->dtype) / 8;
}

int main(int argc, char **argv)
{
    if (argc != 5 && argc != 6)
        refuse("usage", "OPERATION TYPE TAG DIMS [DISTRIBUTION]");
    const operation_t *operation = find_operation(argv[1]);
    zefill_layout_t layout = parse_layout(parse_dtype(argv[2], ""), argv[3], argv[4], "");
    zefill_random_t random = find_distribution(argc == 6 ? argv[5] : "default");
    if (!gpu_open(false, NULL))
        return EXIT_FAILURE;

    const uint64_t value = 0x0101010101010101;
    zefill_init_t tensor = {
        .ptr = gpu_alloc(zefill_layout_bytes(&layout)), .layout = &layout, .random = &random};
    const arguments_t arguments = {
        .zefill = gpu.zefill,
        .list = list_new(),
        .tensors = &tensor,
        .count = 1,
        .value = &value,
        .pattern_bytes = sizeof value,
        .total = gpu_alloc(sizeof(uint64_t)),
    };
    if (operation->append(&arguments) != ZE_RESULT_SUCCESS)
        refuse("the library refuses the call", zefill_last_error());
    list_run(arguments.list);
    gpu_free(arguments.total);
    gpu_free(tensor.ptr);
    gpu_close();
    printf("%" PRIu64 " %zu\n", needed_bytes(operation, &layout), zefill_layout_bytes(&layout));
    return EXIT_SUCCESS;
}
