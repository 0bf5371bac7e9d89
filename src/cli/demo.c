/* zefill demo */
#include "job.h"
#include "problem.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: zefill demo [--device N]\n\n"
    "Fills the tensors of a small ResNet with garbage, prepares each with zero-pad, zero-out or\n"
    "fill-random, and compares every byte with a result worked out on the host.\n\n"
    "  --device N   as numbered by 'zefill devices'; 0 unless given\n";

static const zefill_random_t dropout = {
    .distribution = ZEFILL_BERNOULLI, .probability = 0.75, .draw_bits = 8};

static const struct {
    const char *name;
    const char *operation;
    zefill_dtype_t dtype;
    const char *tag, *dims;
    const zefill_random_t *random; /* NULL for the default */
} tensors[] = {
    {"images", "zero_pad", ZEFILL_F16, "nChw16c", "4x3x224x224", NULL},
    {"conv1 weights", "zero_pad", ZEFILL_F16, "OIhw16i16o", "64x3x7x7", NULL},
    {"fc weights", "zero_pad", ZEFILL_S8, "AB32a32b", "1000x2048", NULL},
    {"conv2 gradient", "zero_out", ZEFILL_F32, "nChw16c", "4x64x56x56", NULL},
    {"logits", "zero_out", ZEFILL_F32, "nc", "4x1000", NULL},
    {"conv3 weights", "fill_random", ZEFILL_BF16, "oihw", "128x128x3x3", NULL},
    {"conv4 input", "fill_random", ZEFILL_F32, "nchw", "4x256x14x14", NULL},
    {"dropout mask", "fill_random", ZEFILL_BOOL, "nc", "4x2048", &dropout},
};

#define ROW "%-15s %-5s %-11s %-12s %9s  %-12s %9s  "

static bool prepare(const device_t *device, size_t index, size_t *checked)
{
    job_t job = {.operation = operation_named(tensors[index].operation)};
    if (tensors[index].random)
        job.random = *tensors[index].random;
    job.random.seed = 42;
    job.random.subsequence = index;
    job.layout = parse_layout(tensors[index].dtype, tensors[index].tag, tensors[index].dims, "");
    size_t bytes = zefill_layout_bytes(&job.layout);
    bool pads = job.operation->padding == EFFECT_ZERO;
    if (job.operation->takes & TAKES_FLAT)
        job.layout = flat_layout(job.layout.dtype, bytes);
    text_t operation = text_of("%s", job.operation->name);
    *strchr(operation.text, '_') = '-';

    if (!job_alloc(device, &job))
        die(EXIT_FAILURE, "the device has no room for %s", size_text(bytes).text);
    REQUIRE(job_append(&job, NULL));
    device_run(device);
    text_t fault = job_check(device, &job, SIZE_MAX);
    job_free(device, &job);

    printf(ROW "%s%s\n", tensors[index].name, zefill_dtype_name(job.layout.dtype),
           tensors[index].tag, tensors[index].dims, size_text(bytes).text, operation.text,
           size_text(pads ? zefill_layout_padding_bytes(&job.layout) : bytes).text,
           *fault.text ? "WRONG: " : "ok", fault.text);
    fflush(stdout);
    *checked += bytes;
    return !*fault.text;
}

int demo_command(int argc, char **argv)
{
    static const struct option options[] = {
        {"device", required_argument, NULL, 'd'}, {"help", no_argument, NULL, 'h'}, {0}};
    unsigned index = 0;
    while (next_option(argc, argv, options, help) != -1)
        index = number_argument("--device", 0, MAX_DEVICES - 1);
    refuse_operands(argc, argv);

    device_t device = device_choose(index, NULL);
    printf("%s\nDevice: %s\n\n", device_origin(&device).text, device.properties.name);
    printf(ROW "Check\n", "Tensor", "Type", "Layout", "Dims", "Size", "Operation", "Written");
    size_t wrong = 0, checked = 0;
    for (size_t i = 0; i < COUNT_OF(tensors); i++)
        wrong += !prepare(&device, i, &checked);
    device_close(&device);

    if (wrong)
        die(EXIT_FAILURE, "%zu of %zu tensors are wrong", wrong, COUNT_OF(tensors));
    printf("\nEvery byte of %s is right, and the memory around each tensor is untouched.\n",
           size_text(checked).text);
    return EXIT_SUCCESS;
}
