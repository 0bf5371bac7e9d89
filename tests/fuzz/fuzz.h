#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include <string.h>

#include "rig.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The fuzzer's bytes. After the last, it gives zeros. */
typedef struct {
    const uint8_t *data;
    size_t left;
} input_t;

static inline uint8_t take_byte(input_t *input)
{
    if (!input->left)
        return 0;
    input->left--;
    return *input->data++;
}

/* Any value, but mostly a small one or one near a power of two, and those from few bytes. */
static inline int64_t take_number(input_t *input)
{
    uint64_t first = take_byte(input), value = 0;
    if (first < 128)
        return (int64_t)(first < 64 ? first % 8 : first - 64);
    if (first < 192)
        return (int64_t)((1ULL << first % 64) + take_byte(input) % 5 - 2);
    for (uint64_t i = 0; i <= first % 8; i++)
        value = value << 8 | take_byte(input);
    return (int64_t)value;
}

#endif
