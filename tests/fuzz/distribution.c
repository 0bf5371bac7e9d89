/* Random descriptors. Whatever is accepted must give values in its range, with no overflow. */
#include <math.h>

#include "fuzz.h"
#include "reference.h"

enum { COUNT = 16 };

static double take_real(input_t *input)
{
    int64_t digits = take_number(input), exponent = take_number(input) % 2200;
    double value;
    memcpy(&value, &digits, sizeof value);
    return exponent == 7 ? value
                         : ldexp((double)digits, (int)(exponent % 2 ? -exponent : exponent) / 2);
}

static void require_in_range(const zefill_random_t *random, zefill_dtype_t dtype, uint64_t code)
{
    if (dtype == ZEFILL_S64 || dtype == ZEFILL_S32) {
        int64_t value = dtype == ZEFILL_S64 ? (int64_t)code : (int32_t)code;
        if (random->distribution == ZEFILL_INTEGERS)
            REQUIRE(value >= random->min && value <= random->max);
        if (random->distribution == ZEFILL_BERNOULLI)
            REQUIRE(value == 0 || value == 1);
        return;
    }
    double value;
    if (dtype == ZEFILL_F64) {
        memcpy(&value, &code, sizeof value);
    } else if (dtype == ZEFILL_F32 || dtype == ZEFILL_TF32 || dtype == ZEFILL_BF16) {
        float narrow;
        memcpy(&narrow, &(uint32_t){dtype == ZEFILL_BF16 ? code << 16 : code}, sizeof narrow);
        value = narrow;
    } else {
        return;
    }
    REQUIRE(isfinite(value) || random->distribution == ZEFILL_BITS);
    if (random->distribution == ZEFILL_UNIFORM || random->distribution == ZEFILL_UNIFORM_FLOOR)
        REQUIRE(value >= random->low && value < random->high);
    if (random->distribution == ZEFILL_TRUNCATED_NORMAL)
        REQUIRE(value >= random->low && value <= random->high);
    if (random->distribution == ZEFILL_EXPONENTIAL)
        REQUIRE(value > 0);
    if (random->distribution == ZEFILL_INTEGERS)
        REQUIRE(value >= (double)random->min && value <= (double)random->max);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    input_t input = {data, size};
    zefill_dtype_t dtype = take_byte(&input) % 22;
    zefill_random_t random = {.distribution = take_byte(&input) % 11};
    if (random.distribution == ZEFILL_UNIFORM || random.distribution == ZEFILL_UNIFORM_FLOOR) {
        random.low = take_real(&input);
        random.high = take_real(&input);
    } else if (random.distribution == ZEFILL_TRUNCATED_NORMAL) {
        random.mean = take_real(&input);
        random.stddev = take_real(&input);
        random.low = take_real(&input);
        random.high = take_real(&input);
    } else if (random.distribution == ZEFILL_EXPONENTIAL) {
        random.mean = take_real(&input);
    } else if (random.distribution == ZEFILL_NORMAL) {
        random.mean = take_real(&input);
        random.stddev = take_real(&input);
    } else if (random.distribution == ZEFILL_INTEGERS) {
        random.min = take_number(&input);
        random.max = take_number(&input);
    } else {
        random.probability = take_real(&input);
    }
    random.offset = take_number(&input);
    /* Half of the bytes give 0, or a width that some pairing takes. */
    uint8_t width = take_byte(&input);
    random.draw_bits =
        width < 128 ? (uint32_t[]){0, 8, 16, 32}[width % 4] : (uint32_t)take_number(&input);

    uint64_t values[COUNT] = {0};
    if (zefill_fill_random_host(values, dtype, COUNT, &random) == ZE_RESULT_SUCCESS)
        for (int i = 0; i < COUNT; i++)
            require_in_range(&random, dtype, element_read(values, reference_bits(dtype), i));
    return 0;
}
