/* Prints the results of `zefill bench` as they come, as a table or as JSON. */
#include "bench.h"

#include <stdio.h>

#define COLUMNS "%-52s %9s %9s %7s %8s %8s %9s %9s  %s\n"

static void print_json_string(const char *key, const char *value)
{
    printf("\"%s\": \"", key);
    for (; *value; value++) {
        if (*value == '"' || *value == '\\' || (unsigned char)*value < ' ')
            printf("\\u%04x", *value);
        else
            putchar(*value);
    }
    fputs("\", ", stdout);
}

void print_begin(const device_t *device, const settings_t *settings, double empty_us)
{
    if (settings->json) {
        putchar('{');
        print_json_string("version", zefill_version());
        print_json_string("device", device->properties.name);
        print_json_string("driver", device_origin(device).text);
        print_json_string("stores", store_names[device->info.stores]);
        print_json_string("flush", flush_names[settings->flush]);
        printf("\"flush_bytes\": %zu, \"runs\": %u, \"shrink\": %u, \"write_unit_bytes\": %zu, "
               "\"virtual\": %s, \"empty_us\": %.3f, \"rows\": [\n",
               settings->flush_bytes, settings->runs, settings->shrink, write_unit(device).bytes,
               device->is_virtual ? "true" : "false", empty_us);
        return;
    }
    printf("%s\nDevice: %s, with %s stores\n", device_origin(device).text, device->properties.name,
           store_names[device->info.stores]);
    printf("Times:  medians of %u, ", settings->runs);
    if (settings->flush == FLUSH_NONE)
        printf("with warm caches");
    else
        printf("each after a %s of %s", flush_names[settings->flush],
               size_text(settings->flush_bytes).text);
    printf("; the smallest launch takes %.1f us\n", empty_us);
    if (device->is_virtual)
        puts("        They are the interpreter's, by the host's clock, and tell nothing of a GPU.");
    if (settings->shrink > 1)
        printf("Sizes:  1/%u of the standard ones\n", settings->shrink);
}

static double gigabytes_per_second(const row_t *row, double us)
{
    return us > 0 ? (double)row->bytes / us / 1e3 : 0;
}

static void print_json_row(const row_t *row, const result_t *result)
{
    static const char *const statuses[] = {"ok", "skipped", "failed"};
    print_json_string("group", row->group);
    print_json_string("name", row->name);
    print_json_string("operation", row->job.operation->name);
    if (row->job.operation->data == EFFECT_RANDOM && !row->job.network) {
        print_json_string("distribution", distribution_names[row->job.random.distribution]);
        print_json_string("type", zefill_dtype_name(row->job.layout.dtype));
        printf("\"type_bits\": %d, \"draw_bits\": %u, \"max\": %lld, ",
               zefill_dtype_bits(row->job.layout.dtype), row->job.random.draw_bits,
               (long long)row->job.random.max);
    }
    print_json_string("status", statuses[result->status]);
    if (*result->reason.text)
        print_json_string("reason", result->reason.text);
    printf("\"bytes\": %zu, \"misalignment\": %zu", row->bytes, row->job.misalignment);
    if (row->job.pattern_bytes)
        printf(", \"pattern_bytes\": %zu", row->job.pattern_bytes);
    const timing_t *timing = &result->zefill;
    if (timing->median_us > 0)
        printf(", \"us\": %.3f, \"min_us\": %.3f, \"max_us\": %.3f, \"gbps\": %.2f, "
               "\"host_us\": %.2f, \"flat_us\": %.3f",
               timing->median_us, timing->min_us, timing->max_us,
               gigabytes_per_second(row, timing->median_us), timing->host_us,
               result->flat.median_us);
    if (timing->launches > 0)
        printf(", \"launches\": %u", timing->launches);
    if (result->driver_fill.median_us > 0)
        printf(", \"driver_fill_us\": %.3f", result->driver_fill.median_us);
}

static text_t figure(double value, int decimals)
{
    return value > 0 ? text_of("%.*f", decimals, value) : text_of("-");
}

static void print_table_row(const row_t *row, const result_t *result)
{
    static const char *const statuses[] = {"ok", "skipped", "FAILED"};
    double us = result->zefill.median_us;
    printf(COLUMNS, text_of("  %s", row->name).text, size_text(row->bytes).text, figure(us, 1).text,
           figure(gigabytes_per_second(row, us), 1).text, figure(result->zefill.launches, 0).text,
           figure(result->zefill.host_us, 1).text, figure(result->flat.median_us, 1).text,
           figure(result->driver_fill.median_us, 1).text,
           text_of("%s%s%s", statuses[result->status], *result->reason.text ? ": " : "",
                   result->reason.text)
               .text);
}

void print_row(const settings_t *settings, const row_t *row, const row_t *previous,
               const result_t *result)
{
    if (settings->json) {
        /* The comma comes first, so that each row is a whole line as soon as it is known. */
        printf("%c {", previous ? ',' : ' ');
        print_json_row(row, result);
        puts("}");
    } else {
        if (!previous || previous->group != row->group)
            printf("\n" COLUMNS, row->group, "Bytes", "Time, us", "GB/s", "Launches", "Host, us",
                   "Flat, us", "Fill, us", "Check");
        print_table_row(row, result);
    }
    fflush(stdout);
}

void print_end(const device_t *device, const settings_t *settings)
{
    if (settings->json) {
        puts("]}");
        return;
    }
    write_unit_t unit = write_unit(device);
    printf("\nBytes are those of the %zu-byte %s that a row stores to.\n", unit.bytes, unit.name);
    puts("Host is the time to append it. Flat is zefill's flat fill of as many bytes: a zero-out\n"
         "for constants, raw bits for flat random fills, and the same distribution for random\n"
         "tensors. Fill is zeCommandListAppendMemoryFill.");
}
