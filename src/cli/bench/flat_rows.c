/* The groups that fill flat buffers. */
#include "rows.h"

job_t flat_job(const rows_t *rows, const char *operation, zefill_dtype_t dtype)
{
    return (job_t){operation_named(operation), .layout = flat_layout(dtype, GIB / rows->shrink)};
}

void add_zero(rows_t *rows)
{
    static const size_t sizes[] = {64 * MIB, 256 * MIB, GIB, 4 * GIB, 8 * GIB};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        size_t bytes = sizes[i] / rows->shrink;
        job_t job = {operation_named("zero_out"), .layout = flat_layout(ZEFILL_U8, bytes)};
        rows_add(rows, size_text(bytes).text, job);
        job.layout = flat_layout(ZEFILL_U8, bytes + 5);
        job.misalignment = 3;
        rows_add(rows, text_of("%s unaligned", size_text(bytes).text).text, job);
    }
}

void add_patterns(rows_t *rows)
{
    static const size_t sizes[] = {1, 2, 4, 8, 16, 3, 5, 12, 24, 100, 255, 256};
    job_t job = flat_job(rows, "fill", ZEFILL_U8);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        job.pattern_bytes = sizes[i];
        rows_add(rows, text_of("%zu-byte pattern", sizes[i]).text, job);
    }
}

void add_pairing(rows_t *rows, zefill_distribution_t distribution, zefill_dtype_t dtype)
{
    job_t job = flat_job(rows, "fill_random", dtype);
    job.random = plain_random(distribution, dtype);
    rows_add(rows, text_of("%s %s", distribution_name(distribution), zefill_dtype_name(dtype)).text,
             job);
}

void add_random(rows_t *rows)
{
    job_t job = flat_job(rows, "fill_random", ZEFILL_S32);
    job.random.distribution = ZEFILL_BITS;
    rows_add(rows, "bits", job);
    job.random.counter = rows->device->counter;
    rows_add(rows, "bits with a counter", job);
    add_pairing(rows, ZEFILL_FINITE, ZEFILL_F16);
    add_pairing(rows, ZEFILL_INTEGERS, ZEFILL_S32);
    add_pairing(rows, ZEFILL_BERNOULLI, ZEFILL_BOOL);
    add_pairing(rows, ZEFILL_UNIFORM, ZEFILL_F32);
    add_pairing(rows, ZEFILL_NORMAL, ZEFILL_F32);
    add_pairing(rows, ZEFILL_UNIFORM, ZEFILL_BF16);
    add_pairing(rows, ZEFILL_NORMAL, ZEFILL_BF16);
    add_pairing(rows, ZEFILL_UNIFORM, ZEFILL_F16);

    job = (job_t){operation_named("fill_random_tensor"),
                  .layout =
                      scaled_layout(rows, (shape_t){ZEFILL_F16, "nChw16c", "128x256x128x128"}, 1),
                  .random = plain_random(ZEFILL_UNIFORM, ZEFILL_F16)};
    rows_add(rows, "uniform f16 nChw16c", job);
    job.operation = operation_named("fill_random_shard");
    rows_add(rows, "uniform f16 nChw16c shard", job);
    rows_add(rows, "advance a counter",
             (job_t){operation_named("advance_counter"), .layout = flat_layout(ZEFILL_S64, 8)});
}

void add_draws(rows_t *rows)
{
    static const zefill_distribution_t linear[] = {ZEFILL_UNIFORM, ZEFILL_INTEGERS,
                                                   ZEFILL_BERNOULLI};
    for (size_t i = 0; i < COUNT_OF(linear); i++) {
        for (zefill_dtype_t dtype = ZEFILL_F64; zefill_dtype_bits(dtype); dtype++) {
            bool can_fill =
                linear[i] == ZEFILL_UNIFORM ? dtype <= ZEFILL_E8M0 : dtype != ZEFILL_E8M0;
            if (can_fill && zefill_dtype_bits(dtype) >= 8)
                add_pairing(rows, linear[i], dtype);
        }
    }
    static const zefill_distribution_t curved[] = {ZEFILL_NORMAL, ZEFILL_TRUNCATED_NORMAL,
                                                   ZEFILL_EXPONENTIAL};
    static const zefill_dtype_t floats[] = {ZEFILL_F64, ZEFILL_F32, ZEFILL_F16, ZEFILL_BF16};
    for (size_t i = 0; i < COUNT_OF(curved); i++)
        for (size_t j = 0; j < COUNT_OF(floats); j++)
            add_pairing(rows, curved[i], floats[j]);
    add_pairing(rows, ZEFILL_NORMAL, ZEFILL_F8_E4M3);
}

void add_modes(rows_t *rows)
{
    const zefill_device_info_t *info = &rows->device->info;
    job_t job = flat_job(rows, "zero_out_mode", ZEFILL_U8);
    rows_add(rows, "default mode", job);
    for (uint32_t width = 8; width <= 32; width *= 2) {
        if (!(info->simd_widths & width))
            continue;
        for (uint32_t registers = 128; registers <= info->max_registers; registers *= 2) {
            for (uint32_t dpas = 0; dpas <= (info->dpas_width && width >= info->dpas_width);
                 dpas++) {
                job.mode =
                    (zefill_mode_t){.simd_width = width, .registers = registers, .dpas = dpas};
                rows_add(
                    rows,
                    text_of("SIMD %u, %u registers%s", width, registers, dpas ? ", dpas" : "").text,
                    job);
            }
        }
    }
}
