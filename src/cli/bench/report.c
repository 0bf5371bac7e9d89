/* Prints the results of `zefill bench` as they come, as a table or as JSON. */
#include "bench.h"

#include <stdio.h>

#define COLUMNS "%-38s %9s %10s %8s %10s %8s  %s\n"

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

void report_begin(const device_t *device, const settings_t *settings, double empty_us)
{
    if (settings->json) {
        putchar('{');
        print_json_string("version", zefill_version());
        print_json_string("device", device->properties.name);
        print_json_string("driver", device_origin().text);
        print_json_string("stores", store_names[device->info.stores]);
        print_json_string("flush", flush_names[settings->flush]);
        printf("\"flush_bytes\": %zu, \"runs\": %u, \"shrink\": %u, \"empty_us\": %.3f, "
               "\"rows\": [",
               settings->flush_bytes, settings->runs, settings->shrink, empty_us);
        return;
    }
    printf("%s\nDevice: %s, with %s stores\n", device_origin().text, device->properties.name,
           store_names[device->info.stores]);
    printf("Times:  medians of %u, ", settings->runs);
    if (settings->flush == FLUSH_NONE)
        printf("with warm caches");
    else
        printf("each after a %s of %s", flush_names[settings->flush],
               size_text(settings->flush_bytes).text);
    printf("; the smallest launch takes %.1f us\n", empty_us);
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
    print_json_string("status", statuses[result->status]);
    if (*result->reason.text)
        print_json_string("reason", result->reason.text);
    printf("\"bytes\": %zu, \"misalignment\": %zu", row->bytes, row->job.misalignment);
    if (row->job.pattern_bytes)
        printf(", \"pattern_bytes\": %zu", row->job.pattern_bytes);
    if (result->zefill.median > 0)
        printf(", \"us\": %.3f, \"min_us\": %.3f, \"max_us\": %.3f, \"gbps\": %.2f",
               result->zefill.median, result->zefill.min, result->zefill.max,
               gigabytes_per_second(row, result->zefill.median));
    if (result->driver_fill.median > 0)
        printf(", \"driver_fill_us\": %.3f", result->driver_fill.median);
}

static text_t figure(double value, int decimals, const char *suffix)
{
    return value > 0 ? text_of("%.*f%s", decimals, value, suffix) : text_of("-");
}

static void print_table_row(const row_t *row, const result_t *result)
{
    static const char *const statuses[] = {"ok", "skipped", "FAILED"};
    double us = result->zefill.median, driver_us = result->driver_fill.median;
    printf(COLUMNS, text_of("  %s", row->name).text, size_text(row->bytes).text,
           figure(us, 1, "").text, figure(gigabytes_per_second(row, us), 1, "").text,
           figure(driver_us, 1, "").text, figure(us > 0 ? driver_us / us : 0, 2, "x").text,
           text_of("%s%s%s", statuses[result->status], *result->reason.text ? ": " : "",
                   result->reason.text)
               .text);
}

void report_row(const settings_t *settings, const row_t *row, const row_t *previous,
                const result_t *result)
{
    if (settings->json) {
        printf("%s\n  {", previous ? "," : "");
        print_json_row(row, result);
        putchar('}');
    } else {
        if (!previous || previous->group != row->group)
            printf("\n" COLUMNS, row->group, "Bytes", "Time, us", "GB/s", "Fill, us", "Speed-up",
                   "Check");
        print_table_row(row, result);
    }
    fflush(stdout);
}

void report_end(const settings_t *settings)
{
    puts(settings->json
             ? "\n]}"
             : "\nFill is zeCommandListAppendMemoryFill of as many bytes, and the speed-up is over "
               "it.\nFor padding, the bytes are those of the 32-byte sectors that hold any.");
}
